"""A sweep's summary, read as Domeniconi et al. read theirs."""

from typing import Literal, NamedTuple

import pandas as pd

from gofunc.data.ontology import ASPECTS
from gofunc.evaluation.sweep import TOTAL, has_p


class BestSetting(NamedTuple):
    model: str
    p: float


def best_setting(summary: pd.DataFrame) -> BestSetting | None:
    """The model and p with the most confirmed in total, among the models that have a p."""
    is_candidate = (summary["aspect"] == TOTAL) & summary["model"].map(has_p).astype(bool)
    totals = summary[is_candidate]
    if totals.empty:
        return None
    best = totals.loc[totals["mean"].idxmax()]
    return BestSetting(best["model"], best["p"])


def _cell(mean: float, sd: float, is_best: bool) -> str:
    text = f"{mean:.1f} ± {sd:.1f}"
    return f"{text} ★" if is_best else text


def paper_table(summary: pd.DataFrame, across: Literal["model", "p"]) -> pd.DataFrame:
    """Aspects down, and models or values of p across, as 'mean ± sd' with a star on the best of each row."""
    is_best = summary["mean"] == summary.groupby("aspect")["mean"].transform("max")
    cells = list(map(_cell, summary["mean"], summary["sd"], is_best))
    table = summary.assign(cell=cells).pivot(index="aspect", columns=across, values="cell").fillna("")
    table = table.loc[[aspect for aspect in (*ASPECTS, TOTAL) if aspect in table.index]]
    if across == "p":
        table = table.rename(columns=lambda p: f"p = {p:g}")
    return table.rename_axis(columns=None)
