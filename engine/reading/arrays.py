"""Small helpers for Arrow's columns of text."""

from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from ..support import Floats, Ints

Texts: TypeAlias = Any  # an Arrow array of strings, perhaps chunked; null where a cell is empty
Mask: TypeAlias = NDArray[np.bool_]
Bytes: TypeAlias = NDArray[np.uint8]

TRIAL_CELLS = 2000  # at the top of a longer column, to choose how to treat all of it
TRIAL_NUMBERS = 8  # converted first, to learn whether the rest are worth trying
SHORT_ROWS = 20_000  # with fewer, calling Arrow takes longer than its work


def to_numpy(array: Any) -> NDArray[Any]:
    """A writable array; null numbers become NaN."""
    return np.require(array.to_numpy(zero_copy_only=False), requirements="W")


def filled(cells: Texts) -> Mask:
    """Which cells are not empty."""
    return to_numpy(cells.is_valid()) if cells.null_count else np.ones(len(cells), bool)


def matches(cells: Texts, pattern: str) -> Mask:
    """Which cells match the pattern as a whole."""
    if cells.null_count == len(cells):  # compiling the pattern is the slow part
        return np.zeros(len(cells), bool)
    codes: Ints | slice = slice(None)
    if len(cells) > TRIAL_CELLS and len(cells[:TRIAL_CELLS].unique()) < TRIAL_CELLS / 2:
        cells, codes = distinct(cells)
    return to_numpy(pc.match_substring_regex(cells, f"^(?:{pattern})$").fill_null(False))[codes]


def among(cells: Texts, rows: Mask, pattern: str) -> Mask:
    """Which of these rows match. Usually there are few, or none."""
    found = np.zeros(len(rows), bool)
    if rows.any():
        found[rows] = matches(cells if rows.all() else cells.filter(rows), pattern)
    return found


def differs(cells: Texts, other: str) -> Mask:
    """Which cells are there and differ from the other."""
    return to_numpy(
        pc.and_kleene(cells.is_valid(), pc.not_equal(cells, pa.scalar(other, cells.type)))
    )


def distinct(cells: Texts) -> tuple[Texts, Ints]:
    """Each different cell, null included, in order of appearance, and each row's place in that."""
    encoded = _joined(cells.dictionary_encode(null_encoding="encode"))
    return encoded.dictionary, encoded.indices.to_numpy().astype(np.int64)


def to_bytes(cells: Texts) -> tuple[Bytes, Ints]:
    """The cells' UTF-8 end to end, and where each starts, followed by where the last ends."""
    cells = _joined(cells.fill_null("") if cells.null_count else cells)
    _, starts, data = cells.buffers()
    width = np.int64 if cells.type == pa.large_string() else np.int32
    offsets = np.frombuffer(starts, width)[cells.offset :][: len(cells) + 1].astype(np.int64)
    return np.frombuffer(data, np.uint8)[offsets[0] : offsets[-1]], offsets - offsets[0]


def from_bytes(data: Bytes, offsets: Ints) -> Texts:
    """The reverse of `to_bytes`."""
    return pa.LargeStringArray.from_buffers(len(offsets) - 1, *map(pa.py_buffer, (offsets, data)))


def is_digit(data: Bytes) -> Mask:
    """Which bytes are 0 to 9."""
    return (data >= ord("0")) & (data <= ord("9"))


def is_mark(data: Bytes) -> Mask:
    """Which bytes are a dot or a comma."""
    return np.logical_or(data == ord("."), data == ord(","))


def has_mark(cells: Texts) -> Mask:
    """Which cells hold a dot or a comma."""
    data, offsets = to_bytes(cells)
    marks = np.append(is_mark(data), False)  # for empty cells at the end to point at
    return np.logical_or.reduceat(marks, offsets[:-1]) & filled(cells)


def has_digit_at(cells: Texts, *ends: int) -> Mask:
    """Which cells have a digit at one of these ends, 0 or -1. Far quicker than a pattern."""
    data, offsets = to_bytes(cells)
    found = np.zeros(len(cells), bool)
    for end in ends if len(data) else ():
        found |= is_digit(data.take(offsets[1:] - 1 if end else offsets[:-1], mode="clip"))
    return found & filled(cells)


def only(cells: Texts, where: Mask) -> Texts:
    """The cells, with null in all other places."""
    if where.all():
        return cells
    return pc.if_else(pa.array(where), cells, pa.scalar(None, pa.string()))


def to_floats(cells: Texts, decimal: str = ".") -> Floats:
    """Correctly rounded; raises ArrowInvalid unless every cell is a plain number or null."""
    if len(cells) > TRIAL_NUMBERS:  # Arrow goes on to the end after a failure, and slowly
        to_floats(cells[:TRIAL_NUMBERS], decimal)
    if decimal == ",":
        cells = pc.replace_substring(pc.replace_substring(cells, ".", "_"), ",", ".")
    return to_numpy(cells.cast(pa.float64()))


def magnitude(values: Floats) -> float:
    """The largest absolute value; NaN if all are missing."""
    return float(max(np.fmax.reduce(values), -np.fmin.reduce(values)))


def spread(count: int, most: int) -> Ints:
    """Up to `most` positions, evenly spaced from the first to the last."""
    size = min(count, most)
    return np.rint(np.arange(size) * ((count - 1) / max(size - 1, 1))).astype(np.int64)


def pick(cells: Texts, positions: Ints) -> list[str]:
    """A few cells. Arrow's `take` first copies every chunk, which suits only a short column."""
    if len(cells) <= TRIAL_CELLS:
        return [cell or "" for cell in cells.take(positions).to_pylist()]
    return [cells[at].as_py() or "" for at in positions.tolist()]


def _joined(array: Any) -> Any:
    if not isinstance(array, pa.ChunkedArray):
        return array
    return array.chunk(0) if array.num_chunks == 1 else array.combine_chunks()
