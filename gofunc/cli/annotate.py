"""The command that gives terms to a new proteome."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from gofunc.cli import options
from gofunc.cli.options import FILE, OUT, FileOptions, ModelOptions, if_given
from gofunc.cli.output import check_out, say, write_table
from gofunc.cli.proteome_formats import SCORES, FormatOptions, format_options
from gofunc.common.errors import InputError

if TYPE_CHECKING:
    from gofunc.transfer.result import AnnotatedProteome


def _say_precision(result: "AnnotatedProteome", cutoff: float | None) -> None:
    from gofunc.transfer.expected import advice_on_cutoff
    from gofunc.transfer.result import DEFAULT_CUTOFF

    counts = result.similarity.value_counts()
    say("Proteins by the identity of their best hit: " + "; ".join(f"{band}, {n:,}" for band, n in counts.items()))
    say(result.measured_by)
    table = result.precision
    if table["specific_precision"].isna().all():
        return
    say(
        "The precision to expect of the specific terms, from each cut-off up. Broad terms such as cytoplasm are not "
        "counted, and a term that the reference lacks counts as wrong:"
    )
    by_row = table.set_index(["aspect", "similarity", "proteins", "cutoff"])["specific_precision"]
    wide = by_row.unstack(sort=False).dropna(how="all")
    say(wide.rename_axis(columns=None).reset_index().to_string(index=False, float_format="{:.2f}".format, na_rep="-"))
    if advice := advice_on_cutoff(result, cutoff or DEFAULT_CUTOFF):
        say(f"Note: {advice}")


@click.command()
@click.argument("proteome", metavar="[PROTEINS.fasta]", type=FILE, required=False)
@click.option(
    "--tool-annotations",
    multiple=True,
    type=FILE,
    help="Another tool's terms for these proteins, as a GAF or a table of gene and term.",
)
@click.option(
    "--evidence",
    type=click.Choice(["experiment", "curated"]),
    help="The references' rows to transfer. IEA rows never are.  [default: experiment]",
)
@options.out
@format_options
@click.option("--precision", type=OUT, help="Also write the precision at each cut-off and level of similarity.")
@click.option("--stated", type=OUT, help="Also write each protein's most specific terms, with their support.")
@click.option(
    "--cutoff", type=click.FloatRange(0.01, 1), help="The least score for --stated and --format.  [default: 0.4]"
)
@options.proteome_model
def annotate(
    files: FileOptions,
    model: ModelOptions,
    formats: FormatOptions,
    evidence: str | None,
    out: Path,
    precision: Path | None,
    stated: Path | None,
    cutoff: float | None,
) -> None:
    """Give terms to the proteins of a FASTA file, from reference species, and say what precision to expect.

    Give each reference as --other-species and --other-sequences. Name the organism with --taxon, by number or name.
    For a species whose lineage is not known, add its group: --taxon 5062 --taxon Fungi.
    """
    from gofunc.cli.working import done, inputs_of, project_of
    from gofunc.workspace.jobs import AnnotateJob

    if cutoff is not None and not stated and formats.format == SCORES:
        raise InputError("--cutoff chooses the terms for --stated or --format. Without those, --out has every score.")
    if not files.proteome and not files.project:
        raise InputError("Give the FASTA file of the proteins, or name a project that has one with --project.")
    outs = [path for path in (out, precision, stated) if path]
    if len({path.resolve() for path in outs}) < len(outs):
        raise InputError("--out, --precision and --stated must each name a file of its own.")
    job = AnnotateJob(
        inputs=inputs_of(files), selection=model.selection(), settings=model.settings(), **if_given(evidence=evidence)
    )
    for path in outs:
        check_out(path, job.paths())
    write_out = formats.writer(job.loaded, project_of(files, job.inputs), cutoff, out)
    with done(job, files) as result:
        _say_precision(result, cutoff)
        write_out(result)
        if precision:
            write_table(precision, result.precision, "rows of precision")
        if stated:
            write_table(stated, result.stated(**if_given(cutoff=cutoff)), "annotations")
