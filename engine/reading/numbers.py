"""Text → numbers, with their thousands, signs, currencies and units."""

import re
from collections import Counter
from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc

from ..support import Floats
from .arrays import Mask, Texts, to_bytes, to_floats
from .cells import ANY_SIGN, DIGITS, INFINITE, LOOKALIKES, NUMBER
from .decimal_marks import OTHER_MARK
from .forms import Forms, Span, byte_span
from .memory import remembered

_number = re.compile(NUMBER, re.ASCII)
_paired_brackets = re.compile(r"[^()]*|[^()]*\([^()]*\)[^()]*")
_flag = re.compile("[bdepru]{1,3}|[EP]")  # as statistics offices mark a break, an estimate, etc.


class ParsedNumbers(NamedTuple):
    """A column's numbers, with notes on what was removed to get them."""

    values: Floats  # NaN where a cell is not a number like the others
    notes: list[str]
    stray: Mask  # cells in another unit or currency than the rest


class _Parts(NamedTuple):
    """What surrounds the number in cells of one form."""

    span: Span = (0, 0)
    negative: bool = False
    grouped: bool = False
    bracketed: bool = False
    currency: str = ""
    unit: str = ""


def read_numbers(cells: Texts, decimal: str) -> ParsedNumbers:
    """Parse cells such as 1.5, $1,200, (8) or 5 kg, given the decimal mark."""
    forms = Forms.of(_without_lookalikes(cells))
    parts = [_parts(text, decimal) for text in forms.texts]
    spans, negative, grouped, bracketed, currencies, units = zip(*parts, strict=True)
    digits, notes = forms.cut(spans), []
    if any(grouped):
        written = "".join(forms.texts)
        for grouping in (OTHER_MARK[decimal], " ", "'"):
            if grouping in written:
                digits = pc.replace_substring(digits, grouping, "")
        notes.append("thousands separators removed")
    values = to_floats(digits, decimal)
    if any(negative):
        values[forms.by_cell(negative)] *= -1
    if any(bracketed):
        notes.append("numbers in brackets read as negative")
    currency, stray = _commonest(currencies, forms)
    if currency:
        notes.append(
            "shared sign removed" if currency == ANY_SIGN else f"currency sign {currency} removed"
        )
    if any(units):
        stray |= _keep_one_unit(values, units, forms, notes)
    return ParsedNumbers(values, notes, stray)


def _keep_one_unit(values: Floats, units: tuple[str, ...], forms: Forms, notes: list[str]) -> Mask:
    """Blank the values with a unit or those without, and note it. Returns those in another unit.

    A unit must be on most cells to count: 2k is not 2, nor is 5% 5 beside 0.05.
    """
    has_unit = forms.by_cell([bool(unit) for unit in units])
    bare = (np.abs(values) > 0) & ~has_unit
    flagged = forms.by_cell([bool(_flag.fullmatch(unit)) for unit in units])
    if flagged.any() and (bare.any() or len(set(units) - {""}) > 1):
        notes.append("flags such as p for provisional removed")
        bare, has_unit = bare | flagged, has_unit & ~flagged
        units = tuple("" if _flag.fullmatch(unit) else unit for unit in units)
    if has_unit.sum() <= bare.sum():
        values[has_unit] = np.nan
        return np.zeros(len(values), bool)
    unit, others = _commonest(units, forms)
    notes.append("in percent: 5% is read as 5" if unit == "%" else f"unit “{unit}” removed")
    values[bare] = np.nan
    return others


@remembered
def _parts(form: str, decimal: str) -> _Parts:
    if re.fullmatch(INFINITE, form, re.ASCII | re.IGNORECASE):
        return _Parts((0, len(form)))
    found = _number.fullmatch(form)
    if not found or not re.fullmatch(DIGITS[decimal], found["digits"]):
        return _Parts()
    signs = found["before"] + found["after"] + found["end"]
    if not _paired_brackets.fullmatch(signs):
        return _Parts()
    return _Parts(
        byte_span(found, "digits", "exponent"),
        negative=any(sign in signs for sign in "-(△▲"),
        grouped=not found["digits"].replace(decimal, "").isdecimal(),
        bracketed="(" in signs,
        currency=signs.strip(" +-()△▲"),
        unit=found["unit"],
    )


def _commonest(texts: tuple[str, ...], forms: Forms) -> tuple[str, Mask]:
    """Given a text for each form: the one that most cells have, and the cells with another."""
    counts: Counter[str] = Counter()
    for text, count in zip(texts, np.bincount(forms.codes).tolist(), strict=True):
        counts[text] += count
    usual = max(filter(None, counts), key=counts.__getitem__, default="")
    return usual, forms.by_cell([text not in ("", usual) for text in texts])


def _without_lookalikes(cells: Texts) -> Texts:
    text = to_bytes(cells)[0].tobytes().decode()
    for code in () if text.isascii() else LOOKALIKES:
        if chr(code) in text:
            cells = pc.replace_substring(cells, chr(code), chr(code).translate(LOOKALIKES))
    return cells
