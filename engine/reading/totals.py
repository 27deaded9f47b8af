"""Rows that sum up other rows: fitted as data, one of them would dominate the loss."""

import math
import re
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from ..support import Floats
from .arrays import Mask, Texts, matches, spread

TOTALS = "total or other summary"

EDGE_ROWS = 5  # the most summaries in a block at either end
MIN_OTHERS = 5  # with fewer other rows, a labelled row can match them by chance
MIN_OTHERS_TO_ASK = 3  # 1, 2, 3 ends in its sum
MAX_ROUNDING = 0.1  # of the sum or the deviation: in coarse columns, any row would match
MAX_CHANCE = 1e-3  # that an ordinary row matches as well; above it, the row is only asked about
MAX_DECIMALS = 9
SAMPLED_VALUES = 100  # to find a column's last digit
SUBTOTAL_TOLERANCE = 1e-6  # relative
AGREEING_UNDER_TOTAL = 0.25  # of its numbers, if the label mentions a total; otherwise over half

_SCALES = 10.0 ** np.arange(MAX_DECIMALS)[:, None]
_GAP = "[ \u3000]*"  # short labels are spread to the width of the others
TOTAL = (
    r"(?:grand |overall )?totals?(?: général| general| geral)?|totale|totaal|totalt|sum|summe|suma"
    rf"|gesamt(?:summe|ergebnis)?|insgesamt|zusammen|итого|всего|[合总總総]{_GAP}[计計数數和]|計"
)
SUBTOTAL = f"sub[- ]?totals?|zwischensumme|sous-total|小{_GAP}[计計]"
STATISTIC = (
    r"mean|average|avg\.?|median|mittelwert|durchschnitt|moyenne|promedio|平均[值値]?"
    r"|min(?:imum)?|max(?:imum)?|count|sd|std\.?(?: ?dev\.?)?|stdev|variance|最[大小][值値]"
)
_MENTIONS_TOTAL = (
    f"(?is:world|all|.*(?:total|summe|gesamt|汇总|[合总總総小]{_GAP}[计計数]|全{_GAP}[国國]).*)"
)


def is_label(cell: str, pattern: str) -> bool:
    """Whether the cell is `pattern` in any case, perhaps followed by a bracket or a colon."""
    return bool(re.fullmatch(rf"(?:{pattern})(?: ?[(（].*)?[:：]?", cell, re.IGNORECASE))


class _Column(NamedTuple):
    """A column with its sums, from which those of all but a few rows follow at once."""

    values: Floats
    present: int
    total: float
    squares: float
    last_digit: float

    @classmethod
    def of(cls, values: Floats) -> "_Column":
        known = values[~np.isnan(values)] if np.isnan(values.sum()) else values
        digit = _last_digit(known[spread(len(known), SAMPLED_VALUES)])
        squares = np.einsum("i,i", known, known)  # `@` would leave BLAS's threads spinning
        return cls(values, len(known), known.sum(), float(squares), digit)

    def is_summed_up(self, row: int, block: list[int], sum_only: bool) -> bool:
        """Whether `row` holds the sum, mean or deviation of the rows outside `block`."""
        apart = self.values[block][~np.isnan(self.values[block])]
        count, total = self.present - len(apart), self.total - apart.sum()
        if count < 2:
            return False
        value, own_digit = self.values[row], _last_digit(self.values[[row]])
        rounding = (count * self.last_digit + own_digit) / 2
        if abs(value - total) < min(rounding, MAX_ROUNDING * abs(total)):
            return True
        if sum_only:
            return False
        mean = total / count
        scatter = max(self.squares - apart @ apart - mean * total, 0)
        deviations = np.sqrt(scatter / np.array([count, count - 1]))
        rounding = (self.last_digit / np.sqrt(count) + own_digit) / 2  # errors cancel in a mean
        nearest = np.abs(value - np.array([mean, *deviations])).min()
        return nearest < min(rounding, MAX_ROUNDING * deviations[0])

    def chance(self, row: int) -> float:
        """About how likely an ordinary row is to match the mean to this row's digits."""
        others = np.delete(self.values, row)
        low, high = float(np.nanmin(others)), float(np.nanmax(others))
        if not low <= self.values[row] <= high:
            return 0.0  # no ordinary row
        return _last_digit(self.values[[row]]) / (high - low or 1)


def _last_digit(values: Floats) -> float:
    """The place of the last digit that any of the values uses, such as 0.01."""
    exact = (np.rint(_SCALES * values) / _SCALES == values).all(axis=1)
    return 10.0 ** -(int(exact.argmax()) if exact.any() else MAX_DECIMALS)


class _Evidence(NamedTuple):
    """What shows a row to be a summary. A `block` is the rows that the summary would not cover."""

    columns: list[_Column]
    labels: Mapping[int, str]
    rows: int

    def agreeing(self, row: int, block: list[int]) -> float:
        """The share of the row's numbers that sum up their columns."""
        present = [column for column in self.columns if not np.isnan(column.values[row])]
        sum_only = row not in self.labels
        hits = sum(column.is_summed_up(row, block, sum_only) for column in present)
        return hits / max(len(present), 1)

    def proves(self, row: int, block: list[int]) -> bool:
        """Whether this labelled row is surely a summary."""
        label = self.labels[row]
        if re.fullmatch(_MENTIONS_TOTAL, label):
            return is_label(label, TOTAL) or self.agreeing(row, block) >= AGREEING_UNDER_TOTAL
        if self.rows - len(block) < MIN_OTHERS or self.agreeing(row, block) <= 1 / 2:
            return False
        if len(self.labels) <= EDGE_ROWS or re.search(rf"\b(?:{STATISTIC})\b", label, re.I):
            return True
        # In a list of names every row has a label, and a pupil can be average by chance.
        matching = (each for each in self.columns if each.is_summed_up(row, block, sum_only=False))
        return math.prod(column.chance(row) for column in matching) < MAX_CHANCE

    def summaries_at(self, edge: range, found: list[int]) -> list[int]:
        """The longest block of summaries that `edge` starts with, besides those `found`."""
        for size in range(min(EDGE_ROWS, self.rows - len(found) - 2), 0, -1):
            block = list(edge[:size])
            if all(row in self.labels for row in block):
                unproved = [row for row in block if not self.proves(row, found + block)]
                # Beside a summary, a row labelled Max is one too.
                are_statistics = all(is_label(self.labels[row], STATISTIC) for row in unproved)
                if unproved != block and are_statistics:
                    return block
        return []


def find_summaries(numbers: list[Floats], labels: Mapping[int, str]) -> tuple[list[int], list[int]]:
    """The positions of the summaries at the table's edges, and of rows that may be one.

    `labels` has the label of each row near an edge that has one of its own.
    """
    count = len(numbers[0])
    evidence = _Evidence([_Column.of(values) for values in numbers], labels, count)
    found = evidence.summaries_at(range(count)[::-1], [])
    found += evidence.summaries_at(range(count), found)
    if count - len(found) <= MIN_OTHERS_TO_ASK:
        return found, []
    return found, [
        row
        for row in sorted({0, count - 1} - set(found))
        if is_label(labels.get(row, ""), STATISTIC) or evidence.agreeing(row, [*found, row]) > 1 / 2
    ]


def find_subtotals(columns: list[Floats], labels: Texts) -> Mask:
    """Rows whose label mentions a total, and that sum the rows since the last such one."""
    hinted = matches(labels, _MENTIONS_TOTAL)
    found = np.zeros(len(hinted), bool)
    for column in columns if hinted.any() else ():
        sums = np.diff(np.nancumsum(np.where(hinted, 0, column))[hinted], prepend=0)
        found[hinted] |= np.abs(column[hinted] - sums) < SUBTOTAL_TOLERANCE * np.abs(sums)
    return found & (found.sum() >= hinted.sum() / 2)  # fewer may agree by chance
