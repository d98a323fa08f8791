"""Projects that start from sequences: loading their files, and what they still need."""

from dataclasses import replace

import numpy as np

from gofunc.common.caching import once_per_object
from gofunc.common.errors import InputError
from gofunc.data.annotations import Annotations
from gofunc.data.orthologs import Pool
from gofunc.data.reading.proteome import read_sequence_file
from gofunc.formats.organisms import organism_named
from gofunc.transfer.panel import placed_sequences
from gofunc.workspace import diamond, loaded, projects
from gofunc.workspace.inputs import Inputs
from gofunc.workspace.placing import NewFiles
from gofunc.workspace.project import Project


def sequence_counts(inputs: Inputs) -> list[tuple[Annotations, int]]:
    """Each reference, and how many of its genes have a sequence. A FASTA file that fits no reference is refused."""
    return _sequence_counts(loaded.load(inputs))


@once_per_object
def _sequence_counts(source: loaded.LoadedInputs) -> list[tuple[Annotations, int]]:
    pool = Pool.of([source.latest, *source.other_species])
    numbers = placed_sequences(source.other_sequences, pool, source.links).index.to_numpy()
    counts = np.bincount(pool.species_of(numbers), minlength=len(pool.releases))
    return list(zip(source.other_species, counts[1:].tolist(), strict=True))


def _has_table_of_hits(inputs: Inputs) -> bool:
    return any(file.has_hits for file in loaded.load(inputs).features)


def still_needed(inputs: Inputs) -> list[str]:
    """What a proteome cannot be annotated without, and these inputs lack, in the order in which to give it."""
    lacking = []
    if not inputs.other_species:
        lacking.append("the annotations of a reference species" if inputs.other_sequences else "a reference species")
    if not inputs.ontologies:
        lacking.append("an ontology")
    if inputs.can_annotate:
        without = [release.name for release, count in sequence_counts(inputs) if not count]
        if without and not _has_table_of_hits(inputs):
            lacking.append(f"the protein sequences for {', '.join(without)}")
    return lacking


def lacks_diamond(inputs: Inputs) -> bool:
    """Whether there is neither DIAMOND nor a table of hits in its place."""
    return not diamond.is_installed() and not _has_table_of_hits(inputs)


def _awaits_a_proteome(project: Project) -> bool:
    if project.record.is_example or project.inputs().latest:
        return False
    return project.record.is_proteome or not (project.has_history or project.record.taxa)


def carried_over(opened: Project | None) -> Inputs:
    """What a new proteome starts with: the open project's ontology and tables, and its references if it has any."""
    if opened is None or opened.record.is_example:
        return Inputs()
    held = opened.inputs()
    if _awaits_a_proteome(opened):
        return held
    shared = Inputs(ontologies=held.ontologies, go_tables=held.go_tables, taxon_rules=held.taxon_rules)
    if held.proteome:
        return replace(shared, other_species=held.other_species, other_sequences=held.other_sequences)
    return shared


def load_proteome(opened: Project | None, new: NewFiles, organism: str, group: str = "") -> Project:
    """Load the files of a project that starts from sequences.

    Parameters
    ----------
    opened
        The open project. A proteome goes there only if it has neither a proteome nor a release, and else to a new one.
    new
        With no proteome among them, they join the open project.
    organism
        Its name or NCBI's number, or an empty string. It replaces the one that the project had, which may be a slip.
    group
        A group that holds the organism, in the same way.

    Returns
    -------
    Project
        Where the files went.
    """
    taxa = tuple(filter(None, (organism.strip(), group.strip())))
    organism_named(taxa)  # an unknown one is refused now, and a known one is kept as it was typed
    fasta = next((file.path for file in new.files if file.role == "proteome"), None)
    if fasta:
        read_sequence_file(fasta)  # it is refused now, even with no ontology to read the rest with
    if opened and (fasta is None or _awaits_a_proteome(opened)):
        project = opened
    elif fasta is None:
        raise InputError("Begin with the FASTA file of your proteins.")
    else:
        project = projects.new_for_proteome(fasta)
        new = replace(new, files=[*carried_over(opened).files(), *new.files])
    project.change_inputs(lambda inputs: replace(new.added_to(inputs), taxon=taxa))
    return Project.at(project.folder)
