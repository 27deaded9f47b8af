"""Small helpers for Arrow's columns of text."""

from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

Texts: TypeAlias = Any  # an Arrow array of strings, perhaps chunked; null where a cell is empty
Mask: TypeAlias = NDArray[np.bool_]
Integers: TypeAlias = NDArray[np.int64]
Floats: TypeAlias = NDArray[np.float64]


def to_numpy(array: Any) -> NDArray[Any]:
    """A writable array; null numbers become NaN."""
    return np.require(array.to_numpy(zero_copy_only=False), requirements="W")


def filled(cells: Texts) -> Mask:
    """Which cells are not empty."""
    return to_numpy(cells.is_valid())


def matches(cells: Texts, pattern: str) -> Mask:
    """Which cells match the pattern as a whole."""
    if cells.null_count == len(cells):  # compiling the pattern is the slow part
        return np.zeros(len(cells), bool)
    return to_numpy(pc.match_substring_regex(cells, f"^(?:{pattern})$").fill_null(False))


def differs(cells: Texts, other: Texts | str) -> Mask:
    """Which cells are there and differ from the other."""
    return to_numpy(pc.not_equal(cells, other).fill_null(False))


def groups(cells: Texts, pattern: str) -> dict[str, Texts]:
    """The text of each named group; null where the whole cell does not match."""
    found = pc.extract_regex(cells, f"^(?:{pattern})$")
    return {field.name: pc.struct_field(found, field.name) for field in found.type}


def only(cells: Texts, where: Mask) -> Texts:
    """The cells, with null in all other places."""
    return pc.if_else(pa.array(where), cells, pa.scalar(None, pa.string()))


def to_floats(cells: Texts, decimal: str = ".") -> Floats:
    """Correctly rounded; raises ArrowInvalid unless every cell is a plain number or null."""
    if decimal == ",":
        cells = pc.replace_substring(pc.replace_substring(cells, ".", "_"), ",", ".")
    return to_numpy(cells.cast(pa.float64()))


def magnitude(values: Floats) -> float:
    """The largest absolute value; NaN if all are missing."""
    return float(max(np.fmax.reduce(values), -np.fmin.reduce(values)))


def spread(count: int, most: int) -> Integers:
    """Up to `most` positions, evenly spaced from the first to the last."""
    return np.linspace(0, count - 1, min(count, most)).round().astype(np.int64)


def pick(cells: Texts, positions: Integers) -> list[str]:
    """A few cells. Arrow's `take` would first copy every chunk."""
    return [cells[at].as_py() or "" for at in positions.tolist()]
