"""A file's cells as text, before anything is known about them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pyarrow as pa

from ..errors import InputError
from ..limits import MAX_CELLS, MAX_COLUMNS, MAX_ROWS
from ..support import Ints
from .arrays import Mask, Texts, matches, pick
from .cells import BLANKS, WRITTEN

MARGIN = 1000  # lines that may surround a table of the largest size


@dataclass(frozen=True)
class Grid:
    """Cells stored by column, with each row's place in the file. Indexing selects rows."""

    columns: list[Texts]
    lines: Ints  # where each row starts in the file
    last_lines: Ints  # where it ends: a quoted cell can hold line breaks
    widths: Ints  # how many cells it was written with
    separator: str | None = None

    @classmethod
    def of(cls, columns: Sequence[Texts | list[str | None]], separator: str | None = None) -> Self:
        """Columns of equal length, with their rows numbered from 1."""
        if not columns:
            raise InputError("The file is empty.")
        check_size(len(columns[0]), len(columns), MARGIN)
        texts = [pa.chunked_array([c], pa.string()) if isinstance(c, list) else c for c in columns]
        lines = np.arange(1, len(texts[0]) + 1)
        return cls(texts, lines, lines, np.full(len(lines), len(texts)), separator)

    def turned(self) -> Self:
        """Each row as a column. Lines then count the file's columns."""
        if len(self) > MAX_COLUMNS or self.widths.max() > len(self.columns):
            raise InputError(
                f"To be read sideways, a file needs at most {MAX_COLUMNS:,} rows, of equal length."
            )
        rows = zip(*(column.to_pylist() for column in self.columns), strict=True)
        return self.of([list(row) for row in rows if any(row)], self.separator)

    @property
    def spaced(self) -> bool:
        """Split at spaces, so that an empty cell leaves no trace."""
        return self.separator == " "

    def __len__(self) -> int:
        return len(self.lines)

    def __getitem__(self, rows: slice | Mask) -> Self:
        if isinstance(rows, slice):
            columns = [column[rows] for column in self.columns]
        else:
            wanted = pa.array(rows)
            columns = [column.filter(wanted) for column in self.columns]
        return replace(
            self,
            columns=columns,
            lines=self.lines[rows],
            last_lines=self.last_lines[rows],
            widths=self.widths[rows],
        )

    def written(self, first_column: int = 0) -> Mask:
        """Which rows have text in this column or a later one."""
        rows = np.zeros(len(self), bool)
        for column in self.columns[first_column:]:
            rows |= matches(column, WRITTEN)
        return rows

    def rows(self, positions: Ints | None = None) -> list[list[str]]:
        """The stripped cells of a few rows, or of all."""
        columns = [c.to_pylist() if positions is None else pick(c, positions) for c in self.columns]
        rows = zip(*columns, strict=True)
        return [[cell.strip(BLANKS) if cell else "" for cell in row] for row in rows]


def commonest_width(counts: Counter[int]) -> int:
    """Given how many rows have each width. Of equals, the widest; 0 if there are no rows."""
    return max(counts, key=lambda width: (counts[width], width), default=0)


def check_bytes(lead: str, size: int, limit: int) -> None:
    """Refuse a size beyond the limit, in a sentence that begins with `lead`."""
    if size > limit:
        raise InputError(f"{lead} {size / 2**20:,.1f} MB; the limit is {limit // 2**20:,} MB.")


def check_size(rows: int, columns: int, margin: int = 0) -> None:
    """Refuse a table beyond the limits, allowing `margin` more rows for titles and notes."""
    if rows > MAX_ROWS + margin:
        raise InputError(f"The file has {rows:,} rows; the limit is {MAX_ROWS:,}.")
    spare_columns = 1 if margin else 0  # a separator may end every line
    if columns > MAX_COLUMNS + spare_columns:
        raise InputError(f"The file has {columns:,} columns; the limit is {MAX_COLUMNS:,}.")
    if rows * columns > MAX_CELLS + margin * columns:
        raise InputError(
            f"The file spans {rows:,} rows by {columns:,} columns; "
            f"the limit is {MAX_CELLS:,} cells."
        )
