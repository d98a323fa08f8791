"""Small ontologies and releases with known answers."""

import contextlib
import io
import json
import sys
from functools import cache
from unittest import mock

import numpy as np

import gofunc
from gofunc import cli
from gofunc.curation.clerk import Clerk, Step
from gofunc.curation.filters import Filters
from gofunc.curation.ledger import new_step_id
from gofunc.curation.vetting import Vetting
from gofunc.data.links import Links
from gofunc.formats.taxa import TaxonRules
from gofunc.ranking.doubts import Doubts
from gofunc.workspace import running
from gofunc.workspace.inputs import RoleFile
from gofunc.workspace.loaded import load
from gofunc.workspace.placing import NewFiles, load_by_organism
from gofunc.workspace.review_tables import described_pairs
from gofunc.workspace.stored_files import keep_copy

NAMESPACES = {"BP": "biological_process", "MF": "molecular_function", "CC": "cellular_component"}
DENIED_TO_FISH = (1070, 1072)
"""Made-up terms avoid these numbers, since the taxon constraints deny the real terms to zebrafish."""


def go(number):
    return f"GO:{number:07}"


def stanza(number, name, aspect="BP", parents=(), *more):
    lines = ["[Term]", f"id: {go(number)}", f"name: {name}", f"namespace: {NAMESPACES[aspect]}"]
    return "\n".join([*lines, *(f"is_a: {go(parent)} ! a parent" for parent in parents), *more]) + "\n\n"


def write_obo(path, stanzas):
    path.write_text("format-version: 1.2\ndata-version: releases/2020-01-01\n\n" + "".join(stanzas), encoding="utf-8")
    return path


def row(gene, term, evidence="IDA", **changes):
    cells = {
        "db": "UniProtKB", "gene": gene, "symbol": gene.lower(), "qualifier": "",
        "term": go(term) if isinstance(term, int) else term, "reference": "PMID:1", "evidence": evidence,
        "with_from": "", "aspect": "P", "name": "", "synonyms": "", "type": "protein", "taxon": "taxon:7955",
        "date": "20150101", "source": "LAB", "extension": "", "form": "",
    }  # fmt: skip
    return "\t".join((cells | changes).values())


def write_gaf(path, rows):
    path.write_text("".join(f"{line}\n" for line in ["!gaf-version: 2.1", *rows]), encoding="utf-8")
    return path


def facts(release):
    """A release as a set of (gene, term, evidence, negated)."""
    rows = release.rows
    genes, terms = release.ids[rows["gene"]], release.ontology.ids[rows["term"]]
    return set(zip(genes, terms, rows["evidence"], rows["negated"], strict=True))


def run_cli(*arguments):
    """Exit code, standard output and standard error."""
    out, err = io.TextIOWrapper(io.BytesIO(), "utf-8", write_through=True), io.StringIO()
    argv = mock.patch.object(sys, "argv", ["gofunc", *map(str, arguments)])
    with argv, contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
        try:
            cli.main()
        except SystemExit as stop:
            return stop.code, out.buffer.getvalue().decode(), err.getvalue()


class Small:
    """An ontology with one of everything."""

    def __init__(self, folder):
        self.folder = folder
        self.obo = write_obo(
            folder / "go.obo",
            [
                stanza(8150, "biological_process", "BP", (), "subset: goslim_generic"),
                stanza(1, "transport", "BP", [8150], "alt_id: GO:0000101", "subset: goslim_generic"),
                stanza(2, "ion transport", "BP", [1], 'def: "Moves \\"ions\\"." [PMID:1, broken xref]'),
                stanza(3, "iron transport", "BP", [2], "relationship: regulates GO:0000005"),
                stanza(4, "iron uptake step", "BP", [8150], "relationship: part_of GO:0000003"),
                stanza(5, "growth", "BP", [8150], "xref: not a valid xref at all"),
                stanza(6, "response to stress", "BP", [8150], "subset: gocheck_do_not_annotate"),
                stanza(7, "response to heat", "BP", [6]),
                stanza(8, "obsolete old growth", "BP", (), "is_obsolete: true", "replaced_by: GO:0000005"),
                stanza(9, "obsolete gone", "BP", (), "is_obsolete: true", "consider: GO:0000005"),
                stanza(3674, "molecular_function", "MF"),
                stanza(5488, "binding", "MF", [3674]),
                stanza(5515, "protein binding", "MF", [5488]),
                stanza(10, "actin binding", "MF", [5515]),
                stanza(3824, "catalytic activity", "MF", [3674]),
                stanza(11, "kinase activity", "MF", [3824], "relationship: part_of GO:0000005"),
                stanza(12, "lyase activity", "MF", [3824]),
                stanza(5575, "cellular_component", "CC"),
                stanza(32991, "protein-containing complex", "CC", [5575]),
                stanza(13, "ribosome", "CC", [32991]),
                stanza(14, "chloroplast", "CC", [5575]),
                "[Typedef]\nid: regulates\nname: regulates\n",
            ],
        )
        self.ontology = gofunc.load_ontology(self.obo)

    def release(self, rows, name="release.gaf", **options):
        return gofunc.load_annotations(write_gaf(self.folder / name, rows), self.ontology, **options)


class Planted:
    """Families of genes with the same terms and domain. The older release lacks one term of each first member."""

    FAMILIES, MEMBERS = 24, 9

    def __init__(self, folder):
        stanzas, older, newer, domains, hits, self.missing = [], [], [], ["gene\tfeature"], [], set()
        for offset, aspect in ((1000, "BP"), (2000, "MF"), (3000, "CC")):
            stanzas += [stanza(offset + 999, f"{aspect} root", aspect)]
            stanzas += [stanza(offset + 900 + k, f"{aspect} class {k}", aspect, [offset + 999]) for k in range(6)]
        for family in range(self.FAMILIES):
            terms = [1000 + 6 * family + k for k in range(6)] + [2000 + family, 3000 + family]
            terms = [term + 500 if term in DENIED_TO_FISH else term for term in terms]
            for k, term in enumerate(terms):
                aspect = ("BP", "MF", "CC")[term // 1000 - 1]
                stanzas.append(stanza(term, f"term {term}", aspect, [term // 1000 * 1000 + 900 + k % 6]))
            genes = [f"P{family:02}{member}" for member in range(self.MEMBERS)]
            self.missing.add((genes[0], go(terms[0])))
            for member, gene in enumerate(genes):
                domains.append(f"{gene}\tIPR{family:06}")
                hits += [f"{gene}\t{other}\t90\t99\t0\t0\t1\t99\t1\t99\t1e-50\t300" for other in genes]
                for k, term in enumerate(terms):
                    cited = {"reference": f"PMID:{family + 1}", "date": f"20{10 + (member + k) % 5}0{1 + member}01"}
                    newer.append(row(gene, term, **cited))
                    older += [newer[-1]] * bool(member or k)
        self.obo = write_obo(folder / "go.obo", stanzas)
        self.old_path = write_gaf(folder / "old.gaf", older)
        self.new_path = write_gaf(folder / "new.gaf", [*newer, row("P000", 1006, date="20190101")])
        self.rows, self.domains, self.hits = older, folder / "domains.tsv", folder / "hits.tsv"
        self.domains.write_text("\n".join(domains) + "\n")
        self.hits.write_text("\n".join(hits) + "\n")
        self.network = folder / "network.tsv"
        steps = [(member, (member + step) % self.MEMBERS) for member in range(self.MEMBERS) for step in (1, 2)]
        rings = [f"P{family:02}{one}\tP{family:02}{other}\n" for family in range(self.FAMILIES) for one, other in steps]
        self.network.write_text("".join(rings))
        self.ontology = gofunc.load_ontology(self.obo)
        self.old, self.new = (gofunc.load_annotations(p, self.ontology) for p in (self.old_path, self.new_path))
        self.features = [gofunc.load_features(path) for path in (self.domains, self.hits)]

    def dataset(self, **more):
        return gofunc.Dataset.of(self.old, features=self.features, **more)


def random_release(folder, seed, terms=25, genes=60):
    """A random graph and sparse annotations, with many equal distances."""
    random = np.random.default_rng(seed)
    stanzas = [stanza(1, "root")]
    for term in range(2, terms + 1):
        parent, whole = random.integers(1, term, 2)
        more = [f"relationship: part_of {go(whole)}"] * bool(random.random() < 0.3 and whole != parent)
        stanzas.append(stanza(term, f"term {term}", "BP", [1 if term < 6 else parent], *more))
    ontology = gofunc.load_ontology(write_obo(folder / f"{seed}.obo", stanzas))
    rows = [row(f"G{g}", int(t)) for g in range(genes) for t in random.integers(2, terms + 1, random.integers(1, 5))]
    return gofunc.load_annotations(write_gaf(folder / f"{seed}.gaf", rows), ontology)


class Real:
    def __init__(self, data):
        self.data, self.ontology = data, cache(lambda name: gofunc.load_ontology(self.obo(name)))

    def obo(self, name):
        return self.data / "ontology" / f"{name}.obo.gz"

    def gaf(self, name):
        return self.data / "annotations" / f"{name}.gaf.gz"

    def releases(self, ontology, *names):
        return [gofunc.load_annotations(self.gaf(name), self.ontology(ontology)) for name in names]

    def chicken(self):
        return self.releases("go-2013-07", "chicken-2014-02", "chicken-2018-02")

    def yeast(self):
        names = "yeast-uniprot-2018.tsv.gz", "yeast-diamond-2014.tsv.gz"
        features = [gofunc.load_features(self.data / "features" / name) for name in names]
        return gofunc.Dataset.of(self.releases("go-2019-01", "yeast-2020-03")[0], features=features)


def load_files(opened=None, *, afresh=False, **files):
    """Load files by role, as the Data page does. Returns the project that they went to."""
    listed = {role: paths if isinstance(paths, list) else [paths] for role, paths in files.items()}
    kept = [RoleFile(role, keep_copy(path)) for role, paths in listed.items() for path in paths]
    return load_by_organism(opened, NewFiles(files=kept, afresh=afresh))


def finished(project, job):
    run = running.start(project, job)
    assert run.wait().state == "done", run.status()
    return run


def standing(project):
    return project.decisions.current()[["gene", "term", "decision"]].values.tolist()


def cut_short(path, share=0.5):
    content = path.read_bytes()
    path.write_bytes(content[: int(len(content) * share)])


def clerk_of(store, release, links=None):
    vetting = Vetting(release.ontology, TaxonRules(), release=release)
    return Clerk(store, release, links or Links(), vetting, Doubts(release).in_words)


def undo_last(project, curator):
    """Returns what the curator is told."""
    with project.decisions.reading() as ledger:
        (last,) = ledger.latest_steps(curator, 1)
    step = Step(id=new_step_id(), curator=curator, undoes=last.batch)
    return clerk_of(project.decisions, load(project.inputs()).latest).save(step)


def listed(review, decisions, **filters):
    """A run's queue as a table."""
    pairs = review.listing(Filters(**filters)).given(review.queue.decided(decisions)).pairs
    return described_pairs(review, pairs)


def on_the_desk(page):
    """What the Review page, drawn with no browser, sends to its desk."""
    (component,) = page.get("bidi_component")
    return json.loads(component.proto.json)
