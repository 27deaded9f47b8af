"""Rows that sum up other rows: fitted as data, one of them would dominate the loss."""

import re

import numpy as np

from .arrays import Floats, Mask, Texts, matches

TOTALS = "total or other summary"

TOTAL = (
    r"(?:grand |overall )?totals?(?: général| general| geral)?|totale|totaal|totalt|sum|summe|suma"
    r"|gesamt(?:summe|ergebnis)?|insgesamt|zusammen|итого|всего|mean|average|avg\.?|median"
    r"|mittelwert|durchschnitt|moyenne|promedio|[合总總]\s*[计計]|[总總][数數和]|総[計数]|計|平均[值値]?"
)
SUBTOTAL = r"sub[- ]?totals?|zwischensumme|sous-total|小\s*[计計]"
STATISTIC = r"min(?:imum)?|max(?:imum)?|count|sd|std\.?(?: ?dev\.?)?|stdev|variance|最[大小][值値]"
_MENTIONS_TOTAL = (
    r"(?is:.*(?:total|summe|gesamt|[合总總小]\s*[计計]|総[計数]|全[国國]|汇总).*|world|all)"
)


def is_label(cell: str, pattern: str) -> bool:
    return bool(re.fullmatch(rf"(?:{pattern})(?: ?[(（].*)?[:：]?", cell, re.IGNORECASE))


def find_sums(columns: list[Floats], labels: Texts | None) -> Mask:
    """Rows that the arithmetic gives away. A label that mentions a total lowers the bar."""
    count = len(columns[0])
    sums = np.zeros(count, bool)
    if count < 3:
        return sums
    hinted = sums.copy() if labels is None else matches(labels, _MENTIONS_TOTAL)
    if hinted.any():
        sums |= _subtotals(columns, hinted)
    for edge in (count - 1, 0):
        others = ~sums
        others[edge] = False
        tolerance = 0.01 if hinted[edge] else 1e-9  # published figures are rounded
        rest = slice(0, edge) if edge else slice(1, None)
        agreeing = sum(
            _equal(column[edge], _sum(column[rest], others[rest]), tolerance) for column in columns
        )
        present = sum(not np.isnan(column[edge]) for column in columns)
        # 1, 2, 3 and 2, 4, 6 end in their sums by chance.
        convincing = 2 * agreeing > present and others.sum() >= (4 if agreeing > 1 else 8)
        sums[edge] |= convincing or (hinted[edge] and agreeing > 0)
    return sums


def _sum(values: Floats, where: Mask) -> Floats:
    """NaN unless several values add up: one value may simply be repeated."""
    where = where & (np.abs(values) > 0)
    return np.array(np.sum(values, where=where) if np.count_nonzero(where) > 1 else np.nan)


def _subtotals(columns: list[Floats], hinted: Mask) -> Mask:
    """Hinted rows that equal the sum of the rows since the last hinted one."""
    found = np.zeros(len(hinted), bool)
    for column in columns:
        running = np.nancumsum(np.where(hinted, 0, column))[hinted]
        found[hinted] |= _equal(column[hinted], np.diff(running, prepend=0), 1e-6)
    return found & (2 * found.sum() >= hinted.sum())


def _equal(values: Floats, sums: Floats, tolerance: float) -> Mask:
    return np.abs(values - sums) < tolerance * np.abs(sums)
