"""Text → days since the column's first date."""

import re
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from ..support import Floats
from .arrays import Texts, distinct, matches, to_numpy
from .cells import DATE
from .forms import Forms, byte_span

SECONDS_PER_DAY = 86_400

# Rewrites that leave numbers and three-letter months with dashes between them.
REWRITES = {
    r"[- ]?Q1": "-1",
    r"[- ]?Q2": "-4",
    r"[- ]?Q3": "-7",
    r"[- ]?Q4": "-10",
    r"([A-Za-z]{3})[A-Za-z]*": r"\1",
    r"(\d)M(\d)": r"\1-\2",
    r"[月日]$": "",
    r"[-/., 年月]+": "-",
}
CLEAR_FORMATS = ("%Y-%m-%d", "%Y-%m", "%m-%Y", "%d-%b-%Y", "%d-%b-%y", "%b-%d-%Y", "%b-%Y", "%Y-%b")
FORMATS_BY_DAY_FIRST = {True: ("%d-%m-%Y", "%d-%m-%y"), False: ("%m-%d-%Y", "%m-%d-%y")}

_date = re.compile(DATE, re.ASCII)


class Dates(NamedTuple):
    """A column of dates as days since the earliest; NaN where a cell is not a date."""

    values: Floats
    notes: list[str]
    day_first: bool | None  # None where the order does not arise
    ambiguous: bool  # the order is only a guess


def read_dates(cells: Texts, day_first: bool | None) -> Dates:
    """Parse dates and times. If `day_first` is None, the dates themselves decide the order."""
    cells, rows = distinct(cells)
    forms = Forms.of(cells)
    found = [_date.fullmatch(text) for text in forms.texts]
    dates, times = (
        forms.cut([byte_span(each, part, part) for each in found]) for part in ("date", "time")
    )
    written, codes = distinct(dates)  # a day is parsed once, however many rows it has
    texts = written
    for pattern, replacement in REWRITES.items():
        texts = pc.replace_substring_regex(texts, pattern, replacement)
    days = _parse(texts, CLEAR_FORMATS)

    ambiguous = False
    ordered = matches(texts, r"\d\d?-\d\d?-\d+")
    if ordered.any():
        readings = {
            first: _parse(texts.filter(ordered), formats)
            for first, formats in FORMATS_BY_DAY_FIRST.items()
        }
        if day_first is None:
            day_first, ambiguous = _find_order(
                readings, written.filter(ordered), texts.filter(ordered)
            )
        days[ordered] = readings[day_first]

    values = (days[codes] + _time_of_day(times))[rows]
    if np.isnan(values).all():
        return Dates(values, [], None, False)
    first = np.nanmin(values)
    origin = str(np.datetime64(round(first * SECONDS_PER_DAY), "s")).replace("T", " ")
    note = f"days since {origin.removesuffix(' 00:00:00')}"
    if not ordered.any():
        return Dates(values - first, [note], None, False)
    order = "day before month" if day_first else "month before day"
    return Dates(values - first, [note, order], day_first, ambiguous)


def _find_order(readings: dict[bool, Floats], written: Texts, texts: Texts) -> tuple[bool, bool]:
    """Whether the day comes first, and whether that is only a guess."""
    valid = {first: np.count_nonzero(~np.isnan(days)) for first, days in readings.items()}
    dotted = bool(matches(written, r".*\..*").all())  # nobody writes month.day.year
    day_first = bool(valid[True] > valid[False] or (dotted and valid[True] == valid[False]))
    tied = valid[True] == valid[False] and not np.array_equal(
        readings[True], readings[False], equal_nan=True
    )
    # 21/03/15, 21/03/16 are more likely two days in 2021 than the same day a year apart.
    year_first = _parse(texts, ("%y-%m-%d",))
    closer = not np.isnan(year_first).any() and np.ptp(year_first) < np.ptp(readings[day_first])
    return day_first, bool((tied or closer) and not dotted)


def _parse(texts: Texts, formats: tuple[str, ...]) -> Floats:
    """Days since 1970, by the first format that fits."""
    days = np.full(len(texts), np.nan)
    for layout in formats:
        pending = np.isnan(days)
        if pending.any():
            strings = to_numpy(texts.filter(pending))
            dates = pd.to_datetime(strings, format=layout, errors="coerce").to_numpy("M8[D]")
            days[pending] = np.where(np.isnat(dates), np.nan, dates.astype(np.int64))
    return days


def _time_of_day(times: Texts) -> Floats:
    """In days, and in UTC where an offset is given."""
    written, codes = distinct(times.fill_null(""))
    stamps = [f"1970-01-01 {time}".replace(" 24:", " 00:") for time in written.to_pylist()]
    moments = pd.to_datetime(stamps, format="mixed", utc=True, errors="coerce")
    days = (moments - pd.Timestamp(0, tz="UTC")) / pd.Timedelta(days=1)
    return (np.asarray(days) + matches(written, "24:.*"))[codes]  # 24:00 ends a day in hourly logs
