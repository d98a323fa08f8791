"""The formats in which `gofunc annotate` writes a proteome's terms."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import click

from gofunc.cli import options
from gofunc.cli.output import say, write, write_table
from gofunc.common.errors import InputError

if TYPE_CHECKING:
    from gofunc.transfer.result import AnnotatedProteome
    from gofunc.workspace.loaded import LoadedInputs
    from gofunc.workspace.project import Project

SCORES = "scores"


@dataclass(frozen=True)
class FormatOptions:
    format: str = SCORES
    reference: str = ""
    assigned_by: str = ""
    db: str = ""

    def writer(
        self, source: "LoadedInputs", project: "Project", cutoff: float | None, out: Path
    ) -> Callable[["AnnotatedProteome"], None]:
        """What writes a result. Anything that the format lacks is refused now, before the search."""
        from gofunc.transfer.exports import ProteomeExport
        from gofunc.transfer.gaf_details import GafDetails

        details = None
        if self.format == "gaf":
            details = GafDetails.for_proteins(
                source.latest, assigned_by=self.assigned_by, reference=self.reference, db=self.db
            )
            details.check(source.latest, source.go_tables)
        elif self.reference or self.assigned_by or self.db:
            raise InputError("--reference, --assigned-by and --db go with --format gaf.")

        def write_result(result: "AnnotatedProteome") -> None:
            if self.format == SCORES:
                write_table(out, result.table(), "scores")
                return
            decisions = project.decisions.current() if project.exists else None
            export = ProteomeExport(result, decisions=decisions, **options.if_given(cutoff=cutoff))
            if details:
                exported = export.gaf(details, taxon_rules=source.taxon_rules, tables=source.go_tables)
            else:
                exported = export.topgo() if self.format == "topgo" else export.clusterprofiler()
            for note in exported.notes:
                say(note)
            write(out, exported.content, exported.in_words)

        return write_result


format_options = options.together(
    click.option(
        "--format",
        type=click.Choice([SCORES, "gaf", "topgo", "clusterprofiler"], case_sensitive=False),
        default=SCORES,
        help="What --out holds: every score, or the terms from --cutoff up, less those rejected in Review.",
    ),
    click.option("--reference", default="", metavar="ID", help="For a GAF: the PMID, DOI or GO_REF of the method."),
    click.option("--assigned-by", default="", metavar="GROUP", help="For a GAF: your lab or project, in one word."),
    click.option("--db", default="", help="For a GAF: the database of the protein ids, unless they are UniProt's."),
    options.gathered("formats", FormatOptions),
)
