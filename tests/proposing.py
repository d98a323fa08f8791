"""A planted gene with relatives, for the tests of proposals and of their support."""

from builders import go, row, write_gaf

import gofunc
from gofunc.curation.evidence import Evidence

KINASE, LYASE, TRANSPORT, ION_TRANSPORT, IRON_TRANSPORT, GROWTH, RIBOSOME, CHLOROPLAST = 11, 12, 1, 2, 3, 5, 13, 14


def human(gene, term, evidence="IDA", **changes):
    return row(gene, term, evidence, **{"symbol": gene, "taxon": "taxon:9606", "reference": "PMID:9"} | changes)


def hit(query, subject, identity=80, end=200, bits=300, subject_end=None):
    return f"{query}\t{subject}\t{identity}\t{end}\t0\t0\t1\t{end}\t1\t{subject_end or end}\t1e-50\t{bits}"


class Case:
    """Our gene G1, of 200 residues unless `itself` is left out, with whatever else a test plants."""

    def __init__(self, small, folder, theirs=(), hits=(), ours=(), files=(), itself=True, **more):
        self.release = gofunc.load_annotations(
            write_gaf(folder / "ours.gaf", [row("G1", 7, reference="PMID:5"), *ours]), small.ontology
        )
        others = [gofunc.load_annotations(write_gaf(folder / "theirs.gaf", theirs), small.ontology)] if theirs else []
        texts = [*files, "\n".join([*hits, *[hit("G1", "G1", 100, bits=400)] * itself])] if hits else files
        features = []
        for number, text in enumerate(texts):
            (folder / f"{number}.txt").write_text(text + "\n")
            features.append(gofunc.load_features(folder / f"{number}.txt", search=False))
        self.dataset = gofunc.Dataset.of(self.release, features=features, other_species=others, **more)
        self.evidence = Evidence(self.dataset, self.dataset.annotations)
        self.proposer = self.evidence.proposer
        self.gene = self.dataset.ids.get_loc("G1")

    def term(self, number):
        return self.release.ontology.position(go(number))

    def proposed(self, term):
        return self.proposer.propose([self.gene], [self.term(term)]).iloc[0]

    def cited(self, term):
        return " ".join(self.proposed(term)[["evidence", "with_from"]]).strip()
