"""A table of data, with an account of how it was read."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from hashlib import sha256
from typing import NamedTuple

import pandas as pd
import pyarrow as pa

from .support import lazy


@dataclass(frozen=True)
class Reading:
    """How a file is read. As a request, None means "work it out"; as a report, "does not apply"."""

    encoding: str | None = None
    separator: str | None = None  # " " stands for any run of spaces and tabs
    decimal: str | None = None
    header_row: int | None = None  # the line that holds the names, from 1; 0 for none
    sheet: str | None = None  # or the member of a ZIP archive
    day_first: bool | None = None
    sideways: bool = False  # each row is a variable
    put_back: tuple[int, ...] = ()  # lines to take as rows, though they would be left out


class LeftOut(NamedTuple):
    """Lines of the file that are not rows of the table."""

    reason: str
    lines: tuple[int, ...]


@dataclass(frozen=True, eq=False)
class Table:
    """`frame` is indexed by line number in the file; usable columns are float64, missing NaN."""

    frame: pd.DataFrame
    reading: Reading = field(default_factory=Reading)
    sheets: tuple[str, ...] = ()
    unusable: Mapping[str, str] = field(default_factory=dict)  # column → why it cannot be fitted
    notes: Mapping[str, str] = field(default_factory=dict)  # column → how its cells were converted
    left_out: tuple[LeftOut, ...] = ()
    possible_sums: tuple[int, ...] = ()  # lines that are kept, though they look like a summary
    warnings: tuple[str, ...] = ()  # about the file as a whole

    @lazy
    def usable(self) -> tuple[str, ...]:
        """The names of the columns that can be fitted, in the file's order."""
        return tuple(name for name in self.frame.columns if name not in self.unusable)

    @lazy
    def undecided(self) -> tuple[str, ...]:
        """The columns that wait for a choice of decimal mark or date order."""
        return tuple(name for name, reason in self.unusable.items() if ". Choose " in reason)

    @lazy
    def digest(self) -> str:
        """A hash of the content: tables with equal digests give equal fits."""
        content = sha256(repr(list(self.frame.columns)).encode())
        content.update(self.frame.index.to_numpy().tobytes())
        for name in self.usable:
            content.update(self.frame[name].to_numpy().tobytes())
        for name in self.unusable:
            for chunk in pa.chunked_array(pa.array(self.frame[name])).chunks:
                content.update(repr((chunk.offset, len(chunk))).encode())
                for buffer in filter(None, chunk.buffers()):
                    content.update(buffer)
        return content.hexdigest()
