"""Which of six things happened to a run. Every page gets its answer from `judge`.

docs/diagnosis.md gives the definitions. Each kind of evidence has a module of its own.
"""

from dataclasses import dataclass
from enum import StrEnum

from ..descent import Run
from .convergence import converged_at
from .divergence import diverges
from .oscillation import bounces, ends_further_off, stays_further_off
from .plateau import Plateau, find_plateau
from .survey import RateSurvey


class Verdict(StrEnum):
    """Each equals its word."""

    DIVERGED = "diverged"
    CONVERGED = "converged"
    OSCILLATING = "oscillating"
    NOISY = "noisy"
    STALLED = "stalled"
    SLOW = "slow"


@dataclass(frozen=True)
class Trial:
    """A run, and how it went."""

    run: Run
    verdict: Verdict
    converged_at: int | None = None  # the step after its last miss
    plateau: Plateau | None = None

    @property
    def rate(self) -> float:
        """The run's rate."""
        return self.run.plan.largest_rate

    @property
    def arrived_at(self) -> int | None:
        """Its first close step, if it stayed there or keeps coming back."""
        circles = self.verdict is Verdict.NOISY and self.plateau and not self.plateau.one_sided
        return self.run.ledger.arrival if circles or self.converged_at is not None else None


def judge(run: Run, survey: RateSurvey) -> Trial:
    """The first verdict that matches. This may carry the run on, and run others beside it."""
    theory, method = survey.theory, run.plan.method
    if (step := converged_at(run)) is not None:
        return Trial(run, Verdict.CONVERGED, step)
    if diverges(run, theory):
        return Trial(run, Verdict.DIVERGED)
    if ends_further_off(run) or stays_further_off(run):
        return Trial(run, Verdict.OSCILLATING)
    plateau = find_plateau(run, theory)
    # Batch noise and an adaptive rule's constant step also cross the optimum, without bouncing.
    hovers = plateau and (method.is_adaptive or not run.plan.full_batch)
    if not hovers and bounces(run, theory):
        return Trial(run, Verdict.OSCILLATING)
    if plateau and not plateau.one_sided:
        return Trial(run, Verdict.NOISY, plateau=plateau)
    one_rate = not isinstance(run.plan.rate, tuple)  # the survey tries no others
    if one_rate and survey.stall and run.ledger.arrival is None:
        return Trial(run, Verdict.STALLED)
    return Trial(run, Verdict.NOISY if plateau else Verdict.SLOW, plateau=plateau)
