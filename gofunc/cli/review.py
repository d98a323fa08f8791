"""The commands over curators' decisions."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from gofunc.cli import common
from gofunc.cli.common import FILE, say
from gofunc.common.errors import InputError


@click.group()
def review() -> None:
    """Import, export, back up and restore decisions."""


@review.command("import")
@click.argument("sheet", type=FILE)
@click.option("--annotations", "older", required=True, type=FILE, help="The release that the sheet's genes are from.")
@common.reading
@click.option("--curator", required=True, help="Who decided.")
@click.option("--overwrite", is_flag=True, help="Replace other curators' decisions too.")
def import_(sheet: Path, curator: str, overwrite: bool, **given: Any) -> None:
    """Save the decisions of a sheet with the columns gene, term and decision."""
    from gofunc.curation.importing import import_sheet
    from gofunc.workspace import library

    ontology, loaded = given["ontology"], common.load(given)
    options: dict[str, Any] = {"links": loaded.links, "taxon_rules": loaded.taxon_rules, "overwrite": overwrite}
    saved, report = import_sheet(sheet, library.decisions(), loaded.latest, curator, **options)
    library.remember_ontology(ontology)
    say(f"{report}\nSaved {saved:,} decisions")


@review.command()
@click.option("--format", "kind", required=True, type=click.Choice(["gaf", "gpad", "tsv", "xlsx"]))
@click.option("--reference", default="", help="For GAF and GPAD: the PMID, DOI or GO_REF that describes your method.")
@click.option("--assigned-by", default="", help="For GAF and GPAD: your group's name in GO.")
@click.option("--ontology", type=FILE, help="Check against this one.  [default: the dashboard's, or the last imported]")
@common.taxon_rules
@click.option("--db", default="", help="The database of genes whose file named none.")
@click.option("--taxon", default="", help="The taxon of genes whose file named none.")
@click.option("--only-taxon", default="", help="Export only this organism's decisions.")
@common.out
def export(
    kind: str,
    reference: str,
    assigned_by: str,
    ontology: Path | None,
    taxon_rules: tuple[Path, ...],
    db: str,
    taxon: str,
    only_taxon: str,
    out: Path,
) -> None:
    """Write the accepted rows as GAF 2.2 or GPAD 2.0, or all decisions as a table."""
    from gofunc.curation.export import Submission
    from gofunc.curation.standing import SHEET_COLUMNS, described
    from gofunc.formats import sheets
    from gofunc.formats.species import named_taxon
    from gofunc.workspace import library
    from gofunc.workspace.inputs import Loaded

    store, inputs = library.decisions(), library.review_inputs()
    loaded = Loaded(
        replace(inputs, ontology=ontology or inputs.ontology, taxon_rules=taxon_rules or inputs.taxon_rules)
    )
    common.check_out(out, store.path, *(path for _, path in loaded.inputs.files()))
    if (decisions := store.current()).empty:
        raise InputError("There are no decisions yet. Make some on the Review page, or import a sheet.")
    decisions = decisions[decisions["taxon"] == named_taxon(only_taxon)] if only_taxon else decisions
    table = described(decisions, loaded.ontology, loaded.latest if inputs.ready else None, loaded.links)
    if kind in ("tsv", "xlsx"):
        common.write(out, getattr(sheets, kind)(table[SHEET_COLUMNS]), f"{len(table):,} decisions")
        return
    submission = Submission.of(table, loaded.ontology, loaded.taxon_rules, db=db, taxon=taxon)
    content = submission.file(kind, reference=reference, assigned_by=assigned_by)
    for row in submission.held_back.itertuples():
        say(f"Held back {row.gene} {row.term}: {row.fault}")
    for row in submission.fit[submission.fit["caution"] != ""].itertuples():
        say(f"Look again at {row.gene} {row.term}: {row.caution}")
    if len(taxa := submission.fit["taxon"].unique()) > 1:
        say(f"These rows are of {len(taxa)} taxa ({', '.join(taxa)}). --only-taxon exports one.")
    if submission.fit.empty and len(submission.held_back):
        raise InputError("None of the accepted rows is fit to submit.")
    if not submission.taxon_checked:
        say("Taxon constraints: not checked. Give GO's constraints and the lineages with --taxon-rules.")
    common.write(out, content, f"{len(submission.fit):,} annotations ({len(submission.held_back):,} held back)")


@review.command()
@common.out
def backup(out: Path) -> None:
    """Write every decision and its history to one file."""
    from gofunc.workspace import library

    store = library.decisions()
    common.check_out(out, store.path)
    common.write(out, store.backup(), "the backup")


@review.command()
@click.argument("file", type=FILE)
def restore(file: Path) -> None:
    """Add a backup's decisions to those here."""
    from gofunc.workspace import library

    say(f"Restored {library.decisions().restore(file):,} entries")
