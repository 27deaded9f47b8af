"""Which weights matter most in a run: one order for the headline, the plane and the bars."""

import numpy as np

from ..support import may_overflow
from .verdict import Trial, Verdict


@may_overflow
def weights_by_cost(trial: Trial) -> list[int]:
    """By how far each one's gap moves the predictions. In a bouncing run, by its last move.

    Those that are close enough come last. A run that has converged or exploded keeps its own order.
    """
    run, problem = trial.run, trial.run.problem
    if trial.verdict in (Verdict.CONVERGED, Verdict.DIVERGED):
        return list(range(problem.size))
    other = (
        run.weights_at(max(run.steps - 1, 0))
        if trial.verdict is Verdict.OSCILLATING
        else run.optimum
    )
    cost = np.nan_to_num(abs(run.weights - other) * problem.design.moments.rms[:-1])
    misses = problem.goal.weight_misses(run.working_weights) > 1
    return sorted(range(problem.size), key=lambda j: (not misses[j], -cost[j]))
