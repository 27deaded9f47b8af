"""Long files of nothing but plain numbers, parsed straight to floats."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import csv

from ..errors import InputError
from ..limits import MAX_MAGNITUDE
from ..table import Reading, Table
from .arrays import THREADED_ROWS, magnitude, to_numpy
from .assembly import assemble
from .delimited import Text, split_text
from .grid import check_size
from .totals import find_sums

END_BYTES = 2**13


def read_plain_table(text: Text, request: Reading) -> Table | None:
    """The table that `assemble` would give, or None as soon as anything needs a closer look.

    The two ends of the file, read the usual way, say how to read all of it.
    """
    if text.line_count < THREADED_ROWS:
        return None
    content = text.content
    head = content[: content.find(b"\n", END_BYTES) + 1]
    ends = Text.of(head + content[content.rfind(b"\n", 0, -END_BYTES) + 1 :])
    try:
        model = assemble(split_text(ends, request.separator), request)
        first = int(model.frame.index[0])
        check_size(text.line_count - first + 1, model.frame.shape[1])
    except InputError:
        return None
    unbroken = first + len(model.frame) - 1 == ends.line_count and first <= head.count(b"\n")
    if model.notes or model.unusable or not unbroken or model.reading.separator == "，":
        return None
    body = pa.py_buffer(content)[len(head) - len(head.split(b"\n", first - 1)[-1]) :]
    try:
        parsed = _parse(body, list(model.frame.columns), model.reading)
    except pa.ArrowInvalid:
        return None
    with ThreadPoolExecutor(pa.cpu_count()) as pool:
        columns = list(pool.map(to_numpy, parsed.columns))
        in_range = all(size <= MAX_MAGNITUDE for size in pool.map(magnitude, columns))
    gaps = np.flatnonzero(np.isnan(columns[0]))
    has_blank_row = np.all([np.isnan(column[gaps]) for column in columns], axis=0).any()
    if not in_range or has_blank_row or find_sums(columns, None).any():
        return None
    lines = pd.Index(np.arange(first, first + len(parsed)), name="line")
    frame = pd.DataFrame(dict(zip(parsed.column_names, columns, strict=True)), lines, copy=False)
    frame.attrs = model.frame.attrs
    return replace(model, frame=frame)


def _parse(body: pa.Buffer, names: list[str], reading: Reading) -> pa.Table:
    return csv.read_csv(
        pa.BufferReader(body),
        csv.ReadOptions(column_names=names),
        csv.ParseOptions(delimiter=reading.separator, ignore_empty_lines=False),
        csv.ConvertOptions(
            column_types=dict.fromkeys(names, pa.float64()),
            # Between spaces, an empty cell is only padding.
            null_values=["NA"] if reading.separator == " " else ["NA", ""],
            decimal_point=reading.decimal,
        ),
    )
