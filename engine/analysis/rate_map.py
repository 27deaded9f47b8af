"""The steps to converge at many rates, and at many values of momentum's β. All are forecasts."""

from dataclasses import dataclass, replace

import numpy as np

from ..descent import Method, Setup
from ..model import Problem
from ..support import Floats, may_overflow, report, rounded
from .forecast import AT_THE_LIMIT, HORIZON, Forecast

RUNGS = 41  # steps looked at: first a power of ten apart, then within one power of ten
BETAS = np.linspace(0, 0.99, 34).round(2)
MAPPED_RATES = 48
BELOW_THE_LIMIT, ABOVE_THE_LIMIT = 300, 1.6  # the map's reach, as factors


@dataclass(frozen=True, eq=False)
class MomentumMap:
    """`steps` has a row for each β and a column for each rate, with NaN for never."""

    setup: Setup  # on the full batch, at a constant rate
    rates: Floats
    betas: Floats
    steps: Floats
    limits: Floats  # the largest stable rate at each β

    def nearest(self, rate: float, beta: float) -> tuple[float, float]:
        """The rate and β of the cell that holds this point."""
        column = abs(np.log(self.rates / rate)).argmin()
        return float(self.rates[column]), float(self.betas[abs(self.betas - beta).argmin()])

    @property
    def quickest(self) -> tuple[float, float, float] | None:
        """The rate, β and steps of the cell that converges soonest, if any does."""
        if np.isnan(self.steps).all():
            return None
        row, column = np.unravel_index(np.nanargmin(self.steps), self.steps.shape)
        return float(self.rates[column]), float(self.betas[row]), float(self.steps[row, column])


def beta_name(method: Method) -> str | None:
    """The name of β, for a linear rule with a velocity: that is its one hyperparameter."""
    return next(iter(method.rule.hyper)) if method.is_linear and method.has_velocity else None


@may_overflow
def rough_steps(forecast: Forecast, rates: Floats) -> Floats:
    """`steps_to_converge` for many rates at once, with NaN for never.

    It looks at steps about 6% apart, so it can overlook the last swing of a run with momentum.
    """

    def last_miss(ladders: Floats) -> Floats:
        weights = forecast.weights(stable[:, None], ladders)
        return np.where(forecast.problem.is_close(weights), -1, ladders).max(axis=1)

    is_stable = rates < forecast.limit * (1 - AT_THE_LIMIT)
    stable = rates[is_stable]
    coarse = last_miss(np.append(0, np.geomspace(1, HORIZON, RUNGS)).round()[None])
    fine = last_miss((np.maximum(coarse, 1)[:, None] * np.geomspace(1, 10, RUNGS)).round())
    steps = np.full(len(rates), np.nan)
    steps[is_stable] = np.where(fine < HORIZON, np.maximum(coarse, fine) + 1, np.nan)
    return steps


def momentum_map(problem: Problem, setup: Setup) -> MomentumMap:
    """For a method that has a `beta_name`. Batches and varying rates are set aside."""
    setup = replace(setup, batch_size=None, schedule="constant", changes=(), tolerance=None)
    name = beta_name(setup.method)
    assert name
    forecasts = [Forecast(problem, setup.but(**{name: beta})) for beta in BETAS.tolist()]
    limits = np.array([forecast.limit for forecast in forecasts])
    ends = limits.min() / BELOW_THE_LIMIT, limits.max() * ABOVE_THE_LIMIT
    rates = np.array([rounded(rate, 3) for rate in np.geomspace(*ends, MAPPED_RATES)])
    rows: list[Floats] = []
    for forecast in forecasts:
        report(len(rows) / len(forecasts))
        rows.append(rough_steps(forecast, rates))
    return MomentumMap(setup, rates, BETAS, np.array(rows), limits)
