"""Long files of nothing but plain numbers, parsed straight to floats."""

from dataclasses import replace
from mmap import mmap

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import csv

from ..errors import InputError
from ..limits import MAX_MAGNITUDE, MAX_ROWS
from ..support import report
from ..table import Reading, Table
from .arrays import magnitude, to_numpy
from .assembly import assemble
from .decoding import decode
from .delimited import split_text
from .grid import check_size
from .totals import find_summaries

LONG_BYTES = 2**17  # a shorter file is quick enough the usual way
END_LINES = 200  # read the usual way, at each end
BLOCK_BYTES = 2**22
PARSED_SHARE = 0.8  # of the work
PLAIN_BYTES = b'0123456789+-.eE NAna,;|"\t\r\n'


def read_plain_table(text: bytes | mmap, request: Reading) -> Table | None:
    """The table that `assemble` would give, or None as soon as anything needs a closer look.

    The two ends of the file, read the usual way, say how to read all of it.
    """
    if len(text) < LONG_BYTES or request.sideways or request.put_back:
        return None
    head = text[:LONG_BYTES].splitlines(keepends=True)[:-1][:END_LINES]
    tail = text[-LONG_BYTES:].splitlines(keepends=True)[1:][-END_LINES:]
    if len(text) * len(tail) >= MAX_ROWS * sum(map(len, tail)):  # likely to be refused
        return None
    if b"".join(tail).translate(None, PLAIN_BYTES):
        return None
    try:
        ends, encoding = decode(b"".join(head + tail), request.encoding)
        grid = split_text(ends, request.separator)
        model = assemble(grid, replace(request, encoding=encoding))
        first = int(model.frame.index[0])
        unbroken = first + len(model.frame) - 1 == grid.lines[-1] and first <= len(head)
        if model.notes or model.unusable or not unbroken or model.reading.separator == "，":
            return None
        start = sum(map(len, head[: first - 1]))
        parsed = _parse(pa.py_buffer(text)[start:], list(model.frame.columns), model.reading)
    except (InputError, pa.ArrowInvalid):
        return None
    report(PARSED_SHARE)
    check_size(*parsed.shape)
    columns = [to_numpy(column) for column in parsed.columns]
    gaps = np.flatnonzero(np.isnan(columns[0]))
    has_blank_row = np.all([np.isnan(column[gaps]) for column in columns], axis=0).any()
    in_range = all(magnitude(column) <= MAX_MAGNITUDE for column in columns)
    if not in_range or has_blank_row or any(find_summaries(columns, {})):
        return None
    lines = pd.RangeIndex(first, first + len(parsed), name="line")
    frame = pd.DataFrame(dict(zip(parsed.column_names, columns, strict=True)), lines, copy=False)
    frame.attrs = model.frame.attrs
    return replace(model, frame=frame, possible_sums=())


def _parse(body: pa.Buffer, names: list[str], reading: Reading) -> pa.Table:
    return csv.read_csv(
        pa.BufferReader(body),
        csv.ReadOptions(column_names=names, block_size=BLOCK_BYTES),
        csv.ParseOptions(delimiter=reading.separator, ignore_empty_lines=False),
        csv.ConvertOptions(
            column_types=dict.fromkeys(names, pa.float64()),
            # Between spaces, an empty cell is only padding.
            null_values=["NA"] if reading.separator == " " else ["NA", ""],
            decimal_point=reading.decimal,
        ),
    )
