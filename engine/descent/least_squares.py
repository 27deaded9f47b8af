"""The usual gradient, of the squared errors: g ∝ Xᵀ(Xw − y)."""

from ..model import Problem
from ..support import Floats, inlined
from ..support.compiling import pasted
from .lanes import LANES, apart, groups_in, in_lanes
from .losses import Loss
from .sources import Batch, Feed, GradientSource, add_penalty, row_at, row_error


@pasted
def _add_gradient(g: Floats, x: Floats, error: float, factor: float, first: int, stop: int) -> None:
    for j in range(first, stop):
        # The product in brackets need not wait for the error, which shortens each step.
        g[j] += error * (factor * x[j])


@inlined
def _add_row(rows: Floats, batch: Batch, position: int, w: Floats, g: Floats, size: int) -> float:
    """Add one row's gradient into g, and return its e². Most of a wide row goes in lanes."""
    row, groups = row_at(rows, batch.order, position, size), groups_in(size)
    x, rest = rows[row], groups * LANES
    error = row_error(rows, row, w, rest, size)
    if groups:
        products = in_lanes(x)[0] * in_lanes(w)[0]
        for k in range(1, groups):
            products += in_lanes(x)[k] * in_lanes(w)[k]
        a, b, c, d = apart(products)
        error += (a + c) + (b + d)
        _add_gradient(in_lanes(g), in_lanes(x), error, batch.factor, 0, groups)
        _add_gradient(g, x, error, batch.factor, rest, size)
    else:  # apart, so that the compiler knows this loop to be short
        _add_gradient(g, x, error, batch.factor, 0, size)
    return error * error


@inlined
def sums_over_rows(rows: Floats, batch: Batch, w: Floats, g: Floats, size: int) -> float:
    """From the batch's own rows."""
    # The first stands apart so that a batch of one row sets up no loop, and adds to no zeros.
    squares = _add_row(rows, batch, batch.first, w, g, size)
    for position in range(batch.first + 1, batch.first + batch.length):
        squares += _add_row(rows, batch, position, w, g, size)
    return squares


def penalised_sums(
    inputs: tuple[Floats, Floats], batch: Batch, w: Floats, g: Floats, size: int
) -> float:
    """The same with a ridge penalty, which a triangle would already hold."""
    rows, penalties = inputs
    return sums_over_rows(rows, batch, w, g, size) + add_penalty(penalties, batch, w, g, size)


def sums_over_triangle(triangle: Floats, batch: Batch, w: Floats, g: Floats, size: int) -> float:
    """The full batch, as Rᵀ(Rw − z): O(size²) however many rows there are."""
    squares = triangle[size, size] ** 2
    for row in range(size):
        error = row_error(triangle, row, w, row, size)
        squares += error * error
        _add_gradient(g, triangle[row], error, batch.factor, row, size)
    return squares


class LeastSquares(GradientSource):
    """The source of every rule in engine/rules.py."""

    takes_batches = True
    formula = "g = {factor} × Σ (x·w − y) x"

    def feed(self, problem: Problem, loss: Loss, full_batch: bool) -> Feed:
        """The triangle for a full batch, and otherwise the rows."""
        if full_batch:
            return Feed(sums_over_triangle, problem.triangle, loss)
        if problem.ridge:
            return Feed(penalised_sums, (problem.working_rows, problem.penalties), loss)
        return Feed(sums_over_rows, problem.working_rows, loss)
