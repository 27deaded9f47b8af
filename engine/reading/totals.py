"""Rows that sum up other rows: fitted as data, one of them would dominate the loss."""

import re

import numpy as np

from .arrays import Floats, Mask, Texts, filled, matches

TOTALS = "total or other summary"

MIN_ROWS = 3  # two values and their sum
# Relative tolerances. A row is "hinted" if its label, or the lack of one, suggests a total.
HINTED_TOLERANCE = 0.002  # published figures are rounded
UNHINTED_TOLERANCE = 1e-9
SUBTOTAL_TOLERANCE = 1e-6
HINTED_AGREEING_SHARE = 0.25  # of the columns; without a hint, most have to agree
# 1, 2, 3 and 2, 4, 6 end in their sums by chance, so a row without a hint must sum up this many.
MIN_SUMMED_ROWS = 4
MIN_SUMMED_ROWS_IN_ONE_COLUMN = 8

_GAP = "[ \u3000]*"  # short labels are spread to the width of the others
TOTAL = (
    r"(?:grand |overall )?totals?(?: général| general| geral)?|totale|totaal|totalt|sum|summe|suma"
    r"|gesamt(?:summe|ergebnis)?|insgesamt|zusammen|итого|всего|mean|average|avg\.?|median"
    r"|mittelwert|durchschnitt|moyenne|promedio"
    f"|[合总總総]{_GAP}[计計数數和]|計|平均[值値]?"
)
SUBTOTAL = f"sub[- ]?totals?|zwischensumme|sous-total|小{_GAP}[计計]"
STATISTIC = r"min(?:imum)?|max(?:imum)?|count|sd|std\.?(?: ?dev\.?)?|stdev|variance|最[大小][值値]"
_MENTIONS_TOTAL = (
    "(?is:world|all|.*(?:total|summe|gesamt|average|平均|汇总"
    f"|[合总總総小]{_GAP}[计計数]|全{_GAP}[国國]).*)"
)


def is_label(cell: str, pattern: str) -> bool:
    """Whether the cell is `pattern` in any case, perhaps followed by a bracket or a colon."""
    return bool(re.fullmatch(rf"(?:{pattern})(?: ?[(（].*)?[:：]?", cell, re.IGNORECASE))


def find_sums(columns: list[Floats], labels: Texts) -> Mask:
    """Rows that the arithmetic gives away. `labels` is None if the first column is numeric."""
    count = len(columns[0])
    sums = np.zeros(count, bool)
    if count < MIN_ROWS:
        return sums
    hinted = sums.copy() if labels is None else matches(labels, _MENTIONS_TOTAL)
    if hinted.any():
        sums |= _subtotals(columns, hinted)
        sums[0] |= hinted.sum() == 1 and matches(labels[:1], f"(?i:{TOTAL})")[0]
    unlabelled = np.isnan(columns[0]) if labels is None else ~filled(labels)
    hinted |= unlabelled & (unlabelled.sum() == 1)
    for edge in (count - 1, 0):
        sums[edge] |= _sums_the_rest(columns, edge, ~sums, hinted[edge])
    return sums


def _sums_the_rest(columns: list[Floats], row: int, rest: Mask, hinted: bool) -> bool:
    """Whether, in enough columns, `row` is the sum of the `rest`, or if hinted their mean."""
    rest[row] = False
    summed_rows = int(rest.sum())
    tolerance = HINTED_TOLERANCE if hinted else UNHINTED_TOLERANCE
    divisors = np.array([1, max(1, summed_rows)] if hinted else [1])
    excluded = np.flatnonzero(~rest)

    def agrees(column: Floats) -> bool:
        total = _sum(column) - _sum(column[excluded])
        if not _equal(column[row], total / divisors, tolerance).any():
            return False
        return int(np.count_nonzero(np.abs(column[rest]) > 0)) > 1  # one value may just be repeated

    present = [column for column in columns if not np.isnan(column[row])]
    agreeing = sum(map(agrees, present))
    if hinted:
        return agreeing > 0 and agreeing >= HINTED_AGREEING_SHARE * len(present)
    needed = MIN_SUMMED_ROWS if agreeing > 1 else MIN_SUMMED_ROWS_IN_ONE_COLUMN
    return agreeing > len(present) / 2 and summed_rows >= needed


def _sum(values: Floats) -> np.float64:
    total = values.sum()  # many times quicker than nansum
    return np.nansum(values) if np.isnan(total) else total


def _subtotals(columns: list[Floats], hinted: Mask) -> Mask:
    """Hinted rows that equal the sum of the rows since the last hinted one."""
    found = np.zeros(len(hinted), bool)
    for column in columns:
        running = np.nancumsum(np.where(hinted, 0, column))[hinted]
        found[hinted] |= _equal(column[hinted], np.diff(running, prepend=0), SUBTOTAL_TOLERANCE)
    if found.sum() < hinted.sum() / 2:  # so few may agree by chance
        return np.zeros_like(found)
    return found


def _equal(values: Floats, sums: Floats, tolerance: float) -> Mask:
    return np.abs(values - sums) < tolerance * np.abs(sums)
