"""Delimited text → grid."""

import re

import numpy as np
import pyarrow.compute as pc

from ..errors import InputError
from .arrays import to_numpy
from .grid import MARGIN, Grid, check_size
from .parsing import parse
from .separators import find_separator, sample_lines, try_split


def split_text(text: bytes, separator: str | None) -> Grid:
    """The cells of UTF-8 text; None finds the separator."""
    text = _tidy_lines(text)
    line_count = int(np.count_nonzero(np.frombuffer(text, np.uint8) == ord("\n")))
    check_size(line_count, 1, MARGIN)
    sample = sample_lines(text)
    separator = separator or find_separator(sample)
    split = try_split(sample, separator)
    check_size(line_count, split.greatest_width, MARGIN)

    text, delimiter = _tidy_separators(text, separator, sample)
    columns, widths = parse(text, delimiter, split.usual_width, split.greatest_width)
    heights = np.ones(len(widths), np.int64)
    if len(widths) < line_count:
        for column in columns:
            heights += to_numpy(pc.count_substring(column, "\n").fill_null(0))
    last_lines = np.cumsum(heights)
    grid = Grid(columns, last_lines - heights + 1, last_lines, widths, separator)
    if last_lines[-1] > len(grid):
        _check_quotes(text, delimiter, grid)
    return grid


def _tidy_lines(text: bytes) -> bytes:
    """One row to a line, and every line ending in LF or CRLF."""
    text = text.replace(b"\0", b"")
    if b"\r" in text and re.search(rb"\r(?!\n)", text):
        text = re.sub(rb"\r\r?\n|\r", b"\n", text)
    return text if text.endswith(b"\n") else text + b"\n"


def _tidy_separators(text: bytes, separator: str, sample: list[str]) -> tuple[bytes, str]:
    """Text as Arrow's parser expects it: one byte between cells, and a quote right after it."""
    if separator == "，":
        text, separator = text.replace("，".encode(), b","), ","
    if separator == " ":
        text = b"\n" + text.translate(bytes.maketrans(b"\t", b" "), b"\r")
        while b"  " in text:
            text = text.replace(b"    ", b" ").replace(b"  ", b" ")
        text = text.replace(b" \n", b"\n").replace(b"\n ", b"\n").replace(b"\n# ", b"\n#")[1:]
    elif any(separator + " " in line for line in sample):
        text = re.sub(re.escape(separator).encode() + b' +"', separator.encode() + b'"', text)
    return text, separator


def _check_quotes(text: bytes, delimiter: str, grid: Grid) -> None:
    """A stray quote swallows the rows below it, and Arrow does not complain."""
    lines = text.split(b"\n")
    cell = f'(?:"(?:[^"]++|"")*+"|(?!")[^{delimiter}\\n]*+)'
    record = re.compile(f"{cell}(?:[{delimiter}]{cell})*+\\r?".encode())
    tall = grid.last_lines > grid.lines
    for first, last in zip(grid.lines[tall].tolist(), grid.last_lines[tall].tolist(), strict=True):
        if not record.fullmatch(b"\n".join(lines[first - 1 : last])):
            raise InputError(f"A quote opens on line {first:,} and is never closed.")
