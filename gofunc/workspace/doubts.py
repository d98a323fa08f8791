"""The doubts about loaded releases, kept for as long as those are."""

from collections.abc import Callable
from functools import lru_cache

from gofunc.common.caching import once_per_object
from gofunc.data.annotations import Annotations
from gofunc.data.releases import align
from gofunc.ranking.doubts import Doubts
from gofunc.workspace.loaded import DATASETS_HELD, LoadedInputs


@once_per_object
def _held(loaded: LoadedInputs) -> Callable[[Annotations, Annotations | None, Annotations], Doubts]:
    links = loaded.links

    @lru_cache(DATASETS_HELD)
    def doubts(source: Annotations, earlier: Annotations | None, release: Annotations) -> Doubts:
        return Doubts(release, None if earlier is None else align(earlier, source, links)[0])

    return doubts


def doubts_of(loaded: LoadedInputs, release: Annotations, *, backtest: bool) -> Doubts:
    """The doubts about the release that is predicted from. A back-test's never rest on the release that judges it.

    Parameters
    ----------
    loaded
        The inputs. Any release before that one counts, whether or not a model learns from it.
    release
        That release, on the genes that will be asked about.
    backtest
        Whether it is the older release of a back-test, rather than the latest.
    """
    return _held(loaded)(loaded.source(backtest=backtest), loaded.before_source(backtest=backtest), release)


def latest_doubts(loaded: LoadedInputs) -> Doubts:
    """The doubts about the latest release, by its own positions."""
    return doubts_of(loaded, loaded.latest, backtest=False)
