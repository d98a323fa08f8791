"""The options that commands share, gathered into typed groups.

An option that is not given is None, so that the default comes from the job's own description.
"""

from collections.abc import Callable
from dataclasses import dataclass, fields
from datetime import datetime
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from gofunc.common.errors import InputError
from gofunc.models.registry import DEFAULT_MODEL, MODELS, PROTEOME_MODELS

if TYPE_CHECKING:
    from gofunc.ranking.settings import Settings
    from gofunc.workspace.inputs import Inputs, Selection

Command = Callable[..., Any]
Decorator = Callable[[Command], Command]

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
OUT = click.Path(dir_okay=False, writable=True, allow_dash=True, path_type=Path)
MODEL = click.Choice(list(MODELS))
P = click.FloatRange(0, 1, max_open=True)


def together(*decorators: Decorator) -> Decorator:
    def apply(command: Command) -> Command:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return apply


def gathered(parameter: str, group: type) -> Decorator:
    """Hand a command those of its options that are fields of a dataclass, as one such object."""

    def apply(command: Command) -> Command:
        @wraps(command)
        def with_group(**given: object) -> object:
            values = {field.name: given.pop(field.name) for field in fields(group) if field.name in given}
            return command(**given, **{parameter: group(**values)})

        return with_group

    return apply


def if_given(**values: object) -> dict[str, Any]:
    """The keywords whose options were given."""
    return {name: value for name, value in values.items() if value is not None and value != ()}


@dataclass(frozen=True)
class FileOptions:
    """The files that a command names, and its project."""

    project: str | None = None
    no_save: bool = False
    ontologies: tuple[Path, ...] = ()
    older: Path | None = None
    newer: Path | None = None
    previous: Path | None = None
    eco_mapping: Path | None = None
    features: tuple[Path, ...] = ()
    other_species: tuple[Path, ...] = ()
    other_sequences: tuple[Path, ...] = ()
    proteome: Path | None = None
    tool_annotations: tuple[Path, ...] = ()
    id_maps: tuple[Path, ...] = ()
    taxon_rules: tuple[Path, ...] = ()
    go_tables: tuple[Path, ...] = ()
    taxon: tuple[str, ...] = ()
    split_at: datetime | None = None

    def inputs(self) -> "Inputs":
        from gofunc.workspace.inputs import Inputs

        given = {field.name: getattr(self, field.name) for field in fields(Inputs) if hasattr(self, field.name)}
        given["split_at"] = self.split_at and self.split_at.date()
        return Inputs(**given)


@dataclass(frozen=True)
class ModelOptions:
    model: str | None = None
    p: float | None = None
    seed: int | None = None
    protocol: str | None = None
    aspects: tuple[str, ...] = ()
    max_share: float | None = None
    upgrade: bool | None = None
    own_settings: tuple[str, ...] = ()
    feature_sets: tuple[str, ...] = ()
    embedding_model: str | None = None
    earlier_release: bool | None = None

    def shared(self) -> dict[str, Any]:
        """The fields of Settings that were given, and that a sweep's runs can share."""
        aspects = tuple(aspect.upper() for aspect in self.aspects)
        return if_given(
            seed=self.seed, protocol=self.protocol, aspects=aspects, max_share=self.max_share, upgrade=self.upgrade
        )

    def options(self) -> dict[str, str]:
        """The models' own settings, by name."""
        options = {}
        for pair in self.own_settings:
            name, equals, value = pair.partition("=")
            if not equals:
                raise InputError(f"--set needs NAME=VALUE, not '{pair}'.")
            options[name.strip().replace("-", "_")] = value.strip()
        return options

    def settings(self, scores: Path | None = None) -> "Settings":
        from gofunc.ranking.settings import Settings

        if scores and if_given(model=self.model, p=self.p, options=self.own_settings):
            raise InputError("--scores takes the place of a model, so leave out --model, -p and --set.")
        return Settings(**if_given(model=self.model, p=self.p), **self.shared(), options=self.options())

    def selection(self) -> "Selection":
        from gofunc.data.feature_kinds import kind_named
        from gofunc.workspace.inputs import Selection

        feature_sets = tuple(kind_named(name).name for name in self.feature_sets)
        return Selection(
            feature_sets=feature_sets or None,
            earlier_release=self.earlier_release,
            embedding_model=self.embedding_model,
        )


release = click.argument("older", metavar="[ANNOTATIONS]", type=FILE, required=False)
two_releases = together(
    click.argument("older", metavar="[OLD]", type=FILE, required=False),
    click.argument("newer", metavar="[NEW]", type=FILE, required=False),
)
taxon_rules = click.option("--taxon-rules", multiple=True, type=FILE, help="GO's taxon constraints, or NCBI lineages.")
go_tables = click.option(
    "--go-table", "go_tables", multiple=True, type=FILE, help="One of GO's tables for its rules, such as gorefs.yaml."
)
reading = together(
    click.option(
        "--project",
        metavar="NAME",
        help="The project to work in. With no release given, its files are used.  [default: that of the organism]",
    ),
    click.option(
        "--ontology",
        "ontologies",
        multiple=True,
        type=FILE,
        help="The ontology, as OBO. Of several, a back-test uses the older release's, and all else the newest.",
    ),
    click.option(
        "--taxon", multiple=True, help="The taxon to keep from a file of several species, or a proteome's organism."
    ),
    click.option("--id-map", "--gpi", "id_maps", multiple=True, type=FILE, help="A GPI file or a table of gene ids."),
    click.option("--eco-mapping", type=FILE, help="ECO's mapping to GO codes, for GPAD's finer ids."),
    taxon_rules,
    go_tables,
    gathered("files", FileOptions),
)
no_save = click.option("--no-save", is_flag=True, help="Do not keep the run and its files in the project.")
features = click.option(
    "--features", multiple=True, type=FILE, help="A feature file, FASTA, network or ortholog table."
)
split_at = click.option(
    "--split-at", type=click.DateTime(["%Y-%m-%d"]), help="With one release: split it at this date."
)
scores = click.option("--scores", type=FILE, help="Another tool's table of gene, term and score, in place of a model.")
scheduler = click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask scheduler.")
out = click.option("--out", required=True, type=OUT, help="The file to write, or - for standard output.")
seed_and_aspects = together(
    click.option("--seed", type=click.IntRange(0), help="[default: 0]"),
    click.option(
        "--aspect",
        "aspects",
        type=click.Choice(["BP", "MF", "CC"], case_sensitive=False),
        multiple=True,
        help="[default: all three]",
    ),
)
sources_and_settings = together(
    features,
    click.option(
        "--feature-set",
        "feature_sets",
        metavar="NAME",
        multiple=True,
        help="A set to use: interpro, blast, structure, properties, network or embedding. Sequences are embedded only "
        "if that is named.  [default: every set in the files]",
    ),
    click.option(
        "--embedding-model",
        metavar="NAME",
        help="An ESM-2 model on Hugging Face, or its folder.  [default: facebook/esm2_t6_8M_UR50D]",
    ),
    click.option("--other-species", multiple=True, type=FILE, help="Another species' annotations."),
    click.option("--other-sequences", multiple=True, type=FILE, help="Another species' proteins, as FASTA."),
    click.option(
        "--set", "own_settings", multiple=True, metavar="NAME=VALUE", help="A setting of the model, such as k=5."
    ),
)
modelling = together(
    seed_and_aspects,
    click.option("--protocol", type=click.Choice(["strict", "paper"]), help="[default: strict]"),
    click.option("--previous", type=FILE, help="An earlier release to learn from."),
    click.option(
        "--earlier-release/--no-earlier-release",
        default=None,
        help="Whether to learn from the release before.  [default: with --previous, and for ranker]",
    ),
    sources_and_settings,
    click.option(
        "--max-share", type=float, help="Under strict: offer terms up to this share of genes.  [default: 0.02]"
    ),
    click.option("--upgrade", is_flag=True, default=None, help="Under strict: offer the pairs that exist only as IEA."),
    no_save,
    reading,
    gathered("model", ModelOptions),
)
one_model = together(
    click.option("--model", type=MODEL, help=f"[default: {DEFAULT_MODEL}]"),
    click.option("-p", type=P, help="The share hidden in training.  [default: 0.2; 0.3 for ranker]"),
    modelling,
)
proteome_model = together(
    click.option("--model", type=click.Choice(PROTEOME_MODELS), help=f"[default: {DEFAULT_MODEL}]"),
    seed_and_aspects,
    sources_and_settings,
    no_save,
    reading,
    gathered("model", ModelOptions),
)
