"""Which weights matter most in a run: one order for the headline, the plane and the bars."""

import numpy as np

from ..model import column_norms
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
    target = run.working_optimum
    if trial.verdict is Verdict.OSCILLATING:
        target = run.replay([max(run.steps - 1, 0)]).weights[0]
    cost = np.nan_to_num(abs(run.working_weights - target) * column_norms(problem.root))
    misses = problem.goal.weight_misses(run.working_weights) > 1
    return sorted(range(problem.size), key=lambda j: (not misses[j], -cost[j]))
