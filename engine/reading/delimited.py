"""Delimited text → grid."""

import csv
import re
from typing import NamedTuple, Self

import numpy as np
import pyarrow.compute as pc

from ..errors import InputError
from .arrays import to_numpy
from .grid import MARGIN, Grid, check_size
from .parsing import parse
from .separators import find_separator, sample_lines, try_split

_point = re.compile(rb"\(([-+.\d]+(?:, *[-+.\d]+)+)\)[ ,;\r]*\n?")


class Text(NamedTuple):
    """UTF-8 in which every line ends in LF or CRLF."""

    content: bytes
    line_count: int

    @classmethod
    def of(cls, text: bytes) -> Self:
        text = text.replace(b"\0", b"") if b"\0" in text else text
        if b"\r" in text and _count(text, b"\r") > _count(text, b"\r\n"):
            text = text.replace(b"\r\r\n", b"\n").replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        if _point.match(text):  # typed as (1, 2), (3, 4)
            text = _point.sub(rb"\1\n", text)
        text = text if text.endswith(b"\n") else text + b"\n"
        line_count = _count(text, b"\n")
        check_size(line_count, 1, MARGIN)
        return cls(text, line_count)


def split_text(source: Text, separator: str | None) -> Grid:
    """The text's cells; None finds the separator."""
    text, line_count = source
    sample = sample_lines(text)
    separator = separator or find_separator(sample)
    usual, greatest, *_ = try_split(sample, separator)
    check_size(line_count, greatest, MARGIN)

    text, delimiter = _tidy_separators(text, separator, sample)
    columns, widths = parse(text, delimiter, usual, greatest)
    heights = np.ones(len(widths), np.int64)
    if len(widths) < line_count:
        for column in columns:
            heights += to_numpy(pc.count_substring(column, "\n").fill_null(0))
    last_lines = np.cumsum(heights)
    grid = Grid(columns, last_lines - heights + 1, last_lines, widths, separator)
    if last_lines[-1] > len(grid):
        _check_quotes(text, delimiter, grid)
    return grid


def _count(text: bytes, mark: bytes) -> int:
    """As `bytes.count` for one or two bytes, but several times quicker."""
    codes = np.frombuffer(text, np.uint8)
    count = 0
    for start in range(0, len(codes), 2**18):
        block = codes[start : start + 2**18 + len(mark) - 1]
        found = (
            block == mark[0] if len(mark) == 1 else (block[:-1] == mark[0]) & (block[1:] == mark[1])
        )
        count += int(np.count_nonzero(found))
    return count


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
    tall = grid.last_lines > grid.lines
    for first, last in zip(grid.lines[tall].tolist(), grid.last_lines[tall].tolist(), strict=True):
        record = b"\n".join(lines[first - 1 : last]).decode()
        try:
            next(csv.reader([record], delimiter=delimiter, strict=True))
        except csv.Error:
            raise InputError(f"A quote opens on line {first:,} and is never closed.") from None
