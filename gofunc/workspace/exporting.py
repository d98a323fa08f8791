"""A project's decisions as they stand today: against its newest ontology and its latest release."""

import threading
from dataclasses import dataclass, replace

import cachetools
import pandas as pd

from gofunc.common.errors import InputError
from gofunc.curation.entries import ANNOTATING
from gofunc.curation.export import StandIns, Submission
from gofunc.curation.standing import SHEET_COLUMNS, described
from gofunc.curation.vetting import Vetting
from gofunc.formats.product_types import product_type
from gofunc.formats.species import named_taxon
from gofunc.ranking.cautions import outdated_ontology
from gofunc.transfer.gaf_details import with_gaf_ids
from gofunc.workspace import projects
from gofunc.workspace.home import home
from gofunc.workspace.inputs import Inputs
from gofunc.workspace.loaded import LoadedInputs, load
from gofunc.workspace.project import Project

NOT_CHECKED = "Not checked: no ontology"


def checking_inputs(project: Project) -> Inputs:
    """The files that a project's decisions are checked against. With no ontology, it borrows the other projects'."""
    inputs = project.inputs()
    if inputs.ontologies:
        return inputs
    borrowed = [path for other in projects.listed() for path in other.inputs().ontologies]
    return replace(inputs, ontologies=tuple(borrowed))


def _with_given(own: Inputs, given: Inputs) -> Inputs:
    if given.older:
        own = replace(own, older=given.older, newer=None, later=None, split_at=None)
    return replace(
        own,
        ontologies=given.ontologies or own.ontologies,
        taxon_rules=given.taxon_rules or own.taxon_rules,
        go_tables=own.go_tables + given.go_tables,
    )


@dataclass(frozen=True, eq=False)
class ProjectDecisions:
    project: Project
    source: LoadedInputs
    table: pd.DataFrame
    """The standing decisions under today's terms, oldest first."""

    @classmethod
    def of(cls, project: Project, given: Inputs | None = None) -> "ProjectDecisions":
        """Of the `given` files, an ontology, a release and taxon rules replace the project's, and GO's tables add."""
        inputs = _with_given(checking_inputs(project), given or Inputs())
        if given and given.older:
            project.check_organism(inputs)
        source = load(inputs)
        decisions = project.decisions.current()
        if not inputs.ontologies:
            return cls(project, source, decisions.assign(term_name="", aspect="", status=NOT_CHECKED))
        release = source.latest_known if inputs.ready else None
        return cls(project, source, described(decisions, source.ontology, release, source.links))

    @property
    def caution(self) -> str:
        """That the ontology is older than the release, or else an empty string."""
        return outdated_ontology(self.source.latest_known) if self.source.inputs.ready else ""

    def sheet(self) -> pd.DataFrame:
        """Every decision, for a spreadsheet. Its taxon keeps it from being imported into another organism."""
        taxon = self.table["taxon"].replace("", self.own_taxon)
        return self.table[SHEET_COLUMNS].assign(taxon=taxon, project=self.project.name)

    @property
    def own_taxon(self) -> str:
        return next(iter(self.project.record.taxa), "")

    @property
    def has_untyped_genes(self) -> bool:
        """Whether any row for GO is of a gene whose file does not say what it makes."""
        rows = self.table[self.table["decision"].isin(ANNOTATING)]
        return not all(map(product_type, rows["type"], rows["db"]))

    def has_genes_without(self, column: str) -> bool:
        """Whether any row for GO is of a gene whose file gave no `db`, or no `taxon`."""
        return bool((self.table.loc[self.table["decision"].isin(ANNOTATING), column] == "").any())

    def submission(self, stand_ins: StandIns) -> Submission:
        """The accepted rows and the NOTs, by GO's rules."""
        stand_ins = replace(stand_ins, taxon=stand_ins.taxon or self.own_taxon)
        rows = self.table
        if self.source.inputs.proteome and self.source.inputs.ready:
            proteins = self.source.latest  # its organism may have been named better since the decisions were made
            rows = with_gaf_ids(rows, proteins).assign(taxon=proteins.taxon or rows["taxon"])
        return Submission.of(rows, _vetting(self.source), stand_ins)


@cachetools.cached(cachetools.LRUCache(1), lock=threading.Lock())
def _vetting(source: LoadedInputs) -> Vetting:
    """The latest is held, since the Export page asks again at every click."""
    is_ready = source.inputs.ready
    return Vetting(
        source.ontology,
        source.taxon_rules,
        tables=source.go_tables,
        release=source.latest_known if is_ready else None,
        earlier_releases=[source.latest] if is_ready else [],
        links=source.links,
        other_species=lambda: source.other_species,
    )


def projects_to_export(name: str | None, only_taxon: str) -> list[Project]:
    """The named project, or else all that have decisions; with `only_taxon`, those of that organism."""
    chosen = [projects.named(name)] if name else projects.listed()
    if only_taxon:
        taxon = named_taxon(only_taxon)
        of_organism = [project for project in chosen if project.record.is_of([taxon])]
        if chosen and not of_organism:
            present = ", ".join(f"{one.name} ({' or '.join(one.record.taxa) or 'no taxon'})" for one in chosen)
            raise InputError(f"No project has the taxon {taxon}. Give --only-taxon that of one of: {present}.")
        chosen = of_organism
    with_decisions = [project for project in chosen if len(project.decisions.current(["gene"]))]
    if not with_decisions:
        place = f"the project '{chosen[0].name}'" if len(chosen) == 1 else f"the workspace {home()}"
        raise InputError(f"There are no decisions yet in {place}. Make some on the Review page, or import a sheet.")
    return with_decisions
