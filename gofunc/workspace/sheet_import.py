"""A triage sheet on its way into a project."""

from pathlib import Path

import pandas as pd

from gofunc.common.report import Report
from gofunc.curation.clerk import Clerk
from gofunc.curation.importing import Sheet
from gofunc.formats.sheets import read_triage_sheet
from gofunc.workspace.doubts import latest_doubts
from gofunc.workspace.loaded import LoadedInputs
from gofunc.workspace.organisms import organism_name
from gofunc.workspace.project import Project
from gofunc.workspace.vetting import vetting_for


def _belongs_elsewhere(rows: pd.DataFrame, project: Project, source: LoadedInputs) -> pd.Series:
    """Two organisms can share a gene id, so a sheet that says whose its rows are is believed."""
    elsewhere = pd.Series(False, rows.index)
    own_taxa = [*project.record.taxa, *source.taxa]
    if "taxon" in rows and own_taxa:
        own_organisms = set(map(organism_name, ["", *own_taxa, *source.latest.genes["taxon"].unique()]))
        elsewhere |= ~rows["taxon"].map(organism_name).isin(own_organisms)
    if "project" in rows and (rows["project"] == project.name).any():
        elsewhere |= ~rows["project"].isin([project.name, ""])
    return elsewhere


def read_sheet(path: Path, project: Project, source: LoadedInputs, curator: str) -> Sheet:
    """A sheet's rows for a project, with their genes taken from the latest release of `source`."""
    rows = read_triage_sheet(path)
    elsewhere = _belongs_elsewhere(rows, project, source)
    report = Report(path.name, "triage sheet", len(rows))
    report = report.adding("skipped", "of another organism or project", rows["line"][elsewhere].to_numpy())
    vetting = vetting_for(source.latest, source, project.inputs())
    clerk = Clerk(project.decisions, source.latest, source.links, vetting, latest_doubts(source).in_words)
    return Sheet.of(rows[~elsewhere].drop(columns=["taxon", "project"], errors="ignore"), report, clerk, curator)
