"""Whether a run has stopped improving, which is settled by carrying it on."""

from dataclasses import dataclass, replace

import numpy as np

from ..descent import PARTS, SCHEDULES, Plan, Run, execute
from ..support import may_overflow
from .convergence import ends_close, with_tail
from .theory import Theory

LONGER, FEWEST_STEPS = 100, 20_000  # carry on to this many times its length, and at least so far
CARRY_ON_COST = 10_000_000  # about a hundredth of a second
STAGE = 4  # each look is at this many times the length of the last
BETTER = 4  # an error this many times lower is an improvement
BETTER_THAN_BURSTS = 50  # bursts are rare and large, so their mean error varies far more
SHORT_COST = 200_000  # such a run is cheap to carry on in full
ONE_SIDED = 2  # a mean offset of this many deviations is a bias, not noise


@dataclass(frozen=True)
class Plateau:
    """The error has levelled off."""

    one_sided: bool  # it stays to one side of the optimum, rather than all around it


def find_plateau(run: Run, theory: Theory) -> Plateau | None:
    """None while it is still improving."""
    plan = run.plan
    runs_out = SCHEDULES[plan.schedule].runs_out
    if plan.method.is_linear and plan.full_batch and not runs_out:
        return None  # each direction's error shrinks for ever
    if not plan.can_carry_on:
        return _noise_at_the_end(run)
    if plan.cost > SHORT_COST and _drifts_down(run, theory):
        return None

    now, arrived = run.ledger.recent_error(), run.ledger.arrival is not None
    affordable = run.steps + max(CARRY_ON_COST // plan.step_cost, run.steps // 2, PARTS)
    last, stretch = min(max(LONGER * run.steps, FEWEST_STEPS), affordable), run
    while stretch.steps < last and stretch.ending != "overflow":
        stretch = stretch.carried_on(min(max(STAGE * stretch.steps, FEWEST_STEPS // 10), last))
        later = stretch.ledger.part_means()[PARTS // 2 :].mean()
        if later < now / (BETTER_THAN_BURSTS if arrived else BETTER):
            return None
    settles = stretch.ledger.last_miss < with_tail(run.steps) * 2 < stretch.steps / 2
    if settles or _drifts_down(stretch, theory):
        return None
    return Plateau(_is_one_sided(stretch))


def run_again(run: Run, plan: Plan) -> Run:
    """Another plan, for just as many steps as the run took."""
    return execute(run.problem, replace(plan, tolerance=None), kept=2, until=run.steps)


def full_batch_twin(run: Run) -> Run | None:
    """The same run on the full batch, if that does much better. Then the batches are to blame."""
    if run.plan.full_batch:
        return None
    twin = run_again(run, run.plan.on_full_batch())
    better = twin.ledger.recent_error() < run.ledger.recent_error() / BETTER
    return twin if twin.ending != "overflow" and (better or ends_close(twin)) else None


def _noise_at_the_end(run: Run) -> Plateau | None:
    twin = full_batch_twin(run)
    return Plateau(one_sided=not ends_close(twin)) if twin else None


@may_overflow
def _drifts_down(run: Run, theory: Theory) -> bool:
    """Whether the error is mostly distance that is still being covered, however slowly."""
    plan = run.plan
    if plan.method.is_linear and not SCHEDULES[plan.schedule].runs_out:
        # The average of such runs follows the full-batch forecast.
        forecast, rate = theory.forecast_for(plan), plan.mean_rate(run.steps)
        distance = run.problem.excess(forecast.weights(rate, run.steps))
        if rate < forecast.limit and distance > run.ledger.recent_error() * (1 - 1 / BETTER):
            return True
    falls = -np.diff(run.ledger.part_means()[PARTS // 2 :])
    return bool(len(falls) > 2 and (falls > 0).all() and falls[-1] > falls[0] / STAGE)


@may_overflow
def _is_one_sided(stretch: Run) -> bool:
    problem, weights = stretch.problem, stretch.history.weights
    directions = problem.spectrum.directions
    coordinates = problem.offset(weights[len(weights) // 2 :]) @ directions
    middle = coordinates.mean(axis=0)
    bias = np.where(abs(middle) > ONE_SIDED * coordinates.std(axis=0), middle, 0)
    return not problem.is_close(stretch.working_optimum + directions @ bias)
