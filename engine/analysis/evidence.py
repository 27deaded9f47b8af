"""What a headline may say of a verdict. Each claim about a cause is checked by a further run."""

from dataclasses import dataclass, replace

from ..descent import SCHEDULES, Plan, Run
from .causes import Cause, UnequalSizes, find_causes
from .convergence import converged_at, ends_close, later_miss, with_tail
from .divergence import error_scale
from .oscillation import FURTHER_OFF, ends_further_off, stays_further_off
from .plateau import Plateau, full_batch_twin, run_again
from .stalling import Stall
from .survey import RateSurvey
from .verdict import Trial, Verdict

OTHER_RATE = 10  # the rate is blamed if one this many times larger or smaller does better
CLEARLY_LESS = 0.9  # of the error


@dataclass(frozen=True)
class Diverged:
    """`limit` is the largest stable rate, or for a rate for each weight, the largest of those."""

    limit: float | None


@dataclass(frozen=True)
class Converged:
    """It can be above the limit if its start left the steepest direction alone."""

    step: int
    above_limit: bool


@dataclass(frozen=True)
class FurtherOff:
    """The error has grown: by its last step, or else on average through its last quarter."""

    mse: float
    on_average: bool


@dataclass(frozen=True)
class Overshot:
    """The error grew until the rate had decayed enough."""

    peak_mse: float


@dataclass(frozen=True)
class Bouncing:
    """It crosses the valley and back."""


@dataclass(frozen=True)
class AtRest:
    """The guarded pulls balance beside the optimum."""


@dataclass(frozen=True)
class RateRanOut:
    """The rate decays so fast that the run comes to rest short of the optimum."""


@dataclass(frozen=True)
class Hovering:
    """It no longer improves."""

    arrived_at: int | None
    peak_mse: float | None  # since then; None if it only leaves when it is carried on
    one_sided: bool
    batches_to_blame: bool
    rate_to_blame: bool
    decay_cures: bool


@dataclass(frozen=True)
class Stalled:
    """No rate gets there. `cause` is the chief one that this method feels."""

    stall: Stall
    cause: Cause | None


@dataclass(frozen=True)
class OnItsWay:
    """It is still improving."""

    steps_needed: float | None
    rate_to_blame: bool
    off_again_at: int | None  # if it is close at its end, but only passing through


Evidence = (
    Diverged
    | Converged
    | FurtherOff
    | Overshot
    | Bouncing
    | AtRest
    | RateRanOut
    | Hovering
    | Stalled
    | OnItsWay
)


def find_evidence(trial: Trial, survey: RateSurvey) -> Evidence:
    """This may run the descent again a few times."""
    run, plan = trial.run, trial.run.plan
    if trial.converged_at is not None:
        above = plan.predictable and trial.rate > survey.theory.forecast_for(plan).limit
        return Converged(trial.converged_at, above)
    if trial.verdict is Verdict.DIVERGED:
        return Diverged(_limit(plan, survey))
    if trial.verdict is Verdict.OSCILLATING:
        return _too_large(run)
    if trial.verdict is Verdict.STALLED and survey.stall:
        return Stalled(survey.stall, _chief_cause(run))
    if trial.plateau and SCHEDULES[plan.schedule].runs_out:
        return RateRanOut()
    if trial.plateau:
        rests = plan.method.has_guard and trial.plateau.one_sided
        return AtRest() if rests else _hovering(trial, trial.plateau)
    return OnItsWay(
        survey.theory.steps_needed(plan),
        _does_better(run, OTHER_RATE),
        later_miss(run, with_tail(run.steps)) if ends_close(run) else None,
    )


def _chief_cause(run: Run) -> Cause | None:
    causes = find_causes(run.problem)
    if run.plan.method.is_adaptive:  # which undoes the columns' sizes
        causes = [cause for cause in causes if not isinstance(cause, UnequalSizes)]
    return next(iter(causes), None)


def _limit(plan: Plan, survey: RateSurvey) -> float | None:
    if plan.rate_varies:
        return None  # such a rate can start above the limit, and the run still converge
    if not isinstance(plan.rate, tuple):
        return survey.stable_rate
    has_theory = plan.method.is_linear and plan.full_batch
    return survey.theory.forecast_for(plan).limit if has_theory else None


def _too_large(run: Run) -> Evidence:
    if ends_further_off(run):
        return FurtherOff(run.problem.floor + run.final_excess, on_average=False)
    if stays_further_off(run):
        return FurtherOff(run.problem.floor + run.ledger.recent_error(), on_average=True)
    if run.plan.rate_varies and (peak := run.ledger.highest) > FURTHER_OFF * error_scale(run):
        return Overshot(run.problem.floor + peak)
    return Bouncing()


def _hovering(trial: Trial, plateau: Plateau) -> Hovering:
    run, arrival = trial.run, trial.arrived_at
    has_left = arrival is not None and run.ledger.last_miss > arrival
    return Hovering(
        arrival,
        run.problem.floor + run.ledger.peak if has_left else None,
        plateau.one_sided,
        batches_to_blame=full_batch_twin(run) is not None,
        rate_to_blame=_does_better(run, 1 / OTHER_RATE),
        decay_cures=_decay_cures(run),
    )


def _decay_cures(run: Run) -> bool:
    if not run.plan.can_carry_on:
        return False  # it is on a cosine already
    return converged_at(run_again(run, replace(run.plan, schedule="cosine"))) is not None


def _does_better(run: Run, factor: float) -> bool:
    other = run_again(run, run.plan.with_rates_times(factor))
    if other.ending == "overflow":
        return False
    start, ours, theirs = run.excess[0], run.ledger.recent_error(), other.ledger.recent_error()
    return bool(theirs < CLEARLY_LESS * ours or 0 < 2 * (start - ours) < start - theirs)
