"""Newton's direction, the gradient divided by the Hessian.

g = (XᵀX)⁻¹ Xᵀ(Xw − y) = R⁻¹(Rw − z) = w − optimum
"""

from typing import NamedTuple

from ..model import RANK_TOLERANCE, Problem
from ..support import Floats
from .losses import Loss
from .sources import Batch, Feed, GradientSource, row_error


class NewtonInputs(NamedTuple):
    """The problem's triangle, and R⁻¹."""

    triangle: Floats
    inverse: Floats


def newton_sums(inputs: NewtonInputs, batch: Batch, w: Floats, g: Floats, size: int) -> float:
    """R⁻¹(Rw − z). The loss's factor is in the Hessian too, so it cancels."""
    squares = inputs.triangle[size, size] ** 2
    for row in range(size):
        error = row_error(inputs.triangle, row, w, row, size)
        squares += error * error
        for j in range(size):
            g[j] += error * inputs.inverse[j, row]
    return squares


class Newton(GradientSource):
    """Every direction is equally steep to it, so at rate 1 it lands on the optimum."""

    divides_by_curvature = True
    formula = "g = (XᵀX)⁻¹ Σ (x·w − y) x, the gradient divided by the Hessian"

    def feed(self, problem: Problem, loss: Loss, full_batch: bool) -> Feed:
        """The same for every loss convention."""
        return Feed(newton_sums, NewtonInputs(problem.triangle, problem.inverse), loss)

    def script_set_up(self, problem: Problem) -> list[str]:
        """The pseudo-inverse of X, computed once."""
        if problem.ridge:
            return ["inverse = np.linalg.pinv(np.vstack([X, np.diag(np.sqrt(len(y) * ridge))]), 0)"]
        if problem.rank < problem.size:
            return [f"inverse = np.linalg.pinv(X, {RANK_TOLERANCE})"]
        return [
            "norms = np.linalg.norm(X, axis=0)  # equal columns give an accurate inverse",
            "inverse = np.linalg.pinv(X / norms) / norms[:, None]",
        ]

    def script_gradient(self, problem: Problem, inputs: str, factor: str) -> list[str]:
        """One product with that inverse."""
        if problem.ridge:
            return ["g = inverse @ np.append(errors, np.sqrt(len(y) * ridge) * w)"]
        return ["g = inverse @ errors  # the gradient divided by the Hessian"]
