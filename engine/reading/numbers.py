"""Text → numbers, with their thousands, signs, currencies and units."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from .arrays import Floats, Mask, Texts, filled, groups, matches, only, to_floats, to_numpy
from .cells import CURRENCY, DIGITS, FULL_WIDTH, INFINITE, LOOKALIKES, NUMBER
from .decimal_marks import OTHER_MARK


class Numbers(NamedTuple):
    values: Floats  # NaN where a cell is not a number like the others
    notes: list[str]


def read_plain(cells: Texts, decimal: str) -> Floats | None:
    """The quick way, for a column of nothing but plain numbers."""
    if decimal == ",":
        cells = pa.chunked_array(map(_swap_marks, cells.chunks), pa.string())
    try:
        return to_floats(cells)
    except pa.ArrowInvalid:
        return None


def _swap_marks(chunk: Texts) -> Texts:
    validity, offsets, text = chunk.buffers()
    swapped = pa.py_buffer(text.to_pybytes().translate(bytes.maketrans(b",.", b".,")))
    return pa.Array.from_buffers(
        pa.string(), len(chunk), [validity, offsets, swapped], offset=chunk.offset
    )


def read_numbers(cells: Texts, decimal: str) -> Numbers:
    mark = f"[{decimal}]"
    plain = matches(
        cells, rf"-?\d+(?:{mark}\d+)?(?:[eE][-+]?\d+)?|(?i:{INFINITE.replace('|∞', '')})"
    )
    values = read_plain(only(cells, plain), decimal)
    assert values is not None
    dressed = filled(cells) & ~plain
    if not dressed.any():
        return Numbers(values, [])

    parts = groups(_without_lookalikes(cells.filter(dressed)), NUMBER)
    signs = pc.binary_join_element_wise(parts["before"], parts["after"], parts["end"], "")
    valid = matches(parts["digits"], DIGITS[decimal]) & matches(
        signs, r"[^()]*|[^()]*\([^()]*\)[^()]*"
    )
    digits = pc.replace_substring_regex(
        only(parts["digits"], valid), f"[ '{OTHER_MARK[decimal]}]", ""
    )
    sizes = read_plain(pc.binary_join_element_wise(digits, parts["exponent"], ""), decimal)
    assert sizes is not None
    values[dressed] = np.where(matches(signs, ".*[-(△▲].*"), -sizes, sizes)

    notes = []
    if to_numpy(pc.not_equal(digits, parts["digits"]).fill_null(False)).any():
        notes.append("thousands separators removed")
    if (valid & matches(signs, r".*\(.*")).any():
        notes.append("numbers in brackets read as negative")
    currency, others = _commonest(groups(only(signs, valid), f".*?(?P<sign>{CURRENCY}).*")["sign"])
    if currency:
        notes.append(f"currency sign {currency} removed")
        values[np.flatnonzero(dressed)[others]] = np.nan
    return Numbers(values, notes + _keep_one_unit(values, dressed, only(parts["unit"], valid)))


def _keep_one_unit(values: Floats, dressed: Mask, units: Texts) -> list[str]:
    """Blank the values whose unit is not the usual one: 2k is not 2, nor 5% 5 beside 0.05."""
    has_unit = np.zeros(len(values), bool)
    has_unit[dressed] = matches(units, ".+")
    bare = ~has_unit & (np.abs(values) > 0)
    if bare.sum() >= has_unit.sum():
        values[has_unit] = np.nan
        return []
    unit, others = _commonest(only(units, has_unit[dressed]))
    values[bare] = values[np.flatnonzero(dressed)[others]] = np.nan
    return ["in percent: 5% is read as 5" if unit == "%" else f"unit “{unit}” removed"]


def _commonest(texts: Texts) -> tuple[str | None, Mask]:
    """The most frequent text, and where there is another."""
    counts = pc.value_counts(texts.drop_null())
    if not len(counts):
        return None, filled(texts)
    usual = counts.field("values")[int(np.argmax(to_numpy(counts.field("counts"))))]
    return usual.as_py(), to_numpy(pc.not_equal(texts, usual).fill_null(False))


def _without_lookalikes(cells: Texts) -> Texts:
    if pc.all(pc.string_is_ascii(cells)).as_py():
        return cells
    for lookalike, plain in LOOKALIKES.items():
        cells = pc.replace_substring_regex(cells, lookalike, plain)
    wide = pc.match_substring_regex(cells, FULL_WIDTH)
    return pc.if_else(wide, pc.utf8_normalize(cells, "NFKC"), cells)
