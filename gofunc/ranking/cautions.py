"""What a user should know before a run: an ontology of the wrong age, and arguments that will have no effect."""

from collections.abc import Iterable, Iterator
from datetime import date, timedelta

from gofunc.common.errors import InputError
from gofunc.common.words import counted
from gofunc.data.annotations import Annotations
from gofunc.data.dataset import Dataset
from gofunc.data.feature_kinds import ProteinLinks, kind_named
from gofunc.data.releases import SAME_RELEASE
from gofunc.models.registry import CLASSIFIERS, SCORE_TABLE
from gofunc.ranking.settings import MAX_SHARE, Settings

MUCH_NEWER = timedelta(days=365)
"""Within a year, GO changes too little to tell a back-test much of what came next."""
USE_ANNOTATE = (
    "To give terms to proteins that have none, start from their FASTA file: 'gofunc annotate' on the command line, "
    "gofunc.annotate in Python, or a new proteome on the Data page."
)
FEWEST_GENES = 3
"""With fewer annotated genes, no pattern can recur."""
FEW_GENES = 50
LEAST_SHARE_ANNOTATED = 0.05
"""So few genes can teach something about each other, but not about twenty times as many that a feature file adds."""


def check_enough_to_learn_from(release: Annotations, settings: Settings) -> None:
    """Refuse a release, with any genes that its feature files add, from which a model could only make up pairs."""
    annotated = release.rows.loc[~release.rows["negated"], "gene"].nunique()
    is_too_small = annotated < max(FEWEST_GENES, min(FEW_GENES, LEAST_SHARE_ANNOTATED * len(release.ids)))
    if is_too_small and settings.model != SCORE_TABLE:
        genes = counted(annotated, "gene")
        raise InputError(f"{release.name} annotates only {genes}, which is too few to learn from. {USE_ANNOTATE}")


def _how_outdated(release: Annotations) -> str:
    """That a release was read with an ontology that is older than it is, or else an empty string."""
    ontology = release.ontology
    lost = sum(finding.count for finding in release.report.findings if finding.cause == "term not in this ontology")
    if ontology.date and release.date:
        if release.date <= ontology.date + SAME_RELEASE:
            return ""
        fact = f"The ontology ({ontology.date}) is older than {release.name} ({release.date})"
    elif lost:
        fact = f"The ontology may be older than {release.name}"
    else:
        return ""
    if lost:
        fact += f", and lacks the terms of {lost:,} of its rows"
    return fact


def outdated_for_reference(reference: Annotations) -> str:
    """A caution if a proteome's reference is newer than the ontology, or else an empty string."""
    fact = _how_outdated(reference)
    risk = "The proteins cannot get the newer terms, and may get obsolete ones."
    return fact and f"{fact}. {risk} Give an ontology that is as new as that file."


def outdated_ontology(release: Annotations, at_hand: date | None = None) -> str:
    """A caution if a release was read with an ontology that is older than it is, or else an empty string.

    For a finished run, `at_hand` is the date of the ontology that the same job would take now.
    """
    fact = _how_outdated(release)
    if not fact:
        return ""
    remedy = "Add an ontology that is as new as the release."
    if at_hand and at_hand > (release.ontology.date or date.min):
        remedy = f"This run used that older ontology. Run it again, on the project's ontology of {at_hand}."
    risk = "A gene may already have a suggested term under a newer one, and a suggested term may be obsolete."
    return f"{fact}. {risk} {remedy}"


def ontology_from_the_future(older: Annotations) -> str:
    """A caution if a back-test's older release was read with a much newer ontology, or else an empty string."""
    day = older.ontology.date
    if not day or not older.date or day <= older.date + MUCH_NEWER:
        return ""
    return (
        f"The ontology ({day}) is much newer than {older.name} ({older.date}). Its later terms and links leak into "
        "the back-test, so the counts may be too high or too low. Test on an ontology as old as that release."
    )


def ontology_caution(release: Annotations, *, backtest: bool, at_hand: date | None = None) -> str:
    """Whichever of those two applies to the release that is predicted from."""
    return (ontology_from_the_future(release) if backtest else "") or outdated_ontology(release, at_hand)


def unused_arguments(dataset: Dataset, settings: Settings) -> Iterator[str]:
    """A sentence for each file or setting that was given, but that this model and protocol do not use."""
    model = settings.scorer
    if model.name == SCORE_TABLE:  # the other files then give the evidence and the doubts
        return
    hides_annotations = model.default_p is not None
    if settings.p is not None and not hides_annotations:
        yield f"The model {model.name} hides nothing in training, so p has no effect."
    if dataset.previous is not None and not hides_annotations:
        yield f"The model {model.name} does not learn from the earlier release, which only marks what was removed."
    if dataset.previous is not None and model.name in CLASSIFIERS and settings.p != model.default_p:
        yield f"The model {model.name} trains on the earlier release in place of p, so p has no effect."
    if not settings.strict and settings.max_share != MAX_SHARE:
        yield "The paper's protocol offers terms however common they are, so the largest share has no effect."
    kinds = [kind_named(name) for name in dataset.sets]
    if unused := [kind.title for kind in kinds if not model.uses(kind)]:
        yield f"The model {model.name} does not use these feature sets: {', '.join(unused)}."
    has_links = any(isinstance(kind, ProteinLinks) and model.uses(kind) for kind in kinds)
    if dataset.others and not has_links and model.name != "ranker":
        yield f"The model {model.name} does not use the other species with these feature sets."


def cautions_before(dataset: Dataset, runs: Iterable[Settings], *, backtest: bool) -> list[str]:
    """Every caution for some runs on one dataset, once each."""
    cautions = [ontology_caution(dataset.annotations, backtest=backtest)]
    for settings in runs:
        cautions += unused_arguments(dataset, settings)
    return [caution for caution in dict.fromkeys(cautions) if caution]
