"""Reading a column of dates, however a person or a spreadsheet has spelled them."""

from pathlib import Path

import numpy as np
import pandas as pd

from gofunc.common.arrays import Array
from gofunc.formats.source import refuse

NO_DATE = 0
EARLIEST_YEAR = 1900
"""Spreadsheets hold no earlier date, so one that parses as earlier was misread."""

_SPREADSHEET_EPOCH = pd.Timestamp("1899-12-30")
_DAY_COUNT = r"[3-6]\d{4}(\.\d+)?"
_YEAR_LAST = r"^(?P<first>\d{1,2})(?P<separator>[./-])(?P<second>\d{1,2})[./-](?P<year>\d{4}|\d{2})\b"
_TIME_OF_DAY = r"[T ]\d{1,2}:\d\d.*"
_MONTHS = 12


def read_dates(path: Path, column: pd.Series, lines: Array, *, standard: bool) -> Array:
    """Read dates. Day and month are told apart over the whole column.

    Parameters
    ----------
    path, lines
        The file and each cell's line number, for messages.
    column
        The cells.
    standard
        Whether the format prescribes a spelling. If so, ambiguous dates are merely unreadable while they are a
        minority. Otherwise one is enough to refuse the file.

    Returns
    -------
    array of int
        YYYYMMDD for each cell, or NO_DATE.
    """
    column = column.astype("category")
    spellings = column.cat.categories.to_series().astype(str)
    month_first, ambiguous = _put_month_first(spellings)
    if len(ambiguous):
        tolerated = standard and column.isin(ambiguous).mean() < 0.5
        if not tolerated:
            line = lines[np.argmax((column == ambiguous[0]).to_numpy())]
            cause = f"the date '{ambiguous[0]}' on line {line} could be day/month or month/day"
            raise refuse(path, cause, "Write the dates as YYYY-MM-DD")

    dates = _parse_numbers(spellings)
    may_be_date = month_first.str.contains(r"\d\d") & ~month_first.str.fullmatch(r"\d+")
    remaining = dates.isna() & may_be_date & ~spellings.isin(ambiguous)
    dates[remaining] = pd.to_datetime(month_first[remaining], format="mixed", errors="coerce")
    dates = dates.where(dates.dt.year >= EARLIEST_YEAR)
    numbers = dates.dt.year * 10_000 + dates.dt.month * 100 + dates.dt.day
    return numbers.fillna(NO_DATE).to_numpy(np.int32)[column.cat.codes.to_numpy()]


def _parse_numbers(spellings: pd.Series) -> pd.Series:
    """The dates that are one number: YYYYMMDD, or a spreadsheet's count of days."""
    eight_digits = spellings.where(spellings.str.fullmatch(r"\d{8}"))
    dates = pd.to_datetime(eight_digits, format="%Y%m%d", errors="coerce")
    is_day_count = spellings.str.fullmatch(_DAY_COUNT)
    days = spellings[is_day_count].astype(float).astype(int)
    dates[is_day_count] = _SPREADSHEET_EPOCH + pd.to_timedelta(days, "D")
    return dates


def _put_month_first(spellings: pd.Series) -> tuple[pd.Series, pd.Index]:
    """The dates without times and with 31.1.2020 as 1/31/2020; and those whose day and month cannot be told apart."""
    parts = spellings.str.extract(_YEAR_LAST).dropna()
    first = parts["first"].astype(int)
    second = parts["second"].astype(int)
    month_is_first = (second > _MONTHS).any()
    day_is_first = (first > _MONTHS).any()
    if not month_is_first and (parts["separator"] == ".").all():  # those who write dots put the day first
        day_is_first = True
    order_is_unknown = day_is_first == month_is_first
    ambiguous = parts.index[(first != second) & order_is_unknown]

    day = parts["first"] if day_is_first else parts["second"]
    month = parts["second"] if day_is_first else parts["first"]
    respelled = spellings.str.replace(_TIME_OF_DAY, "", regex=True)
    respelled[parts.index] = month + "/" + day + "/" + parts["year"]
    return respelled, ambiguous
