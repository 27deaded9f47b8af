"""Delimited text → grid."""

import csv
import re
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv as arrow_csv

from ..errors import InputError
from .arrays import Integers, Texts, to_numpy
from .grid import MARGIN, Grid, check_size
from .separators import find_separator, sample_lines, try_split

BLOCK_BYTES = 2**22

_point = re.compile(rb"^ *\(([-+.\d]+(?:, *[-+.\d]+)+)\)[ ,]*$", re.MULTILINE)


def split_text(text: bytes, separator: str | None) -> Grid:
    """The cells of UTF-8 text; None finds the separator."""
    if _point.search(text, 0, 200):
        text = _point.sub(rb"\1", text)
    line_count = text.count(b"\n") + (not text.endswith(b"\n"))
    check_size(line_count, 1, MARGIN)
    sample = sample_lines(text)
    separator = separator or find_separator(sample)
    usual, greatest, *_ = try_split(sample, separator)
    check_size(line_count, greatest, MARGIN)

    text, delimiter = _standardize(text, separator)
    try:
        columns, widths = _parse_ragged(text, delimiter, usual, greatest)
    except pa.ArrowInvalid:
        raise InputError(
            f"A row is longer than {BLOCK_BYTES // 2**20} MB, or a quote is never closed."
        ) from None
    heights = np.ones(len(widths), np.int64)
    if len(widths) < line_count:
        for column in columns:
            heights += to_numpy(pc.count_substring(column, "\n").fill_null(0))
    last_lines = np.cumsum(heights)
    grid = Grid(columns, last_lines - heights + 1, last_lines, widths, separator)
    if len(widths) < line_count:
        _check_quotes(text, delimiter, grid)
    return grid


def _standardize(text: bytes, separator: str) -> tuple[bytes, str]:
    """Text as Arrow's parser expects it: one byte between cells, and a quote right after it."""
    if separator == "，":
        text, separator = text.replace("，".encode(), b","), ","
    if separator == " ":
        text = b"\n" + text.replace(b"\t", b" ")
        while b"  " in text:
            text = text.replace(b"  ", b" ")
        text = text.replace(b" \n", b"\n").replace(b"\n ", b"\n").replace(b"\n# ", b"\n#")
        text = text[1:].rstrip(b" ")
    elif b'"' in text:
        text = re.sub(re.escape(separator).encode() + b' +"', separator.encode() + b'"', text)
    return text if text.endswith(b"\n") else text + b"\n", separator


def _parse_ragged(
    text: bytes, delimiter: str, usual: int, greatest: int
) -> tuple[list[Texts], Integers]:
    """Arrow reads rows of one width, so the others are padded, read apart and put back."""
    odd_rows: list[int] = []
    odd_widths: list[int] = []
    padded: list[str] = []

    def set_aside(row: Any) -> str:
        cells, width = row.text, row.actual_columns
        if width > greatest:
            cells = cells.rstrip(delimiter)
            width -= len(row.text) - len(cells)
        odd_rows.append(row.number - 1)
        odd_widths.append(max(width, min(row.actual_columns, greatest)))
        if width > greatest:  # only its first character and its height matter
            cells, width = (
                '"' + (cells[0] if cells[0] == "#" else "?") + "\n" * cells.count("\n") + '"',
                1,
            )
        padded.append(cells + delimiter * (greatest - width) + "\n")
        return "skip"

    columns = _parse(text, delimiter, usual, set_aside)
    count = len(columns[0])
    widths = np.full(count + len(odd_rows), usual)
    if not odd_rows:
        return columns, widths
    widths[odd_rows] = odd_widths
    odd_columns = _parse("".join(padded).encode(), delimiter, greatest, lambda row: "skip")
    if len(odd_columns[0]) < len(odd_rows):
        line = odd_rows[-1] + 1
        raise InputError(f"A quote opens on or after line {line:,} and is never closed.")
    is_odd = np.zeros(len(widths), bool)
    is_odd[odd_rows] = True
    order = pa.array(np.where(is_odd, count + np.cumsum(is_odd), np.cumsum(~is_odd)) - 1)
    columns += [pa.chunked_array([pa.nulls(count, pa.string())])] * (greatest - usual)
    for position, odd in enumerate(odd_columns):
        columns[position] = pa.chunked_array(columns[position].chunks + odd.chunks).take(order)
    return columns, widths


def _parse(text: bytes, delimiter: str, width: int, on_odd_row: Any) -> list[Texts]:
    names = [str(position) for position in range(width)]
    table = arrow_csv.read_csv(
        pa.BufferReader(text),
        # With threads, Arrow does not number the odd rows.
        arrow_csv.ReadOptions(column_names=names, use_threads=False, block_size=BLOCK_BYTES),
        arrow_csv.ParseOptions(
            delimiter=delimiter,
            newlines_in_values=b'"' in text,
            ignore_empty_lines=False,
            invalid_row_handler=on_odd_row,
        ),
        arrow_csv.ConvertOptions(
            column_types=dict.fromkeys(names, pa.string()),
            null_values=[""],
            strings_can_be_null=True,
            check_utf8=False,
        ),
    )
    return table.columns


def _check_quotes(text: bytes, delimiter: str, grid: Grid) -> None:
    """A stray quote swallows the rows below it, and Arrow does not complain."""
    lines = text.split(b"\n")
    tall = grid.last_lines > grid.lines
    for first, last in zip(grid.lines[tall].tolist(), grid.last_lines[tall].tolist(), strict=True):
        record = b"\n".join(lines[first - 1 : last]).decode()
        try:
            next(csv.reader([record], delimiter=delimiter, strict=True))
        except csv.Error:
            raise InputError(f"A quote opens on line {first:,} and is never closed.") from None
