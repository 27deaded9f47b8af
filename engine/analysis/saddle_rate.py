"""A rate that suits an optimizer on the saddle model. It has no theory, so rates are tried."""

import math
from collections.abc import Sequence

from ..descent import saddle_runs

ROUND_RATES = [float(f"{digit}e{power}") for power in range(-4, 0) for digit in (1, 2, 5)]
MOST_TRIED_STEPS = 20_000
MERIT = {"minimum": 2, "saddle": 1, "moving": 0, "diverged": -3}  # nothing makes up for diverging


def fitting_saddle_rate(optimizer: str, steps: int, start: Sequence[float], usual: float) -> float:
    """The round rate at which the two runs end best. Of equals, the nearest to `usual`."""

    def merit(rate: float) -> tuple[int, float]:
        runs = saddle_runs(optimizer, rate, min(steps, MOST_TRIED_STEPS), start)
        return sum(MERIT[run.outcome] for run in runs), -abs(math.log(rate / usual))

    return max(ROUND_RATES, key=merit)
