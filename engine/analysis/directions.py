"""A path's error, split by the eigen-directions of the loss.

    MSE − floor = Σ λₖ·cₖ² / n

where cₖ is the distance from the optimum along direction k, and λₖ is that eigenvalue of XᵀX.
"""

import numpy as np

from ..model import Problem
from ..support import Floats, may_overflow

EXPLODED = 1e6  # times the distance at the start
ROUNDING = 1e-12  # of the largest distance


@may_overflow
def error_by_direction(problem: Problem, working_weights: Floats) -> Floats:
    """The terms of that sum, from steepest to flattest, for each row of weights."""
    distances = abs(problem.offset(working_weights) @ problem.spectrum.directions)
    # Beside a direction that has exploded, what another seems to hold is rounding.
    largest = distances.max(axis=-1, keepdims=True)
    lost = (distances < ROUNDING * largest) & (largest > EXPLODED * largest.flat[0])
    errors = distances**2 * problem.spectrum.values * (problem.mse_unit / problem.rows)
    return np.where(lost, np.nan, errors)
