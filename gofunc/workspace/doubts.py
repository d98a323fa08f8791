"""The doubts about loaded releases, kept for as long as those are."""

from collections.abc import Callable
from functools import lru_cache

from gofunc.common.caching import once_per_object
from gofunc.data.annotations import Annotations
from gofunc.data.feature_kinds.orthologs import ORTHOLOGS
from gofunc.data.features import join
from gofunc.data.homology import Homology
from gofunc.data.releases import align, is_later
from gofunc.ranking.doubts import Doubts
from gofunc.workspace.loaded import DATASETS_HELD, LoadedInputs


@once_per_object
def _held(loaded: LoadedInputs) -> Callable[..., Doubts]:
    links = loaded.links
    files = loaded.features if loaded.other_species else []
    files = [file for file in files if file.has_hits or ORTHOLOGS in file.kinds]

    @lru_cache(DATASETS_HELD)
    def doubts(
        source: Annotations, earlier: Annotations | None, others: tuple[Annotations, ...], release: Annotations
    ) -> Doubts:
        aligned = None if earlier is None else align(earlier, source, links)[0]
        return Doubts(release, aligned, others, Homology.of([join(file, source, links) for file in files]))

    return doubts


def doubts_of(loaded: LoadedInputs, release: Annotations, *, backtest: bool) -> Doubts:
    """The doubts about the release that is predicted from. A back-test's never rest on the release that judges it.

    Parameters
    ----------
    loaded
        The inputs. Any release before that one counts, whether or not a model learns from it. So does any other
        species, unless it would show a back-test the future.
    release
        That release, on the genes that will be asked about.
    backtest
        Whether it is the older release of a back-test, rather than the latest.
    """
    source = loaded.source(backtest=backtest)
    others = tuple(other for other in loaded.other_species if not (backtest and is_later(other, source)))
    return _held(loaded)(source, loaded.before_source(backtest=backtest), others, release)


def latest_doubts(loaded: LoadedInputs) -> Doubts:
    """The doubts about the latest release, by its own positions."""
    return doubts_of(loaded, loaded.latest, backtest=False)
