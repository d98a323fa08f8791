"""The command that writes decisions out."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from gofunc.cli import options
from gofunc.cli.options import FILE
from gofunc.cli.output import check_out, say, write
from gofunc.common.errors import InputError

if TYPE_CHECKING:
    from gofunc.curation.export import StandIns, Submission
    from gofunc.workspace.exporting import ProjectDecisions
    from gofunc.workspace.project import Project


def _for_submission(chosen: "list[Project]") -> "list[Project]":
    """Practice on the example never joins real work in one file, and neither do two projects of one organism."""
    real = [project for project in chosen if not project.record.is_example]
    if real and len(real) < len(chosen):
        say("The example's decisions are left out. To export those, name it with --project.")
    for first in real:
        twins = [other.name for other in real if other.record.is_of(first.record.taxa)]
        if len(twins) > 1:
            raise InputError(
                f"The projects {', '.join(twins)} are of one organism. Choose one with --project, "
                "or make them one with 'gofunc projects merge NAME --into OTHER'."
            )
    return real or chosen


def _note_unused(parts: "list[ProjectDecisions]", stand_ins: "StandIns") -> None:
    for column, given in (("db", stand_ins.db), ("taxon", stand_ins.taxon)):
        if given and not any(part.has_genes_without(column) for part in parts):
            say(f"Note: every gene has its own {column}, so --{column} has no effect.")
    if stand_ins.product_type and not any(part.has_untyped_genes for part in parts):
        say("Note: every gene has its own type, so --type has no effect.")


def _submission(parts: "list[ProjectDecisions]", stand_ins: "StandIns") -> "Submission":
    from gofunc.curation.export import Submission

    lacking = [part for part in parts if (part.table[["db", "taxon"]] == "").any(axis=None)]
    if (stand_ins.db or stand_ins.taxon) and len(lacking) > 1:
        raise InputError("--db and --taxon would apply to the genes of several projects. Choose one with --project.")
    _note_unused(parts, stand_ins)
    return Submission.joined([part.submission(stand_ins) for part in parts])


def _names(symbol: object, term_name: object) -> str:
    """They end a row's line, since scripts read the ids and the reason from its start."""
    names = ", ".join(str(name) for name in (symbol, term_name) if name)
    return f" [{names}]" if names else ""


def _report_on(submission: "Submission") -> None:
    for row in submission.held_back.itertuples():
        say(f"Held back {row.gene} {row.term}: {row.fault}{_names(row.symbol, row.term_name)}")
    for row in submission.fit[submission.fit["caution"] != ""].itertuples():
        say(f"Look again at {row.gene} {row.term}: {row.caution}{_names(row.symbol, row.term_name)}")
    if submission.fit.empty:
        raise InputError(f"{submission.why_empty} --format tsv writes all decisions.")
    if submission.untyped:
        say(f"Note: nothing says what the genes of {submission.untyped:,} rows make, so --type protein is assumed.")
    for line in submission.not_checked:
        say(f"{line}.")
    if submission.not_checked:
        say("`gofunc fetch tables --project NAME` gets GO's tables. --go-table and --taxon-rules take your own copies.")


@click.command()
@click.option("--format", "kind", required=True, type=click.Choice(["gaf", "gpad", "tsv", "xlsx"]))
@click.option("--project", "name", metavar="NAME", help="The project to export.  [default: all that have decisions]")
@click.option("--reference", default="", help="For GAF and GPAD: your method's PMID, for the rows that cite nothing.")
@click.option("--assigned-by", default="", help="For GAF and GPAD: your group's name in GO.")
@click.option("--ontology", type=FILE, help="Check against this one.  [default: the project's newest]")
@click.option("--annotations", type=FILE, help="Check against this release.  [default: the project's latest]")
@options.go_tables
@options.taxon_rules
@click.option("--db", default="", help="For GAF and GPAD: the database of genes whose file named none.")
@click.option("--taxon", default="", help="For GAF and GPAD: the taxon of genes whose file named none.")
@click.option("--type", "product", default="", help="For GAF: what genes make, if their file does not say.")
@click.option("--only-taxon", default="", help="Export only this organism's decisions.")
@options.out
def export(
    kind: str,
    name: str | None,
    reference: str,
    assigned_by: str,
    ontology: Path | None,
    annotations: Path | None,
    go_tables: tuple[Path, ...],
    taxon_rules: tuple[Path, ...],
    db: str,
    taxon: str,
    product: str,
    only_taxon: str,
    out: Path,
) -> None:
    """Write the accepted rows and NOTs as GAF 2.2 or GPAD 2.0, or all decisions as a table."""
    import pandas as pd

    from gofunc.cli.working import open_workspace
    from gofunc.curation.export import StandIns
    from gofunc.formats import sheets
    from gofunc.workspace.exporting import ProjectDecisions, projects_to_export
    from gofunc.workspace.inputs import Inputs

    open_workspace()
    given = Inputs(ontologies=ontology or (), older=annotations, go_tables=go_tables, taxon_rules=taxon_rules)
    check_out(out, given.paths())
    stand_ins = StandIns(reference=reference, db=db, taxon=taxon, product_type=product)
    is_table = kind in ("tsv", "xlsx")
    chosen = projects_to_export(name, only_taxon)
    if not is_table:
        chosen = _for_submission(chosen)
    if len(chosen) > 1 and annotations:
        raise InputError("--annotations would apply to the decisions of several projects. Choose one with --project.")
    if len(chosen) > 1:
        say(f"These rows are of {len(chosen)} projects ({', '.join(p.name for p in chosen)}). --project exports one.")
    parts = [ProjectDecisions.of(project, given) for project in chosen]
    for part in parts:
        if part.caution:
            say(f"Note: {part.caution}")
    if is_table:
        if stand_ins != StandIns() or assigned_by or go_tables or taxon_rules:
            say("Note: a table holds the decisions as they were made, so the options for GAF and GPAD are not used.")
        table = pd.concat([part.sheet() for part in parts], ignore_index=True)
        write(out, sheets.tsv(table) if kind == "tsv" else sheets.xlsx(table), f"{len(table):,} decisions")
        return
    submission = _submission(parts, stand_ins)
    content = submission.file(kind, assigned_by=assigned_by)
    _report_on(submission)
    write(out, content, f"{len(submission.fit):,} annotations ({len(submission.held_back):,} held back)")
