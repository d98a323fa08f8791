"""What embeddings and a network add for proteins with no annotation, and how fast the embedding is."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

import gofunc
from benchmarks.harness import Data, Row, Tables
from gofunc.common.arrays import Array, chunks, row_sizes, with_data
from gofunc.common.report import Report
from gofunc.common.work import silent
from gofunc.data.ontology import ASPECTS
from gofunc.evaluation.measures import GroundTruth
from gofunc.formats.features.contents import vector_table
from gofunc.workspace import diamond
from gofunc.workspace.embedding import DEFAULT_MODEL
from gofunc.workspace.embedding.vectors import residues_read

SEQUENCES = "yeast-swissprot-2014.fasta.gz"
FROM_FASTA = ("blast", "properties")
WITH_DOMAINS = (*FROM_FASTA, "interpro", "structure")
CHOICES = {
    "FASTA: hits and properties": FROM_FASTA,
    "FASTA: and embeddings": (*FROM_FASTA, "embedding"),
    "Hits, properties and domains": WITH_DOMAINS,
    "And the network": (*WITH_DOMAINS, "network"),
    "And embeddings": (*WITH_DOMAINS, "network", "embedding"),
}
PLAIN_BATCH = 8
"""The plain loop's batch. Larger ones are slower on a processor."""
SEQUENCES_A_TURN = 64
"""The two ways of embedding take turns, so that a change in the machine's load falls on both."""


def _job(data: Data, feature_sets: Sequence[str]) -> gofunc.CrossValidationJob:
    """Only the files that hold the sets are given, as a user would."""
    files = list(data.features(SEQUENCES))
    if "interpro" in feature_sets:
        files += data.features("yeast-uniprot-2018.tsv.gz")
    if "network" in feature_sets:
        files.append(data.folder / "networks" / "yeast-biogrid-2019-07.txt.gz")
    inputs = gofunc.Inputs(ontologies=data.obo("go-2019-01"), older=data.gaf("yeast-2020-03"), features=files)
    return gofunc.CrossValidationJob(inputs=inputs, selection=gofunc.Selection(feature_sets=tuple(feature_sets)))


def _fmax(scores: gofunc.Scores, truth: GroundTruth, measure: str = "Fmax") -> str:
    return " / ".join(f"{truth.judge(scores, aspect).headline()[measure]:.3f}" for aspect in ASPECTS)


def _with_no_hit(truth: GroundTruth, dataset: gofunc.Dataset) -> GroundTruth:
    """The truth for the proteins that hit no other protein with a curated term."""
    curated = dataset.curated
    has_hit = curated.hits_in(curated.annotations) @ row_sizes(curated.annotations.unfolded) > 0
    return replace(truth, labels=with_data(truth.labels, np.repeat(~has_hit, row_sizes(truth.labels))))


def measured(job: gofunc.CrossValidationJob) -> Row:
    """Each cell is BP / MF / CC."""
    scores = job.run().scores
    truth = job.truth()
    return {
        "Fmax": _fmax(scores, truth),
        "Weighted Fmax": _fmax(scores, truth, "Weighted Fmax"),
        "Fmax, proteins with no hit": _fmax(scores, _with_no_hit(truth, job.dataset)),
    }


def folds(data: Data) -> Tables:
    baseline = replace(_job(data, FROM_FASTA), settings=gofunc.Settings(model="frequency"))
    rows = [{"Features": "None (`frequency`)"} | measured(baseline)]
    rows += [{"Features": name} | measured(_job(data, sets)) for name, sets in CHOICES.items()]
    yield "Ten folds on yeast with `ranker`, BP / MF / CC", rows


class PlainLoop:
    """The usual way with transformers: padded batches of sequences that are sorted by length, in float32."""

    def __init__(self) -> None:
        from transformers import AutoModel, AutoTokenizer

        self.tokenizer = AutoTokenizer.from_pretrained(DEFAULT_MODEL)
        self.model = AutoModel.from_pretrained(DEFAULT_MODEL, add_pooling_layer=False).eval()

    def embed(self, sequences: Sequence[str]) -> Array:
        import torch

        means = []
        for start in range(0, len(sequences), PLAIN_BATCH):
            batch = list(sequences[start : start + PLAIN_BATCH])
            with torch.inference_mode():
                states = self.model(**self.tokenizer(batch, return_tensors="pt", padding=True)).last_hidden_state
            means += [states[row, 1 : len(sequence) + 1].mean(dim=0) for row, sequence in enumerate(batch)]
        return np.asarray(torch.stack(means))


def _embed_both_ways(sequences: Mapping[str, str]) -> tuple[dict[str, float], dict[str, Array], list[str]]:
    """CPU seconds on one core and the vectors, by the name of the way, and then the ids of the vectors' rows."""
    from gofunc.workspace.embedding.language_model import LanguageModel, model_folder

    ids = sorted(sequences, key=lambda protein: len(sequences[protein]))
    parts = [residues_read(sequences[protein]) for protein in ids]
    ours = LanguageModel(model_folder(DEFAULT_MODEL))
    ways = {
        "A plain transformers loop": PlainLoop().embed,
        "gofunc": lambda some: np.concatenate([ours.embed([part]) for part in some]),
    }
    seconds = dict.fromkeys(ways, 0.0)
    vectors: dict[str, list[Array]] = {name: [] for name in ways}
    with ours.sharing_out_work():
        for turn in chunks(len(parts), SEQUENCES_A_TURN):
            for name, embed in ways.items():
                start = time.process_time()
                vectors[name].append(embed([parts[position] for position in turn]))
                seconds[name] += time.process_time() - start
    return seconds, {name: np.concatenate(blocks) for name, blocks in vectors.items()}, ids


def embedding(data: Data) -> Tables:
    job = _job(data, FROM_FASTA)
    job.prepare(silent)
    seconds, vectors, ids = _embed_both_ways(diamond.sequences_of(data.features(SEQUENCES)[0]))
    rows = []
    for name, taken in seconds.items():
        file = gofunc.FeatureFile({"embedding": vector_table(ids, vectors[name], name)}, Report(name, "embeddings"))
        dataset = gofunc.Dataset.of(job.dataset, features=[file], feature_sets=(*FROM_FASTA, "embedding"))
        fmax = _fmax(gofunc.crossval(dataset), gofunc.fold_truth(dataset))
        rows.append({"Way": name, "CPU seconds": f"{taken:.0f}", "Fmax BP / MF / CC": fmax})
    yield f"Embedding {len(ids):,} yeast proteins on one core, and ten folds from the FASTA file", rows
