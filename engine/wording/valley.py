"""The shape of the loss, and the columns that give it that shape."""

from collections.abc import Sequence

from ..analysis import (
    ILL_CONDITIONED,
    Cause,
    ColumnSize,
    FarFromZero,
    NearCopy,
    NearSum,
    Theory,
    UnequalSizes,
)
from ..model import Intercept
from ..support import format_number, listing


def cause_sentence(cause: Cause) -> str:
    """One reason why the valley is narrow."""
    match cause:
        case UnequalSizes(largest=largest, smallest=smallest):
            return f"The columns differ in size: {_size(largest)}, while {_size(smallest)}."
        case FarFromZero(name=name, deviations=deviations):
            return (
                f"{name} is far from zero: its mean is {format_number(deviations, 3)} times its "
                "standard deviation, so its weight and the intercept do nearly the same job."
            )
        case NearCopy(original=original, copy=copy, correlation=correlation):
            return (
                f"{copy} is nearly a copy of {original} (correlation {correlation:.4f}), "
                "which no scaling can change."
            )
        case NearSum(names=names):
            return f"{listing(names)} nearly add up to one another, which no scaling can change."


def _size(column: ColumnSize) -> str:
    if isinstance(column.term, Intercept):
        return "the intercept's column is all ones"
    return f"{column.term.name} is typically {format_number(column.size, 3)}"


def shape_paragraph(theory: Theory, causes: Sequence[str]) -> str:
    """The condition number, its causes, and what the method makes of it."""
    condition, method = theory.problem.spectrum.condition_number, theory.setup.method
    if format_number(condition, 3) == "1":
        return "It is equally steep in every direction (condition number 1), so one rate suits all."
    shape = "a narrow valley" if condition >= ILL_CONDITIONED else "a fairly round bowl"
    sentences = [
        f"It is {shape}: {format_number(condition, 2)} times as steep in its steepest direction "
        "as in its flattest. That ratio is the condition number. The steep direction limits the "
        "rate, and the flat one then decides how many steps are needed.",
        *causes,
    ]
    if theory.problem.ridge:
        plain = format_number(theory.problem.with_ridge(0).spectrum.condition_number, 2)
        sentences.append(
            f"The penalty is part of this shape: without it, the condition number is {plain}."
        )
    if method.is_adaptive:
        sentences.append(
            f"{method.label} gives each weight its own step size, which cancels the columns' sizes "
            f"and leaves a condition number of {format_number(theory.felt_condition_number, 2)}."
        )
    if method.divides_by_curvature:
        sentences.append("Newton's method divides by the steepness, so none of this slows it.")
    return " ".join(sentences)


def many_optima_paragraph(dependent_columns: Sequence[str]) -> str:
    """Empty if there is one optimum."""
    if not dependent_columns:
        return ""
    names = listing(dependent_columns, 6)
    if len(dependent_columns) == 1:
        cause = f"{names} is all zeros here"
    else:
        cause = f"{names} can be made from one another on these rows"
    return (
        f"{cause}, so many sets of weights fit equally well. The run is compared with the nearest."
    )
