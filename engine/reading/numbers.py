"""Text → numbers, with their thousands, signs, currencies and units."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from .arrays import Floats, Mask, Texts, differs, filled, groups, matches, only, to_floats, to_numpy
from .cells import ANY_SIGN, DIGITS, INFINITE, LOOKALIKES, NUMBER
from .decimal_marks import OTHER_MARK

_PAIRED_BRACKETS = r"[^()]*|[^()]*\([^()]*\)[^()]*"
_FLAG = "[bdepru]{1,3}|[EP]"  # as statistics offices mark a break, an estimate and so on


class ParsedNumbers(NamedTuple):
    """A column's numbers, with notes on what was removed to get them."""

    values: Floats  # NaN where a cell is not a number like the others
    notes: list[str]
    stray: Mask  # cells in another unit or currency than the rest


class _Commonest(NamedTuple):
    text: str | None
    others: Mask  # where there is another text


def read_numbers(cells: Texts, decimal: str) -> ParsedNumbers:
    """Parse cells such as 1.5, $1,200, (8) or 5 kg, given the decimal mark."""
    plain = matches(cells, rf"-?\d+(?:[{decimal}]\d+)?(?:[eE][-+]?\d+)?|(?i:{INFINITE})")
    values = to_floats(only(cells, plain), decimal)
    formatted = filled(cells) & ~plain
    stray = np.zeros(len(cells), bool)
    if not formatted.any():
        return ParsedNumbers(values, [], stray)

    parts = groups(_without_lookalikes(cells.filter(formatted)), NUMBER)
    signs = pc.binary_join_element_wise(parts["before"], parts["after"], parts["end"], "")
    valid = matches(parts["digits"], DIGITS[decimal]) & matches(signs, _PAIRED_BRACKETS)
    if not valid.any():
        return ParsedNumbers(values, [], stray)
    digits = only(parts["digits"], valid)
    for grouping in (OTHER_MARK[decimal], " ", "'"):
        digits = pc.replace_substring(digits, grouping, "")
    sizes = to_floats(pc.binary_join_element_wise(digits, parts["exponent"], ""), decimal)
    values[formatted] = np.where(matches(signs, ".*[-(△▲].*"), -sizes, sizes)

    notes = []
    if differs(digits, parts["digits"]).any():
        notes.append("thousands separators removed")
    if (valid & matches(signs, r".*\(.*")).any():
        notes.append("numbers in brackets read as negative")
    currencies = pc.utf8_trim(only(signs, valid), " +-()△▲")
    currency, stray[formatted] = _commonest(only(currencies, differs(currencies, "")))
    if currency:
        notes.append(
            "shared sign removed" if currency == ANY_SIGN else f"currency sign {currency} removed"
        )

    # A unit must be on most cells to count: 2k is not 2, nor is 5% 5 beside 0.05.
    units = only(parts["unit"], valid & differs(parts["unit"], ""))
    rows = np.flatnonzero(formatted)
    bare = np.abs(values) > 0
    bare[rows[filled(units)]] = False
    flagged = matches(units, _FLAG)
    if flagged.any() and (bare.any() or _commonest(units).others.any()):
        notes.append("flags such as p for provisional removed")
        bare[rows[flagged]] = True
        units = only(units, ~flagged)
    if filled(units).sum() > bare.sum():
        unit, others = _commonest(units)
        notes.append("in percent: 5% is read as 5" if unit == "%" else f"unit “{unit}” removed")
        stray[rows[others]] = True
        values[bare] = np.nan
    else:
        values[rows[filled(units)]] = np.nan
    return ParsedNumbers(values, notes, stray)


def _commonest(texts: Texts) -> _Commonest:
    """The most frequent text, and where there is another."""
    counts = pc.value_counts(texts.drop_null())
    if not len(counts):
        return _Commonest(None, filled(texts))
    usual = counts.field("values")[int(np.argmax(to_numpy(counts.field("counts"))))]
    return _Commonest(usual.as_py(), differs(texts, usual))


def _without_lookalikes(cells: Texts) -> Texts:
    if pc.all(pc.string_is_ascii(cells)).as_py():
        return cells
    return pa.array([cell.translate(LOOKALIKES) for cell in cells.to_pylist()])
