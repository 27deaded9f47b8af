"""A common slip, as a gradient source: each slope is taken after the weights before it moved."""

from typing import NamedTuple

import numpy as np

from ..model import Problem
from ..support import Floats
from .driver import Driver
from .intrinsics import stack_floats
from .losses import LOSSES
from .plan import Plan
from .run import Run
from .sources import Batch, Feed, row_at, row_error


class SequentialInputs(NamedTuple):
    """The rows, and each weight's rate."""

    rows: Floats
    rates: Floats


def run_sequentially(problem: Problem, plan: Plan) -> Run:
    """Plain descent with that slip. Only its last step is kept."""
    loss = LOSSES[plan.loss]
    summarised = plan.full_batch and plan.rows > plan.size
    rows = problem.triangle if summarised else problem.working_rows
    inputs = SequentialInputs(rows, plan.rates)
    history, _, ending = Driver(plan, Feed(_sums, inputs, loss)).run(np.array([plan.steps]))
    return Run(problem, plan, history, ending)


def _sums(inputs: SequentialInputs, batch: Batch, w: Floats, g: Floats, size: int) -> float:
    rows, moved = inputs.rows, stack_floats()
    for j in range(size):
        moved[j] = w[j]
    squares = 0.0
    for j in range(size):
        for position in range(batch.first, batch.first + min(batch.length, len(rows))):
            row = row_at(rows, batch.order, position, size)
            error = row_error(rows, row, moved, 0, size)
            squares += error * error / size
            g[j] += batch.factor * error * rows[row, j]
        moved[j] -= inputs.rates[j] * g[j]
    return squares
