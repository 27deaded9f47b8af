"""Whether the valley is so narrow that no rate gets there in these steps."""

from dataclasses import dataclass, replace

import numpy as np

from ..descent import execute
from ..support import on_all_cores, rounded
from .theory import ILL_CONDITIONED, Theory

GRID_RATES = 24
GRID_COST = 600_000_000  # past this the grid is not run, and no stall is claimed
HOPELESS = 100  # times the steps: what theory fails to do in so many, no noise or decay makes up


@dataclass(frozen=True)
class Stall:
    """No rate gets there: by theory or, where `rates` is given, by running each of them."""

    condition_number: float
    rates: tuple[float, ...] = ()


def find_stall(theory: Theory) -> Stall | None:
    """None also where it could not be established."""
    problem, setup, condition = theory.problem, theory.setup, theory.felt_condition_number
    if condition < ILL_CONDITIONED:
        return None
    if setup.method.follows_the_forecast:
        if theory.some_rate_converges:
            return None  # whatever holds this run back, it is not the valley
        longer = Theory(problem, replace(setup, steps=HOPELESS * setup.steps))
        if setup.predictable or not longer.some_rate_converges:
            return Stall(condition)
    if GRID_RATES * setup.cost > GRID_COST:
        return None

    def arrives(rate: float) -> bool:
        plan = replace(setup, tolerance=None).at(rate)
        return execute(problem, plan, kept=2).ledger.arrival is not None

    rates = [rounded(rate, 2) for rate in np.geomspace(*theory.search_range, GRID_RATES)]
    if setup.method.finds_its_own_step and arrives(1.0):
        return None
    # Every fourth rate goes first: if one of those gets there, the rest need not run.
    for first in (2, 0, 3, 1):
        if any(on_all_cores(arrives, rates[first::4])):
            return None
    return Stall(condition, tuple(rates))
