"""Arrow's CSV parser, made to accept rows of different widths."""

from collections.abc import Callable
from contextlib import suppress

import numpy as np
import pyarrow as pa
from pyarrow import csv

from ..errors import InputError
from ..support import Ints
from .arrays import SHORT_ROWS, Texts

BLOCK_BYTES = 2**21


def parse(text: bytes, delimiter: str, usual: int, greatest: int) -> tuple[list[Texts], Ints]:
    """At most `greatest` columns of text, and how many cells each row was written with."""
    with suppress(pa.ArrowInvalid):
        columns = _read(text, delimiter, usual)
        return columns, np.full(len(columns[0]), usual)
    try:
        return _parse_ragged(text, delimiter, usual, greatest)
    except pa.ArrowInvalid:
        raise InputError(
            f"A row is longer than {BLOCK_BYTES // 2**20} MB, or a quote is never closed."
        ) from None


def _parse_ragged(
    text: bytes, delimiter: str, usual: int, greatest: int
) -> tuple[list[Texts], Ints]:
    """Rows of another width than the usual are padded, read apart and put back."""
    odd_rows: list[int] = []
    odd_widths: list[int] = []
    padded: list[str] = []

    def set_aside(row: csv.InvalidRow) -> str:
        cells, width = row.text, row.actual_columns
        if width > greatest and cells.endswith(delimiter * (width - greatest)):
            cells, width = cells[: greatest - width], greatest
        odd_rows.append(row.number - 1)
        odd_widths.append(width)
        if width > greatest:  # it will be left out, so only its height matters
            cells, width = '"overlong' + "\n" * cells.count("\n") + '"', 1
        padded.append(cells + delimiter * (greatest - width) + "\n")
        return "skip"

    columns = _read(text, delimiter, usual, set_aside)
    odd_columns = _read("".join(padded).encode(), delimiter, greatest, lambda row: "skip")
    if len(odd_columns[0]) < len(odd_rows):
        raise InputError(
            f"A quote opens on or after line {odd_rows[-1] + 1:,} and is never closed."
        )

    count = len(columns[0])
    widths = np.full(count + len(odd_rows), usual)
    widths[odd_rows] = odd_widths
    is_odd = np.zeros(len(widths), bool)
    is_odd[odd_rows] = True
    order = pa.array(np.where(is_odd, count + np.cumsum(is_odd), np.cumsum(~is_odd)) - 1)
    columns += [pa.chunked_array([pa.nulls(count, pa.string())])] * (greatest - usual)
    for position, odd in enumerate(odd_columns):
        columns[position] = pa.chunked_array(columns[position].chunks + odd.chunks).take(order)
    return columns, widths


def _read(
    text: bytes,
    delimiter: str,
    width: int,
    on_odd_row: Callable[[csv.InvalidRow], str] | None = None,
) -> list[Texts]:
    names = [str(position) for position in range(width)]
    quoted = text.find(b'"', BLOCK_BYTES // 2) > 0  # only blocks' ends need to know
    # With threads, odd rows have no numbers, and quotes take a first pass as long as the parse.
    threads = not (on_odd_row or quoted) and len(text) > BLOCK_BYTES
    table = csv.read_csv(
        pa.BufferReader(text),
        csv.ReadOptions(column_names=names, use_threads=threads, block_size=BLOCK_BYTES),
        csv.ParseOptions(
            delimiter=delimiter,
            newlines_in_values=quoted,
            ignore_empty_lines=False,
            invalid_row_handler=on_odd_row,
        ),
        csv.ConvertOptions(
            column_types=dict.fromkeys(names, pa.string()),
            null_values=[""],
            strings_can_be_null=True,
            check_utf8=False,
        ),
    )
    # A wide table comes in many short pieces, and each costs as much to handle as a long one.
    return (table.combine_chunks() if len(table) < SHORT_ROWS else table).columns
