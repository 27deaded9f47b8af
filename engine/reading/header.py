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
HEAD_GROWTH = 4  # the factor by which the search for the first data widens
COMMENTS_NEAR_DATA = 2  # only a comment within this many rows of the data can be the header
ENOUGH_NAMED_COLUMNS = 2  # a header names this many columns of values, or half of them
MAX_DETAIL_CELLS = 2  # a key and its value
MAX_TITLE_CELLS = 2  # a title with a separator in it

# When numbers serve as names.
MIN_SEQUENCE = 3  # fewer numbers are in order by chance
MIN_UNORDERED_YEARS = 4
MAX_YEAR_STEP = 10  # forwards, between years that are not in order
MAX_NAME_DIGITS = 18  # the rest are ignored, because `int` refuses very long numbers
MAX_WHOLE_SHARE = 1 / 3  # of the cells under a scale such as 0, 1, 2
MIN_CELLS_UNDER_SCALE = 31  # sampled, to take 0, 1, 2 for names when no column has labels

_year = re.compile(r"(?:1[89]|20)\d\d|2100")
_unit = re.compile(
    r"[(\[（].*[)\]）]|in .{1,5}|[^(（]{0,5}[%°℃$€£¥/²³元][^(（]{0,5}|-+"
    r"|[千万萬厘公]?[人円吨米克斤岁秒]|[kmcµμnMG]?(?:m[23]?|g|s|l|L|N|Pa|Wh?|V|A|J|Hz)"
    r"|(?i:h|t|k|min|sec|kg|lbs?|ft|in|sq ?ft|mph|rpm|pp[mb]|deg ?[cf]?|usd|eur|gbp|percent|text"
    r"|(?:unit|count|number|year|day|hour|second|meter|metre|dollar|thousand|million|person)s?)"
)


class Top(NamedTuple):
    """The top of the table: its header, if it has one, and where its data begin."""

    header: Row | None
    above: Row | None  # the row just over the header, which may name groups of columns
    first_line: int  # of the data


class _Merit(NamedTuple):
    """How much a row looks like the header. An earlier field outranks all later ones."""

    uncommented: bool
    name_count: int
    within_width: bool  # prose runs past the last column
    fewer_values: int  # minus their count
    not_units: bool


def find_top(grid: Grid, shape: Shape, header_row: int | None) -> Top:
    """Use the line `header_row` as the header. 0 means there is none, and None detects it."""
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
        size *= HEAD_GROWTH


def _first_data(rows: list[Row], start: int) -> int:
    return next((at for at in range(start, len(rows)) if rows[at].is_data), len(rows))


def _top_at(rows: list[Row], at: int, shape: Shape) -> Top:
    """With `rows[at]` as the header, the data begin after any units and notes below it."""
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
    counts_up = row.cells == [str(n + 1) for n in range(count)]
    if counts_up and count >= MIN_SEQUENCE and 0 not in shape.kinds:
        return True
    cells = [row.cells[at] for at in shape.kinds]
    return len(cells) > 1 and any(
        cells == [f"({first + n})" for n in range(len(cells))] for first in (1, 2)
    )


def _best_names(rows: list[Row], shape: Shape) -> Row | None:
    """The row with the most different names, that is not units or data."""

    def merit(row: Row) -> _Merit:
        are_units = sum(bool(_unit.fullmatch(cell)) for cell in row.filled) > len(row.filled) / 2
        count = len(set(row.cells[: shape.width]) - {""})
        if not are_units:
            count = max(count, _named_columns(row, shape))  # names repeat under a row of groups
        return _Merit(
            uncommented=not row.is_comment,
            name_count=count,
            within_width=not any(row.cells[shape.width :]),
            fewer_values=-(row.fits + row.misfits),
            not_units=not are_units,
        )

    near = [row for row in rows if not row.is_comment or row in rows[-COMMENTS_NEAR_DATA:]]
    candidates = [row for row in reversed(near) if _could_name(row, shape)]
    best = max(candidates, key=merit, default=None)
    # Of two full rows the upper has the names, unless a title could split into as many cells.
    if best and shape.width > MAX_TITLE_CELLS and not shape.spaced:
        for row in candidates:
            is_full = all(row.cells[1 : shape.width])
            if is_full and row.line == best.line - 1 and merit(row) == merit(best):
                best = row
    return best


def _named_columns(row: Row, shape: Shape) -> int:
    return sum(bool(row.cells[position]) for position in shape.kinds)


def _could_name(row: Row, shape: Shape) -> bool:
    """Whether the row has enough cells, in the right places, to be the header."""
    if row.is_comment and row.width != shape.width:
        return False
    if shape.spaced:
        return row.width == shape.width or row.width == shape.width - 1 > 1
    is_title = shape.width > 1 and not any(row.cells[1:])
    needed = min(len(shape.kinds) / 2, ENOUGH_NAMED_COLUMNS)
    return not is_title and _named_columns(row, shape) >= needed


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
        and all(len(detail.filled) <= MAX_DETAIL_CELLS for detail in earlier)
        and all(detail.cells != row.cells for detail in earlier)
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
    cells = [row.cells[at][:MAX_NAME_DIGITS] for at in numbered]
    steps = {int(second) - int(first) for first, second in pairwise(cells)}
    labelled = len(numbered) < shape.width
    if all(map(_year.fullmatch, cells)):
        hold_years = any(
            2 * sum(bool(_year.fullmatch(cell)) for cell in shape.samples[at])
            > len(shape.samples[at]) + 1
            for at in (numbered[0], numbered[-1])
        )
        in_order = min(steps) > 0 or max(steps) < 0
        close_together = len(cells) >= MIN_UNORDERED_YEARS and max(steps) <= MAX_YEAR_STEP
        convincing = labelled or len(cells) >= MIN_SEQUENCE or steps <= {1, -1}
        return (in_order or close_together) and convincing and not hold_years
    sampled = [cell for at in numbered for cell in shape.samples[at]]
    # The row itself is among the samples, so its cells are taken off both counts.
    whole_below = sum(map(str.isdecimal, sampled)) - len(cells)
    over_fractions = whole_below < MAX_WHOLE_SHARE * (len(sampled) - len(cells))
    counts_up = len(steps) == 1 and min(steps) > 0 and len(cells) >= MIN_SEQUENCE
    from_zero = cells[0] == "0" and len(sampled) >= MIN_CELLS_UNDER_SCALE
    return counts_up and over_fractions and (labelled or from_zero)
