"""From a panel to the annotated proteome: search, score, hold back what lacks support, and measure."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pandas as pd

from gofunc.common.arrays import Array, Matrix, as_csr, column_sizes, entry_rows, lookup, row_sizes, with_data
from gofunc.common.caching import JobCache, job_cache, once_per_object
from gofunc.common.errors import InputError
from gofunc.common.work import Progress, portion, silent
from gofunc.data.dataset import Dataset
from gofunc.data.feature_kinds import Categories, ProteinLinks, kind_named
from gofunc.data.feature_kinds.blast import BLAST
from gofunc.evaluation.crossval import score_release
from gofunc.evaluation.scores import LOWEST, Scores
from gofunc.formats.organisms import species_name
from gofunc.formats.taxa import TaxonRules
from gofunc.models.registry import PROTEOME_MODELS
from gofunc.ranking.blocks import Block, blocked_terms, wrong_taxon
from gofunc.ranking.protocols import one_blas_thread
from gofunc.ranking.settings import MAX_SHARE, Settings
from gofunc.transfer.features import dataset_of, kinds_in_use, notes_on_features
from gofunc.transfer.hits import Searcher, bands_of, find_hits
from gofunc.transfer.panel import NEW, Panel
from gofunc.transfer.precision import Tally
from gofunc.transfer.result import TOOL_TRUST, AnnotatedProteome
from gofunc.transfer.trials import Trial, complete_species, design

MODELS = PROTEOME_MODELS
BROAD_SHARE = 0.05
"""A term is broad if this share of the reference proteins with a term in its aspect have it."""
FEWEST_OF_A_BROAD_TERM = 20
"""In a small reference, one family of proteins would reach that share."""
FEWEST_UNDER_A_BROAD_TERM = 50
"""It must also head this many terms, or a reference that is rich in ribosomal proteins would make "ribosome" broad."""
SCORE_DECIMALS = 3
_SEARCHING_SHARE = 0.7


def check_settings(settings: Settings) -> None:
    """Refuse a model that cannot work from sequences, and the settings that choose among an annotated gene's pairs."""
    if settings.model not in MODELS:
        raise InputError(
            f"The model {settings.model} needs genes that already have terms. For a new proteome, choose from "
            f"{', '.join(MODELS)}."
        )
    if not settings.strict or settings.upgrade or settings.max_share != MAX_SHARE:
        raise InputError("annotate scores every term, so it takes no --protocol, --upgrade or --max-share.")


def cautions(panel: Panel, settings: Settings, feature_sets: Collection[str] | None, rules: TaxonRules) -> list[str]:
    """What the user should know before the search, a sentence or two each."""
    notes = [*panel.notes, *notes_on_features(panel, feature_sets)]
    release = panel.proteome.release
    if not release.taxon:
        notes.append(
            "The organism is not named (--taxon), so terms that it cannot have are offered too, such as the organs "
            "of an animal to a fungus. A group such as Fungi will do."
        )
    elif rules.constraints and wrong_taxon(release.ontology, rules, release.taxon) is None:
        notes.append(
            f"The lineage of {species_name(release.taxon)} is not known, so no taxon constraint applies. Also name a "
            "group that holds it, such as Fungi (a second --taxon), or give NCBI's lineages (--taxon-rules)."
        )
    if settings.p != settings.scorer.default_p:
        notes.append("Whole reference proteins are left out in training, so p has no effect.")
    if settings.model == "ranker" and settings.options != Settings().options:
        notes.append("For a new proteome the ranker has no settings, so those given have no effect.")
    return notes


def _other_models_scores(
    dataset: Dataset, trials: Sequence[Trial], settings: Settings, progress: Progress
) -> Iterator[Matrix]:
    """They would read a new protein's partners for their terms, which those lack. So hits are their only links."""
    features = {
        name: feature_set
        for name, feature_set in dataset.features.items()
        if name == BLAST.name or not isinstance(kind_named(name), ProteinLinks)
    }
    for number, trial in enumerate(trials):
        fold = replace(dataset, features=features).holding_out(trial.hidden)
        part = portion(progress, number / len(trials), (number + 1) / len(trials))
        with job_cache(JobCache()):  # trials share nothing, so each frees its own
            scores = score_release(fold, settings, trial.targets, part)
        yield as_csr(scores.matrix[trial.targets])


@dataclass(frozen=True, eq=False)
class _Limits:
    """Holds back the scores that a protein should not get, whichever model gave them."""

    dataset: Dataset

    @property
    @once_per_object
    def is_broad(self) -> Array:
        ontology = self.dataset.ontology
        carriers = column_sizes(self.dataset.annotations.unfolded)
        in_aspect = ontology.most_in_aspect(carriers)
        is_common = carriers >= np.maximum(BROAD_SHARE * in_aspect, FEWEST_OF_A_BROAD_TERM)
        is_general = row_sizes(ontology.below) > FEWEST_UNDER_A_BROAD_TERM
        return ontology.is_root | (is_common & is_general)

    def support(self, trial: Trial) -> Matrix:
        """Target × term: whether a shown protein has the term that is a hit, or that shares a domain or the like."""
        shown = self.dataset.annotations.unfolded.multiply(trial.is_shown(len(self.dataset.ids))[:, None])
        support = self.dataset.features[BLAST.name].matrix[trial.targets].astype(bool) @ shown
        for name, feature_set in self.dataset.features.items():
            if isinstance(kind_named(name), Categories):
                has_feature = feature_set.matrix.astype(bool)
                support = support + has_feature[trial.targets] @ (has_feature.T @ shown)
        return as_csr(support)

    def applied(self, scores: Matrix, support: Matrix, blocks: Array) -> Matrix:
        """The scores that stand, with their ancestors. `blocks` are those of the targets' taxon."""
        genes, terms = entry_rows(scores), scores.indices
        rounded = np.minimum(scores.data, 1).astype(float).round(SCORE_DECIMALS)
        is_founded = (rounded >= LOWEST) & (self.is_broad[terms] | (row_sizes(support) > 0)[genes])
        is_founded &= ~self.dataset.ontology.is_root[terms]
        is_allowed = is_founded & (blocks == Block.NONE)[terms]
        # A term that must not be annotated to, such as "cell part", keeps its score only above one that may be.
        implied = as_csr(with_data(scores, is_allowed.copy()) @ self.dataset.ontology.closure)
        stands = is_founded & lookup(implied, genes, terms)
        positions = pd.RangeIndex(scores.shape[0])
        return Scores.of(self.dataset.ontology, positions, genes[stands], terms[stands], rounded[stands]).matrix


def _capped(scores: Matrix, support: Matrix, ceilings: Array) -> Matrix:
    """A protein with no support scores no higher than each term's ceiling, however sure the model is."""
    is_supported = (row_sizes(support) > 0)[entry_rows(scores)]
    return with_data(scores, np.where(is_supported, scores.data, np.minimum(scores.data, ceilings[scores.indices])))


def _with_tools(scores: Matrix, of_tools: Matrix) -> Matrix:
    """Another tool is one more witness: a pair is wrong only if both are."""
    return as_csr(scores + TOOL_TRUST * (of_tools - scores.multiply(of_tools))) if of_tools.nnz else scores


def annotate_panel(
    panel: Panel,
    settings: Settings,
    *,
    feature_sets: Collection[str] | None,
    taxon_rules: TaxonRules,
    searcher: Searcher,
    progress: Progress = silent,
) -> AnnotatedProteome:
    """Score every new protein, and measure the same method on reference proteins that are left out."""
    from gofunc.transfer.ranker import ranker_scores  # slow to import, and every command imports this module

    check_settings(settings)
    release = panel.proteome.release
    ontology = release.ontology
    kinds = kinds_in_use(panel, feature_sets)
    searching = portion(progress, 0, _SEARCHING_SHARE)
    every_protein = settings.scorer.needs_features or any(isinstance(kind, ProteinLinks) for kind in kinds)
    within_species = settings.scorer.needs_features or len(complete_species(panel, kinds)) < 2
    hits = find_hits(panel, searcher, every_protein=every_protein, within_species=within_species, progress=searching)
    progress(_SEARCHING_SHARE, "Joining the references")
    dataset = dataset_of(panel, hits.table, kinds)
    trials, measured_by = design(panel, hits, kinds, settings.seed)
    real = Trial(panel.proteins_of(NEW), panel.proteins_of(NEW))
    model = partial(ranker_scores, panel) if settings.model == "ranker" else _other_models_scores
    with one_blas_thread():
        *of_trials, own = model(dataset, [*trials, real], settings, portion(progress, _SEARCHING_SHARE, 0.95))

    progress(0.95, "Measuring the precision")
    limits = _Limits(dataset)
    tally = Tally.none()
    for trial, scores in zip(trials, of_trials, strict=True):
        taxon = panel.pool.located(trial.targets[0])[0].taxon if release.taxon and trial.is_of_one(panel) else ""
        standing = limits.applied(scores, limits.support(trial), blocked_terms(ontology, taxon_rules, taxon))
        seen = hits.table[trial.is_shown(len(dataset.ids))[hits.table["feature"]]]
        truth = dataset.annotations.unfolded[trial.targets]
        tally += Tally.of(ontology, standing, truth, bands_of(seen, trial.targets), limits.is_broad)

    blocks = blocked_terms(ontology, taxon_rules, release.taxon)
    of_tools = as_csr(release.unfolded.multiply(np.isin(ontology.aspect, settings.aspects)))
    support = as_csr(limits.support(real) + of_tools)
    capped = _capped(_with_tools(own, of_tools), support, tally.ceilings_without_a_hit(ontology))
    standing = limits.applied(capped, support, blocks)
    may_be_stated = (blocks == Block.NONE) & ~ontology.is_root
    statable = as_csr(standing.astype(bool).multiply(support))
    return AnnotatedProteome(
        release=release,
        references=panel.references,
        settings=settings,
        scores=Scores(ontology, release.ids, standing),
        statable=with_data(statable, may_be_stated[statable.indices]),
        hits=hits.table[hits.table["protein"] < len(release.ids)],
        lengths=panel.sequences.str.len().reindex(range(len(dataset.ids)), fill_value=0).to_numpy(),
        is_broad=limits.is_broad,
        tally=tally,
        measured_by=measured_by,
        notes=tuple(cautions(panel, settings, feature_sets, taxon_rules)),
        group=panel.proteome.group,
    )
