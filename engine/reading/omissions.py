"""The account of which rows are data, and why the others are not."""

import numpy as np

from ..table import LeftOut
from .arrays import Mask
from .grid import Grid


class Omissions:
    """Every row starts as `kept`, and stays so until it is left out for a reason."""

    def __init__(self, grid: Grid) -> None:
        self.grid = grid
        self.kept = np.ones(len(grid), bool)
        self._reasons: dict[str, Mask] = {}

    def leave_out(self, rows: Mask, reason: str | None) -> None:
        """The first reason given for a row stands. None leaves it out of the report too."""
        rows = rows & self.kept
        if reason and rows.any():
            self._reasons[reason] = rows | self._reasons.get(reason, False)
        self.kept &= ~rows

    def put_back(self, lines: tuple[int, ...]) -> bool:
        """Keep the left-out rows that span any of these lines, and say whether there were any."""
        wanted = np.zeros(len(self.grid), bool)
        for line in lines:
            wanted |= (self.grid.lines <= line) & (line <= self.grid.last_lines)
        before = self.kept.sum()
        for rows in self._reasons.values():
            self.kept |= rows & wanted
            rows &= ~wanted
        return bool(self.kept.sum() > before)

    def data(self) -> Grid:
        """The rows that are still kept."""
        kept = np.flatnonzero(self.kept)
        if len(kept) and kept[-1] - kept[0] < len(kept):  # a slice copies nothing
            return self.grid[kept[0] : kept[-1] + 1]
        return self.grid[self.kept]

    def report(self) -> tuple[LeftOut, ...]:
        """The lines left out, grouped by reason, in the order of the file."""
        found = [LeftOut(why, _lines(self.grid[rows])) for why, rows in self._reasons.items()]
        return tuple(sorted((entry for entry in found if entry.lines), key=lambda e: e.lines[0]))


def _lines(grid: Grid) -> tuple[int, ...]:
    """Every line of the rows that are not blank."""
    written = grid.written()
    spans = zip(grid.lines[written].tolist(), grid.last_lines[written].tolist(), strict=True)
    return tuple(line for first, last in spans for line in range(first, last + 1))
