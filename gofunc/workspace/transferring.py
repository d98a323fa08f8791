"""Annotating a proteome with the workspace's caches of searches and embeddings."""

import logging
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

from gofunc.common.arguments import as_tuple, expect
from gofunc.common.errors import InputError
from gofunc.common.work import Progress, portion, silent
from gofunc.data.annotations import Annotations, Level
from gofunc.data.dataset import bare_release
from gofunc.data.feature_kinds.embedding import EMBEDDING
from gofunc.data.features import FeatureFile
from gofunc.data.links import Links
from gofunc.data.reading.proteome import read_proteome, read_sequence_file
from gofunc.formats.organisms import organism_named
from gofunc.formats.taxa import TaxonRules, shipped_rules
from gofunc.ranking.settings import Settings
from gofunc.transfer.annotating import annotate_panel, cautions, check_settings
from gofunc.transfer.panel import Panel
from gofunc.transfer.references import check_evidence
from gofunc.transfer.result import AnnotatedProteome
from gofunc.workspace import diamond
from gofunc.workspace.embedding import DEFAULT_MODEL, load_embeddings
from gofunc.workspace.inputs import OnePath, Selection, SomePaths
from gofunc.workspace.loading import load_features

EMBEDDING_SHARE = 0.6
"""Of the progress bar. With nothing cached, embedding takes longer than all the rest."""
_log = logging.getLogger("gofunc")


def _needs_embedding(panel: Panel, selection: Selection) -> bool:
    """Only if the set is named. Embeddings from files stand, unless a model is named too."""
    is_named = EMBEDDING.name in (selection.feature_sets or ())
    return is_named and (EMBEDDING not in panel.tables or bool(selection.embedding_model))


def _with_embeddings(panel: Panel, model: str, progress: Progress) -> Panel:
    sequences = {str(number): sequence for number, sequence in panel.sequences.items()}
    table = load_embeddings(sequences, model, progress).tables[EMBEDDING.name]
    return replace(panel, tables={**panel.tables, EMBEDDING: table.astype({"protein": int})})


def cautions_on(panel: Panel, settings: Settings, selection: Selection, taxon_rules: TaxonRules) -> list[str]:
    """What the user should know before anything is searched or embedded."""
    sets = selection.feature_sets
    if _needs_embedding(panel, selection):
        sets = tuple(name for name in sets or () if name != EMBEDDING.name)
    return cautions(panel, settings, sets, taxon_rules)


def run_on(
    panel: Panel, settings: Settings, selection: Selection, taxon_rules: TaxonRules, progress: Progress
) -> AnnotatedProteome:
    """Embed the sequences if that is asked for, search them, and annotate the proteome."""
    if _needs_embedding(panel, selection):
        model = selection.embedding_model or DEFAULT_MODEL
        panel = _with_embeddings(panel, model, portion(progress, 0, EMBEDDING_SHARE))
        progress = portion(progress, EMBEDDING_SHARE, 1)
    return annotate_panel(
        panel,
        settings,
        feature_sets=selection.feature_sets,
        taxon_rules=taxon_rules,
        searcher=diamond,
        progress=progress,
    )


def _path(given: OnePath, name: str) -> Path:
    expect(given, (str, PathLike), name, "the path of a FASTA file")
    return Path(given)


def annotate(
    proteins: OnePath,
    other_species: Annotations | Sequence[Annotations],
    other_sequences: SomePaths = (),
    *,
    taxon: str | int | Sequence[str | int] | None = None,
    model: str = Settings.model,
    seed: int = Settings.seed,
    aspects: Sequence[str] = Settings.aspects,
    options: Mapping[str, Any] | None = None,
    evidence: Level = "experiment",
    features: Sequence[FeatureFile | OnePath] = (),
    feature_sets: Collection[str] | None = None,
    embedding_model: str | None = None,
    tool_annotations: Annotations | Sequence[Annotations] = (),
    links: Links | None = None,
    taxon_rules: TaxonRules | None = None,
    progress: Progress = silent,
) -> AnnotatedProteome:
    """Give terms to proteins that have none, from reference species, and measure the precision to expect.

    Parameters
    ----------
    proteins
        The path of their FASTA file.
    other_species
        The references' releases from `load_annotations`, all read with one ontology.
    other_sequences
        The paths of the references' FASTA files, in any order. They are searched with DIAMOND, once.
    taxon
        The organism or a group that holds it, by NCBI's number or by name. Terms that it cannot have are not offered.
        For a species whose lineage gofunc lacks, give both, such as ``(5062, "Fungi")``.
    model
        "ranker", "layered", "pogo", or the baseline "frequency".
    seed
        The same files and seed give the same scores.
    aspects
        Some of "BP", "MF" and "CC".
    options
        The model's own settings.
    evidence
        The references' rows that may be transferred: those by "experiment", or all that are "curated".
    features
        Feature files or their paths, of the new proteins and of the references. A BLAST table takes the place of the
        search of each pair of species that it covers.
    feature_sets
        The sets to use beside the hits and the sequence properties. The default is every set in the files. Name
        "embedding" to have the sequences embedded.
    embedding_model
        The name or the folder of the ESM-2 model to embed them with.
    tool_annotations
        Other tools' annotations of the same proteins, from `load_annotations`. Each of their pairs scores at least 0.5.
    links
        GPI files and id maps from `load_links`, for files that use other ids.
    taxon_rules
        From `load_taxon_rules`, in place of gofunc's copy of GO's constraints.
    progress
        Told the share done and the current step. It cancels the work by raising.

    Returns
    -------
    AnnotatedProteome
        Its `table` has every score, `stated` the annotations to publish, and `precision` what to expect of them.

    Examples
    --------
    >>> from gofunc import example, load_annotations
    >>> files = example.PROTEOME
    >>> human = load_annotations(files.other_species[0], files.ontologies[0])
    >>> found = annotate(files.proteome, human, features=files.features, taxon="zebrafish", aspects=["CC"])
    >>> found.table().columns.tolist()
    ['gene', 'term', 'aspect', 'score']
    """
    settings = Settings(model=model, seed=seed, aspects=aspects, options=options or {})
    check_settings(settings)
    check_evidence(evidence)
    expect(links, Links, "links", "what gofunc.load_links returns", optional=True)
    expect(taxon_rules, TaxonRules, "taxon_rules", "what gofunc.load_taxon_rules returns", optional=True)
    references = [bare_release(one, "other_species") for one in as_tuple(other_species)]
    tools = [bare_release(one, "tool_annotations") for one in as_tuple(tool_annotations)]
    if not references:
        raise InputError("No reference is given. Give a species' annotations as other_species.")
    ontology = references[0].ontology
    if not all(one.ontology.ids.equals(ontology.ids) for one in (*references, *tools)):
        raise InputError("The releases were read with different ontologies. Read all with the same one.")

    links = links or Links()
    organism = organism_named(() if taxon is None else as_tuple(taxon))
    proteome = read_proteome(_path(proteins, "proteins"), ontology, *organism)
    panel = Panel.of(
        proteome.with_rows_of(tools, links),
        references,
        [read_sequence_file(_path(path, "other_sequences")) for path in as_tuple(other_sequences)],
        [one if isinstance(one, FeatureFile) else load_features(one, search=False) for one in as_tuple(features)],
        links=links,
        evidence=evidence,
    )
    sets = None if feature_sets is None else as_tuple(feature_sets)
    selection = Selection(feature_sets=sets, embedding_model=embedding_model)
    rules = (taxon_rules or shipped_rules()).placing(*organism)
    for caution in cautions_on(panel, settings, selection, rules):
        _log.warning("%s", caution)
    return run_on(panel, settings, selection, rules, progress)
