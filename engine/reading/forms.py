"""Cells that differ only in their digits share a form, so a pattern is tried once for them all."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from ..support import Ints
from .arrays import Bytes, Mask, Texts, distinct, from_bytes, is_digit, is_mark, to_bytes

Span = tuple[int, int]  # of bytes within a cell


class Forms(NamedTuple):
    """A column's forms: $5,240.75 and $5,816.20 are both $5,111.11.

    The first digit stays, since patterns tell 0,123 from 1,123, m2 from m3 and Q1 from Q5.
    """

    texts: list[str]  # each form once
    codes: Ints  # each cell's position in `texts`
    data: Bytes  # the cells' own bytes, end to end
    offsets: Ints  # where each cell starts in `data`

    @classmethod
    def of(cls, cells: Texts) -> "Forms":
        """The form of an empty cell is the empty string."""
        data, offsets = to_bytes(cells)
        digit = is_digit(data)
        inside = np.ones(len(data) + 1, bool)  # not the first byte of a cell
        inside[offsets] = False
        follows = inside[:-1].copy()  # comes after a digit of its cell, or a digit and a mark
        follows[1:] &= digit[:-1]
        follows[1:] |= (follows & is_mark(data))[:-1] & inside[1:-1]
        masked = data - (data - ord("1")) * (digit & follows)  # those digits become 1
        texts, codes = distinct(from_bytes(masked, offsets))
        return cls(texts.to_pylist(), codes, data, offsets)

    def by_cell(self, of_forms: Sequence[bool]) -> Mask:
        """For each cell, the answer that is given for its form."""
        return np.array(of_forms)[self.codes]

    def cut(self, spans: Sequence[Span]) -> Texts:
        """From each cell, the span that is given for its form; null where that is empty."""
        starts, ends = np.array(spans, self.offsets.dtype).T
        # Every other piece lies between two spans.
        edges = np.repeat(self.offsets[:-1], 2)
        edges[::2] += starts[self.codes]
        edges[1::2] += ends[self.codes]
        wanted = pa.array(np.arange(0, len(edges), 2), mask=(starts == ends)[self.codes])
        return from_bytes(self.data, edges).take(wanted)


def byte_span(found: re.Match[str] | None, first: str, last: str) -> Span:
    """From the start of one group to the end of another; empty if they did not match."""
    if not found or found[first] is None:
        return 0, 0
    text = found.string
    return len(text[: found.start(first)].encode()), len(text[: found.end(last)].encode())
