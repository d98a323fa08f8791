"""Categorical columns, in which a text that millions of rows repeat is stored and worked on once."""

from collections.abc import Callable

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc


def sorted_categorical(chunks: list[pa.DictionaryArray]) -> pd.Series:
    """The chunks as one column with sorted categories, so that its codes do not depend on the order of the rows."""
    column = pa.chunked_array(chunks).unify_dictionaries().combine_chunks()
    order = pc.sort_indices(column.dictionary).to_numpy()
    rank = np.empty(len(order), np.int32)
    rank[order] = np.arange(len(order))
    codes = rank[column.indices.to_numpy()]
    categories = pd.Index(column.dictionary.take(order), dtype=str)
    return pd.Series(pd.Categorical.from_codes(codes, categories, validate=False))


def constant_categorical(text: str, length: int) -> pd.Categorical:
    """A column that holds one text in every row."""
    return pd.Categorical.from_codes(np.zeros(length, np.int8), pd.Index([text], dtype=str))


def map_categories(column: pd.Series, function: Callable[[pd.Series], pd.Series]) -> pd.Series:
    """A categorical column with a function applied to its distinct values. Those that become equal merge."""
    before = column.cat.categories.to_series()
    after = function(before)
    if (after == before).all():
        return column
    codes, categories = pd.factorize(after, sort=True)
    return pd.Series(pd.Categorical.from_codes(codes[column.cat.codes], categories), index=column.index)
