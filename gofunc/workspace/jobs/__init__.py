"""The kinds of job. Each is one frozen class, which pages, commands and Python all use."""

from gofunc.workspace.jobs.annotating import AnnotateJob
from gofunc.workspace.jobs.base import Job
from gofunc.workspace.jobs.predicting import BacktestJob, DiscoverJob, RankingJob
from gofunc.workspace.jobs.scoring import CrossValidationJob, Evaluation, EvaluationJob, ReleaseTestJob, ScoreTableJob
from gofunc.workspace.jobs.sweeping import SweepJob

JOBS: list[type[Job]] = [
    DiscoverJob,
    BacktestJob,
    SweepJob,
    CrossValidationJob,
    ReleaseTestJob,
    ScoreTableJob,
    AnnotateJob,
]

__all__ = [
    "JOBS",
    "AnnotateJob",
    "BacktestJob",
    "CrossValidationJob",
    "DiscoverJob",
    "Evaluation",
    "EvaluationJob",
    "Job",
    "RankingJob",
    "ReleaseTestJob",
    "ScoreTableJob",
    "SweepJob",
]
