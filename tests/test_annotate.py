"""A new proteome from reference species, on families whose terms are planted."""

import io
import shutil
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from builders import go, row, run_cli, stanza, write_gaf, write_obo

import gofunc
from gofunc import InputError
from gofunc.formats.organisms import taxon_named
from gofunc.transfer import ranker
from gofunc.transfer.expected import advice_on_cutoff
from gofunc.transfer.hits import BANDS, NO_HIT
from gofunc.transfer.precision import Tally
from gofunc.workspace import diamond, projects
from gofunc.workspace.review import Review

FAMILIES, MEMBERS = 60, 3
PART, NUCLEUS, BEHAVIOR, RARE = 900, 901, 7610, 902
"""A term not to annotate to, one that most proteins have, one denied to fungi, and one that only IEA rows give."""
RESIDUES = list("ACDEFGHIKLMNPQRSTVWY")
needs_diamond = pytest.mark.skipif(not shutil.which("diamond"), reason="needs DIAMOND")


def write_fasta(path, sequences):
    path.write_text("".join(f">{header}\n{sequence}\n" for header, sequence in sequences.items()))
    return path


def write_hits(path, pairs):
    path.write_text("".join(f"{a}\t{b}\t{identity}\t99\t0\t0\t1\t99\t1\t99\t1e-50\t300\n" for a, b, identity in pairs))
    return path


class World:
    """Each family has a process and a function of its own. new0 to new59 are one of each, and orphans are of none."""

    def __init__(self, folder):
        self.folder = folder
        random = np.random.default_rng(0)
        stanzas = [stanza(8150, "process"), stanza(3674, "function", "MF"), stanza(5575, "component", "CC")]
        stanzas += [stanza(PART, "cell part", "CC", [5575], "subset: gocheck_do_not_annotate")]
        stanzas += [stanza(NUCLEUS, "nucleus", "CC", [PART]), stanza(RARE, "rare place", "CC", [5575])]
        stanzas += [stanza(91000 + k, f"nuclear body {k}", "CC", [NUCLEUS]) for k in range(50)]
        stanzas += [stanza(BEHAVIOR, "behavior", "BP", [8150])]
        stanzas += [stanza(90500 + k, f"class {k}", "BP", [8150]) for k in range(3)]
        stanzas += [stanza(92000 + k, f"unused process {k}", "BP", [90500 + k % 3]) for k in range(90)]
        for family in range(FAMILIES):
            stanzas += [stanza(90100 + family, f"process {family}", "BP", [90500 + family % 3])]
            stanzas += [stanza(90200 + family, f"function {family}", "MF", [3674])]
        self.obo = write_obo(folder / "go.obo", stanzas)
        self.ontology = gofunc.load_ontology(self.obo)
        ancestors = random.choice(RESIDUES, (FAMILIES + 10, 150))

        def descendant(family):
            return "".join(np.where(random.random(150) < 0.15, random.choice(RESIDUES, 150), ancestors[family]))

        self.gafs, self.fastas, self.rows, hits = [], [], {}, []
        for species, taxon in (("H", 9606), ("M", 7227)):
            members = {f"{species}{family}x{k}": family for family in range(FAMILIES) for k in range(MEMBERS)}
            self.rows[species] = [
                row(gene, term, evidence, taxon=f"taxon:{taxon}")
                for gene, family in members.items()
                for term, evidence in [
                    (90100 + family, "IMP"),
                    (90200 + family, "IDA"),
                    (NUCLEUS if family % 5 else PART, "IDA"),
                    *[(BEHAVIOR, "IMP"), (RARE, "IEA")] * (family == 1),
                    *[(RARE, "ISS")] * (family == 2),
                ]
            ]
            self.gafs.append(write_gaf(folder / f"{species}.gaf", self.rows[species]))
            sequences = {gene: descendant(family) for gene, family in members.items()}
            self.fastas.append(write_fasta(folder / f"{species}.fa", sequences))
            for gene, family in members.items():
                hits += [(f"new{family}", gene, 70 if family % 2 else 30)]
                hits += [(f"{other}{family}x{k}", gene, 70) for other in "HM" for k in range(MEMBERS)]
        self.sequences = {f"new{family}": descendant(family) for family in range(FAMILIES)}
        self.sequences |= {f"orphan{k}": descendant(FAMILIES + k) for k in range(10)}
        self.proteome = write_fasta(folder / "new.fa", self.sequences)
        self.pairs = hits
        self.hits = write_hits(folder / "hits.tsv", hits)
        self.references = [gofunc.load_annotations(path, self.ontology) for path in self.gafs]

    def annotate(self, proteome=None, references=None, fastas=None, more=(), **choices):
        choices.setdefault("features", [self.hits, *more])
        fastas = self.fastas if fastas is None else fastas
        return gofunc.annotate(proteome or self.proteome, references or self.references, fastas, **choices)

    def arguments(self):
        words = ["annotate", self.proteome, "--ontology", self.obo, "--features", self.hits]
        for gaf, fasta in zip(self.gafs, reversed(self.fastas), strict=True):
            words += ["--other-species", gaf, "--other-sequences", fasta]
        return words


@pytest.fixture
def world(tmp_path):
    return World(tmp_path)


@pytest.fixture
def no_diamond(monkeypatch):
    monkeypatch.setattr(diamond, "is_installed", lambda: False)


def scores_of(result):
    return result.table().astype({"gene": str, "term": str}).set_index(["gene", "term"])["score"]


def best_terms(result, aspect="MF"):
    table = result.stated(0.1).query("aspect == @aspect")
    return table.drop_duplicates("gene").set_index("gene")["term"].to_dict()


PLANTED = {f"new{family}": go(90200 + family) for family in range(FAMILIES)}


@pytest.mark.parametrize("model", ["ranker", "layered", "pogo"])
def test_each_protein_gets_its_familys_terms_and_an_orphan_only_broad_ones(world, model):
    result = world.annotate(model=model, options={"min_genes": 3})
    assert best_terms(result) == PLANTED
    scores = scores_of(result)
    assert scores.between(0.01, 1).all()
    assert set(scores.index.get_level_values("gene")) == set(world.sequences)
    for (gene, term), score in scores.items():
        assert all(scores[gene, above] >= score for above in world.ontology.ancestors(term))
    broad = {go(term) for term in (8150, 5575, PART, NUCLEUS, 90500, 90501, 90502)}
    assert {term for gene, term in scores.index if gene.startswith("orphan")} <= broad


@needs_diamond
def test_diamond_finds_the_families_and_shuffled_sequences_get_nothing_specific(world):
    random = np.random.default_rng(1)
    shuffled = {f"shuffled{name}": "".join(random.permutation(list(one))) for name, one in world.sequences.items()}
    result = world.annotate(write_fasta(world.folder / "mixed.fa", world.sequences | shuffled), features=())
    assert best_terms(result) == PLANTED
    assert not result.stated(0.01)["gene"].isin(shuffled).any()
    assert set(result.similarity[result.release.ids.isin(shuffled)]) == {"no hit"}
    assert "whole species left out" in result.measured_by


def test_a_term_is_not_broad_just_because_the_references_are_rich_in_it(world):
    rich = [*world.rows["H"], *(row(f"H{f}x{k}", 90200, taxon="taxon:9606") for f in range(40) for k in range(MEMBERS))]
    reference = gofunc.load_annotations(write_gaf(world.folder / "rich.gaf", rich), world.ontology)
    scores = scores_of(world.annotate(references=[reference], fastas=world.fastas[0]))
    assert scores["new1", go(90200)] > 0.5
    assert go(NUCLEUS) in scores["orphan0"] and go(90200) not in scores["orphan0"]
    assert scores["orphan0"].max() == 0.5  # every reference protein has a hit, so nothing warrants more


def test_a_protein_with_no_support_scores_no_higher_than_such_calls_were_right(world):
    tally = Tally.none()
    tally.calls[0, NO_HIT, 1, [2, 6, 9]], tally.right[0, NO_HIT, 1, [2, 6, 9]] = [100, 30, 10], [5, 18, 10]
    tally.calls[1, NO_HIT, 1, [2, 9]], tally.right[1, NO_HIT, 1, [2, 9]] = [35, 5], [5, 5]
    tally.calls[2, 0], tally.right[2, 0] = 100, 100
    ceilings = tally.ceilings_without_a_hit(world.ontology)
    assert dict(zip(world.ontology.aspect, ceilings, strict=True)) == {"BP": 0.7, "MF": 0.25, "CC": 0.5}


def test_only_experiments_are_transferred_unless_asked_and_iea_never(world):
    assert go(RARE) not in scores_of(world.annotate()).index.get_level_values("term")
    assert world.annotate(evidence="curated").stated().query("name == 'rare place'")["gene"].tolist() == ["new2"]
    electronic = gofunc.load_annotations(write_gaf(world.folder / "e.gaf", [row("H0x0", RARE, "IEA")]), world.ontology)
    with pytest.raises(InputError, match="no experimental annotation"):
        world.annotate(references=[electronic], fastas=world.fastas[0])


def test_the_organism_rules_terms_out_and_no_protein_is_stated_to_have_a_forbidden_one(world):
    unnamed, fungus = world.annotate(), world.annotate(taxon="Fungi")
    assert scores_of(unnamed)["new1", go(BEHAVIOR)] > 0.3
    assert any("not named" in note for note in unnamed.notes)
    assert go(BEHAVIOR) not in scores_of(fungus).index.get_level_values("term")
    assert scores_of(fungus)["new0", go(PART)] > 0.5
    assert go(PART) not in set(fungus.stated(0.01)["term"]) | set(fungus.ranking.table()["term"])
    assert taxon_named("Schizosaccharomyces pombe") == "4896"
    with pytest.raises(InputError, match="does not know the organism"):
        world.annotate(taxon="pombbe")


def test_a_species_with_no_known_lineage_takes_its_groups_constraints(world):
    assert ("new1", go(BEHAVIOR)) in scores_of(world.annotate(taxon=5062))
    placed = world.annotate(taxon=("Fungi", 5062))
    assert ("new1", go(BEHAVIOR)) not in scores_of(placed) and placed.release.taxon == "5062"
    details = gofunc.GafDetails(assigned_by="Lab", reference="PMID:5", db="Lab", taxon=5062)
    for result in (placed, world.annotate(taxon="Fungi")):
        assert not any("not checked" in note for note in gofunc.ProteomeExport(result).gaf(details).notes)
    for taxa, message in ((("human", "Fungi"), "does not hold"), ((5062, "human"), "one organism")):
        with pytest.raises(InputError, match=message):
            world.annotate(taxon=taxa)


def test_a_cutoff_that_is_mostly_wrong_comes_with_one_that_is_not(world):
    tally = Tally.none()
    tally.calls[:, 0, 0, 4:8] = 100
    tally.right[:, 0, 0, 4:8] = [[10, 20, 40, 70], [60, 70, 80, 90], [10, 10, 10, 10]]
    result = replace(world.annotate(), tally=tally)
    assert advice_on_cutoff(result, 0.4) == (
        "In biological process, under half of the specific terms were right at 0.4. A cut-off of 0.6 reaches a half. "
        "In cellular component, under half of the specific terms were right at 0.4. No higher cut-off reaches a half."
    )


def test_the_command_sorts_swapped_files_and_offers_only_what_it_takes(world):
    swapped = ["--other-species", world.fastas[0], "--other-sequences", world.gafs[0]]
    code, _, said = run_cli(*world.arguments()[:6], *swapped, "--out", "-", "--no-save")
    assert code == 0 and "H.gaf is not FASTA, so it is taken as --other-species" in said
    usage = run_cli("annotate", "--help")[1]
    assert "[ranker|layered|pogo|frequency]" in usage
    assert not any(option in usage for option in ("--protocol", "--upgrade", "--max-share", "--previous"))


def test_a_row_has_its_witnesses_and_its_expected_precision(world):
    stated = world.annotate().stated().set_index(["gene", "term"])
    close, distant = stated.loc["new1", go(90201)], stated.loc["new2", go(90202)]
    assert close["with_from"] == "UniProtKB:H1x0|UniProtKB:H1x1|UniProtKB:H1x2"
    assert (close["identity"], close["similarity"], close["precision"]) == (70, "60% or more", 1)
    assert distant["similarity"] == "under 40%"
    assert np.isnan(distant["precision"])  # no reference protein was that far from its hits


def test_the_measured_precision_falls_when_the_references_disagree(world):
    def precision(references):
        table = world.annotate(references=references).precision
        return table.query("aspect == 'MF' and similarity == 'all' and cutoff == 0.1").iloc[0]

    swapped = [line.replace(go(90200 + f), go(90200 + (f + 1) % FAMILIES)) if f % 2 else line
               for line in world.rows["M"] for f in [int(line.split("\t")[1][1:].split("x")[0])]]  # fmt: skip
    other = gofunc.load_annotations(write_gaf(world.folder / "swapped.gaf", swapped), world.ontology)
    agreeing, disagreeing = precision(world.references), precision([world.references[0], other])
    assert (agreeing["precision"], agreeing["proteins"]) == (1, 2 * FAMILIES * MEMBERS)
    assert disagreeing["precision"] == pytest.approx(0.5, abs=0.02)


@pytest.mark.parametrize("species", [1, 2])
def test_a_hidden_proteins_rows_never_reach_its_own_scores(world, monkeypatch, species):
    """With the weights held still, since those are learnt from the other trials, whose voters it is among."""
    seen = []
    ranker_scores = ranker.ranker_scores

    def spy(panel, dataset, trials, *rest):
        seen.append((panel, trials, ranker_scores(panel, dataset, trials, *rest)))
        return seen[-1][2]

    monkeypatch.setattr(ranker, "FEWEST_EXAMPLES", 10**9)
    monkeypatch.setattr(ranker, "ranker_scores", spy)
    world.annotate(references=world.references[:species], fastas=world.fastas[:species])
    panel, trials, before = seen[0]
    hidden = set(panel.ids[trials[0].hidden])
    rows = [row(gene, 90200, taxon="taxon:9606") for gene in sorted(hidden)]
    rows += [line for line in world.rows["H"] if line.split("\t")[1] not in hidden]
    changed = gofunc.load_annotations(write_gaf(world.folder / "changed.gaf", rows), world.ontology)
    world.annotate(references=[changed, *world.references[1:species]], fastas=world.fastas[:species])
    assert before[0].nnz
    np.testing.assert_allclose(seen[1][2][0].toarray(), before[0].toarray(), atol=1e-6)


def test_the_tally_equals_a_plain_count(world):
    from scipy import sparse

    random = np.random.default_rng(0)
    ontology = world.ontology
    scores = random.random((80, len(ontology))).round(2) * (random.random((80, len(ontology))) < 0.5)
    truth = (random.random(scores.shape) < scores) & (np.arange(80) > 9)[:, None]
    bands, is_broad = random.integers(0, len(BANDS), 80), random.random(len(ontology)) < 0.3
    tally = Tally.of(ontology, sparse.csr_array(scores), sparse.csr_array(truth), bands, is_broad)
    for line in tally.table(["BP", "MF"]).itertuples():
        terms = (ontology.aspect == line.aspect) & ~ontology.is_root
        genes = truth[:, terms].any(axis=1) & ((line.similarity == "all") | (np.array(BANDS)[bands] == line.similarity))
        called, right = scores[genes][:, terms] >= line.cutoff, truth[genes][:, terms]
        assert (line.calls, line.proteins) == (called.sum(), genes.sum())
        assert line.precision == pytest.approx(right[called].mean(), abs=1e-3)
        assert line.recall == pytest.approx(called[right].mean(), abs=1e-3)
        if (specific := called & ~is_broad[terms]).sum() >= 20:
            assert line.specific_precision == pytest.approx(right[specific].mean(), abs=1e-3)


def test_domains_reach_a_protein_with_no_hit_if_a_reference_has_them_too(world):
    own = ["gene\tfeature", "orphan0\tIPR000007", *(f"new{f}\tIPR{f:06}" for f in range(FAMILIES))]
    theirs = ["gene\tfeature", *(f"H{f}x{k}\tIPR{f:06}" for f in range(FAMILIES) for k in range(MEMBERS))]
    files = [world.folder / "own.tsv", world.folder / "theirs.tsv"]
    for path, lines in zip(files, (own, theirs), strict=True):
        path.write_text("\n".join(lines) + "\n")
    assert best_terms(world.annotate(more=files)) == PLANTED | {"orphan0": go(90207)}
    one_sided = world.annotate(more=files[:1])
    assert best_terms(one_sided) == PLANTED
    assert any("'interpro' is not used" in note for note in one_sided.notes)


def test_a_network_passes_on_what_a_partners_hits_say(world):
    path = world.folder / "network.tsv"
    pairs = [("new0", "new3"), *((f"{s}{f}x0", f"{s}{f}x1") for s in "HM" for f in range(FAMILIES))]
    path.write_text("protein1\tprotein2\tcombined_score\n" + "".join(f"{a}\t{b}\t900\n" for a, b in pairs))
    assert ("new0", go(90203)) not in scores_of(world.annotate())
    assert 0 < scores_of(world.annotate(more=[path]))["new0", go(90203)] < 0.5


def test_another_tools_pairs_join_in_as_electronic_rows_with_no_claim_of_precision(world):
    path = world.folder / "tool.tsv"
    path.write_text(f"gene\tterm\norphan1\t{go(90205)}\nstranger\t{go(90205)}\n")
    result = world.annotate(tool_annotations=gofunc.load_annotations(path, world.ontology))
    stated = result.stated().set_index("gene").loc["orphan1"]
    assert (stated["term"], stated["with_from"]) == (go(90205), "")
    assert 0.5 <= stated["score"] < 0.6
    assert np.isnan(stated["precision"])
    assert result.release.rows["evidence"].tolist() == ["IEA"]
    path.write_text(f"orphan1\t{go(90205)}\ta kinase\n")
    with pytest.raises(InputError, match="Blast2GO down to two columns"):
        gofunc.load_annotations(path, world.ontology)


@needs_diamond
def test_ids_may_be_written_in_any_way_and_collide_with_a_references(world):
    renamed = {
        f"sp|H{(f + 1) % FAMILIES}x0|N_X a kinase OS=X GN=g{f}": world.sequences[f"new{f}"] for f in range(FAMILIES)
    }
    result = world.annotate(write_fasta(world.folder / "ids.fa", renamed), features=())
    assert best_terms(result) == {f"H{(f + 1) % FAMILIES}x0": go(90200 + f) for f in range(FAMILIES)}
    assert result.release.genes.loc["H1x0", ["db", "symbol", "name"]].tolist() == ["UniProtKB", "g0", "a kinase"]
    assert not any("same organism" in note for note in result.notes)
    assert any("same organism" in note for note in world.annotate(world.fastas[0], features=()).notes)


def test_bad_records_are_counted_and_bad_files_refused(world):
    path = world.folder / "untidy.fa"
    path.write_text(world.proteome.read_text() + f">empty\n>new0\nMKV\n>dna\n{'ACGT' * 20}\n")
    result = world.annotate(path)
    assert [finding.count for finding in result.release.report.findings] == [1, 1, 1]
    assert scores_of(result).equals(scores_of(world.annotate()))
    with pytest.raises(InputError, match=r"looks like DNA.*Translate"):
        world.annotate(write_fasta(path, {"a": "ACGT" * 20 + "RY", "b": "acgu" * 20}))
    with pytest.raises(InputError, match="not FASTA"):
        world.annotate(world.hits)
    with pytest.raises(InputError, match="belong to none of the species"):
        world.annotate(fastas=world.proteome)
    with pytest.raises(InputError, match="needs genes that already have terms"):
        world.annotate(model="knn")


def test_without_diamond_the_users_hits_stand_in(world, no_diamond):
    with pytest.raises(InputError, match="DIAMOND is not on PATH"):
        world.annotate(features=())
    own = write_hits(world.folder / "own.tsv", [pair for pair in world.pairs if pair[0].startswith("new")])
    result = world.annotate(features=own, fastas=())
    assert best_terms(result) == PLANTED
    assert "not measured" in result.measured_by
    assert result.stated()["precision"].isna().all()


def test_the_command_writes_what_python_gives_and_its_run_opens_in_review(world):
    table = world.folder / "precision.tsv"
    code, out, err = run_cli(*world.arguments(), "--taxon", "pombe", "--precision", table, "--out", "-")
    assert code == 0, err
    expected = world.annotate(taxon="pombe")
    written = pd.read_csv(io.StringIO(out), sep="\t")
    pd.testing.assert_frame_equal(written, expected.table().astype({"gene": str, "term": str, "aspect": str}))
    printed = err.partition("precision to expect of the specific terms")[2]
    assert "MF" in printed and "CC" not in printed and "no hit" not in printed  # every call in CC is broad
    assert pd.read_csv(table, sep="\t")["calls"].tolist() == expected.precision["calls"].tolist()

    (project,) = projects.listed()
    review = Review.open(project.runs()[0], project.inputs())
    pd.testing.assert_frame_equal(review.annotated.stated(), expected.stated())
    pd.testing.assert_frame_equal(review.ranking.table(), expected.ranking.table())
    witnesses = review.evidence.support("new1", world.ontology.position(go(90201))).witnesses
    assert set(witnesses["gene"]) == {f"{species}1x{k}" for species in "HM" for k in range(MEMBERS)}


def test_predict_points_to_annotate_when_it_has_nothing_to_learn_from(world):
    def table(genes):
        path = world.folder / "few.tsv"
        path.write_text("gene\tterm\n" + "".join(f"new{gene}\t{go(90200)}\n" for gene in range(genes)))
        return path

    rest = ["--ontology", world.obo, "--out", world.folder / "out.tsv"]
    for given in ([table(1)], [world.proteome], []):
        code, _, err = run_cli("predict", *given, *rest)
        assert (code, "gofunc annotate" in err) == (1, True)
    few = gofunc.load_annotations(table(3), world.ontology)
    properties = gofunc.load_features(world.proteome, search=False)
    with pytest.raises(InputError, match=r"only 3 genes.*gofunc\.annotate"):
        gofunc.predict(gofunc.Dataset.of(few, features=[properties]))
    with pytest.raises(InputError, match="gofunc annotate"):
        gofunc.DiscoverJob(inputs=gofunc.Inputs(ontologies=world.obo, proteome=world.proteome))
