"""Downloads, against a loopback server that acts out GO's and UniProt's services."""

import gzip
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

import pytest
from builders import load_files, run_cli
from go_metadata import TABLES

import gofunc
from benchmarks import browser as b
from gofunc.workspace import diamond, fetch, projects
from gofunc.workspace.loaded import load
from gofunc.workspace.proteomes import still_needed

GAF = "/release/2019-01-01/annotations/zfin.gaf.gz"


class Services(BaseHTTPRequestHandler):
    def do_GET(self):
        server, address = self.server, urlsplit(self.path)
        server.asked.append(address.path)
        status, headers, body = 200, {}, server.files.get(address.path)
        if address.path == "/uniprot/uniprotkb/search" and body is None:
            page = int(parse_qs(address.query).get("cursor", [0])[0])
            body = f"Entry\tGene Names\tInterPro\nP00{page}\t\tIPR00000{page};\n".encode()
            headers = {"X-Total-Results": 3}
            if page < 2:
                headers["Link"] = f'<{server.url}{address.path}?fields=a,b&cursor={page + 1}>; rel="next"'
        fault = server.faults[address.path].pop(0) if server.faults.get(address.path) else None
        if body is None or isinstance(fault, int):
            status, headers, body = fault or 404, {"Retry-After": 0}, b"<html>error</html>"
        body = b"<html>Please log in</html>" if fault == "page" else body
        self.send_response(status)
        for name, value in (headers | {"Content-Length": len(body)}).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body[: len(body) // 2] if fault == "cut" else body)

    def log_message(self, *_):
        pass


@pytest.fixture
def services(planted, home, monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Services) as server:
        server.url, server.asked, server.faults = f"http://127.0.0.1:{server.server_port}", [], {}
        server.files = {
            "/release/2019-01-01/ontology/go-basic.obo": planted.obo.read_bytes(),
            "/current/ontology/go-basic.obo": planted.obo.read_bytes().replace(b"2020-01-01", b"2026-07-01"),
            GAF: gzip.compress(planted.old_path.read_bytes()),
            "/current/annotations/gaf/DANRE-mod.gaf.gz": gzip.compress(planted.new_path.read_bytes()),
        }
        server.files |= {f"/current/metadata/{name}": text.encode() for name, text in TABLES.items()}
        for name in ("current", "release", "uniprot"):
            monkeypatch.setenv(f"GOFUNC_{name.upper()}_URL", f"{server.url}/{name}")
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


def test_gets_a_pair_and_every_page_of_features_once(services, tmp_path):
    command = ["fetch", "zebrafish", "--release", "current", "--release", "2019-01-01", "--features"]
    command += ["--out", tmp_path / "out"]
    obo, new_obo, old, new, features, *tables = run_cli(*command)[1].split()
    assert len(tables) == len(TABLES)
    assert "2020-01-01" in gofunc.load_ontology(obo).version and "2026-07-01" in gofunc.load_ontology(new_obo).version
    assert run_cli("validate", old, new, "--ontology", obo, "--model", "svd")[0] == 0
    assert list(gofunc.load_features(features).tables["interpro"]["protein"]) == ["P000", "P001", "P002"]
    assert (len(services.asked), run_cli(*command)[0], len(services.asked)) == (12, 0, 12)


def test_a_download_that_was_cut_short_in_the_cache_is_fetched_again(services):
    downloads = fetch.plan("zebrafish", ["2019-01-01"])
    (_, obo), _ = fetch.fetch(downloads)
    whole = obo.read_bytes()
    obo.write_bytes(whole[: len(whole) // 2])
    fetch.fetch(downloads)
    assert (obo.read_bytes(), len(services.asked)) == (whole, 3)


def test_fetched_files_can_go_straight_into_a_project(services, tmp_path):
    releases = ["--release", "2019-01-01", "--release", "current"]
    assert run_cli("fetch", "zebrafish", *releases, "--project", "fish", "--out", tmp_path / "out")[0] == 0
    assert run_cli("validate", "--project", "fish", "--model", "svd")[0] == 0
    assert len(load(projects.named("fish").inputs()).go_tables.present) == len(TABLES)


def test_a_table_that_fails_costs_only_itself(services, tmp_path):
    del services.files["/current/metadata/gorefs.yaml"]
    services.files["/current/metadata/groups.yaml"] = b"Moved: elsewhere"
    code, _, messages = run_cli("fetch", "zebrafish", "--project", "fish", "--out", tmp_path / "out")
    assert code == 0 and f"{services.url}/current/metadata/gorefs.yaml" in messages and "not one of GO's" in messages
    assert load(projects.named("fish").inputs()).go_tables.present == ["usage", "databases", "retracted"]
    assert run_cli("fetch", "tables", "--out", tmp_path / "out")[0] == 1


def test_the_tables_alone_replace_older_ones_and_leave_the_other_files(services, project, tmp_path):
    (old := tmp_path / "old-groups.yaml").write_text("- shorthand: Gone")
    before = load_files(project, go_tables=old).inputs()
    assert run_cli("fetch", "tables", "--project", project.name, "--out", tmp_path / "out")[0] == 0
    after = project.inputs()
    assert after.for_jobs() == before.for_jobs() and len(after.go_tables) == len(TABLES)
    assert "ZFIN" in load(after).go_tables.groups


def test_the_data_page_downloads_the_tables_alone_or_with_a_release(services, project, chromium, home):
    with b.server(home) as url:
        page = b.new_page(chromium)
        page.goto(url)
        page.get_by_role("tab", name="Download from GO").click()
        b.press(page, "Download only GO's tables")
        page.get_by_text("Loaded into the project").wait_for()
        assert len(project.inputs().go_tables) == len(TABLES) and project.inputs().features
        page.get_by_role("tab", name="Download from GO").click()
        page.get_by_role("combobox", name="Organism").fill("Zebrafish")
        page.keyboard.press("Enter")
        b.press(page, "Download and load")
        page.get_by_text("zebrafish-20").first.wait_for()
        assert len(project.inputs().go_tables) == len(TABLES) and not project.inputs().features


def test_the_layout_follows_the_releases_date(services):
    urls = [one.url for one in fetch.plan("cow", ["2026-06-19", "2026-05-19"])]
    assert [url.partition("/annotations/")[2] for url in urls[2:]] == ["goa_cow.gaf.gz", "gaf/BOVIN-uniprot.gaf.gz"]
    assert services.asked == []


@pytest.mark.parametrize(
    ("releases", "folders", "roles"),
    [
        (["current", "2019-01-01"], ["release/2019-01-01", "current"], ["ontologies", "ontologies", "older", "newer"]),
        (["2019-01-01", "2019-01-01"], ["release/2019-01-01"], ["ontologies", "older"]),
        ([], ["current"], ["ontologies", "older"]),
    ],
)
def test_each_release_brings_its_ontology_oldest_first(services, releases, folders, roles):
    downloads = fetch.plan("zebrafish", releases)
    assert [one.role for one in downloads] == roles
    urls = [one.url for one in downloads if one.role == "ontologies"]
    assert urls == [f"{services.url}/{folder}/ontology/go-basic.obo" for folder in folders]


@pytest.mark.parametrize("faults", [[503, 429], ["cut"]])
def test_passing_faults_are_retried(services, faults):
    services.faults[GAF], shares = faults, []
    _, (_, path) = fetch.fetch(fetch.plan("zebrafish", ["2019-01-01"]), lambda share, step: shares.append(share))
    assert path.read_bytes() == services.files[GAF] and shares[-1] == 1


@pytest.mark.parametrize(
    ("fault", "cause"), [(404, "dates are irregular"), ("cut", "kept failing"), ("page", "web page")]
)
def test_a_failure_gives_the_address_and_leaves_no_file(services, home, tmp_path, fault, cause):
    services.faults[GAF] = [fault] * 9
    code, _, message = run_cli("fetch", "zebrafish", "--release", "2019-01-01", "--out", tmp_path / "out")
    assert code == 1 and cause in message and services.url + GAF in message
    assert [path.suffix for path in home.glob("downloads/*/[!.]*")] == [".obo"] and not (tmp_path / "out").exists()


def test_a_reference_is_picked_from_download_with_the_sequences_of_its_genes(services, small, newcomer, open_page):
    sequences = diamond.sequences_of(newcomer.sequences)
    rows = [f"{gene}\t\t{residues}\n" for gene, residues in {**sequences, "A0ISOFORM": "MKLV"}.items()]
    services.files["/uniprot/uniprotkb/search"] = "".join(["Entry\tGene Names\tSequence\n", *rows]).encode()
    services.files["/current/ontology/go-basic.obo"] = small.obo.read_bytes()
    project = load_files(proteome=newcomer.proteome)

    def download():
        page = open_page("Data")
        next(one for one in page.multiselect if one.label.startswith("Download")).select("human").run()
        return page.button(key="load-proteome").click().run()

    assert "HUMAN-uniprot.gaf.gz" in download().code[0].value and not project.inputs().ontologies
    services.files["/current/annotations/gaf/HUMAN-uniprot.gaf.gz"] = gzip.compress(newcomer.annotations.read_bytes())
    assert not download().exception and still_needed(project.inputs()) == []
    assert diamond.sequences_of(project.inputs().other_sequences[0]) == sequences
