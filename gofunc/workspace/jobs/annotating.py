"""The job that gives terms to a new proteome."""

from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import ClassVar

import numpy as np

from gofunc.common.errors import InputError
from gofunc.common.work import Progress, silent
from gofunc.data.annotations import Level
from gofunc.data.dataset import Dataset
from gofunc.data.ontology import ASPECTS
from gofunc.ranking.cautions import outdated_for_reference
from gofunc.ranking.chains import suggestions
from gofunc.ranking.doubts import Doubts
from gofunc.ranking.prediction import Ranking
from gofunc.transfer.annotating import check_settings
from gofunc.transfer.panel import Panel
from gofunc.transfer.references import check_evidence, transferable
from gofunc.transfer.result import AnnotatedProteome
from gofunc.workspace.annotated import as_bundle, load_annotated
from gofunc.workspace.jobs.predicting import RankingJob
from gofunc.workspace.loaded import LoadedInputs
from gofunc.workspace.results import StoredRanking, load_ranking, save_ranking
from gofunc.workspace.transferring import cautions_on, run_on


@lru_cache(1)
def _panel(loaded: LoadedInputs, evidence: Level) -> Panel:
    """The latest is held, as a job needs it for its cautions and again to run."""
    references = loaded.other_species
    return Panel.of(
        loaded.proteome, references, loaded.other_sequences, loaded.features, links=loaded.links, evidence=evidence
    )


@dataclass(frozen=True, kw_only=True)
class AnnotateJob(RankingJob[AnnotatedProteome]):
    """Give terms to proteins that have none, from reference species, and measure the precision to expect.

    Parameters
    ----------
    inputs
        The `proteome`, and the references as `other_species` with their `other_sequences`.
    selection
        The feature sets to use beside the hits and the sequence properties.
    settings
        The model, the seed and the aspects.
    scores
        Must stay None. Another tool's terms go in `Inputs.tool_annotations`.
    evidence
        The references' rows that may be transferred: those by "experiment", or all that are "curated".
    """

    kind: ClassVar[str] = "annotate"
    purpose: ClassVar[str] = "Annotate"

    evidence: Level = "experiment"

    def __post_init__(self) -> None:
        super().__post_init__()
        check_settings(self.settings)
        check_evidence(self.evidence)
        if self.scores is not None:
            raise InputError("annotate ranks no table of scores. Give another tool's terms as tool_annotations.")

    def _check_source(self) -> None:
        if not self.inputs.proteome:
            raise InputError("No proteins are given. Give their FASTA file.")
        if not self.inputs.other_species or not self.selection.other_species:
            raise InputError(
                "No reference is given. Give a species' annotations (--other-species) and its protein sequences "
                "(--other-sequences)."
            )

    @property
    def is_backtest(self) -> bool:
        return False

    @property
    def title(self) -> str:
        facts = [self.settings.scorer.title]
        if self.evidence == "curated":
            facts.append("all curated rows")
        if len(self.settings.aspects) < len(ASPECTS):
            facts += self.settings.aspects
        references = ", ".join(path.name for path in self.inputs.other_species)
        proteome = self.inputs.proteome.name if self.inputs.proteome else ""
        return f"{self.purpose}: {', '.join(facts)}, on {proteome} from {references}"

    @property
    def dataset(self) -> Dataset:
        """The proteins and the references. Their hits are found by `run`, and are in its result."""
        return Dataset(self.loaded.latest, others=tuple(self.loaded.other_species), links=self.loaded.links)

    @property
    def doubts(self) -> Doubts:
        return Doubts.of(self.dataset)

    @property
    def panel(self) -> Panel:
        """The files, each matched to its species."""
        return _panel(self.loaded, self.evidence)

    def cautions(self) -> list[str]:
        outdated = filter(None, map(outdated_for_reference, self.loaded.other_species))
        return [*cautions_on(self.panel, self.settings, self.selection, self.loaded.taxon_rules), *outdated]

    def run(self, *, scheduler: str | None = None, progress: Progress = silent) -> AnnotatedProteome:
        self._refuse_scheduler(scheduler)
        return run_on(self.panel, self.settings, self.selection, self.loaded.taxon_rules, progress)

    def with_chains(self, ranking: Ranking) -> Ranking:
        """All of these rest on sequence, so that is no caution on any one row."""
        pairs = suggestions(ranking.pairs, ranking.annotations, np.zeros(len(ranking.pairs), bool))
        return replace(ranking, pairs=pairs)

    def save(self, result: AnnotatedProteome, path: Path) -> None:
        save_ranking(path, StoredRanking(self.with_chains(result.ranking), baseline={}), beside=as_bundle(result))

    def load(self, path: Path) -> StoredRanking:
        return load_ranking(path, self.doubts, self.settings)

    def open(self, path: Path) -> AnnotatedProteome:
        """The whole result that `save` wrote."""
        references = [transferable(reference, self.evidence) for reference in self.loaded.other_species]
        return load_annotated(path, self.loaded.latest, references, self.settings)
