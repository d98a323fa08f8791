"""What a user should know before a run: an outdated ontology, and arguments that will have no effect."""

from collections.abc import Iterator

from gofunc.data.annotations import Annotations
from gofunc.data.dataset import Dataset
from gofunc.data.feature_kinds import ProteinLinks, kind_named
from gofunc.data.releases import SAME_RELEASE
from gofunc.models.perturbation import Classifier
from gofunc.models.ranker import Ranker
from gofunc.ranking.settings import MAX_SHARE, Settings


def outdated_ontology(release: Annotations) -> str:
    """A caution if a release was read with an ontology that is older than it is, or else an empty string."""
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
    return (
        f"{fact}. A gene may already have a suggested term under a newer one, and a suggested term may be obsolete. "
        "Add an ontology that is as new as the release."
    )


def unused_arguments(dataset: Dataset, settings: Settings) -> Iterator[str]:
    """A sentence for each file or setting that was given, but that this model and protocol do not use."""
    model = settings.scorer
    hides_annotations = model.default_p is not None
    if settings.p is not None and not hides_annotations:
        yield f"The model {model.name} hides nothing in training, so p has no effect."
    if dataset.previous is not None and not hides_annotations:
        yield f"The model {model.name} does not learn from the earlier release, which only marks what was removed."
    if dataset.previous is not None and isinstance(model, Classifier) and settings.p != model.default_p:
        yield f"The model {model.name} trains on the earlier release in place of p, so p has no effect."
    if not settings.strict and settings.max_share != MAX_SHARE:
        yield "The paper's protocol offers terms however common they are, so the largest share has no effect."
    kinds = [kind_named(name) for name in dataset.sets]
    if unused := [kind.title for kind in kinds if not model.uses(kind)]:
        yield f"The model {model.name} does not use these feature sets: {', '.join(unused)}."
    has_links = any(isinstance(kind, ProteinLinks) and model.uses(kind) for kind in kinds)
    if dataset.others and not has_links and not isinstance(model, Ranker):
        yield f"The model {model.name} does not use the other species with these feature sets."


def cautions_before(dataset: Dataset, settings: Settings) -> list[str]:
    """Both kinds, for one run."""
    cautions = [outdated_ontology(dataset.annotations), *unused_arguments(dataset, settings)]
    return [caution for caution in cautions if caution]
