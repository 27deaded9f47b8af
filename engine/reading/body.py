"""Which of the rows below the header are data."""

import re
from typing import NamedTuple

import numpy as np

from ..errors import InputError
from .arrays import Mask, among, filled, has_digit_at
from .cells import ACCOUNTING_ZERO, BLANKS, DATE, INFINITE, MISSING, NUMBER
from .grid import Grid
from .header import Top
from .omissions import Omissions
from .shape import Row, Shape
from .totals import STATISTIC, SUBTOTAL, TOTAL, TOTALS, is_label

FOOTER_ROWS = 20  # how far from the end a footer is looked for
MIN_ROWS_WITH_FOOTER = 3
MIN_RECORD_CELLS = 3  # a last row with no value and fewer cells than this is a note
MIN_HEADER_WORDS = 2  # in the header of a second table

# Reasons for leaving a row out.
FOOTER = "below the table"
OVERLONG = "more cells than the table has columns"

_PAD = f"[{BLANKS}]*"
_PLAIN = r" *[-+]?[\d.,]*\d\.?(?:[eE][-+]?\d+)? *"
_WIDE = f"[−－]?[\\d０-９][\\d０-９.,．{BLANKS}]*"
_VALUE = f"{_PAD}(?:[−–]?{NUMBER}|{DATE}|{ACCOUNTING_ZERO}|{_WIDE}){_PAD}"
_RULE = f"{_PAD}(?::?-+:?)?{_PAD}"  # or blank
_ABSENT = f"{_PAD}(?i:{MISSING}|{INFINITE}){_PAD}"


class Extent(NamedTuple):
    """The columns that the table spans."""

    width: int
    unnamed: bool = False  # the first column holds row labels, and the header skips it


def find_body(omissions: Omissions, shape: Shape, top: Top, header_chosen: bool) -> Extent:
    """Leave out everything that is not a row of the table, and say how wide the table is."""
    grid = omissions.grid
    if top.header:
        omissions.leave_out(grid.lines == top.header.line, None)
        omissions.leave_out(grid.lines < top.header.line, "above the header")
        omissions.leave_out(grid.lines < top.first_line, "units or notes under the header")
    omissions.leave_out(grid.lines < top.first_line, "above the table")

    omissions.leave_out(grid.widths > len(grid.columns), OVERLONG)
    _leave_out_by_first_cell(omissions, shape)
    _leave_out_text(omissions, shape, top)
    _leave_out_footer(omissions, shape)
    return _leave_out_misshapen(omissions, shape, top, header_chosen)


def _leave_out_by_first_cell(omissions: Omissions, shape: Shape) -> None:
    """Comments and labelled totals."""
    first = omissions.grid.columns[0]
    suspects = omissions.kept & ~has_digit_at(first, 0)
    if 0 in shape.kinds:
        comment, total = "(?:#|//)", f"{TOTAL}|{SUBTOTAL}|{STATISTIC}"
    else:  # labels such as #1 and #FF0000 are data, and so may be a firm called Total
        comment, total = "# ", SUBTOTAL
    comments = among(first, suspects, f"{_PAD}{comment}(?s:.*)")
    omissions.leave_out(comments & ~among(first, comments, _ABSENT), "comment")  # but not #N/A
    omissions.leave_out(among(first, suspects, f"{_PAD}(?i:{total})[:：]?{_PAD}"), TOTALS)


def _without_values(grid: Grid, shape: Shape, rows: Mask) -> Mask:
    """Which of these rows have no number or date in any column of values."""
    valueless = rows.copy()
    # One column of plain numbers usually settles every row, so such columns go first.
    order = sorted(shape.kinds, key=lambda at: not re.fullmatch(_PLAIN, shape.samples[at][-1]))
    for pattern in (_PLAIN, _VALUE):
        for position in order:
            valueless &= ~among(grid.columns[position], valueless, pattern)
    return valueless


def _leave_out_text(omissions: Omissions, shape: Shape, top: Top) -> None:
    """Rows without a single value, unless they are records whose values are all missing."""
    grid = omissions.grid
    valueless = _without_values(grid, shape, omissions.kept)
    if not valueless.any():
        return
    written, words = np.zeros((2, len(grid)), np.int16)  # counts of cells, in valueless rows
    for position, column in enumerate(grid.columns):
        present = valueless & filled(column)
        written += present & ~among(column, present, _RULE)
        if position in shape.kinds:
            words += present & ~among(column, present, _ABSENT)

    # For each row: the nearest row, at or above it, that has a value, and that is blank.
    row = np.arange(len(grid))
    last_value = np.maximum.accumulate(np.where(omissions.kept & ~valueless, row, -1))
    last_blank = np.maximum.accumulate(np.where(valueless & (written == 0), row, -1))
    set_apart = (last_blank > last_value) & (last_value >= 0)
    enough_words = max(MIN_HEADER_WORDS, len(shape.kinds) / 2)
    headers = np.flatnonzero(set_apart & (words >= enough_words))[:FOOTER_ROWS]
    for at, cells in zip(headers, grid.rows(headers), strict=True):
        if top.header and cells != top.header.cells and at < last_value[-1]:
            omissions.leave_out(row > last_value[at], "below the table, under other names")
            break

    is_note = (words > 0) | (written == 0) | ((grid.widths == 1) & (shape.width > 1))
    is_footer = is_note | set_apart | (written < MIN_RECORD_CELLS)
    omissions.leave_out((row > last_value[-1]) & is_footer, FOOTER)
    omissions.leave_out(valueless & is_note, "text without numbers")


def _leave_out_footer(omissions: Omissions, shape: Shape) -> None:
    """Last rows that hold numbers but are summaries or notes."""
    grid = omissions.grid
    kept = np.flatnonzero(omissions.kept)
    if len(kept) < MIN_ROWS_WITH_FOOTER:
        return
    rows = shape.compare(grid[max(kept[1], kept[-1] - FOOTER_ROWS) : kept[-1] + 1])
    gap = max((row.line for row in rows if row.after_gap), default=None)
    reasons: dict[int, str] = {}
    doubtful = False
    for row in reversed(rows):
        if not omissions.kept[np.searchsorted(grid.lines, row.line)]:
            continue
        label = row.filled[0] if shape.label_of(row.cells) == row.filled[0] else ""
        if is_label(label, f"{TOTAL}|{STATISTIC}"):
            doubtful = not reasons and not is_label(label, TOTAL)  # Max may be a person
            reasons[row.line] = TOTALS
        elif _is_footnote(row, label, shape, set_apart=gap is not None and row.line >= gap):
            reasons[row.line] = FOOTER
        elif row.fits or row.misfits:
            break
    else:
        if len(rows) > FOOTER_ROWS / 2:  # so many odd rows are the data's own habit
            return
    if not (doubtful and len(reasons) == 1):
        for line, reason in reasons.items():
            omissions.leave_out(grid.lines == line, reason)


def _is_footnote(row: Row, label: str, shape: Shape, set_apart: bool) -> bool:
    """`label` is its first filled cell, if that is a label. `set_apart`: below a blank row."""
    mostly_words = row.words > row.fits + row.misfits
    word_under_values = 0 in shape.kinds and label == row.cells[0] and label[:1].isalpha()
    sparse = len(row.filled) < shape.width / 2 or len(row.filled) == 1
    return (
        mostly_words
        or word_under_values
        or label.endswith((":", "："))
        or (set_apart and (sparse or row.words > 0))
    )


def _leave_out_misshapen(
    omissions: Omissions, shape: Shape, top: Top, header_chosen: bool
) -> Extent:
    """Rows whose cells cannot be matched to the columns."""
    grid = omissions.grid
    named = top.header.width if top.header else shape.width
    extent = Extent(min(named, len(grid.columns)))
    if grid.spaced:
        omissions.leave_out(grid.widths < shape.width, "fewer cells than the other rows")
    if grid.spaced or grid.written(named)[omissions.kept].sum() > omissions.kept.sum() / 2:
        has_labels = named == shape.width - 1 and _has_row_labels(shape, grid.separator)
        extent = Extent(shape.width, unnamed=has_labels)
        if top.header and named < shape.width and not (extent.unnamed or header_chosen):
            raise InputError(
                f"Line {top.header.line:,} has {named} names, but the rows have {shape.width} "
                "cells. If cells hold the separator, put them in quotes; otherwise add the "
                "missing names, or choose the header row."
            )
    omissions.leave_out(grid.written(extent.width), OVERLONG)
    return extent


def _has_row_labels(shape: Shape, separator: str | None) -> bool:
    """R and pandas write no name over the labels of the rows."""
    labels = shape.samples[0]
    numbered = all(map(str.isdecimal, labels)) and labels[0] in ("0", "1")
    # Whole numbers at the end could be the rest of a number that a comma has split.
    split = separator == "," and all(map(str.isdecimal, shape.samples[shape.width - 1]))
    return len(set(labels)) == len(labels) and (numbered or 0 not in shape.kinds) and not split
