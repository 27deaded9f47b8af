"""What "converged" means: the weights are right, not merely that the loss is flat."""

import numpy as np
from numpy.typing import NDArray

from ..descent import Run
from ..model import Problem
from ..support import Floats, may_overflow

CLOSE = 0.01
NEGLIGIBLE = 1e-4
LAST_SHARE = 0.01  # of a run on batches, through which it must stay converged
CHECKED_AT_ONCE = 2**20  # weights


@may_overflow
def weight_misses(problem: Problem, working_weights: Floats) -> Floats:
    """Each weight's gap as a multiple of what is allowed: under 1 is close enough."""
    offset = problem.offset(working_weights)
    optimum = problem.scaler.to_original(working_weights - offset)
    gap = abs(problem.scaler.to_original(working_weights) - optimum)
    moves_predictions = gap * problem.design.moments.rms[:-1] / (NEGLIGIBLE * problem.spread)
    return np.fmin(gap / (CLOSE * abs(optimum)), moves_predictions)


def is_close(problem: Problem, working_weights: Floats) -> NDArray[np.bool_]:
    """Whether both the predictions and every weight are near the optimum's."""
    predictions_agree = problem.excess(working_weights) <= (CLOSE * problem.spread) ** 2
    return predictions_agree & (weight_misses(problem, working_weights) <= 1).all(axis=-1)


def has_converged(run: Run) -> bool:
    """Whether it is close at its end or, with batches, through its last steps."""
    first = run.steps if run.plan.full_batch else int(run.steps * (1 - LAST_SHARE))
    if not is_close(run.problem, run.history.weights[run.history.steps >= first]).all():
        return False
    chunk = CHECKED_AT_ONCE // run.problem.size
    return all(
        is_close(run.problem, run.replay(np.arange(at, min(at + chunk, run.steps))).weights).all()
        for at in range(first, run.steps, chunk)
    )


def converged_at(run: Run, exactly: bool = True) -> int | None:
    """The step from which a converged run stays close; roughly, the first such kept step."""
    if not has_converged(run):
        return None
    history = run.history
    while True:
        misses = np.flatnonzero(~is_close(run.problem, history.weights))
        if not len(misses):
            return 0
        before, after = map(int, history.steps[misses[-1] : misses[-1] + 2])
        if after - before == 1 or not exactly:
            return after
        history = run.replay(np.unique(np.linspace(before, after, 1000).astype(int)))
