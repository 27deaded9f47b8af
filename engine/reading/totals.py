"""Rows that sum up other rows: fitted as data, one of them would dominate the loss."""

import math
import re
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from .arrays import Floats, Mask, Texts, matches, spread

TOTALS = "total or other summary"

EDGE_ROWS = 5  # the most summaries in a block at either end
MIN_OTHERS = 5  # with fewer other rows, a labelled row can match them by chance
MIN_OTHERS_TO_ASK = 3  # 1, 2, 3 ends in its sum
MAX_ROUNDING = 0.1  # of the sum or the deviation: in coarse columns, any row would match
MAX_CHANCE = (
    1e-3  # that an ordinary row matches as well; above it, the row stays and is asked about
)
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
        if not np.nanmin(others) <= self.values[row] <= np.nanmax(others):
            return 0.0  # no ordinary row
        return _last_digit(self.values[[row]]) / (np.nanmax(others) - np.nanmin(others) or 1)


def _last_digit(values: Floats) -> float:
    """The place of the last digit that any of the values uses, such as 0.01."""
    exact = (np.rint(_SCALES * values) / _SCALES == values).all(axis=1)
    return 10.0 ** -(int(exact.argmax()) if exact.any() else MAX_DECIMALS)


def find_summaries(numbers: list[Floats], labels: Mapping[int, str]) -> tuple[list[int], list[int]]:
    """The positions of the summaries at the table's edges, and of rows that may be one.

    `labels` has the label of each row near an edge that has one of its own.
    """
    columns, count = [_Column.of(values) for values in numbers], len(numbers[0])

    def agreeing(row: int, block: list[int]) -> float:
        present = [column for column in columns if not np.isnan(column.values[row])]
        hits = sum(column.is_summed_up(row, block, row not in labels) for column in present)
        return hits / max(len(present), 1)

    def is_summary(row: int, block: list[int]) -> bool:
        if re.fullmatch(_MENTIONS_TOTAL, labels[row]):
            needed = AGREEING_UNDER_TOTAL
            return is_label(labels[row], TOTAL) or agreeing(row, block) >= needed
        if count - len(block) < MIN_OTHERS or agreeing(row, block) <= 1 / 2:
            return False
        # In a list of names every row has a label, and a pupil can be average by chance.
        is_one_of_many = len(labels) > EDGE_ROWS and not re.search(
            rf"\b(?:{STATISTIC})\b", labels[row], re.I
        )
        matching = (column for column in columns if column.is_summed_up(row, block, False))
        return not is_one_of_many or math.prod(each.chance(row) for each in matching) < MAX_CHANCE

    found: list[int] = []
    edges = (range(count - 1, -1, -1), range(count))
    for edge in edges:
        for size in range(min(EDGE_ROWS, count - len(found) - 2), 0, -1):
            block = list(edge[:size])
            if all(row in labels for row in block):
                unproved = [row for row in block if not is_summary(row, found + block)]
                # Beside a summary, a row labelled Max is one too.
                if unproved != block and all(is_label(labels[at], STATISTIC) for at in unproved):
                    found += block
                    break
    if count - len(found) <= MIN_OTHERS_TO_ASK:
        return found, []
    return found, [
        row
        for row in sorted({0, count - 1} - set(found))
        if is_label(labels.get(row, ""), STATISTIC) or agreeing(row, [*found, row]) > 1 / 2
    ]


def find_subtotals(columns: list[Floats], labels: Texts) -> Mask:
    """Rows whose label mentions a total, and that sum the rows since the last such one."""
    hinted = matches(labels, _MENTIONS_TOTAL)
    found = np.zeros(len(hinted), bool)
    for column in columns if hinted.any() else ():
        sums = np.diff(np.nancumsum(np.where(hinted, 0, column))[hinted], prepend=0)
        found[hinted] |= np.abs(column[hinted] - sums) < SUBTOTAL_TOLERANCE * np.abs(sums)
    return found & (found.sum() >= hinted.sum() / 2)  # fewer may agree by chance
