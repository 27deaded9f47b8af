"""Two methods that go to the lowest point along a direction d, times the rate.

On a quadratic with Hessian H = factor·RᵀR, that point is at w − step·d, where

    step = gᵀd / dᵀHd

Line search takes d = g. Conjugate gradients take Fletcher and Reeves's d = g + β·d₀, where d₀ is
the last direction and β = |g|² / |g₀|². The loop's memories hold them: m is d, and v is |g|².
"""

from collections.abc import Callable
from typing import Any, ClassVar

from ..model import Problem
from ..support import Floats, inlined
from .least_squares import LeastSquares, sums_over_triangle
from .losses import Loss
from .sources import Feed


@inlined
def exact_step(triangle: Floats, factor: float, g: Floats, d: Floats, size: int) -> float:
    """Replace g by the exact step along d, and return that step's length as a multiple of d."""
    slope, curvature = 0.0, 0.0
    for i in range(size):
        change = 0.0
        for j in range(i, size):
            change += triangle[i, j] * d[j]
        slope += g[i] * d[i]
        curvature += factor * change * change
    step = slope / curvature if curvature > 0 else 0.0  # with no gradient, it stays put
    for j in range(size):
        g[j] = step * d[j]
    return step


def steepest(triangle: Floats, factor: float, g: Floats, m: Floats, v: Floats, size: int) -> float:
    """Along the gradient."""
    for j in range(size):
        m[j] = g[j]
    return exact_step(triangle, factor, g, m, size)


def conjugate(triangle: Floats, factor: float, g: Floats, m: Floats, v: Floats, size: int) -> float:
    """Along the gradient and a part of the last direction, so as not to undo that step."""
    squares = 0.0
    for j in range(size):
        squares += g[j] * g[j]
    beta = squares / v[0] if v[0] > 0 else 0.0
    for j in range(size):
        m[j], v[j] = g[j] + beta * m[j], squares
    return exact_step(triangle, factor, g, m, size)


class LineSearch(LeastSquares):
    """Each step is at right angles to the last, so it zig-zags down a valley."""

    takes_batches = False
    is_linear = False
    searches_line = True
    script_functions: ClassVar[tuple[Callable[..., Any], ...]] = (exact_step, steepest)
    update_formula: ClassVar[tuple[str, ...]] = (
        "step = gᵀg / gᵀHg",
        "update = {rate} × {step} × {g}",
    )

    @property
    def steer(self) -> Callable[..., float]:
        """What turns the gradient into the step: the last of the script's functions."""
        return self.script_functions[-1]

    def feed(self, problem: Problem, loss: Loss, full_batch: bool) -> Feed:
        """The triangle, which gives the curvature too."""
        return Feed(sums_over_triangle, problem.triangle, loss, self.steer)

    def script_set_up(self, problem: Problem) -> list[str]:
        """The triangle."""
        # Rows of zeros keep the triangle square, even with fewer rows than weights.
        below = "np.diag(np.sqrt(len(y) * ridge))" if problem.ridge else "0 * np.diag(w)"
        return [f'triangle = np.linalg.qr(np.vstack([X, {below}]), mode="r")']

    def script_gradient(self, problem: Problem, inputs: str, factor: str) -> list[str]:
        """The gradient, which is then turned into the step."""
        steer = f"{self.steer.__name__}(triangle, {factor}, g, m, v, len(w))"
        return [*super().script_gradient(problem, inputs, factor), steer]


class ConjugateGradients(LineSearch):
    """At rate 1, and but for rounding, it ends in as many steps as there are weights."""

    script_functions = (exact_step, conjugate)
    update_formula = (
        "m = {g} + (|g|² / |g before|²) × {m₀}",
        "step = gᵀm / mᵀHm",
        "update = {rate} × {step} × {m}",
    )
