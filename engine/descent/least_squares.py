"""The usual gradient, of the squared errors: g ∝ Xᵀ(Xw − y)."""

from ..model import Problem
from ..support import Floats, inlined
from .losses import Loss
from .sources import Batch, Feed, GradientSource, add_penalty, row_at, row_error


@inlined
def sums_over_rows(rows: Floats, batch: Batch, w: Floats, g: Floats, size: int) -> float:
    """From the batch's own rows."""
    squares = 0.0
    for position in range(batch.first, batch.first + batch.length):
        row = row_at(rows, batch.order, position, size)
        error = row_error(rows, row, w, 0, size)
        squares += error * error
        pull = batch.factor * error
        for j in range(size):
            g[j] += pull * rows[row, j]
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
        for j in range(row, size):
            # This product need not wait for the error, which shortens each step.
            g[j] += error * (batch.factor * triangle[row, j])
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
