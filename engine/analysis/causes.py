"""Which columns make the valley narrow.

Each cause has a `factor`: about how much it alone multiplies the condition number.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..model import Problem, Term, column_norms
from ..support import may_overflow

NOTABLE = 10  # the factor from which a cause is named
ALIKE = 0.9  # the correlation from which one column is nearly a copy of another
IDENTICAL = 1 - 1e-14
TAKES_PART = 0.2  # of the largest entry in the flattest direction
IN_NULL_SPACE = 1e-8  # of the largest entry in a direction that changes nothing


class ColumnSize(NamedTuple):
    """A term, and the RMS of its column as the optimizer sees it."""

    term: Term
    size: float


@dataclass(frozen=True)
class UnequalSizes:
    """Curvature grows as the square of a column's size."""

    factor: float
    largest: ColumnSize
    smallest: ColumnSize


@dataclass(frozen=True)
class FarFromZero:
    """A column whose mean is many deviations from zero is nearly the intercept's column."""

    factor: float
    name: str
    deviations: float


@dataclass(frozen=True)
class NearCopy:
    """Two columns are highly correlated."""

    factor: float
    original: str
    copy: str
    correlation: float


@dataclass(frozen=True)
class NearSum:
    """Some mixture of these columns is nearly zero."""

    factor: float
    names: tuple[str, ...]


Cause = UnequalSizes | FarFromZero | NearCopy | NearSum


@may_overflow
def find_causes(problem: Problem) -> list[Cause]:
    """Worst first."""
    if problem.ridge:  # the columns are what they are, but the penalty may have cured them
        cured = problem.spectrum.condition_number < NOTABLE
        return [] if cured else find_causes(problem.with_ridge(0))
    found = [_unequal_sizes(problem), _far_from_zero(problem), _alike(problem)]
    notable = [cause for cause in found if cause and cause.factor >= NOTABLE]
    return sorted(notable, key=lambda cause: -cause.factor)


def dependent_columns(problem: Problem) -> list[str]:
    """Those that can be made from one another, so that there are many optima."""
    null = abs(problem.null_space * column_norms(problem.root)[:, None])
    involved = (null > IN_NULL_SPACE * null.max(axis=0, initial=0)).any(axis=1)
    return [name for name, is_in in zip(problem.design.names, involved, strict=True) if is_in]


def _unequal_sizes(problem: Problem) -> Cause | None:
    sizes = np.linalg.norm(problem.root, axis=0) / np.sqrt(problem.rows)
    ends = sizes.argmax(), np.where(sizes > 0, sizes, np.inf).argmin()
    largest, smallest = (ColumnSize(problem.design.terms[j], sizes[j]) for j in ends)
    if not smallest.size:
        return None
    return UnequalSizes((largest.size / smallest.size) ** 2, largest, smallest)


def _far_from_zero(problem: Problem) -> Cause | None:
    design = problem.design
    if not design.intercept:
        return None
    mean, deviation = (design.moments.mean - problem.scaler.shift), design.moments.deviation
    distances = np.where(deviation > 0, abs(mean) / deviation, 0)[:-1]
    far = distances.argmax()
    return FarFromZero(4 * distances[far] ** 2, design.names[far], distances[far])


def _alike(problem: Problem) -> Cause | None:
    design = problem.design
    names = design.names[design.intercept :]
    if len(names) < 2:
        return None
    standard = problem.rescaled("standard")
    left_after_scaling = standard.spectrum.condition_number
    unit = (standard.root / column_norms(standard.root))[:, design.intercept :]
    correlations = np.triu(unit.T @ unit, 1)
    first, second = np.unravel_index(abs(correlations).argmax(), correlations.shape)
    if ALIKE < abs(correlation := correlations[first, second]) < IDENTICAL:
        return NearCopy(left_after_scaling, names[first], names[second], correlation)
    flattest = abs(standard.spectrum.directions[design.intercept :, -1])
    mixed = [j for j in np.argsort(-flattest) if flattest[j] >= TAKES_PART * flattest.max()]
    return NearSum(left_after_scaling, tuple(names[j] for j in mixed))
