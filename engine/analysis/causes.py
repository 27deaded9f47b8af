"""Which columns make the valley narrow, in sentences."""

from typing import NamedTuple

import numpy as np

from ..model import Problem, column_norms
from ..support import format_number, listing, may_overflow

NOTABLE = 10  # a cause is named when it alone multiplies the condition number by about this


class Cause(NamedTuple):
    factor: float
    sentence: str


@may_overflow
def find_causes(problem: Problem) -> list[str]:
    """Worst first."""
    found = [_sizes(problem), _offset(problem), _near_copy(problem)]
    notable = [cause for cause in found if cause and cause.factor >= NOTABLE]
    return [cause.sentence for cause in sorted(notable, reverse=True)]


def dependent_columns(problem: Problem) -> list[str]:
    """Those that can be made from one another, so that there are many optima."""
    null = abs(problem.null_space * column_norms(problem.root)[:, None])
    involved = (null > 1e-8 * null.max(axis=0, initial=0)).any(axis=1)
    return [name for name, is_in in zip(problem.design.names, involved, strict=True) if is_in]


def _sizes(problem: Problem) -> Cause | None:
    sizes = np.linalg.norm(problem.root, axis=0) / np.sqrt(problem.rows)
    large, small = sizes.argmax(), np.where(sizes > 0, sizes, np.inf).argmin()
    if not sizes[small]:
        return None

    def typical(column: np.intp) -> str:
        if problem.design.intercept and column == 0:
            return "the intercept's column is all ones"
        return f"{problem.design.names[column]} is typically {format_number(sizes[column], 3)}"

    sentence = f"The columns differ in size: {typical(large)}, while {typical(small)}."
    return Cause((sizes[large] / sizes[small]) ** 2, sentence)


def _offset(problem: Problem) -> Cause | None:
    design = problem.design
    if not design.intercept:
        return None
    mean, deviation = (design.moments.mean - problem.scaler.shift), design.moments.deviation
    distances = np.where(deviation > 0, abs(mean) / deviation, 0)[:-1]
    far = distances.argmax()
    sentence = (
        f"{design.names[far]} is far from zero: its mean is {format_number(distances[far], 3)} "
        "times its "
        "standard deviation, so its weight and the intercept do nearly the same job."
    )
    return Cause(4 * distances[far] ** 2, sentence)


def _near_copy(problem: Problem) -> Cause | None:
    design = problem.design
    standard = problem.rescaled("standard")
    unit = (standard.root / column_norms(standard.root))[:, design.intercept :]
    names = design.names[design.intercept :]
    likeness = np.triu(unit.T @ unit, 1)
    first, second = np.unravel_index(abs(likeness).argmax(), likeness.shape)
    alike, left_after_scaling = likeness[first, second], standard.spectrum.condition_number
    if 0.9 < abs(alike) < 1 - 1e-14:
        sentence = (
            f"{names[second]} is nearly a copy of {names[first]} (correlation {alike:.4f}), "
            "which no scaling can undo."
        )
    else:
        flattest = abs(standard.spectrum.directions[design.intercept :, -1])
        mixed = [names[j] for j in np.argsort(-flattest) if flattest[j] >= 0.2 * flattest.max()]
        sentence = f"{listing(mixed)} nearly add up to one another, which no scaling can undo."
    return Cause(left_after_scaling, sentence) if len(names) > 1 else None
