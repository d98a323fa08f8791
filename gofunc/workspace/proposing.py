"""The proposals and the evidence for a job's suggestions."""

from typing import TYPE_CHECKING, Any

from gofunc.common.work import silent
from gofunc.curation.evidence import Evidence
from gofunc.ranking.protocols import visible

if TYPE_CHECKING:
    from gofunc.workspace.jobs import RankingJob


def evidence_for(job: "RankingJob[Any]") -> Evidence:
    """New evidence, whose gene positions are those of the job's ranking. Its `proposer` shares its one-off work."""
    if not job.loaded.searches.is_done():  # the run did them, so the caches were cleared since
        job.loaded.searches.run(silent)
    dataset = job.dataset
    return Evidence(visible(dataset, job.settings), dataset.annotations)
