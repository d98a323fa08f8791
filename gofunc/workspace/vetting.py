"""What a project's decisions are checked against while they are made."""

from gofunc.curation.vetting import Vetting
from gofunc.data.annotations import Annotations
from gofunc.workspace.inputs import Inputs
from gofunc.workspace.loaded import LoadedInputs, is_older, load, newest_ontology


def vetting_for(release: Annotations, loaded: LoadedInputs, project_inputs: Inputs) -> Vetting:
    """Gather the newest ontology, the latest release and GO's tables.

    Parameters
    ----------
    release
        The one whose genes are being decided on. In a back-test that is the older, and a pair is then checked against
        it alone: a curator may practise on rows that the newer release confirms, and the export holds those back.
    loaded
        The files of the run or the command that `release` is from.
    project_inputs
        The project's files, which may be newer than those.

    Returns
    -------
    Vetting
    """
    newest = newest_ontology([*project_inputs.ontologies, loaded.ontology_path])
    project = load(project_inputs.on_ontology(newest))
    releases = [release]
    is_backtest = release is not loaded.latest
    if project_inputs.ready and not is_backtest:
        releases = [project.latest_known, project.latest, release]
        if is_older(project.latest_known, release):
            releases.insert(0, release)
    rules = LoadedInputs(
        Inputs(
            taxon_rules=project_inputs.taxon_rules + loaded.inputs.taxon_rules,
            go_tables=project_inputs.go_tables + loaded.inputs.go_tables,
        )
    )
    return Vetting(
        loaded.ontology if newest == loaded.ontology_path else project.ontology,
        rules.taxon_rules.placing(*project.organism).placing(*loaded.organism),
        tables=rules.go_tables,
        release=releases[0],
        earlier_releases=releases[1:],
        links=loaded.links if loaded.inputs.id_maps == project_inputs.id_maps else loaded.links + project.links,
        older_ontologies=[release.ontology],
        other_species=lambda: [*project.other_species, *loaded.other_species],
    )
