"""One column of text → numbers, or the reason why it has none."""

from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..limits import MAX_MAGNITUDE
from ..support import Floats, Ints, on_all_cores, report
from ..table import Reading
from .arrays import (
    SHORT_ROWS,
    Mask,
    Texts,
    among,
    differs,
    filled,
    has_digit_at,
    has_mark,
    magnitude,
    matches,
    only,
    pick,
    spread,
    to_floats,
)
from .cells import ACCOUNTING_ZERO, BLANKS, MISSING, CellKind, kinds_of, missing_mark
from .dates import read_dates
from .decimal_marks import AMBIGUOUS, customary_mark, shown_mark
from .numbers import read_numbers

SAMPLED_CELLS = 60
UNREADABLE_SHARE = 0.2  # past this, a column is text with some numbers in it
FEW_CELLS, FEW_SHARE = 10, 0.05  # in another unit: no more than the greater of these
MIN_CELLS_TO_FORGIVE = 3  # from this many cells, one unreadable cell never spoils a column
LISTED_LINES = 10  # in a note
QUOTED_LENGTH = 40  # characters of a cell, in a message


class Column(NamedTuple):
    """A converted column, and the conventions that it was read by."""

    content: Floats | Texts
    note: str = ""
    unusable: str = ""  # why it cannot be fitted, in which case `content` is text
    decimal: str | None = None
    day_first: bool | None = None


@dataclass(frozen=True)
class ColumnReader:
    """Converts the columns of one table. `lines` has each row's line number, for messages."""

    lines: Ints
    request: Reading
    separator: str | None
    file_mark: str | None  # the decimal mark that the file's cells prove

    @property
    def likely_mark(self) -> str:
        """The decimal mark to try first: as requested, as proved, or as goes with the separator."""
        return self.request.decimal or self.file_mark or ("," if self.separator == ";" else ".")

    def read_all(self, columns: list[Texts]) -> list[Column | None]:
        """`read` each column, and report the progress."""
        if len(self.lines) >= SHORT_ROWS:  # in shorter columns, most work holds the GIL
            return on_all_cores(self.read, columns)
        done: list[Column | None] = []
        for cells in columns:
            report(len(done) / len(columns))
            done.append(self.read(cells))
        return done

    def read(self, cells: Texts) -> Column | None:
        """Try plain numbers, then dates, then formatted numbers. None for an empty column."""
        if cells.null_count == len(cells):
            return None
        with suppress(pa.ArrowInvalid):
            return self._checked(cells, Column(to_floats(cells, self.likely_mark)), [])

        notes = []
        wordy = ~has_digit_at(cells, 0, -1)  # only these can be blank, missing or a dash
        if (zeros := among(cells, wordy, ACCOUNTING_ZERO)).any():
            cells = pc.if_else(pa.array(zeros), "0", cells)
            notes.append("accounting dashes read as 0")
        cells = pc.utf8_trim(cells, BLANKS)
        if wordy.any():
            cells = only(cells, differs(cells, ""))
        if cells.null_count == len(cells):
            return None
        present = only(cells, ~among(cells, wordy, f"(?i:{MISSING}|x)"))  # x: withheld
        with suppress(pa.ArrowInvalid):
            return self._checked(cells, Column(to_floats(present, self.likely_mark)), notes)

        sample = _sample(present)
        kinds = kinds_of(sample)
        if word := missing_mark(sample, kinds):
            marked = filled(present) & ~differs(present, word)
            notes.append(self.missing_note(marked, _quote(cells, marked)))
            present = only(present, ~marked)
            sample = _sample(present)
            kinds = kinds_of(sample)
        if kinds.count(CellKind.DATE) >= len(sample) / 2:
            return self._as_dates(cells, present, notes)
        if kinds.count(CellKind.WORD) > len(sample) / 2:
            where = filled(cells) & ~differs(cells, sample[kinds.index(CellKind.WORD)])
            return Column(cells, unusable=f"It holds text, such as {self._example(cells, where)}.")
        return self._as_numbers(cells, present, sample, notes)

    def _as_dates(self, cells: Texts, present: Texts, notes: list[str]) -> Column:
        dates = read_dates(present, self.request.day_first)
        if dates.ambiguous:
            return Column(
                cells,
                unusable="Day and month cannot be told apart in dates such as "
                f"{self._example(cells, filled(present))}. Choose which comes first.",
            )
        column = Column(dates.values, day_first=dates.day_first)
        return self._checked(cells, column, notes + dates.notes, filled(present))

    def _as_numbers(
        self, cells: Texts, present: Texts, sample: list[str], notes: list[str]
    ) -> Column:
        if len(sample) == SAMPLED_CELLS:  # the few cells that have a mark may not be among them
            sample = sample + _sample(present, has_mark(present))
        sample = list(dict.fromkeys(sample))
        mark = (
            self.request.decimal
            or shown_mark(sample, self.separator)
            or self.file_mark
            or customary_mark(sample, self.separator)
        )
        if mark is None:
            example = self._example(cells, matches(cells, f".*{AMBIGUOUS.pattern}.*"))
            return Column(
                cells,
                unusable=f"The mark in numbers such as {example} could set off decimals or "
                "thousands. Choose the decimal mark.",
            )
        values, removed, stray = read_numbers(present, mark)
        notes = notes + removed
        if stray.any():
            values[stray] = np.nan
            lost = np.isnan(values[filled(present)])
            are_few = lost.sum() <= FEW_CELLS or lost.mean() <= FEW_SHARE
            # Categories such as 1Fam and 2Fam are no measurements: the rest would not vary.
            varies = np.fmax.reduce(values) > np.fmin.reduce(values)
            if lost.mean() > UNREADABLE_SHARE or not (are_few and varies):
                example = self._example(cells, stray)
                return Column(cells, unusable=f"It mixes units or currencies, as in {example}.")
            listed = self.missing_note(stray, "other-unit")
            notes.append(f"{listed}, such as {_quote(cells, stray)}")
        marked = any("." in cell or "," in cell for cell in sample)
        column = Column(values, decimal=mark if marked else None)
        return self._checked(cells, column, notes, filled(present) & ~stray)

    def _checked(
        self, cells: Texts, column: Column, notes: list[str], present: Mask | None = None
    ) -> Column:
        """The column with its notes, unless too little of it can be used."""
        values = column.content
        if present is not None and (unreadable := present & np.isnan(values)).any():
            count, example = unreadable.sum(), self._example(cells, unreadable)
            forgiven = 1 if present.sum() >= MIN_CELLS_TO_FORGIVE else 0
            if count > max(UNREADABLE_SHARE * present.sum(), forgiven):
                reason = f"{count:,} of its {present.sum():,} cells cannot be read like the rest"
                reason = reason if count < present.sum() else "Its cells cannot be read as numbers"
                return Column(cells, unusable=f"{reason}, such as {example}.")
            missing = self.missing_note(unreadable, "unreadable")
            notes = [*notes, f"{missing}, such as {_quote(cells, unreadable)}"]
        largest = magnitude(values)
        if largest > MAX_MAGNITUDE:
            extreme = np.abs(values) > MAX_MAGNITUDE
            too_large = extreme & matches(cells, r".*\d.*")
            if too_large.any():
                return Column(
                    cells,
                    unusable=f"It holds values too large to square, such as "
                    f"{self._example(cells, too_large)}; the limit is {MAX_MAGNITUDE:g}.",
                )
            values[extreme] = np.nan
            notes = [*notes, self.missing_note(extreme, "infinite")]
        if not np.isfinite(largest) and np.isnan(values).all():
            example = self._example(cells, filled(cells))
            return Column(cells, unusable=f"All its values are missing, such as {example}.")
        note = "; ".join(notes)
        return column._replace(note=f"{note[0].upper()}{note[1:]}." if note else "")

    def _example(self, cells: Texts, where: Mask) -> str:
        return f"{_quote(cells, where)} on line {self.lines[np.argmax(where)]}"

    def missing_note(self, where: Mask, adjective: str) -> str:
        """A note that counts these cells and lists their lines; empty if there are none."""
        lines = self.lines[where]
        if not len(lines):
            return ""
        listed = ", ".join(map(str, lines[:LISTED_LINES]))
        if len(lines) > LISTED_LINES:
            listed += ", …"
        s = "s" if len(lines) > 1 else ""
        return f"{len(lines):,} {adjective} cell{s} read as missing (line{s} {listed})"


def _quote(cells: Texts, where: Mask) -> str:
    text = " ".join((cells[int(np.argmax(where))].as_py() or "").split())
    if len(text) > QUOTED_LENGTH:
        text = text[: QUOTED_LENGTH - 1] + "…"
    return f"“{text}”"


def _sample(cells: Texts, where: Mask | None = None) -> list[str]:
    """Some cells from all over the column; by default, of those that are not empty."""
    rows = np.flatnonzero(filled(cells) if where is None else where)
    return pick(cells, rows[spread(len(rows), SAMPLED_CELLS)])
