"""What a row of data looks like in this file, and how other rows compare."""

from collections import Counter
from dataclasses import dataclass
from operator import is_
from typing import NamedTuple

import numpy as np

from ..support import Ints, lazy
from .arrays import filled, spread
from .cells import VALUES, CellKind, kinds_of, missing_mark
from .grid import Grid, commonest_width

SAMPLED_CELLS = 20_000  # so a wide table has fewer of its rows sampled
MIN_SAMPLED_ROWS = 20
MAX_SAMPLED_ROWS = 60
MIN_FILLED_CELLS = 2  # in a sampled row
MIN_FILLED_ROWS = 3  # with fewer such rows, any row that is not empty is sampled


@dataclass(frozen=True)
class Row:
    """One row, with counts of how its cells compare with the usual row's."""

    cells: list[str]
    line: int
    width: int
    after_gap: bool  # the row above is blank
    fits: int  # values of the kind that their column holds
    words: int  # in the columns of values
    misfits: int  # values of another kind, such as a date above numbers

    @property
    def clashes(self) -> int:
        """How many cells are not of the kind that their column holds."""
        return self.words + self.misfits

    @lazy
    def filled(self) -> list[str]:
        """The cells that are not empty."""
        return [cell for cell in self.cells if cell]

    @property
    def is_comment(self) -> bool:
        """Whether it starts with #, other than as a column's name or as a label such as #1."""
        first = self.cells[0]
        all_values_fit = self.fits > 0 and self.clashes == 0
        return first.startswith("#") and first != "#" and not all_values_fit

    @property
    def is_data(self) -> bool:
        """Whether more cells fit their columns than clash, and it is not a comment."""
        return self.fits > self.clashes and not self.is_comment


class _SampledRow(NamedTuple):
    cells: list[str]
    kinds: list[CellKind]
    width: int


class Shape:
    """The usual row, judged from all over the grid so that titles and footers are outvoted.

    `width` is its number of cells, `samples` has some cells of each column, and `kinds` maps the
    position of each column that holds values to their kind.
    """

    def __init__(self, grid: Grid) -> None:
        self.spaced = grid.spaced
        rows = _sample_rows(grid)
        self.width = commonest_width(Counter(row.width for row in rows))
        if grid.spaced:  # in a row of another width, cells may have slipped to other columns
            rows = [row for row in rows if row.width == self.width]
        self.samples = list(zip(*(row.cells for row in rows), strict=True))
        self.kinds: dict[int, CellKind] = {}
        self._marks: dict[int, str | None] = {}  # each column's own word for a missing value
        for position, votes in enumerate(zip(*(row.kinds for row in rows), strict=True)):
            mark = self._marks[position] = missing_mark(self.samples[position], votes)
            winner = max(VALUES if mark else (*VALUES, CellKind.WORD), key=votes.count)
            if winner in VALUES and winner in votes:
                self.kinds[position] = winner

    def label_of(self, cells: list[str]) -> str:
        """A row's first word, unless other rows have it too: then it is a category."""
        kinds = kinds_of(cells)
        at = kinds.index(CellKind.WORD) if CellKind.WORD in kinds else None
        return "" if at is None or self.samples[at].count(cells[at]) > 1 else cells[at]

    def compare(self, grid: Grid) -> list[Row]:
        """The rows of a small part of the grid, without the blank ones."""
        rows = []
        gap = False
        for cells, line, width in zip(grid.rows(), grid.lines, grid.widths, strict=True):
            if any(cells):
                known = [at for at in self.kinds if cells[at] != self._marks[at]]
                found = kinds_of([cells[at] for at in known])
                fits = sum(map(is_, found, map(self.kinds.get, known)))
                words = found.count(CellKind.WORD)
                misfits = len(found) - words - found.count(CellKind.EMPTY) - fits
                if grid.spaced and width != self.width:
                    fits, words, misfits = 0, fits + words + misfits, 0
                rows.append(Row(cells, int(line), int(width), gap, fits, words, misfits))
            gap = not any(cells)
        return rows


def _sample_rows(grid: Grid) -> list[_SampledRow]:
    """Some rows that hold a value, and comments only if there is nothing else."""
    positions = _sample_positions(grid)
    rows = []
    for cells, width in zip(grid.rows(positions), grid.widths[positions], strict=True):
        kinds = kinds_of(cells)
        if any(kind in VALUES for kind in kinds):
            rows.append(_SampledRow(cells, kinds, int(width)))
    return [row for row in rows if not row.cells[0].startswith("#")] or rows


def _sample_positions(grid: Grid) -> Ints:
    """Spreadsheets can leave thousands of empty rows, and titles fill only one cell."""
    counts = np.zeros(len(grid), np.int16)
    for column in grid.columns:
        counts += filled(column) if column.null_count else 1
    rows = np.flatnonzero(counts >= np.clip(counts.max(), 1, MIN_FILLED_CELLS))
    if len(rows) < MIN_FILLED_ROWS:
        rows = np.flatnonzero(counts)
    wanted = max(MIN_SAMPLED_ROWS, min(MAX_SAMPLED_ROWS, SAMPLED_CELLS // len(grid.columns)))
    return rows[spread(len(rows), wanted)]
