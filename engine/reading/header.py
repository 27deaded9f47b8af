"""Where the table starts, and which row holds its names."""

import re
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..errors import InputError
from .cells import CellKind, kind_of
from .grid import MARGIN, Grid
from .shape import Row, Shape

LOOKAHEAD = 20  # rows of export details that may look like data

_year = re.compile(r"(?:1[89]|20)\d\d|2100")
_unit = re.compile(
    r"[(\[（].*[)\]）]|in .{1,5}|[^(（]{0,5}[%°℃$€£¥/²³元][^(（]{0,5}|-+"
    r"|[千万萬厘公]?[人円吨米克斤岁秒]|[kmcµμnMG]?(?:m[23]?|g|s|l|L|N|Pa|Wh?|V|A|J|Hz)"
    r"|(?i:h|t|k|min|sec|kg|lbs?|ft|in|sq ?ft|mph|rpm|pp[mb]|deg ?[cf]?|usd|eur|gbp|percent|text"
    r"|(?:unit|count|number|year|day|hour|second|meter|metre|dollar|thousand|million|person)s?)"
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
    header = _best_names(rows[:start], shape)
    for at in range(start, min(start + LOOKAHEAD, len(rows) - 1)):
        if _is_numbered_header(rows[at], rows[start:at], header, shape):
            header = rows[at]
            break
        if _follows_details(rows, at, start, header, shape):
            header = _best_names(rows[at : _first_data(rows, at)], shape)
            break
    if header is None:
        return Top(None, None, next((r.line for r in rows if r.fits and not r.is_comment), 1))
    return _top_at(rows, rows.index(header), shape)


def _chosen_top(grid: Grid, shape: Shape, line: int) -> Top:
    if line > grid.last_lines[-1]:
        raise InputError(
            f"The header row is {line:,}, but the last line is {grid.last_lines[-1]:,}."
        )
    rows = _head(grid, shape, max(0, int(np.searchsorted(grid.lines, line)) - 1))
    lines = [row.line for row in rows]
    if line not in lines:
        raise InputError(f"Line {line:,} holds no names. Choose another header row.")
    return _top_at(rows, lines.index(line), shape)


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


def _top_at(rows: list[Row], at: int, shape: Shape) -> Top:
    header = rows[at]
    first_line = header.line + 1
    for row in rows[at + 1 :]:
        is_note = row.words >= max(1, row.misfits) and not row.fits
        if not (is_note or _numbers_the_columns(row, shape)):
            break
        first_line = row.line + 1
    return Top(header, rows[at - 1] if at and not header.after_gap else None, first_line)


def _numbers_the_columns(row: Row, shape: Shape) -> bool:
    """Official tables do: (1), (2), (3), or plain numbers that stand over the labels too."""
    count = len(row.filled)
    if count > 2 and 0 not in shape.kinds and row.cells == [str(n + 1) for n in range(count)]:
        return True
    cells = [row.cells[at] for at in shape.kinds]
    return len(cells) > 1 and any(
        cells == [f"({first + n})" for n in range(len(cells))] for first in (1, 2)
    )


def _best_names(rows: list[Row], shape: Shape) -> Row | None:
    """The row with the most different names, that is not units or data."""

    def merit(row: Row) -> tuple[int, ...]:
        are_units = 2 * sum(bool(_unit.fullmatch(cell)) for cell in row.filled) > len(row.filled)
        count = len(set(row.cells[: shape.width]) - {""})
        if not are_units:
            count = max(count, _named_columns(row, shape))  # names repeat under a row of groups
        is_prose = any(row.cells[shape.width :])
        values = row.fits + row.misfits
        return not row.is_comment, count, not is_prose, -values, not are_units

    near = [row for row in rows if not row.is_comment or row in rows[-2:]]
    candidates = [row for row in reversed(near) if _could_name(row, shape)]
    best = max(candidates, key=merit, default=None)
    # Of two full rows the upper has the names, unless a title could split into as many cells.
    if best and shape.width > 2 and not shape.spaced:
        for row in candidates:
            is_full = all(row.cells[1 : shape.width])
            if is_full and row.line == best.line - 1 and merit(row) == merit(best):
                best = row
    return best


def _named_columns(row: Row, shape: Shape) -> int:
    return sum(bool(row.cells[position]) for position in shape.kinds)


def _could_name(row: Row, shape: Shape) -> bool:
    if row.is_comment and row.width != shape.width:
        return False
    if shape.spaced:
        return row.width == shape.width or row.width == shape.width - 1 > 1
    is_title = shape.width > 1 and not any(row.cells[1:])
    return not is_title and 2 * _named_columns(row, shape) >= min(len(shape.kinds), 4)


def _is_numbered_header(row: Row, earlier: list[Row], header: Row | None, shape: Shape) -> bool:
    """Whether a row that looks like data is a header with numbers for names."""
    named = len({header.cells[position] for position in shape.kinds} - {""}) if header else 0
    lacks_label = not (earlier or row.cells[0] or 0 in shape.kinds)
    if not (row.is_data and (row.fits > named or lacks_label) and _is_widest(row, earlier, shape)):
        return False
    first_column = shape.samples[0]
    starts_with_name = (
        0 in shape.kinds
        and not (header or earlier)
        and [cell for cell in first_column if kind_of(cell) is CellKind.WORD] == row.cells[:1]
    )
    return starts_with_name or _is_axis(row, shape)


def _follows_details(
    rows: list[Row], at: int, start: int, header: Row | None, shape: Shape
) -> bool:
    """Whether this is the header, and what looked like data above it were details: Year,2020."""
    row, earlier = rows[at], rows[:at]
    if row.clashes <= row.fits or row.is_comment or not _could_name(row, shape):
        return False
    if _is_widest(row, [*rows[start:at], *filter(None, [header])], shape):
        return True
    set_apart = any(later.after_gap for later in rows[start + 1 : at + 1])
    return (
        (set_apart or (not header and row.clashes > 1))
        and all(len(detail.filled) <= 2 and detail.cells != row.cells for detail in earlier)
        and all(kind_of(detail.cells[0]) is CellKind.WORD for detail in earlier)
        and sum(later.is_data for later in rows[at:]) > sum(detail.is_data for detail in earlier)
    )


def _is_widest(row: Row, others: list[Row], shape: Shape) -> bool:
    filled = sum(map(bool, row.cells[: shape.width]))
    return all(filled > len(other.filled) for other in others)


def _is_axis(row: Row, shape: Shape) -> bool:
    """Whether numbers serve as names: years in order, or an even scale such as 0, 1, 2."""
    numbered = [at for at in shape.kinds if kind_of(row.cells[at]) is CellKind.NUMBER]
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
    over_fractions = 3 * (sum(map(str.isdecimal, sampled)) - len(cells)) < len(sampled) - len(cells)
    counts_up = len(steps) == 1 and min(steps) > 0 and len(cells) > 2
    return counts_up and over_fractions and (labelled or (cells[0] == "0" and len(sampled) > 30))
