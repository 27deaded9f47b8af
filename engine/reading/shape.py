"""What a row of data looks like in this file, and how other rows compare."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from ..support import lazy
from .arrays import Integers, filled, spread
from .cells import VALUES, CellKind, kind_of
from .grid import Grid


@dataclass(frozen=True)
class Row:
    cells: list[str]
    line: int
    width: int
    after_gap: bool
    fits: int  # values of the kind that their column holds
    words: int  # in the columns of values
    misfits: int  # values of another kind, such as a date above numbers

    @property
    def clashes(self) -> int:
        return self.words + self.misfits

    @lazy
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]

    @property
    def is_comment(self) -> bool:
        return (
            self.cells[0].startswith("#")
            and self.cells[0] != "#"
            and not self.fits > self.clashes == 0
        )

    @property
    def is_data(self) -> bool:
        return self.fits > self.clashes and not self.is_comment


class Shape:
    """Judged from rows all over the grid, so that titles and footers are outvoted."""

    def __init__(self, grid: Grid) -> None:
        self.spaced = grid.spaced
        positions = _sample_positions(grid)
        rows = [
            (cells, kinds, width)
            for cells, width in zip(grid.rows(positions), grid.widths[positions], strict=True)
            if not set(kinds := [kind_of(cell) for cell in cells]).isdisjoint(VALUES)
        ]
        rows = [row for row in rows if not row[0][0].startswith("#")] or rows
        widths = Counter(int(width) for *_, width in rows)
        self.width = max(widths, key=lambda width: (widths[width], width), default=0)
        rows = [row for row in rows if row[2] == self.width or not grid.spaced]
        self.samples = list(zip(*(cells for cells, *_ in rows), strict=True))
        votes = zip(*(kinds for _, kinds, _ in rows), strict=True)
        self.kinds = {  # of the columns that hold values, by position
            position: kind
            for position, column in enumerate(votes)
            if any(kind is not CellKind.EMPTY for kind in column)
            and (kind := max((*VALUES, CellKind.WORD), key=column.count)) is not CellKind.WORD
        }

    def compare(self, grid: Grid) -> list[Row]:
        """The rows of a small part of the grid, without the blank ones."""
        rows = []
        gap = False
        for cells, line, width in zip(grid.rows(), grid.lines, grid.widths, strict=True):
            if any(cells):
                found = [(kind_of(cells[at]), kind) for at, kind in self.kinds.items()]
                fits = sum(kind is usual for kind, usual in found)
                words = sum(kind is CellKind.WORD for kind, _ in found)
                misfits = sum(kind in VALUES for kind, _ in found) - fits
                if grid.spaced and width != self.width:
                    fits, words, misfits = 0, fits + words + misfits, 0
                rows.append(Row(cells, int(line), int(width), gap, fits, words, misfits))
            gap = not any(cells)
        return rows


def _sample_positions(grid: Grid) -> Integers:
    """Spreadsheets can leave thousands of empty rows, and titles fill only one cell."""
    counts = np.zeros(len(grid), np.int16)
    for column in grid.columns:
        counts += filled(column) if column.null_count else 1
    rows = np.flatnonzero(counts >= np.clip(counts.max(), 1, 2))
    if len(rows) < 3:
        rows = np.flatnonzero(counts)
    return rows[spread(len(rows), max(20, min(60, 20_000 // len(grid.columns))))]
