"""An annotated proteome on disk, beside the ranking that Review opens. Genes and terms are stored by id."""

from collections.abc import Sequence
from dataclasses import fields
from pathlib import Path

import numpy as np
import pandas as pd

from gofunc.common.arrays import Matrix, as_csr, incidence, with_data
from gofunc.data.annotations import Annotations
from gofunc.data.ontology import Ontology
from gofunc.evaluation.scores import Scores
from gofunc.ranking.settings import Settings
from gofunc.transfer.annotating import SCORE_DECIMALS
from gofunc.transfer.precision import Tally
from gofunc.transfer.result import AnnotatedProteome
from gofunc.workspace.bundle import Bundle, read_bundle

_SCALE = 10**SCORE_DECIMALS
"""Scores are stored as whole numbers, in a quarter of the space."""


def as_bundle(result: AnnotatedProteome) -> Bundle:
    """All but the ranking, and the releases that the run's files give."""
    header = {
        "measured_by": result.measured_by,
        "notes": result.notes,
        "group": result.group,
        "tally": {field.name: getattr(result.tally, field.name).tolist() for field in fields(Tally)},
    }
    releases = [result.release, *result.references]
    proteins = {
        "species": np.repeat(np.arange(len(releases)), [len(release.ids) for release in releases]),
        "id": result.release.ids.append([reference.ids for reference in result.references]),
        "length": result.lengths,
    }
    tables = {
        "proteins": pd.DataFrame(proteins),
        "terms": pd.DataFrame({"id": result.release.ontology.ids, "is_broad": result.is_broad}),
        "hits": result.hits,
    }
    scores = result.scores.matrix
    whole_numbers = with_data(scores, np.rint(scores.data * _SCALE).astype(np.uint16))
    return Bundle({"annotated": header}, tables, {"scores": whole_numbers, "statable": result.statable})


def _on_terms(matrix: Matrix, stored_ids: pd.Series, ontology: Ontology) -> Matrix:
    if ontology.ids.equals(pd.Index(stored_ids)):
        return matrix
    moves = incidence(np.arange(len(stored_ids)), ontology.positions(stored_ids), (len(stored_ids), len(ontology)))
    return as_csr(matrix @ moves)


def load_annotated(
    path: Path, release: Annotations, references: Sequence[Annotations], settings: Settings
) -> AnnotatedProteome:
    """The result that a run saved, given its proteins and the rows of its references that could be transferred."""
    header, tables, matrices = read_bundle(path)
    facts = header["annotated"]
    ontology = release.ontology
    proteins, terms = tables["proteins"], tables["terms"]
    release, *references = (
        one.on_genes(pd.Index(proteins["id"][proteins["species"] == species].array))
        for species, one in enumerate([release, *references])
    )
    scores = _on_terms(matrices["scores"], terms["id"], ontology)
    return AnnotatedProteome(
        release=release,
        references=tuple(references),
        settings=settings,
        scores=Scores(ontology, release.ids, with_data(scores, scores.data / _SCALE)),
        statable=_on_terms(matrices["statable"], terms["id"], ontology),
        hits=tables["hits"],
        lengths=proteins["length"].to_numpy(),
        is_broad=ontology.ids.isin(terms["id"][terms["is_broad"]]),
        tally=Tally(**{name: np.array(counts) for name, counts in facts["tally"].items()}),
        measured_by=facts["measured_by"],
        notes=tuple(facts["notes"]),
        group=facts.get("group", ""),
    )
