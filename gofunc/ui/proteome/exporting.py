"""The Export page's tab for a whole annotated proteome."""

import streamlit as st

from gofunc.formats.taxa import is_group
from gofunc.transfer.exports import Exported, ProteomeExport
from gofunc.transfer.gaf_details import GafDetails
from gofunc.ui import saving, shell
from gofunc.ui.controls import KEPT
from gofunc.ui.proteome import results
from gofunc.workspace.loaded import load
from gofunc.workspace.project import Project

TAB = "The whole proteome"
_TOPGO = 'gene2GO <- readMappings("proteome-topgo.tsv")'
_CLUSTERPROFILER = """go <- read.delim("proteome-clusterprofiler.tsv", colClasses = "character")
enricher(genes, TERM2GENE = go[c("term", "gene")],
         TERM2NAME = unique(go[c("term", "name")]))"""


def _save(name: str, exported: Exported) -> None:
    saving.save(name, exported.content)
    st.success(shell.plain(f"Saved {name}, with {exported.in_words}."), icon=":material/check:")
    for note in exported.notes:
        st.caption(shell.plain(note))


def _tables(export: ProteomeExport) -> None:
    st.markdown("**For enrichment in R**")
    st.caption("Under the ids in your FASTA file, with the terms that you accepted in Review.")
    if st.button("topGO table", icon=saving.ICON):
        _save("proteome-topgo.tsv", export.topgo())
    st.code(_TOPGO, language="r")
    if st.button("clusterProfiler table", icon=saving.ICON):
        _save("proteome-clusterprofiler.tsv", export.clusterprofiler())
    st.code(_CLUSTERPROFILER, language="r")


def _gaf(project: Project, export: ProteomeExport) -> None:
    release = export.annotated.release
    st.markdown("**As a GAF**")
    st.caption("Each protein's most specific terms, as IEA, with the reference proteins in with/from.")
    with st.form("proteome-gaf", border=False):
        with st.container(horizontal=True):
            group = st.text_input("Assigned by", placeholder="Your group, in one word", key="assigned-by", **KEPT)
            about = "The paper or GO_REF that describes how these annotations were made."
            reference = st.text_input(
                "Reference", placeholder="PMID, DOI or GO_REF", help=about, key="reference", **KEPT
            )
        db = ""
        with st.container(horizontal=True):
            if (release.genes["db"] == "").any():
                label, example = "Database of the protein ids", "Such as RefSeq, or your own name"
                db = st.text_input(label, placeholder=example, key=f"db-{project.id}", **KEPT)
            own_taxon = release.taxon or "".join(project.record.taxa[:1])
            own_taxon = "" if is_group(own_taxon) else own_taxon
            about = "NCBI's number for the species, or its name."
            taxon = st.text_input("Taxon", own_taxon, help=about, key=f"taxon-of-{project.id}-{own_taxon}", **KEPT)
        is_wanted = st.form_submit_button("GAF 2.2", icon=saving.ICON, type="primary")
    if is_wanted:
        source = load(project.inputs())
        details = GafDetails.for_proteins(release, assigned_by=group, reference=reference, db=db, taxon=taxon)
        with st.spinner("Writing the file…"):
            exported = export.gaf(details, taxon_rules=source.taxon_rules, tables=source.go_tables)
        _save("proteome.gaf", exported)


def show(project: Project) -> None:
    _, annotated = results.chosen_run(project)
    cutoff = results.cutoff_slider()
    results.shares(annotated, cutoff)
    export = ProteomeExport(annotated, cutoff, project.decisions.current())
    tables, gaf = st.columns(2, border=True)
    with tables, shell.errors_shown():
        _tables(export)
    with gaf, shell.errors_shown():
        _gaf(project, export)
    st.caption("All three leave out what was rejected in Review, and the terms under it.")
