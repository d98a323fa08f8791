"""Fission yeast as a new proteome, from human and budding yeast, judged by its own experimental annotations."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import sparse

import gofunc
from benchmarks.harness import Data, Row, Rows, Tables, measure_warm
from gofunc.common.arrays import as_csr, incidence, lookup, row_sizes
from gofunc.data.ontology import ASPECTS
from gofunc.evaluation.measures import GroundTruth
from gofunc.evaluation.scores import Scores
from gofunc.formats.fasta import read_fasta
from gofunc.transfer.annotating import MODELS
from gofunc.transfer.hits import BANDS, NO_HIT
from gofunc.transfer.result import DEFAULT_CUTOFF, AnnotatedProteome
from gofunc.transfer.votes import shares
from gofunc.workspace.inputs import Inputs, Selection
from gofunc.workspace.jobs import AnnotateJob

PROTEIN_BINDING = "GO:0005515"
GENOME = 30_000
"""Proteins, for the test of scale."""


def _inputs(data: Data) -> Inputs:
    return Inputs(
        ontologies=data.obo("go-2019-01"),
        proteome=data.features("pombe-proteome-2025-09.fasta.gz")[0],
        other_species=[data.gaf("human-2014-09"), data.gaf("yeast-2020-03")],
        other_sequences=data.features("human-swissprot-2014.fasta.gz", "yeast-swissprot-2014.fasta.gz"),
    )


def _truth(data: Data, result: AnnotatedProteome) -> GroundTruth:
    """The experimental rows of February 2018, without protein binding and the roots."""
    ontology = result.release.ontology
    release = gofunc.load_annotations(data.folder / "formats" / "pombe-2018-02.gaf.gz", ontology)
    release = release.on_genes(result.release.ids.str.replace(r"\.1:pep$", "", regex=True))
    is_binding = release.rows["term"].to_numpy() == ontology.position(PROTEIN_BINDING)
    labels = release.unfold(release.counts_as("experiment") & ~is_binding)
    return GroundTruth.of(ontology, result.release.ids, labels, ~ontology.is_root)


def _diamond_score(result: AnnotatedProteome) -> Scores:
    """In each aspect, the hits that have a term there vote by their bit scores."""
    ontology = result.release.ontology
    labels = as_csr(sparse.vstack([release.unfolded for release in (result.release, *result.references)]))
    hits = result.hits
    bits = incidence(hits["protein"], hits["feature"], (len(result.release.ids), labels.shape[0]), hits["value"])
    votes = []
    for aspect in ASPECTS:
        in_aspect = as_csr(labels.multiply((ontology.aspect == aspect)[None, :]))
        votes.append(shares(as_csr(bits.multiply((row_sizes(in_aspect) > 0)[None, :]))) @ in_aspect)
    return Scores(ontology, result.release.ids, as_csr(sum(votes)))


def _figures(method: str, scores: Scores, truth: GroundTruth, result: AnnotatedProteome) -> Row:
    has_no_hit = np.asarray(result.similarity == BANDS[NO_HIT])
    of_no_hit = replace(truth, labels=as_csr(truth.labels.multiply(has_no_hit[:, None])))

    def by_aspect(judge: GroundTruth, measure: str) -> str:
        return " / ".join(f"{judge.judge(scores, aspect).headline()[measure]:.3f}" for aspect in ASPECTS)

    return {
        "Method": method,
        "Fmax": by_aspect(truth, "Fmax"),
        "Weighted Fmax": by_aspect(truth, "Weighted Fmax"),
        f"Fmax of the {has_no_hit.sum():,} proteins with no hit": by_aspect(of_no_hit, "Fmax"),
    }


def _expected_and_found(result: AnnotatedProteome, truth: GroundTruth) -> Rows:
    ontology = result.release.ontology
    stated = result.stated()
    genes = result.release.ids.get_indexer(pd.Index(stated["gene"]))
    stated["right"] = lookup(truth.labels, genes, ontology.positions(stated["term"]))
    rows = []
    for aspect in ASPECTS:
        is_judged = row_sizes(as_csr(truth.labels[:, ontology.aspect == aspect])) > 0
        judged = stated[(stated["aspect"] == aspect) & is_judged[genes]].dropna(subset="precision")
        for similarity, part in judged.groupby("similarity", observed=True):
            figures = {"Expected": f"{part['precision'].mean():.2f}", "Found": f"{part['right'].mean():.2f}"}
            rows.append({"Aspect": aspect, "Best hit": similarity, "Rows": f"{len(part):,}", **figures})
    return rows


def _write_fasta(path: Path, sequences: list[str]) -> Path:
    path.write_text("".join(f">protein{number}\n{sequence}\n" for number, sequence in enumerate(sequences)))
    return path


def _shuffled(data: Data, job: AnnotateJob) -> Row:
    random = np.random.default_rng(0)
    sequences = ["".join(random.permutation(list(one))) for one in job.loaded.proteome.sequences]
    path = _write_fasta(data.scratch / "shuffled.fasta", sequences)
    result = replace(job, inputs=replace(job.inputs, proteome=path)).run()
    specific = result.scores.matrix[:, ~result.is_broad]
    return {
        "Proteins": f"{len(sequences):,}",
        "With a hit": result.hits["protein"].nunique(),
        "With any score for a specific term": int((row_sizes(as_csr(specific)) > 0).sum()),
        "With a stated term": result.stated()["gene"].nunique(),
    }


def tables(data: Data) -> Tables:
    job = AnnotateJob(inputs=_inputs(data))
    result = job.run()
    truth = _truth(data, result)
    rows = [_figures("DiamondScore", _diamond_score(result), truth, result)]
    for model in reversed(MODELS):
        scores = replace(job, settings=gofunc.Settings(model=model)).run().scores
        rows.append(_figures(model, scores, truth, result))
    yield "Fission yeast from human and budding yeast, BP / MF / CC", rows
    yield f"The precision of the stated terms at {DEFAULT_CUTOFF}", _expected_and_found(result, truth)
    yield "The same proteins, each shuffled", [_shuffled(data, job)]


def with_embeddings(data: Data) -> Tables:
    result = AnnotateJob(inputs=_inputs(data), selection=Selection(feature_sets=("embedding",))).run()
    row = _figures("ranker, with embeddings", result.scores, _truth(data, result), result)
    yield "Fission yeast from human and budding yeast, BP / MF / CC", [row]


def scale(data: Data) -> Tables:
    """The proteins are those of the three species together, so most have many hits."""
    inputs = _inputs(data)
    fastas = [*inputs.other_sequences, *filter(None, [inputs.proteome])]
    sequences = pd.concat([read_fasta(path)[0]["sequence"] for path in fastas]).tolist()[:GENOME]
    words: list[object] = [_write_fasta(data.scratch / "genome.fasta", sequences), "--ontology", inputs.ontologies[0]]
    for annotations, fasta in zip(inputs.other_species, inputs.other_sequences, strict=True):
        words += ["--other-species", annotations, "--other-sequences", fasta]
    cost = measure_warm("annotate", *words, "--out", data.scratch / "out.tsv")
    yield "gofunc annotate, once DIAMOND's search is kept", [{"Proteins": f"{len(sequences):,}", "Cost": str(cost)}]
