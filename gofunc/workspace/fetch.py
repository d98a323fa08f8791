"""Downloading GO releases and UniProt's features. Nothing here runs until a user asks."""

import os
from collections.abc import Generator, Sequence
from contextlib import closing
from dataclasses import dataclass
from datetime import date
from functools import partial
from pathlib import Path
from typing import IO
from urllib.parse import urlencode, urlsplit

import pooch
import requests
from requests.adapters import HTTPAdapter, Retry

from gofunc import __version__
from gofunc.common.errors import InputError
from gofunc.common.work import Progress, portion, silent
from gofunc.formats.source import peek, text_blocks
from gofunc.workspace.home import folder
from gofunc.workspace.loading import digest
from gofunc.workspace.organisms import ORGANISMS

ADDRESSES = {
    "GOFUNC_CURRENT_URL": "https://current.geneontology.org",
    "GOFUNC_RELEASE_URL": "https://release.geneontology.org",
    "GOFUNC_UNIPROT_URL": "https://rest.uniprot.org",
}
CURRENT = "current"
LAST_OLD_LAYOUT = date(2026, 5, 19)
RETRIES = 3
_UNIPROT_FIELDS = "accession,gene_names,xref_interpro,xref_supfam,xref_gene3d,sequence"


@dataclass(frozen=True)
class Download:
    role: str
    name: str
    url: str
    changes: bool
    """Whether the address serves something else over time, so that a copy is good for a day only."""


def _address(setting: str) -> str:
    return os.environ.get(setting, ADDRESSES[setting]).rstrip("/")


def _day(release: str) -> date | None:
    try:
        return None if release.strip().lower() == CURRENT else date.fromisoformat(release.strip())
    except ValueError:
        raise InputError(f"'{release}' is not a release. Write its date as YYYY-MM-DD, or '{CURRENT}'.") from None


def plan(organism: str, releases: Sequence[str], *, features: bool = False) -> list[Download]:
    """The ontology of the oldest release, each release's annotations, and today's features if asked for."""
    if organism not in ORGANISMS:
        raise InputError(f"There is no organism '{organism}'. Choose from {', '.join(ORGANISMS)}.")
    old_name, code, taxon = ORGANISMS[organism]
    days = sorted({_day(release) for release in releases or [CURRENT]}, key=lambda day: day or date.max)
    if len(days) > 2:
        raise InputError("Give one release, or two.")

    def from_go(role: str, day: date | None, name: str, path: str) -> Download:
        base = f"{_address('GOFUNC_RELEASE_URL')}/{day}" if day else _address("GOFUNC_CURRENT_URL")
        return Download(role, name.format(day or date.today()), f"{base}/{path}", day is None)

    downloads = [from_go("ontology", days[0], "go-basic-{}.obo", "ontology/go-basic.obo")]
    for role, day in zip(("older", "newer"), days, strict=False):
        file = old_name if day and day <= LAST_OLD_LAYOUT else f"gaf/{code}"
        downloads.append(from_go(role, day, f"{organism}-{{}}.gaf.gz", f"annotations/{file}.gaf.gz"))
    if features:
        # KW-1185 marks the entries of a reference proteome; 500 is the service's largest page.
        query = {
            "query": f"organism_id:{taxon} AND keyword:KW-1185",
            "fields": _UNIPROT_FIELDS,
            "format": "tsv",
            "size": 500,
        }
        url = f"{_address('GOFUNC_UNIPROT_URL')}/uniprotkb/search?{urlencode(query)}"
        downloads.append(Download("features", f"{organism}-uniprot-{date.today()}.tsv", url, True))
    return downloads


def _pages(url: str) -> Generator[requests.Response, None, None]:
    """The address, and each page that a Link header on the same host leads on to."""
    with requests.Session() as session:
        session.headers["User-Agent"] = f"gofunc/{__version__}"
        retry = Retry(RETRIES, backoff_factor=0.3, status_forcelist=(429, 500, 502, 503, 504))
        for scheme in ("http://", "https://"):
            session.mount(scheme, HTTPAdapter(max_retries=retry))
        host, seen = urlsplit(url).netloc, set()
        while url:
            if urlsplit(url).netloc != host or url in seen:
                raise InputError("its pages lead to another host, or in a circle")
            seen.add(url)
            with session.get(url, stream=True, timeout=60) as response:
                response.raise_for_status()
                yield response
            url = response.links.get("next", {}).get("url", "")


def _write(url: str, out: IO[bytes], progress: Progress) -> None:
    rows = 0
    with closing(_pages(url)) as pages:
        for number, page in enumerate(pages):
            if total := int(page.headers.get("X-Total-Results", 0)):  # every page of a table repeats its header
                lines = page.content.splitlines(keepends=True)
                out.writelines(lines[min(number, 1) :])
                progress(min((rows := rows + len(lines) - 1) / total, 1), "")
                continue
            size = int(page.headers.get("Content-Length", 0))
            for block in page.iter_content(1 << 18):
                out.write(block)
                progress(min(page.raw.tell() / size, 1) if size else 0, f"{out.tell() / 1e6:.0f} MB")


def _downloader(url: str, target: str, _pooch: object, *, progress: Progress) -> None:
    with Path(target).open("wb") as out:
        _write(url, out, progress)
    try:  # a damaged file or an error page never enters the cache
        peek(Path(target))
        for _ in text_blocks(Path(target)):
            pass
    except InputError as error:
        raise InputError(str(error).removeprefix(f"{Path(target).name}: ").partition(". ")[0]) from error


def fetch(downloads: Sequence[Download], progress: Progress = silent) -> list[tuple[str, Path]]:
    """Each file's role and its place in the cache."""
    found = []
    pooch.get_logger().setLevel("WARNING")
    for number, one in enumerate(downloads):
        part = portion(progress, number / len(downloads), (number + 1) / len(downloads), one.name)
        cache = folder("downloads", digest(one.url, one.changes and str(date.today())))
        store = pooch.create(cache, "", registry={one.name: None}, urls={one.name: one.url}, retry_if_failed=1)
        try:
            part(0, "")
            found.append((one.role, Path(store.fetch(one.name, downloader=partial(_downloader, progress=part)))))
        except (requests.RequestException, InputError) as error:
            raise InputError(
                f"{one.name} could not be downloaded: {_cause(error)}. Get it by hand from {one.url}"
            ) from error
    return found


def _cause(error: Exception) -> str:
    if isinstance(error, requests.HTTPError) and error.response is not None:
        absent = error.response.status_code in (403, 404)
        hint = "; release dates are irregular, so check that there is one on that day" if absent else ""
        return f"the server answered {error.response.status_code}{hint}"
    return str(error) if isinstance(error, InputError) else "the server could not be reached, or kept failing"
