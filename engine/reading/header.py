"""Where the table starts, and which row holds its names."""

import re
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..errors import InputError
from .cells import Kind, kind_of
from .grid import MARGIN, Grid
from .shape import Row, Shape

LOOKAHEAD = 20  # rows of export details that may look like data

_year = re.compile(r"(?:1[89]|20)\d\d|2100")
_unit = re.compile(
    r"[(\[（].*[)\]）]|.*[%°℃$€£¥/²³元].*|[kmcµμnMG]?(?:m[23]?|g|s|l|L|N|Pa|Wh?|V|A|J|Hz)"
    r"|(?i:h|t|k|min|sec|kg|lbs?|ft|in|sq ?ft|mph|rpm|pp[mb]|deg ?[cf]?|usd|eur|gbp|units?|count"
    r"|number|percent|years?|days?|hours?|thousands?|millions?|persons?|text|-+)|[千万萬]?[人円吨]"
)


class Top(NamedTuple):
    header: Row | None
    above: Row | None  # the row just over the header, which may name groups of columns
    first_line: int  # of the data


def find_top(grid: Grid, shape: Shape, header_row: int | None) -> Top:
    if header_row:
        return _chosen_top(grid, shape, header_row)
    rows = _head(grid, shape, 0)
    if header_row == 0:
        return Top(None, None, next((row.line for row in rows if row.fits), 1))

    start = _first_data(rows, 0)
    header = _best_names(rows[:start], shape, grid.spaced)
    for at in range(start, min(start + LOOKAHEAD, len(rows) - 1)):
        if _starts_table(rows, at, start, header, shape, grid.spaced):
            start = _first_data(rows, at + 1)
            header = _best_names(rows[at:start], shape, grid.spaced) or rows[at]
            break
    if header is None:
        return Top(None, None, next((r.line for r in rows if r.fits and not r.is_comment), 1))
    return _top_at(rows, rows.index(header))


def _chosen_top(grid: Grid, shape: Shape, line: int) -> Top:
    if line > grid.last_lines[-1]:
        raise InputError(
            f"The header row is {line:,}, but the last line is {grid.last_lines[-1]:,}."
        )
    rows = _head(grid, shape, max(0, int(np.searchsorted(grid.lines, line)) - 1))
    lines = [row.line for row in rows]
    if line not in lines:
        raise InputError(f"Line {line:,} holds no names. Choose another header row.")
    return _top_at(rows, lines.index(line))


def _head(grid: Grid, shape: Shape, start: int) -> list[Row]:
    """The rows from `start` until well into the data."""
    size = 2 * LOOKAHEAD
    while True:
        rows = shape.compare(grid[start : start + size])
        if sum(row.is_data for row in rows) > LOOKAHEAD or size >= min(len(grid), MARGIN):
            return rows
        size *= 4


def _first_data(rows: list[Row], start: int) -> int:
    return next((at for at in range(start, len(rows)) if rows[at].is_data), len(rows))


def _top_at(rows: list[Row], at: int) -> Top:
    header = rows[at]
    first_line = header.line + 1
    for row in rows[at + 1 :]:
        if row.fits or not row.clashes:
            break
        first_line = row.line + 1
    return Top(header, rows[at - 1] if at and not header.after_gap else None, first_line)


def _best_names(rows: list[Row], shape: Shape, spaced: bool) -> Row | None:
    """The row with the most different names. Of equals it is the lowest that is not units."""

    def merit(row: Row) -> tuple[bool, int, bool, int]:
        are_units = 2 * sum(bool(_unit.fullmatch(cell)) for cell in row.filled) > len(row.filled)
        named = {cell for cell in row.cells[: shape.width] if cell}
        # A name may stand in the row above, in a cell merged downwards.
        count = len(named) if are_units else max(len(named), _named_columns(row, shape))
        return not row.is_comment or row.width == shape.width, count, not are_units, row.line

    return max((row for row in rows if _could_name(row, shape, spaced)), key=merit, default=None)


def _named_columns(row: Row, shape: Shape) -> int:
    return sum(bool(row.cells[position]) for position in shape.kinds)


def _could_name(row: Row, shape: Shape, spaced: bool) -> bool:
    if spaced:
        return row.width == shape.width or (row.width == shape.width - 1 > 1 and not row.is_comment)
    is_title = shape.width > 1 and not any(row.cells[1:])
    is_prose = row.is_comment and row.width < shape.width
    return not (is_title or is_prose) and 2 * _named_columns(row, shape) >= min(len(shape.kinds), 4)


def _starts_table(
    rows: list[Row], at: int, start: int, header: Row | None, shape: Shape, spaced: bool
) -> bool:
    """Whether a row at or below what looked like the first data is the real header."""
    row = rows[at]
    if row.is_comment or not _could_name(row, shape, spaced):
        return False
    named = len({header.cells[position] for position in shape.kinds} - {""}) if header else 0
    wider = all(len(row.filled) > len(earlier.filled) for earlier in rows[start:at])
    if row.is_data:
        return (
            wider
            and row.fits > named
            and (_is_axis(row, shape) or (row.clashes > 0 and not header))
        )
    if not row.clashes or (header and row.cells == header.cells):
        return False
    if wider and (not header or len(row.filled) > len(header.filled)):
        return True
    set_apart = any(later.after_gap for later in rows[start + 1 : at + 1])
    details = all(len(earlier.filled) <= 2 for earlier in rows[:at])
    more_below = sum(later.is_data for later in rows[at:]) > sum(r.is_data for r in rows[:at])
    return (set_apart or not header) and details and more_below and not row.fits


def _is_axis(row: Row, shape: Shape) -> bool:
    """Whether numbers serve as names: years in order, or an even scale such as 0, 1, 2."""
    numbered = [at for at in shape.kinds if kind_of(row.cells[at]) is Kind.NUMBER]
    if len(numbered) < 2 or not all(row.cells[at].isdecimal() for at in numbered):
        return False
    cells = [row.cells[at][:18] for at in numbered]
    steps = {int(second) - int(first) for first, second in pairwise(cells)}
    labelled = len(numbered) < shape.width
    if all(map(_year.fullmatch, cells)):
        hold_years = any(
            2 * sum(bool(_year.fullmatch(cell)) for cell in shape.samples[at])
            > len(shape.samples[at]) + 1
            for at in (numbered[0], numbered[-1])
        )
        in_order = min(steps) > 0 or max(steps) < 0 or (len(cells) > 3 and max(steps) <= 10)
        return in_order and not hold_years and (labelled or len(cells) > 2 or steps <= {1, -1})
    sampled = [cell for at in numbered for cell in shape.samples[at]]
    over_fractions = 3 * sum(cell.isdecimal() for cell in sampled) < len(sampled)
    counts_up = len(steps) == 1 and min(steps) > 0 and len(cells) > 2
    return counts_up and over_fractions and (labelled or (cells[0] == "0" and len(sampled) > 30))
