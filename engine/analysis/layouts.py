"""The ways to read a printout: which column counts, which are the weights, and in what units.

Labels only rule columns out and say what to try first. The numbers decide.
"""

import re
from dataclasses import dataclass, replace
from itertools import permutations
from typing import NamedTuple

import numpy as np

from ..limits import MAX_STEPS
from ..model import Problem, Scaler
from ..reading import PrintedColumn, Printout
from ..support import Floats, Ints, lazy

LOSS = re.compile(r"loss|cost|mse|sse|err|(^| )j$|损失|損失|perte|coût|verlust|kosten|p[eé]rdida")
OTHER = re.compile(
    r"grad|(^| )(d|dj_d|g_?)(w|b|m|c|theta)\d?$|(^| )(lr|rate|alpha|time)|val|test|梯度"
)
INTERCEPT = re.compile(r"(^| )(b|c|bias|intercept|(w|theta|θ|beta)_?[0₀])$")
FIRST_RECORDS, CHECKED_RECORDS = 8, 40  # a search looks at the first; what it finds must fit all
LARGEST = 1e60  # past this a value is about to overflow, and so are our sums of its squares
EVERY_ORDER_UP_TO = 3  # weights
MOST_ORDERS = 24


class Printed(NamedTuple):
    """Numbers, and how far each may be from the true one."""

    values: Floats
    tolerance: Floats


class Extra(NamedTuple):
    """A column that is not a weight."""

    printed: Printed
    is_called_loss: bool


@dataclass(frozen=True, eq=False)
class Layout:
    """One reading of some records. A weight that was not printed has an infinite tolerance."""

    problem: Problem  # in the units that the weights are taken to be in
    counts: Ints  # of steps or epochs, as printed
    weights: Floats  # (records, size)
    tolerance: Floats
    extras: tuple[Extra, ...]
    columns: tuple[int, ...]  # of the printout, for the weights that it has

    def first(self, records: int) -> "Layout":
        """Only the first records, and without the extras."""
        some = slice(records)
        return replace(
            self,
            counts=self.counts[some],
            weights=self.weights[some],
            tolerance=self.tolerance[some],
            extras=(),
        )

    def in_precision(self, precision: float) -> "Layout":
        """Allowing also for the loop's own rounding, which builds up with its steps."""
        sizes = np.maximum.accumulate(abs(self.weights), axis=0)
        sizes += 0.1 * sizes.max(axis=1, keepdims=True) + 1e-30
        steps = 30 + self.counts[:, None] - min(self.counts[0], 0)
        return replace(self, tolerance=self.tolerance + precision * steps * sizes)

    @property
    def moves(self) -> bool:
        """Whether any printed weight changes."""
        return bool(np.ptp(self.weights, axis=0).any())

    @property
    def has_still_weight(self) -> bool:
        """Whether some weight never changes."""
        return not np.ptp(self.weights, axis=0).all()

    @property
    def scale(self) -> float:
        """The size of the first weights."""
        return float(abs(self.weights[:2]).max()) or 1.0


@dataclass(frozen=True, eq=False)
class Log:
    """A printout, with its counter set apart."""

    printout: Printout
    counter: int | None  # its column
    counts: Ints  # 1, 2, 3… without one
    varying: tuple[int, ...]  # the columns that may be weights or losses

    def column(self, number: int) -> PrintedColumn:
        """One of the printout's."""
        return self.printout[number]

    @lazy
    def finite(self) -> int:
        """How many records come before the first NaN or overflow."""
        fine = np.ones(len(self.counts), bool)
        for j in self.varying:
            fine &= abs(self.column(j).values) < LARGEST
        return len(fine) if fine.all() else int(fine.argmin())

    @lazy
    def checked(self) -> Ints:
        """The first finite records, then some further and further apart, up to the last."""
        last = max(self.finite, FIRST_RECORDS)
        later = np.geomspace(FIRST_RECORDS, last, CHECKED_RECORDS - FIRST_RECORDS)
        records = np.union1d(np.arange(FIRST_RECORDS), later.round().astype(np.int64) - 1)
        return records[records < self.finite]

    @lazy
    def printed(self) -> dict[int, Printed]:
        """The checked records of each column."""
        columns = {j: self.column(j) for j in self.varying}
        return {
            j: Printed(c.values[self.checked], c.rounding(self.checked)) for j, c in columns.items()
        }

    def layout(self, problem: Problem, columns: tuple[int, ...]) -> Layout:
        """With these columns as the weights. One too few leaves the intercept unprinted."""
        shape, hidden = (len(self.checked), problem.size), problem.size - len(columns)
        weights, tolerance = np.zeros(shape), np.full(shape, np.inf)
        for j, column in enumerate(columns, hidden):
            weights[:, j], tolerance[:, j] = self.printed[column]
        extras = tuple(
            Extra(self.printed[j], bool(LOSS.search(self.column(j).label)))
            for j in self.varying
            if j not in columns and not OTHER.search(self.column(j).label)
        )
        return Layout(problem, self.counts[self.checked], weights, tolerance, extras, columns)

    def orders(self, problem: Problem) -> list[tuple[int, ...]]:
        """The likeliest first: each is a column for each weight."""
        labels = {j: self.column(j).label for j in self.varying}
        free = [j for j, label in labels.items() if not (LOSS.search(label) or OTHER.search(label))]
        size = problem.size
        if len(free) == size - 1 > 0 and problem.design.intercept:
            return [tuple(free)]
        groups = [
            tuple(free[first : first + size * gap : gap])
            for gap in (1, 2)
            for first in range(len(free))
        ]
        groups = [group for group in groups if len(group) == size]
        orders = [order for group in groups for order in (group, (group[-1], *group[:-1]))]
        for group in groups:
            orders += permutations(group) if size <= EVERY_ORDER_UP_TO else [group[::-1]]
        orders.sort(key=lambda order: not INTERCEPT.search(labels[order[0]]))
        return list(dict.fromkeys(orders))[:MOST_ORDERS]


def log_of(columns: Printout, size: int) -> Log:
    """Find the counter, and set aside what never changes, such as "of 1000" or the rate."""
    records = len(columns[0].values)
    whole = [j for j, column in enumerate(columns) if _counts_up(column, len(columns) > size)]
    counter = whole[0] if whole else None
    counts = np.arange(1, records + 1) if counter is None else columns[counter].values
    others = [j for j in range(len(columns)) if j != counter]
    changing = [j for j in others if len(set(columns[j].texts)) > 1]
    # A weight that is frozen never changes either, but it has a decimal point.
    frozen = [j for j in others if j not in changing and not columns[j].texts[0].isdigit()]
    varying = sorted(changing + frozen) if len(changing + frozen) >= size else others
    return Log(columns, counter, counts.astype(np.int64), tuple(varying))


def _counts_up(column: PrintedColumn, has_spare_columns: bool) -> bool:
    values = column.values
    if not (np.isfinite(values).all() and (values == values.round()).all()):
        return False
    gaps = np.diff(values)
    if not (len(gaps) and (gaps > 0).all() and values[0] >= 0 and values[-1] <= MAX_STEPS):
        return False
    # The first and last lines are often printed out of turn.
    evenly = len(gaps) > 1 and np.ptp(gaps[1:-1] if len(gaps) > 2 else gaps) == 0
    return bool(has_spare_columns or (evenly and column.texts[0].isdigit()))


def usual_scalings(problem: Problem) -> list[Problem]:
    """The problem as given; then raw, and standardized with either deviation."""
    standard = problem.rescaled("standard")
    others = [problem.rescaled("none"), standard, with_sample_deviation(standard)]
    return [problem, *(each for each in others if not _same_units(each, problem))]


def rarer_scalings(problem: Problem) -> list[Problem]:
    """Min-max, and those that scale the target too."""
    both = problem.rescaled("standard", scale_target=True)
    minmax = [problem.rescaled("minmax", scale_target) for scale_target in (False, True)]
    return [both, with_sample_deviation(both), *minmax]


def with_sample_deviation(problem: Problem) -> Problem:
    """Divided by the deviation that pandas and Octave give, with n − 1."""
    shift, scale = problem.scaler.shift, problem.scaler.scale
    divided = scale == problem.design.moments.deviation
    divided[-1] &= problem.scale_target
    factor = (1 - 1 / max(problem.rows, 2)) ** -0.5
    scaler = Scaler(shift, scale * np.where(divided, factor, 1))
    return problem.rescaled(problem.scaling, problem.scale_target, scaler)


def _same_units(first: Problem, second: Problem) -> bool:
    one, other = first.scaler, second.scaler
    return np.array_equal(one.shift, other.shift) and np.array_equal(one.scale, other.scale)
