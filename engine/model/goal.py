"""What "close to the optimum" means: the weights are right, not merely that the loss is flat.

With d = w − optimum in working units, weights are close when both of these hold:

    the predictions agree:    |R·d|² / n ≤ (1% of the target's spread)²
    each weight agrees:       |gapⱼ| ≤ max(1% of its optimum, a gap that moves no prediction)

Gaps are in the data's units, from the nearest optimum.
"""

from typing import Any, NamedTuple

import numpy as np

from ..support import Floats, inlined, may_overflow

CLOSE = 0.01
NEGLIGIBLE = 1e-4  # of the target's spread: a gap that moves predictions by less does not matter


@inlined
def allowed_gap(optimum: Any, negligible: Any) -> Any:
    """How far a weight may be from its optimum. It serves the loop's scalars, and arrays."""
    return np.maximum(CLOSE * np.abs(optimum), negligible)


class Goal(NamedTuple):
    """The test of closeness, as plain arrays that the compiled loop can read."""

    optimum: Floats  # in working units
    triangle: Floats  # [A, A·optimum], where |A·d|² is the MSE above the optimum's
    gaps: Floats  # times d: each weight's gap
    shortest: Floats  # the optimum in the data's units
    drift: Floats  # times d: from there to the nearest optimum; zero unless columns are dependent
    negligible: Floats  # for each weight
    most: float  # the largest MSE above the optimum's at which the predictions agree
    surely: float  # an MSE above the optimum's that is so low that every weight must agree too

    @may_overflow
    def weight_misses(self, working_weights: Floats) -> Floats:
        """Each weight's gap as a multiple of what is allowed: up to 1 is close enough."""
        d = working_weights - self.optimum
        return abs(d @ self.gaps.T) / allowed_gap(self.shortest + d @ self.drift.T, self.negligible)
