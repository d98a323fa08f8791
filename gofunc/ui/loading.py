"""The ways in for files: the example, uploads, stored files and downloads."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date, datetime, timedelta
from functools import partial
from pathlib import Path
from typing import NamedTuple

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from gofunc import example
from gofunc.common.errors import InputError
from gofunc.common.work import Progress
from gofunc.data.releases import SPLIT_CAVEAT
from gofunc.formats.columns import gene_list
from gofunc.formats.go_tables import FILE_NAMES
from gofunc.ui import project_bar, shell
from gofunc.workspace import loaded, placing, projects, storage
from gofunc.workspace.inputs import SEVERAL_ROLES, Inputs, RoleFile
from gofunc.workspace.organisms import ORGANISMS
from gofunc.workspace.placing import NewFiles
from gofunc.workspace.project import Project
from gofunc.workspace.stored_files import keep, keep_copy, stored_paths


class _Role(NamedTuple):
    name: str
    label: str
    about: str


ROLES = {
    "ontologies": _Role(
        "Ontology",
        "Ontology (one for each release, if you have them)",
        "go-basic.obo, plain or compressed. A back-test uses the older release's, and all else the newest.",
    ),
    "older": _Role(
        "Release",
        "Release (the older, if you have two)",
        "GAF, GPAD, gene2go, or your own table of genes and GO terms.",
    ),
    "newer": _Role(
        "Newer release",
        "Newer release (optional)",
        "With two releases you can test predictions against what came later.",
    ),
    "features": _Role(
        "Features",
        "Features",
        "InterProScan, UniProt exports or embeddings (.h5), BLAST tables, FASTA, gene-feature or ortholog tables, "
        "and networks: BioGRID, PSI-MITAB, STRING with its aliases, or two columns of ids.",
    ),
    "other_species": _Role(
        "Other species",
        "Other species",
        "Their annotations. These help the ranker more than anything else.",
    ),
    "other_sequences": _Role(
        "Other species' sequences",
        "Other species' sequences",
        "Their proteins, as FASTA under the ids of their annotations. DIAMOND then links their genes to yours.",
    ),
    "proteome": _Role(
        "Proteome",
        "FASTA file",
        "Amino acids, plain or compressed, with one sequence for each gene if you can.",
    ),
    "tool_annotations": _Role(
        "Another tool's annotations",
        "Another tool's annotations",
        "GO terms for your proteins from eggNOG-mapper, InterProScan, PANNZER, Blast2GO or a table of your own.",
    ),
    "id_maps": _Role(
        "Id map",
        "GPI files and id maps",
        "They link files that use different gene ids.",
    ),
    "previous": _Role(
        "Earlier release",
        "Earlier release",
        "From before the older one, to learn from real curation in a back-test.",
    ),
    "later": _Role(
        "Later release",
        "Later release, only to check decisions",
        "The export holds back the pairs that it has or denies. No run reads it.",
    ),
    "taxon_rules": _Role(
        "Taxon constraints",
        "Taxon constraints",
        "GO's never-in and only-in tables or OBO files, or NCBI's lineages, in place of the copy in gofunc.",
    ),
    "go_tables": _Role(
        "GO table",
        "GO's tables",
        f"They check references, ids and groups: {', '.join(FILE_NAMES.values())}.",
    ),
    "eco_mapping": _Role(
        "ECO mapping",
        "ECO mapping",
        "gaf-eco-mapping-derived.txt, for GPAD files with finer ECO ids.",
    ),
}
_FOR_A_PROTEOME = {
    "ontologies": _Role("Ontology", "OBO file", "go-basic.obo, plain or compressed, and as new as the references."),
    "other_species": _Role("Reference species", "Or upload their annotations", "GAF, GPAD or gene2go: one for each."),
    "other_sequences": _Role(
        "Reference sequences", "and their sequences", "FASTA or a UniProt export, under the ids of the annotations."
    ),
}
READING = "Reading the files… A new ontology takes a few seconds."
READING_THE_EXAMPLE = "Reading the example… The first time takes a few seconds."
USUAL_GAP = timedelta(days=4 * 365)
"""Between the releases of a back-test, as in Domeniconi et al."""


def loads_so_far() -> int:
    """It is part of the keys of the upload fields and the tabs, so that each load resets them."""
    return st.session_state.get("loads", 0)


def show_loaded(project: Project, message: str) -> None:
    project_bar.switch_to(project)
    st.session_state["loads"] = loads_so_far() + 1
    st.query_params.pop("start", None)
    shell.tell(message, shell.Tone.SUCCESS)
    st.rerun()


def _load(new: NewFiles, stored_before: Sequence[Path], *, here: bool = False) -> None:
    """With `here`, a release goes to the open project even if it does not say which organism it is of."""
    opened = project_bar.opened()
    place = partial(placing.load_into, opened) if opened and here else partial(placing.load_by_organism, opened)
    load_with(partial(place, new), new, stored_before)


def load_with(place: Callable[[], Project], new: NewFiles, stored_before: Sequence[Path]) -> None:
    """Open the project in which `place` puts some files. If it refuses them, those that are new are not kept."""
    try:
        with st.spinner(READING):
            project = place()
    except InputError:
        with suppress(InputError):
            storage.delete_files({file.path for file in new.files} - set(stored_before))
        raise
    show_loaded(project, f"Loaded into the project '{project.name}'.")


def example_button(*, primary: bool) -> None:
    if st.button("Load the example", type="primary" if primary else "secondary", icon=":material/science:"):
        with st.spinner(READING_THE_EXAMPLE):
            project = projects.with_example_files()
            loaded.check(project.inputs())
        show_loaded(project, f"The example is open, in its own project '{project.name}'.")
    st.caption(example.CREDIT)


def stored_file_label(path: Path) -> str:
    facts = path.stat()
    return f"{path.name} ({facts.st_size / 1e6:.1f} MB, stored {datetime.fromtimestamp(facts.st_mtime):%d %b %Y %H:%M})"


def _file_field(role: str, stored: Sequence[Path], words: _Role, key: str) -> list[UploadedFile | Path]:
    """The files that are uploaded for a role, or picked for it from those already stored."""
    several = role in SEVERAL_ROLES
    label, about = words.label, words.about
    given: list[UploadedFile | Path] = []
    if several:
        given += st.file_uploader(label, accept_multiple_files=True, help=about, key=key)
    elif upload := st.file_uploader(label, help=about, key=key):
        given.append(upload)
    if stored:
        given += st.multiselect(
            f"{words.name}, from the stored files",
            stored,
            format_func=stored_file_label,
            max_selections=None if several else 1,
            placeholder="Or choose a stored file",
            label_visibility="collapsed",
            select_all=False,
            key=f"stored-{key}",
        )
    return given


def _roles(*, of_proteome: bool) -> dict[str, _Role]:
    return ROLES | _FOR_A_PROTEOME if of_proteome else ROLES


def file_fields(
    roles: Sequence[str], stored: Sequence[Path], *, of_proteome: bool = False
) -> dict[str, list[UploadedFile | Path]]:
    """A row of fields, and the files that each role was given."""
    given = {}
    for column, role in zip(st.columns(len(roles)), roles, strict=True):
        with column.container(key=f"upload-{role}", gap="xsmall"):
            words = _roles(of_proteome=of_proteome)[role]
            given[role] = _file_field(role, stored, words, key=f"{role}-{loads_so_far()}")
    return given


def kept(given: dict[str, list[UploadedFile | Path]]) -> list[RoleFile]:
    for role, files in given.items():
        if len(files) > 1 and role not in SEVERAL_ROLES:
            raise InputError(f"{ROLES[role].name}: there is both an upload and a stored file. Remove one of them.")
    return [
        RoleFile(role, file if isinstance(file, Path) else keep(file.name, file.getvalue()))
        for role, files in given.items()
        for file in files
    ]


def upload_form(project: Project | None, inputs: Inputs) -> None:
    stored = stored_paths()
    given = file_fields(["ontologies", "older", "newer"], stored)
    with st.expander("Features, other species and more"):
        given |= file_fields(["features", "other_species", "other_sequences"], stored)
        given |= file_fields(["previous", "later", "id_maps"], stored)
        given |= file_fields(["go_tables", "taxon_rules", "eco_mapping"], stored)
        about = "Only for a release that holds several species."
        taxon = st.text_input("Taxon to keep", placeholder="Such as 9606", help=about, key=f"taxon-{loads_so_far()}")
    afresh = False
    here = False
    if given["older"] and project and inputs.older and not project.record.is_example:
        afresh = st.checkbox(
            "Start afresh: unload this project's other files, apart from its ontologies and GO's tables", True
        )
    if given["older"] and project and not project.record.is_example:
        about = "A release goes to the project of its organism. A table that names none gets a project of its own."
        here = st.checkbox("If the release names no organism, load it into this project all the same", help=about)
    if st.button("Load these files", type="primary", disabled=not any(given.values())):
        with shell.errors_shown():
            _load(NewFiles(files=kept(given), taxon=tuple(gene_list(taxon)), afresh=afresh), stored, here=here)


def fetch_form() -> None:
    st.caption(
        "Nothing is requested until you press the button. The files go to the organism's own project. "
        "If that is the open one, they take the place of its files."
    )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        organism = st.selectbox("Organism", list(ORGANISMS), format_func=str.capitalize)
        about = "release.geneontology.org lists them."
        older = st.text_input("Older release (optional)", placeholder="YYYY-MM-DD", help=about)
        newer = st.text_input("Release", "current", help="A date as YYYY-MM-DD, or 'current'.")
    about = "These are today's, so they flatter a back-test."
    features = st.checkbox("Also UniProt's domains and sequences", help=about)
    with st.container(horizontal=True):
        wants_all = st.button("Download and load", icon=":material/cloud_download:")
        about = "They check references, ids and groups, and come with every download. The project's other files stay."
        wants_tables = st.button("Download only GO's tables", help=about, disabled=project_bar.opened() is None)
    with shell.errors_shown():
        if wants_all:
            _download(organism, [day for day in (older, newer) if day.strip()], features)
        elif wants_tables:
            _load_with_tables([], progress_bar())


def progress_bar() -> Progress:
    bar = st.empty()

    def advance(share: float, step: str) -> None:
        bar.progress(share, shell.plain(step))

    return advance


def show_failure(failure: str) -> None:
    message, has_address, address = failure.partition(" from http")
    if not has_address:
        shell.error(failure)
        return
    st.error(shell.plain(f"{message}, and upload it:"))
    st.code(f"http{address}", language=None, wrap_lines=True)


def _download(organism: str, releases: list[str], features: bool) -> None:
    from gofunc.workspace import fetch

    downloads = fetch.plan(organism, releases, features=features)
    progress = progress_bar()
    try:
        files = fetch.fetch(downloads, progress)
    except InputError as error:
        show_failure(str(error))
        return
    _load_with_tables(files, progress)


def _load_with_tables(files: list[tuple[str, Path]], progress: Progress) -> None:
    """Any `files` take the place of the project's own."""
    from gofunc.workspace import fetch

    tables = fetch.fetch_tables(progress)
    if not files and not tables.files:
        for failure in tables.failures:
            show_failure(failure)
        return
    if tables.failures:
        shell.tell("\n".join(tables.failures), shell.Tone.ERROR)
    stored_before = stored_paths()
    copies = [RoleFile(role, keep_copy(path)) for role, path in [*files, *tables.files]]
    _load(NewFiles(files=copies, afresh=bool(files)), stored_before)


def _unload(project: Project, file: RoleFile) -> None:
    project.change_inputs(lambda inputs: inputs.without(file))
    shell.tell(f"Unloaded {file.path.name}. It is still stored.")


def _unload_everything(project: Project) -> str:
    project.change_inputs(lambda _: Inputs())
    return "Unloaded the project's files. They are still stored, and its runs and decisions stay."


def loaded_files(project: Project, inputs: Inputs) -> None:
    files = list(inputs.files())
    if not files:
        return
    st.subheader("Loaded in this project", anchor=False)
    for file in files:
        is_needed = file.role == "ontologies" and len(inputs.ontologies) == 1 and len(files) > 1
        with st.container(horizontal=True, vertical_alignment="center"):
            st.text(f"{_roles(of_proteome=bool(inputs.proteome))[file.role].name}: {file.path.name}")
            if not is_needed:
                unload = shell.action(partial(_unload, project, file))
                key = f"unload-{file.role}-{file.path}"
                st.button("Unload", key=key, on_click=unload, type="tertiary", icon=":material/close:")
    if st.button("Unload everything"):
        question = "Unload all of this project's files? They stay stored, and its runs and decisions stay too."
        shell.ask(question, [], "Unload", partial(_unload_everything, project))


def _split(project: Project, day: date | None) -> None:
    project.change_inputs(lambda inputs: replace(inputs, split_at=day))


def split_form(project: Project, inputs: Inputs) -> None:
    """Back-testing with one release."""
    last = loaded.load(inputs).latest.date
    if last is None:
        return
    with st.container(border=True):
        st.markdown("**Only one release?** Split it at a date to back-test on it.")
        st.caption(SPLIT_CAVEAT)
        with st.container(horizontal=True, vertical_alignment="bottom"):
            first = min(date(1998, 1, 1), last - USUAL_GAP)
            day = st.date_input("Split at", inputs.split_at or last - USUAL_GAP, first, last, width=200)
            st.button("Split", on_click=shell.action(_split), args=(project, day))
            st.button(
                "Undo the split", on_click=shell.action(_split), args=(project, None), disabled=not inputs.split_at
            )
