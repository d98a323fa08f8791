"""Run the benchmarks, and print each table as Markdown."""

import os
import tempfile
from pathlib import Path

import click

from benchmarks import (
    breadth,
    dashboard,
    doubts,
    features,
    models,
    papers,
    proteome,
    ranker,
    rounds,
    tendencies,
    topics,
    trust,
    versus,
)
from benchmarks.harness import Data, markdown

SUITES = {
    "versus": versus.tables,
    "models": models.every_model,
    "topics": topics.tables,
    "files": breadth.tables,
    "scale": models.growth,
    "pages": dashboard.tables,
    "ranker": ranker.targets,
    "signals": ranker.signals,
    "rounds": rounds.tables,
    "tendencies": tendencies.left_out,
    "doubts": doubts.tables,
    "trust": trust.tables,
    "first-paper": papers.first,
    "second-paper": papers.second,
    "features": features.folds,
    "embedding": features.embedding,
    "proteome": proteome.tables,
    "proteome-embedded": proteome.with_embeddings,
    "proteome-scale": proteome.scale,
}


@click.command()
@click.argument("suites", nargs=-1, type=click.Choice(list(SUITES)))
@click.option("--data", "folder", required=True, type=click.Path(exists=True, file_okay=False, path_type=Path))
def main(suites: tuple[str, ...], folder: Path) -> None:
    """Run the SUITES, or all. The data folder holds ontology/, annotations/, features/, formats/ and networks/."""
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["GOFUNC_HOME"] = str(Path(scratch, "home"))
        data = Data(folder.absolute(), Path(scratch))
        for suite in suites or SUITES:
            for title, rows in SUITES[suite](data):
                click.echo(f"## {title}\n\n{markdown(rows)}\n")


if __name__ == "__main__":
    main()
