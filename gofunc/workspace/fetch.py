"""Downloading GO's releases and tables, and UniProt's features. Nothing here runs until a user asks."""

import os
from collections.abc import Generator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from datetime import date
from functools import partial
from http import HTTPStatus
from pathlib import Path
from typing import IO, NamedTuple
from urllib.parse import urlencode, urlsplit

import pooch
import requests
from requests.adapters import HTTPAdapter, Retry

from gofunc import __version__
from gofunc.common.errors import InputError
from gofunc.common.work import Progress, portion, silent
from gofunc.formats.go_tables import FILE_NAMES, read_go_table
from gofunc.formats.organisms import ORGANISMS, Organism
from gofunc.formats.source import peek, text_blocks
from gofunc.workspace.home import folder
from gofunc.workspace.loading import digest
from gofunc.workspace.stored_files import checksum

ADDRESSES = {
    "GOFUNC_CURRENT_URL": "https://current.geneontology.org",
    "GOFUNC_RELEASE_URL": "https://release.geneontology.org",
    "GOFUNC_UNIPROT_URL": "https://rest.uniprot.org",
}
"""Each service's address, by the environment variable that can name a mirror in its place."""
CURRENT = "current"
LAST_OLD_LAYOUT = date(2026, 5, 19)
"""Releases after this one keep their annotations in another folder, under other names."""
RETRIES = 3
"""Enough to outlast a passing fault, and few enough that a lasting one is reported within seconds."""
_DATED_ROLES = ("ontologies", "older", "newer")
_BACKOFF_SECONDS = 0.3
_PASSING_FAULTS = (429, 500, 502, 503, 504)
_TIMEOUT_SECONDS = 60
"""How long a server may stay silent. A whole download may take longer."""
_BLOCK_BYTES = 256 * 1024
_UNIPROT_FIELDS = "accession,gene_names,xref_interpro,xref_supfam,xref_gene3d,sequence"
_UNIPROT_REFERENCE_PROTEOME = "KW-1185"
_UNIPROT_LARGEST_PAGE = 500


@dataclass(frozen=True)
class Download:
    """One file to get."""

    role: str
    """What the file is to a project, as a field of `Inputs`."""
    name: str
    url: str
    changes: bool
    """Whether the address serves something else over time, so that a copy is good for a day only."""


def _address(setting: str) -> str:
    return os.environ.get(setting, ADDRESSES[setting]).rstrip("/")


def _release_day(release: str) -> date | None:
    """The day that a user typed, or None for the current release."""
    if release.strip().lower() == CURRENT:
        return None
    try:
        return date.fromisoformat(release.strip())
    except ValueError:
        raise InputError(f"'{release}' is not a release. Write its date as YYYY-MM-DD, or '{CURRENT}'.") from None


def _from_go(role: str, day: date | None, path: str, *, stem: str, suffix: str) -> Download:
    """The file at a path within the release of a day, or within the current one."""
    name = f"{stem}-{day or date.today()}{suffix}"
    if day is None:
        return Download(role, name, f"{_address('GOFUNC_CURRENT_URL')}/{path}", changes=True)
    return Download(role, name, f"{_address('GOFUNC_RELEASE_URL')}/{day}/{path}", changes=False)


def _from_uniprot(organism: str, taxon: int) -> Download:
    query = {
        "query": f"organism_id:{taxon} AND keyword:{_UNIPROT_REFERENCE_PROTEOME}",
        "fields": _UNIPROT_FIELDS,
        "format": "tsv",
        "size": _UNIPROT_LARGEST_PAGE,
    }
    url = f"{_address('GOFUNC_UNIPROT_URL')}/uniprotkb/search?{urlencode(query)}"
    return Download("features", f"{organism}-uniprot-{date.today()}.tsv", url, changes=True)


def _known(organism: str) -> Organism:
    if organism not in ORGANISMS:
        raise InputError(f"There is no organism '{organism}'. Choose from {', '.join(ORGANISMS)}.")
    return ORGANISMS[organism]


def _ontology(day: date | None) -> Download:
    return _from_go("ontologies", day, "ontology/go-basic.obo", stem="go-basic", suffix=".obo")


def plan(organism: str, releases: Sequence[str], *, features: bool = False) -> list[Download]:
    """List the files to get, without touching the network.

    Parameters
    ----------
    organism
        A key of `ORGANISMS`.
    releases
        At most two, in any order, each a day as YYYY-MM-DD or "current". With none, the current one is taken.
    features
        Whether to add UniProt's domains and sequences, as they are today.

    Returns
    -------
    list of Download
        Each release's ontology, oldest first; then each release's annotations, oldest first; then the features.

    Examples
    --------
    >>> [download.name for download in plan("yeast", ["2024-01-17", "2020-01-01"])]
    ['go-basic-2020-01-01.obo', 'go-basic-2024-01-17.obo', 'yeast-2020-01-01.gaf.gz', 'yeast-2024-01-17.gaf.gz']
    """
    about = _known(organism)
    distinct_days = {_release_day(release) for release in releases or [CURRENT]}
    if len(distinct_days) > 2:
        raise InputError("Give one release, or two.")
    days = sorted(distinct_days, key=lambda day: day or date.max)

    downloads = [_ontology(day) for day in days]
    for role, day in zip(("older", "newer"), days, strict=False):
        if day is not None and day <= LAST_OLD_LAYOUT:
            path = f"annotations/{about.old_file}.gaf.gz"
        else:
            path = f"annotations/gaf/{about.file}.gaf.gz"
        downloads.append(_from_go(role, day, path, stem=organism, suffix=".gaf.gz"))
    if features:
        downloads.append(_from_uniprot(organism, about.taxon))
    return downloads


def plan_references(organisms: Sequence[str]) -> list[Download]:
    """List today's ontology, and then each organism's annotations and sequences, to annotate a new proteome from.

    The annotations are GO's file under UniProt's accessions, so that they and the sequences share their ids.

    >>> [download.role for download in plan_references(["yeast"])]
    ['ontologies', 'other_species', 'other_sequences']
    """
    downloads = [_ontology(None)]
    for organism in organisms:
        about = _known(organism)
        code = about.file.partition("-")[0]
        path = f"annotations/gaf/{code}-uniprot.gaf.gz"
        downloads.append(_from_go("other_species", None, path, stem=f"{organism}-uniprot", suffix=".gaf.gz"))
        downloads.append(replace(_from_uniprot(organism, about.taxon), role="other_sequences"))
    return downloads


def _session() -> requests.Session:
    session = requests.Session()
    session.headers["User-Agent"] = f"gofunc/{__version__}"
    retry = Retry(RETRIES, backoff_factor=_BACKOFF_SECONDS, status_forcelist=_PASSING_FAULTS)
    for scheme in ("http://", "https://"):
        session.mount(scheme, HTTPAdapter(max_retries=retry))
    return session


def _pages(url: str) -> Generator[requests.Response, None, None]:
    """The address, and each page that a Link header on the same host leads on to."""
    host = urlsplit(url).netloc
    visited = set()
    with _session() as session:
        while url:
            if urlsplit(url).netloc != host or url in visited:
                raise InputError("its pages lead to another host, or in a circle")
            visited.add(url)
            with session.get(url, stream=True, timeout=_TIMEOUT_SECONDS) as response:
                response.raise_for_status()
                yield response
            url = response.links.get("next", {}).get("url", "")


def _write_stream(response: requests.Response, out: IO[bytes], progress: Progress) -> None:
    size = int(response.headers.get("Content-Length", 0))
    for block in response.iter_content(_BLOCK_BYTES):
        out.write(block)
        share = min(response.raw.tell() / size, 1) if size else 0
        progress(share, f"{out.tell() / 1e6:.0f} MB")


def _write_pages(url: str, out: IO[bytes], progress: Progress) -> None:
    """Write a plain file, or a table that comes in pages, each of which repeats the header."""
    rows_written = 0
    with closing(_pages(url)) as pages:
        for number, page in enumerate(pages):
            total_rows = int(page.headers.get("X-Total-Results", 0))
            if not total_rows:
                _write_stream(page, out, progress)
                continue
            lines = page.content.splitlines(keepends=True)
            rows = lines[1:]
            out.writelines(lines if number == 0 else rows)
            rows_written += len(rows)
            progress(min(rows_written / total_rows, 1), "")


def _check_readable(path: Path, role: str) -> None:
    """Read a file to its end, so that a damaged one or an error page never enters the cache."""
    try:
        peek(path)
        for _ in text_blocks(path):
            pass
        if role == "go_tables":
            read_go_table(path)
    except InputError as error:
        # The reader's message names a scratch file and a remedy for uploads. Only its cause applies here.
        cause, _, _ = str(error).removeprefix(f"{path.name}: ").partition(". ")
        raise InputError(cause) from error


def _download(url: str, target: str, _cache: pooch.Pooch, *, role: str, progress: Progress) -> None:
    """A downloader, as pooch calls one."""
    path = Path(target)
    with path.open("wb") as out:
        _write_pages(url, out, progress)
    _check_readable(path, role)


def _cause(error: Exception, download: Download) -> str:
    if isinstance(error, InputError):
        return str(error)
    if not isinstance(error, requests.HTTPError) or error.response is None:
        return "the server could not be reached, or kept failing"
    status = error.response.status_code
    if status in (HTTPStatus.FORBIDDEN, HTTPStatus.NOT_FOUND) and download.role in _DATED_ROLES:
        return f"the server answered {status}; release dates are irregular, so check that there is one on that day"
    return f"the server answered {status}"


def _fetch_one(download: Download, progress: Progress) -> Path:
    good_on = str(date.today()) if download.changes else False
    place = folder("downloads", digest(download.url, good_on))
    path = place / download.name
    # A copy counts only beside the mark of its checksum, so one that was damaged since is fetched again.
    if path.exists() and (place / f".{checksum(path)}").exists():
        return path
    path.unlink(missing_ok=True)
    cache = pooch.create(
        place,
        base_url="",
        registry={download.name: None},
        urls={download.name: download.url},
        retry_if_failed=1,
    )
    progress(0, "")
    try:
        cache.fetch(download.name, downloader=partial(_download, role=download.role, progress=progress))
    except (requests.RequestException, InputError) as error:
        raise InputError(
            f"{download.name} could not be downloaded: {_cause(error, download)}. Get it by hand from {download.url}"
        ) from error
    (place / f".{checksum(path)}").touch()
    return path


def fetch(downloads: Sequence[Download], progress: Progress = silent) -> list[tuple[str, Path]]:
    """Get the files that the cache lacks.

    Parameters
    ----------
    downloads
        The result of `plan`.
    progress
        It is told the share that is done, and the file in hand.

    Returns
    -------
    list of (str, Path)
        Each file's role and its place in the cache, in the order given.

    Raises
    ------
    InputError
        If a file cannot be had. The message gives its address.
    """
    pooch.get_logger().setLevel("WARNING")
    fetched = []
    for number, download in enumerate(downloads):
        own_progress = portion(progress, number / len(downloads), (number + 1) / len(downloads), download.name)
        fetched.append((download.role, _fetch_one(download, own_progress)))
    return fetched


class Tables(NamedTuple):
    """What came of asking for GO's tables."""

    files: list[tuple[str, Path]]
    """As `fetch` gives them."""
    failures: list[str]
    """A message for each table that could not be had, with its address."""


def fetch_tables(progress: Progress = silent) -> Tables:
    """Get the tables that GO's rules need, as they are today. One that fails leaves only its own rule unchecked."""
    tables = Tables([], [])
    for number, name in enumerate(FILE_NAMES.values()):
        download = _from_go("go_tables", None, f"metadata/{name}", stem=Path(name).stem, suffix=Path(name).suffix)
        try:
            tables.files.extend(
                fetch([download], portion(progress, number / len(FILE_NAMES), (number + 1) / len(FILE_NAMES)))
            )
        except InputError as error:
            tables.failures.append(str(error))
    return tables
