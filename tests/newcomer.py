"""A small new proteome, and a reference with a family for each of its first four proteins."""

import numpy as np
from builders import row, write_gaf

FAMILY_TERMS = [(3, 11), (5, 13), (7, 12), (2, 14)]
"""Of the small ontology. The first is iron transport, under ion transport (2), under transport (1)."""
MEMBERS = 6
IDS = ["g0", "g1", "=g2", "g3", "orphan"]


def protein(seed, length=200):
    return "".join(np.random.default_rng(seed).choice(list("ACDEFGHIKLMNPQRSTVWY"), length))


def fasta(sequences):
    return "".join(f">{name}\n{residues}\n" for name, residues in sequences.items()).encode()


def relative(family, number):
    return protein(family)[:170] + protein(100 + 10 * family + number, 30)


class Newcomer:
    def __init__(self, folder):
        theirs = {f"Q{family}000{number}": (family, number) for family in range(4) for number in range(MEMBERS)}
        ours = {name: (family, 9) for family, name in enumerate(IDS[:4])}
        rows = [
            row(gene, term, taxon="taxon:9606", symbol=f"SYM{gene}")
            for gene, (family, _) in theirs.items()
            for term in FAMILY_TERMS[family]
        ]
        self.annotations = write_gaf(folder / "human.gaf", rows)
        self.sequences, self.proteome, self.hits = folder / "human.fa", folder / "newt.faa", folder / "hits.tsv"
        self.sequences.write_bytes(fasta({gene: relative(*place) for gene, place in theirs.items()}))
        named = {f"{gene} ![x](y) *protein*": relative(*place) for gene, place in ours.items()}
        self.proteome.write_bytes(fasta(named | {"orphan": protein(50)}))
        self.hits.write_text(
            "".join(
                f"{query}\t{subject}\t85\t200\t30\t0\t1\t200\t1\t200\t1e-90\t{300 - number}\n"
                for query, (family, _) in (ours | theirs).items()
                for subject, (its_family, number) in theirs.items()
                if family == its_family
            )
        )
