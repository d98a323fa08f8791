"""The ways in for files: the example, uploads and downloads."""

from contextlib import suppress
from dataclasses import replace
from datetime import timedelta
from pathlib import Path
from typing import Any

import streamlit as st

from gofunc import example
from gofunc.common.errors import InputError
from gofunc.data.releases import SPLIT_CAVEAT
from gofunc.formats.columns import gene_list
from gofunc.ui import shell
from gofunc.workspace import library
from gofunc.workspace.inputs import SEVERAL, Inputs, Loaded
from gofunc.workspace.organisms import ORGANISMS

ROLES = {
    "ontology": ("Ontology", "go-basic.obo, plain or compressed."),
    "older": ("Release (the older, if you have two)", "GAF, GPAD, gene2go, or your own table of genes and GO terms."),
    "newer": ("Newer release (optional)", "With two releases you can test predictions against what came later."),
    "features": ("Features", "InterProScan, UniProt exports, BLAST tables, FASTA, gene-feature or ortholog tables."),
    "other_species": ("Other species", "Their annotations. These help the ranker more than anything else."),
    "id_maps": ("GPI files and id maps", "They link files that use different gene ids."),
    "previous": ("Earlier release", "From before the older one, to learn from real curation in a back-test."),
    "taxon_rules": ("Taxon constraints", "GO's never-in and only-in tables or OBO files, with NCBI's lineages."),
    "eco_mapping": ("ECO mapping", "gaf-eco-mapping-derived.txt, for GPAD files with finer ECO ids."),
}


def _switch(files: list[tuple[str, Path]], *, afresh: bool, taxon: tuple[str, ...] = ()) -> None:
    def edit(inputs: Inputs) -> Inputs:
        inputs = Inputs(ontology=inputs.ontology) if afresh else inputs
        return library.adding(replace(inputs, taxon=taxon or inputs.taxon), files)

    try:
        with st.spinner("Reading the files… A new ontology takes a few seconds, and a proteome's sequences longer."):
            library.change(edit)
    except InputError:
        for _, path in files:
            with suppress(InputError):
                library.delete_file(path)
        raise
    st.session_state["uploads"] = st.session_state.get("uploads", 0) + 1  # empties the upload fields
    shell.tell("Loaded.")
    st.rerun()


def example_button(*, primary: bool) -> None:
    if st.button("Load the example", type="primary" if primary else "secondary", icon=":material/science:"):
        with st.spinner("Reading the example… The first time takes a few seconds."):
            example.load_into_workspace()
        st.session_state["uploads"] = st.session_state.get("uploads", 0) + 1
        st.rerun()
    st.caption(example.CREDIT)


def upload_form(inputs: Inputs) -> None:
    turn = st.session_state.get("uploads", 0)
    uploads: list[tuple[str, Any]] = []

    def fields(*roles: str) -> None:
        for column, role in zip(st.columns(3), roles, strict=True):
            label, about = ROLES[role]
            with column.container(key=f"upload-{role}"):
                given = st.file_uploader(label, accept_multiple_files=role in SEVERAL, help=about, key=f"{role}-{turn}")
            uploads.extend((role, file) for file in (given if isinstance(given, list) else [given]) if file)

    fields("ontology", "older", "newer")
    with st.expander("Features, other species and more"):
        fields("features", "other_species", "id_maps")
        fields("previous", "taxon_rules", "eco_mapping")
        taxon = st.text_input(
            "Taxon to keep", placeholder="Such as 9606", help="Only for a release that holds several species."
        )
    afresh = inputs.ready and any(role == "older" for role, _ in uploads)
    afresh = afresh and st.checkbox("Start afresh: unload the other files, apart from the ontology", True)
    if st.button("Load these files", type="primary", disabled=not uploads):
        with shell.errors_shown():
            kept = [(role, library.keep(file.name, file.getvalue())) for role, file in uploads]
            _switch(kept, afresh=afresh, taxon=tuple(gene_list(taxon)))


def fetch_form() -> None:
    st.caption("Nothing is requested until you press the button. What is loaded now is replaced.")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        organism = st.selectbox("Organism", list(ORGANISMS), format_func=str.capitalize)
        older = st.text_input(
            "Older release (optional)", placeholder="YYYY-MM-DD", help="release.geneontology.org lists them."
        )
        newer = st.text_input("Release", "current", help="A date as YYYY-MM-DD, or 'current'.")
    features = st.checkbox(
        "Also UniProt's domains and sequences", help="These are today's, so they flatter a back-test."
    )
    if st.button("Download and load", icon=":material/cloud_download:"):
        from gofunc.workspace import fetch

        with shell.errors_shown():
            downloads = fetch.plan(organism, [day for day in (older, newer) if day.strip()], features=features)
            bar = st.progress(0.0)

            def advance(share: float, step: str) -> None:
                bar.progress(share, shell.plain(step))

            try:
                files = fetch.fetch(downloads, advance)
            except InputError as error:
                message, _, address = str(error).partition(" from http")
                bar.error(shell.plain(f"{message}, and upload it:"))
                st.code(f"http{address}", language=None, wrap_lines=True)
                return
            _switch([(role, library.keep(path.name, path.read_bytes())) for role, path in files], afresh=True)


def loaded_files(inputs: Inputs) -> None:
    for role, path in inputs.files():
        with st.container(horizontal=True, vertical_alignment="center"):
            st.text(f"{ROLES[role][0].partition(' (')[0]}: {path.name}")
            unload = shell.action(
                lambda role=role, path=path: library.change(lambda now: library.without(now, role, path))
            )
            label = "Unload everything" if role == "ontology" else "Unload"
            st.button(label, key=f"unload-{role}-{path}", on_click=unload, type="tertiary", icon=":material/close:")


def split_form(source: Loaded) -> None:
    """Back-testing with one release."""
    if (last := source.latest.date) is None:
        return
    with st.container(border=True):
        st.markdown("**Only one release?** Split it at a date to back-test on it.")
        st.caption(SPLIT_CAVEAT)
        with st.container(horizontal=True, vertical_alignment="bottom"):
            day = st.date_input(
                "Split at", source.inputs.split_at or last - timedelta(4 * 365), "1998-01-01", last, width=200
            )
            change = shell.action(lambda at: library.change(lambda inputs: replace(inputs, split_at=at)))
            st.button("Split", on_click=change, args=(day,))
            st.button("Undo the split", on_click=change, args=(None,), disabled=not source.inputs.split_at)
