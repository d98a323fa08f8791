"""Sorting a history of decisions that names no projects into projects, as the first release stored it."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from gofunc.common.errors import DamagedError
from gofunc.curation.entries import UNDECIDED, Entry
from gofunc.data.species import are_two_species
from gofunc.workspace import projects
from gofunc.workspace.organisms import organism_name
from gofunc.workspace.project import Project


class _Gene(NamedTuple):
    organism: str
    id: str

    @classmethod
    def of(cls, entry: Entry) -> "_Gene":
        return cls(organism_name(entry.decision.taxon), entry.decision.gene)


class _Pair(NamedTuple):
    gene: _Gene
    term: str


def _undo_within_organisms(entries: Sequence[Entry]) -> list[Entry]:
    """The history, with each undo restoring its own organism's decision.

    One table held all organisms, so undoing a rat decision could restore a mouse one on the same gene id and term.
    """
    by_step = {(entry.batch, entry.decision.gene, entry.decision.term): entry for entry in entries}
    histories: dict[_Pair, list[Entry]] = defaultdict(list)
    mended = []
    for entry in entries:
        undone = by_step.get((entry.undoes, entry.decision.gene, entry.decision.term))
        if undone and _Gene.of(undone) != _Gene.of(entry):
            own_history = histories[_Pair(_Gene.of(undone), undone.decision.term)]
            before = [earlier.decision for earlier in own_history if earlier.at < undone.at]
            entry = entry._replace(decision=before[-1] if before else replace(undone.decision, decision=UNDECIDED))
        histories[_Pair(_Gene.of(entry), entry.decision.term)].append(entry)
        mended.append(entry)
    return mended


def projects_by_uid() -> dict[str, Project]:
    """The project that holds each entry of the workspace's history."""
    found: dict[str, Project] = {}
    for project in projects.listed():
        with suppress(DamagedError):
            found |= {entry.uid: project for entry in project.decisions.entries()}
    return found


def _may_go_to(project: Project, taxon: str) -> bool:
    """Whether a decision on a gene of this taxon may follow its run into a project."""
    taxa = project.record.taxa
    return not taxon or (bool(taxa) and not any(are_two_species(taxon, own) for own in taxa))


def sort_into_projects(entries: Sequence[Entry]) -> dict[Project, list[Entry]]:
    """The entries by project. Projects are made as needed, and the history of one gene stays together.

    A gene goes where its entries already are, or else where the runs that offered it are, or else by its organism.
    A damaged run may lie in any project, so no gene follows one.
    """
    by_gene: dict[_Gene, list[Entry]] = defaultdict(list)
    entries = _undo_within_organisms(entries)
    for entry in entries:
        by_gene[_Gene.of(entry)].append(entry)
    of_uid = projects_by_uid()
    of_run = {run.id: project for project in projects.listed() for run in project.runs() if run.record}
    of_organism: dict[str, Project] = {}

    def project_of(gene: _Gene) -> Project:
        history = by_gene[gene]
        holding = [of_uid[entry.uid] for entry in history if entry.uid in of_uid]
        offering = [of_run[entry.decision.run] for entry in history if entry.decision.run in of_run]
        offering = [project for project in offering if _may_go_to(project, history[0].decision.taxon)]
        offering.sort(key=lambda project: project.record.is_example)  # real work counts before practice
        if holding or offering:
            return (holding or offering)[0]
        if gene.organism not in of_organism:
            taxa = [history[0].decision.taxon] if gene.organism else []
            of_organism[gene.organism] = projects.of_organism(taxa).update()
        return of_organism[gene.organism]

    gene_projects = {gene: project_of(gene) for gene in by_gene}
    by_project: dict[Project, list[Entry]] = defaultdict(list)
    for entry in entries:
        by_project[gene_projects[_Gene.of(entry)]].append(entry)
    return by_project
