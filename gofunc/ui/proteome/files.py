"""The Data page of a project that starts from sequences."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import pandas as pd
import streamlit as st

from gofunc import example
from gofunc.common.errors import InputError
from gofunc.formats.organisms import ORGANISMS, species_name, taxon_named
from gofunc.formats.taxa import is_group
from gofunc.ranking.cautions import outdated_for_reference
from gofunc.ui import loading, overview, shell, state
from gofunc.workspace import diamond, loaded, projects, proteomes
from gofunc.workspace.inputs import Inputs, RoleFile
from gofunc.workspace.placing import NewFiles
from gofunc.workspace.project import Project
from gofunc.workspace.stored_files import stored_paths

TAB = "New proteome"


def example_button() -> None:
    if st.button("Try the example proteome", icon=":material/genetics:"):
        with st.spinner(loading.READING_THE_EXAMPLE):
            project = projects.with_example_files(proteome=True)
            loaded.check(project.inputs())
        loading.show_loaded(project, f"The example is open, in its own project '{project.name}'.")
    st.caption(example.PROTEOME_CREDIT)


def needs(inputs: Inputs) -> bool:
    """Say what the project still needs, and give whether there is anything."""
    try:
        with st.spinner(state.READING):
            lacking = proteomes.still_needed(inputs)
    except InputError as misfit:
        shell.error(misfit)
        return True
    if lacking:
        st.info(shell.plain(f"Still needed: {', and '.join(lacking)}."), icon=":material/pending_actions:")
    elif proteomes.lacks_diamond(inputs):
        shell.caution(diamond.GET_DIAMOND)
    return bool(lacking)


def _step(title: str, loaded_already: Sequence[Path | None]) -> None:
    names = [path.name for path in loaded_already if path]
    st.markdown(f"**{title}**" + (f" · loaded: {shell.plain(', '.join(names))}" if names else ""))


def _organism_fields(inputs: Inputs) -> tuple[str, str]:
    """The organism and its group, as they were typed."""
    organism, group, *_ = (*sorted(inputs.taxon, key=lambda name: is_group(taxon_named(name))), "", "")
    key = f"{loading.loads_so_far()}-{inputs.proteome}"
    about = "Terms that GO rules out for it, such as photosynthesis in an animal, are then never offered."
    hint = "A name, or NCBI's number"
    organism = st.text_input("Organism (optional)", organism, placeholder=hint, help=about, key=f"organism-{key}")
    about = "gofunc knows the lineages of only some species. For any other, give NCBI's number above and a group here."
    hint = "Such as Fungi or Viridiplantae"
    group = st.text_input("Its group (optional)", group, placeholder=hint, help=about, key=f"group-{key}")
    return organism, group


def _organisms_to_download() -> list[str]:
    return st.multiselect(
        "Download from GO and UniProt",
        list(ORGANISMS),
        format_func=lambda name: (shown := species_name(str(ORGANISMS[name].taxon)))[0].upper() + shown[1:],
        placeholder="Choose species",
        help="Today's annotations, sequences and ontology. Nothing is requested until you press the button.",
        select_all=False,
        wrap=True,
        key=f"references-{loading.loads_so_far()}",
    )


def _downloaded(organisms: Sequence[str]) -> list[RoleFile] | None:
    from gofunc.workspace.references import fetch_references

    try:
        return fetch_references(organisms, loading.progress_bar()) if organisms else []
    except InputError as error:
        loading.show_failure(str(error))
        return None


def form(project: Project | None, inputs: Inputs) -> None:
    """The steps of a new proteome, or of adding to the project's own."""
    own = inputs if inputs.proteome else proteomes.carried_over(project)
    stored = stored_paths()
    st.caption("Give GO terms to proteins that have none, from species that curators have annotated.")
    first, second, third = st.columns([1, 2, 1], border=True)
    with first:
        _step("1. Your proteins", [own.proteome])
        given = loading.file_fields(["proteome"], stored, of_proteome=True)
        organism = _organism_fields(Inputs() if given["proteome"] else own)
    with second:
        _step("2. Reference species", [*own.other_species, *own.other_sequences])
        organisms = _organisms_to_download()
        given |= loading.file_fields(["other_species", "other_sequences"], stored, of_proteome=True)
        st.caption("Take the nearest well-studied relatives. With two or more, the precision is measured more fairly.")
    with third:
        _step("3. Ontology", own.ontologies)
        given |= loading.file_fields(["ontologies"], stored, of_proteome=True)
        st.caption("A download brings its own.")
    with st.expander("Optional: domains and other features, another tool's annotations, id maps"):
        given |= loading.file_fields(["features", "tool_annotations", "id_maps"], stored, of_proteome=True)

    has_changes = any(given.values()) or bool(organisms) or set(organism) - {""} != set(own.taxon)
    has_proteins = bool(given["proteome"] or own.proteome)
    with st.container(horizontal=True, vertical_alignment="center"):
        label = "Download and load" if organisms else "Load these files"
        is_pressed = st.button(label, type="primary", disabled=not (has_changes and has_proteins), key="load-proteome")
        if not has_proteins:
            st.caption("Begin with the FASTA file of your proteins. The rest can follow later.")
        elif given["proteome"] and own.proteome:
            st.caption("Another FASTA file gets a project of its own.")
    if is_pressed and (downloaded := _downloaded(organisms)) is not None:
        with shell.errors_shown():
            new = NewFiles(files=[*loading.kept(given), *downloaded])
            loading.load_with(lambda: proteomes.load_proteome(project, new, *organism), new, stored)


def _references(inputs: Inputs) -> None:
    rows = [
        (species_name(release.taxon) or "Not named", release.name, len(release.ids), count)
        for release, count in proteomes.sequence_counts(inputs)
    ]
    table = pd.DataFrame(rows, columns=["Species", "Annotations", "Genes", "With a sequence"])
    st.subheader("Reference species", anchor=False)
    st.dataframe(table, hide_index=True, column_config=dict.fromkeys(table.columns[2:], overview.COUNT))


def summary(inputs: Inputs) -> None:
    """What is loaded."""
    source = loaded.load(inputs)
    with st.spinner(state.READING):
        proteins = source.latest
        cautions = list(filter(None, map(outdated_for_reference, source.other_species)))
    first, second, third = st.columns(3)
    with first:
        organism = species_name(proteins.taxon) or "no organism named, so no term is ruled out"
        overview.card("Proteome", proteins.name, shell.counted(len(proteins.ids), "protein"), organism)
    with second:
        overview.ontology_card("Ontology", source)
    if inputs.tool_annotations:
        with third:
            covered = shell.counted(proteins.rows["gene"].nunique(), "protein")
            names = ", ".join(path.name for path in inputs.tool_annotations)
            overview.card("Another tool's annotations", names, f"{len(proteins):,} rows, on {covered}")
    for caution in cautions:
        shell.caution(caution)
    if inputs.other_species:
        with suppress(InputError):  # it is shown above the tabs
            _references(inputs)
    overview.reports(inputs)
