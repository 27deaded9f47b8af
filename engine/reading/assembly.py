"""Grid → table."""

from dataclasses import replace

import numpy as np
import pandas as pd

from ..errors import InputError
from ..support import Ints
from ..table import Reading, Table
from .body import find_body
from .cells import CellKind
from .columns import QUOTED_LENGTH, Column, ColumnReader
from .decimal_marks import file_mark
from .grid import Grid, check_size
from .header import Top, find_top
from .names import name_columns
from .omissions import Omissions
from .shape import Shape
from .signs import with_known_signs
from .totals import EDGE_ROWS, TOTALS, find_subtotals, find_summaries

QUOTED_REASONS = 3  # in the refusal of a file with no usable column
EXAMPLE_ROWS = 100  # searched for a cell to quote


def assemble(grid: Grid, request: Reading) -> Table:
    """Find the header and the rows of data, and convert each column to numbers if it has any."""
    grid = with_known_signs(grid.turned() if request.sideways else grid)
    shape = Shape(grid)
    if not shape.kinds:
        raise InputError(_why_no_numbers(grid))
    top = find_top(grid, shape, request.header_row)
    omissions = Omissions(grid)
    extent = find_body(omissions, shape, top, header_chosen=request.header_row is not None)
    names = name_columns(top, extent.width, extent.unnamed)

    numeric = (shape.samples[at] for at, kind in shape.kinds.items() if kind is not CellKind.DATE)
    mark = file_mark(numeric, grid.separator)

    def read_columns() -> tuple[ColumnReader, dict[str, Column]]:
        data = omissions.data()
        if not len(data):
            raise InputError("The file has no usable row of numbers below its header.")
        reader = ColumnReader(data.lines, request, grid.separator, mark)
        columns = zip(names, reader.read_all(data.columns[: len(names)]), strict=True)
        return reader, {name: column for name, column in columns if column}

    reader, columns = read_columns()
    possible_sums = _leave_out_sums(omissions, shape, columns)
    if omissions.put_back(request.put_back) or omissions.kept.sum() < len(reader.lines):
        reader, columns = read_columns()  # other rows can give other conventions and notes
    check_size(len(reader.lines), len(columns))

    unusable = {name: column.unusable for name, column in columns.items() if column.unusable}
    if len(unusable) == len(columns):
        reasons = [f"{name}: {reason}" for name, reason in unusable.items()][:QUOTED_REASONS]
        raise InputError(" ".join(["The file has no usable numeric column.", *reasons]))
    frame = _frame(columns, reader.lines)
    frame.attrs["unusable"] = dict(unusable)

    notes = {name: column.note for name, column in columns.items() if column.note}
    last = list(columns)[-1]
    if short := reader.missing_note(grid.widths[omissions.kept] <= names.index(last), "absent"):
        notes[last] = f"{notes.get(last, '')} Rows end early: {short}.".lstrip()
    return Table(
        frame,
        _reading_used(reader, columns, top),
        unusable=unusable,
        notes=notes,
        left_out=omissions.report(),
        possible_sums=tuple(line for line in possible_sums if line not in request.put_back),
    )


def _frame(columns: dict[str, Column], lines: Ints) -> pd.DataFrame:
    contents = {
        name: pd.array(column.content, dtype="str") if column.unusable else column.content
        for name, column in columns.items()
    }
    return pd.DataFrame(contents, index=pd.Index(lines, name="line"), copy=False)


def _reading_used(reader: ColumnReader, columns: dict[str, Column], top: Top) -> Reading:
    """The request, with what was detected filled in."""
    request = reader.request
    marks = (column.decimal for column in columns.values() if column.decimal)
    orders = (column.day_first for column in columns.values() if column.day_first is not None)
    return replace(
        request,
        separator=reader.separator,
        decimal=request.decimal or reader.file_mark or next(marks, reader.likely_mark),
        header_row=top.header.line if top.header else 0,
        day_first=next(orders, request.day_first),
    )


def _leave_out_sums(omissions: Omissions, shape: Shape, columns: dict[str, Column]) -> list[int]:
    """Leave out rows that sum up others, and return the lines of those that only may."""
    grid, rows = omissions.grid, np.flatnonzero(omissions.kept)
    numbers = [column.content for column in columns.values() if not column.unusable]
    if not numbers:
        return []
    sums = np.zeros(len(grid), bool)
    first = next(iter(columns.values()))
    if first.unusable and (subtotals := find_subtotals(numbers, first.content)).any():
        sums[rows[subtotals]] = True
        rows, numbers = rows[~subtotals], [values[~subtotals] for values in numbers]
    edges = [*range(len(rows))[:EDGE_ROWS], *range(len(rows))[-EDGE_ROWS:]]
    labels = zip(edges, map(shape.label_of, grid.rows(rows[edges])), strict=True)
    summaries, doubtful = find_summaries(numbers, {at: label for at, label in labels if label})
    sums[rows[summaries]] = True
    omissions.leave_out(sums, TOTALS)
    return grid.lines[rows[doubtful]].tolist()


def _why_no_numbers(grid: Grid) -> str:
    rows = [row for row in grid[:EXAMPLE_ROWS].rows() if any(row)]
    if not rows:
        return "The file is empty."
    if len(rows) == 1:
        return "The file has one line of text, and no rows of numbers."
    example = next(filter(None, rows[1]))[:QUOTED_LENGTH]
    return f"The file has no numeric column: its rows hold text, such as “{example}”."
