"""Each organism's files, runs and decisions stay apart."""

import pandas as pd
import pytest
from builders import cut_short, go, load_files, row, run_cli, standing, undo_last, write_gaf

from gofunc import InputError, example
from gofunc.workspace import merging, projects, storage
from gofunc.workspace.inputs import Inputs, RoleFile
from gofunc.workspace.placing import NewFiles, load_into
from gofunc.workspace.stored_files import keep_copy

MOUSE, RAT = 10090, 10116
ORIGIN = ["--reference", "PMID:1", "--assigned-by", "LAB"]


@pytest.fixture
def release(tmp_path):
    def release(taxon, name=None, date="20150101"):
        rows = [row(gene, 1, taxon=f"taxon:{taxon}", date=date) for gene in ("Tp53", "Pax6", "Shh")]
        return write_gaf(tmp_path / (name or f"{taxon}.gaf"), rows)

    return release


@pytest.fixture
def bring(small, home, tmp_path):
    def bring(annotations, decision, *more, sheet=None):
        if sheet is None:
            (sheet := tmp_path / "sheet.csv").write_text(f"gene,term,decision\nTp53,{go(3)},{decision}\n")
        files = ["--annotations", annotations, "--ontology", small.obo]
        return run_cli("review", "import", sheet, *files, "--curator", "one", *more)

    return bring


@pytest.fixture
def mouse_and_rat(bring, release):
    bring(release(MOUSE), "accept")
    bring(release(RAT), "reject")


def everything():
    return {project.name: standing(project) for project in projects.listed()}


BOTH = {"mouse": [["Tp53", go(3), "accept"]], "rat": [["Tp53", go(3), "reject"]]}


def test_one_gene_id_in_two_organisms_has_two_decisions(mouse_and_rat):
    assert everything() == BOTH
    assert run_cli("projects")[1].splitlines()[1:] == ["mouse\tmouse\t10090.gaf\t0\t1", "rat\trat\t10116.gaf\t0\t1"]


def test_so_do_two_tables_that_name_no_organism_but_not_two_versions_of_one(bring, tmp_path):
    def table(path, *terms):
        path.parent.mkdir(exist_ok=True)
        path.write_text("gene\tterm\n" + "".join(f"Tp53\t{go(term)}\n" for term in terms))
        return path

    bring(table(tmp_path / "mouse.tsv", 1), "defer")
    bring(table(tmp_path / "rat.tsv", 1), "reject")
    bring(table(tmp_path / "mouse.tsv", 1, 5), "accept")
    assert everything() == BOTH
    assert "new project 'mouse 2'" in bring(table(tmp_path / "other" / "mouse.tsv", 14), "reject")[2]
    assert "new project 'human'" in bring(table(tmp_path / "rat.tsv", 1), "defer", "--taxon", "9606")[2]


def test_a_species_and_its_reference_strain_share_a_project(bring, release):
    bring(release(4932), "defer")
    bring(release(559292), "accept")
    assert everything() == {"yeast": [["Tp53", go(3), "accept"]]}


def test_a_named_project_is_made_on_first_use_and_refuses_another_organism(bring, release):
    assert "new project 'My mice'" in bring(release(MOUSE), "accept", "--project", "My mice")[2]
    code, _, message = bring(release(RAT), "reject", "--project", "my MICE")
    assert code == 1 and "is of rat, but the project 'My mice' is of mouse" in message
    assert "in the project 'My mice'" in bring(release(MOUSE), "defer")[2]
    assert list(everything()) == ["My mice"]


def test_a_mistyped_name_makes_no_project_unless_it_is_asked_for(mouse_and_rat, bring, release):
    code, _, message = bring(release(MOUSE), "defer", "--project", "mosue")
    assert code == 1 and "Did you mean 'mouse'?" in message and everything() == BOTH
    assert "'mouse' is of the same organism" in bring(release(MOUSE), "defer", "--project", "mouse 2")[2]
    run_cli("projects", "new", "mosue")
    assert "in the project 'mosue'" in bring(release(MOUSE), "defer", "--project", "mosue")[2]


def test_a_merge_keeps_every_entry_and_run_and_refuses_another_organism(mouse_and_rat, bring, release, home):
    bring(release(MOUSE), "defer", "--project", "second")
    run_cli("predict", "--project", "second", "--model", "frequency", "--out", "-")
    entries = projects.named("mouse").decisions.entries() + projects.named("second").decisions.entries()
    assert "Only projects of one organism" in run_cli("projects", "merge", "second", "--into", "rat")[2]
    assert "into itself" in run_cli("projects", "merge", "second", "--into", "Second")[2]
    assert f"decided in both: tp53 and {go(3)}" in run_cli("projects", "merge", "second", "--into", "mouse")[2]
    assert everything() == BOTH | {"mouse": [["Tp53", go(3), "defer"]]}
    assert projects.named("mouse").decisions.entries() == entries
    assert [run.status().state for run in projects.named("mouse").runs()] == ["done"]


def test_a_project_that_names_no_organism_takes_the_one_that_is_merged_into_it(mouse_and_rat):
    files = projects.named("rat").inputs()
    merging.merge(projects.named("rat"), projects.new("empty").update())
    assert (projects.named("empty").record.organism, projects.named("empty").inputs()) == ("rat", files)


@pytest.mark.parametrize(("backed_up", "after"), [(["mouse"], ["Mine"]), (["mouse", "two"], ["Mine", "mouse", "two"])])
def test_a_restore_uses_the_organisms_only_project(bring, release, tmp_path, monkeypatch, backed_up, after):
    for name in backed_up:
        bring(release(MOUSE), "accept", "--project", name)
    run_cli("review", "backup", "--out", backup := tmp_path / "kept.sqlite")
    monkeypatch.setenv("GOFUNC_HOME", str(tmp_path / "elsewhere"))
    bring(release(MOUSE), "defer", "--project", "Mine")
    assert run_cli("review", "restore", backup)[0] == 0 and list(everything()) == after


def test_a_page_says_when_its_project_is_not_there(mouse_and_rat, open_page):
    assert "There is no project" in open_page("Predict", project="nosuch").error[0].value
    doomed = projects.new("Mus & co_2").update()
    page = open_page("Predict", project="Mus & co_2")
    assert not page.error and "Mus & co_2" in page.pills(key="project").options
    projects.delete(doomed)
    assert "was deleted or merged" in page.run().error[0].value


def test_a_project_with_decisions_and_no_release_says_so(mouse_and_rat, open_page):
    projects.named("rat").set_inputs(Inputs())
    assert "has decisions, but no release" in open_page("Data", project="rat").info[0].value


def test_options_that_do_nothing_for_a_project_are_pointed_out(mouse_and_rat, bring, release, tmp_path):
    stand_ins = ["--taxon", "9606", "--db", "ZFIN", "--type", "protein"]
    said = run_cli("review", "export", "--format", "gaf", *ORIGIN, *stand_ins, "--out", "-")[2]
    assert all(f"{option} has no effect" in said for option in stand_ins[::2])
    (rules := tmp_path / "never_in_taxon.tsv").write_text(f"{go(3)}\tname\tNCBITaxon:{RAT}\trat\n")
    said = bring(release(RAT), "accept", "--project", "rat", "--taxon-rules", rules, "--overwrite")[2]
    assert "checked only this sheet" in said and everything() == BOTH


def test_the_examples_credits_replace_nobody_elses(tmp_path):
    (tmp_path / "CREDITS.md").write_text("mine")
    assert "is left as it is" in run_cli("example", "--out", tmp_path)[2]
    assert (tmp_path / "CREDITS.md").read_text() == "mine" and (tmp_path / "CREDITS-gofunc-example.md").exists()


def test_a_refused_sheet_leaves_no_project(bring, release):
    assert bring(release(MOUSE), "maybe")[0] == 1 and projects.listed() == []


@pytest.mark.parametrize("name", ["../../out", "a/b", "鼠", ".", "CON", "*![x](y)*"])
def test_a_projects_name_never_chooses_its_folder(home, name):
    project = projects.new(name).update()
    assert project.folder.parent == home / "projects" and projects.named(name) == project


def test_an_export_is_of_all_projects_or_of_one_by_name_or_taxon(mouse_and_rat, tmp_path):
    def exported(*options):
        assert run_cli("review", "export", "--format", "tsv", *options, "--out", tmp_path / "out.tsv")[0] == 0
        return pd.read_csv(tmp_path / "out.tsv", sep="\t")[["project", "taxon", "decision"]].values.tolist()

    assert exported() == [["mouse", MOUSE, "accept"], ["rat", RAT, "reject"]]
    assert exported("--project", "Rat") == exported("--only-taxon", RAT) == [["rat", RAT, "reject"]]


def test_a_sheet_of_two_organisms_gives_each_project_only_its_own_rows(mouse_and_rat, bring, release, tmp_path):
    run_cli("review", "export", "--format", "tsv", "--out", sheet := tmp_path / "all.tsv")
    assert "1 skipped: of another organism" in bring(release(MOUSE), None, "--project", "new", sheet=sheet)[2]
    assert everything() == BOTH | {"new": BOTH["mouse"]}
    code, _, message = run_cli("review", "export", "--format", "gaf", *ORIGIN, "--out", tmp_path / "out.gaf")
    assert code == 1 and "mouse, new are of one organism" in message and "projects merge" in message


def test_a_backup_covers_every_project_and_follows_a_renamed_one(mouse_and_rat, tmp_path, monkeypatch):
    histories = {project.name: project.decisions.entries() for project in projects.listed()}
    assert run_cli("review", "backup", "--out", backup := tmp_path / "kept.sqlite")[0] == 0
    monkeypatch.setenv("GOFUNC_HOME", str(tmp_path / "elsewhere"))
    assert "Restored 2 entries (mouse: 1, rat: 1)" in run_cli("review", "restore", backup)[2]
    assert {project.name: project.decisions.entries() for project in projects.listed()} == histories
    projects.rename(projects.named("rat"), "Rattus")
    assert "Restored 0 entries (mouse: 0, Rattus: 0)" in run_cli("review", "restore", backup)[2]
    assert run_cli("review", "export", "--format", "tsv", "--out", "-")[1].count("Not checked") == 2


def test_a_restore_never_mixes_two_organisms_that_share_a_projects_name(bring, release, tmp_path, monkeypatch):
    bring(release(MOUSE), "accept", "--project", "work")
    run_cli("review", "backup", "--out", backup := tmp_path / "kept.sqlite")
    monkeypatch.setenv("GOFUNC_HOME", str(tmp_path / "elsewhere"))
    bring(release(RAT), "reject", "--project", "work")
    run_cli("review", "restore", backup)
    assert everything() == {"work": BOTH["rat"], "work 2": BOTH["mouse"]}


def test_an_upload_of_another_organism_makes_its_project_and_replaces_nothing(project, planted, tmp_path):
    before = project.inputs()
    rat = write_gaf(tmp_path / "rat.gaf", [row("Tp53", 1000, taxon=f"taxon:{RAT}")])
    made = load_files(project, older=rat, afresh=True)
    assert (made.name, made.inputs().ontologies, made.inputs().features) == ("rat", before.ontologies, ())
    with pytest.raises(InputError, match="belongs to the project 'zebrafish'"):
        load_files(made, older=planted.new_path, afresh=True)
    with pytest.raises(InputError, match="is of rat, but the project 'zebrafish'"):
        load_into(project, NewFiles(files=[RoleFile("older", made.inputs().older)], afresh=True))
    assert project.inputs() == before


@pytest.mark.parametrize("role", ["newer", "previous", "later"])
def test_another_organism_is_no_release_of_a_project_in_any_role(mouse_and_rat, release, small, role):
    mouse = release(MOUSE, "mouse.gaf", "20100101" if role == "previous" else "20190101")
    with pytest.raises(InputError, match="two species"):
        load_files(projects.named("rat"), **{role: mouse})
    assert "two species" in run_cli("validate", release(RAT), mouse, "--ontology", small.obo)[2]
    assert projects.named("rat").record.taxa == (str(RAT),)


@pytest.mark.parametrize("lost", ["project.*", "[pi]*.*"])
def test_a_project_whose_record_is_lost_still_knows_its_organism(mouse_and_rat, bring, release, lost):
    for path in projects.named("rat").folder.glob(lost):
        cut_short(path)
    assert "is of rat" in bring(release(MOUSE), "accept", "--project", "rat")[2]
    assert everything() == BOTH


def test_the_example_has_all_its_files_whichever_a_command_gave(home):
    given = Inputs(ontologies=example.INPUTS.ontologies[0], older=example.INPUTS.older)
    projects.of_release(given).take_from_command(given)
    assert projects.example().inputs() == example.INPUTS.moved(keep_copy)


def test_the_example_replaces_nothing_and_takes_no_release(project, planted):
    before = project.inputs()
    practice = projects.with_example_files()
    assert [one.name for one in projects.listed()] == ["example", "zebrafish"] and project.inputs() == before
    with pytest.raises(InputError, match="belongs to the project 'zebrafish'"):
        load_files(practice, ontologies=planted.obo, older=planted.old_path)
    assert projects.of_release(example.INPUTS) == practice


def test_an_ontology_that_is_loaded_first_waits_for_its_release(planted, home):
    waiting = load_files(ontologies=planted.obo)
    assert load_files(waiting, older=planted.old_path).name == "zebrafish" and len(projects.listed()) == 1


def test_a_stored_file_serves_another_project_and_is_kept_once(project):
    second = load_into(projects.new("second"), NewFiles(files=list(project.inputs().files())))
    assert second.inputs() == project.inputs()
    assert [file.projects for file in storage.stored_files()] == [["second", "zebrafish"]] * 4


def test_commands_move_a_project_on_to_a_later_release_unless_the_page_chose_its_files(bring, release, small):
    later = release(MOUSE, "later.gaf", "20190101")
    for annotations in (release(MOUSE), later, release(MOUSE)):
        bring(annotations, "accept")
    assert projects.named("mouse").inputs().latest.name == "later.gaf"
    chosen = load_files(projects.named("mouse"), older=release(MOUSE), afresh=True).inputs()
    bring(later, "defer")
    assert projects.named("mouse").inputs().for_jobs() == chosen


def test_only_a_project_that_never_had_a_decision_can_be_deleted(mouse_and_rat):
    projects.delete(projects.new("typo").update())
    undo_last(projects.named("rat"), "one")
    with pytest.raises(InputError, match="cannot be deleted"):
        projects.delete(projects.named("rat"))
    assert list(everything()) == ["mouse", "rat"]


def test_every_page_shows_the_open_project_and_switches_in_one_click(mouse_and_rat, open_page):
    for name in ("Data", "Predict", "Review", "Sweep", "Evaluate", "Export"):
        page = open_page(name, project="mouse")
        assert page.pills(key="project").value == "mouse"
        page.pills(key="project").set_value("rat").run()
        assert page.pills(key="project").value == "rat" and not page.exception
    assert [heading.value for heading in page.subheader] == ["Fit to submit: 0"]
    assert open_page("Export", project="mouse").subheader[-1].value == "Waiting for a reference: 1"
