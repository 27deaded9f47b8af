"""Why a run ended as it did. Everything but the verdict is worked out when first asked for."""

from dataclasses import dataclass

import numpy as np

from .analysis import (
    Forecast,
    Remedy,
    SafeRate,
    Verdict,
    at_best,
    dependent_columns,
    find_causes,
    find_remedy,
    judge,
    rate_limit,
    safe_rate,
)
from .descent import Run
from .support import Floats, lazy, may_overflow
from .wording import headline_of


@dataclass(frozen=True, eq=False)
class Diagnosis:
    run: Run
    verdict: Verdict

    @lazy
    def headline(self) -> str:
        return headline_of(self.run, self.verdict)

    @property
    def rate_limit(self) -> float | None:
        return rate_limit(self.run.problem, self.run.plan)

    @property
    def best_rate(self) -> float | None:
        """The rate with the lowest error after this run's steps, where theory gives it."""
        return at_best(self.run.problem, self.run.plan).rate if self.run.plan.predictable else None

    @lazy
    def safe_rate(self) -> SafeRate | None:
        """For plain descent on batches."""
        plan = self.run.plan
        applies = plan.optimizer == "gd" and not plan.full_batch
        return safe_rate(self.run.problem, plan) if applies else None

    @property
    def condition_number(self) -> float:
        return self.run.problem.spectrum.condition_number

    @property
    def causes(self) -> list[str]:
        return self.run.problem.memo.get("causes", lambda: find_causes(self.run.problem))

    @lazy
    def dependent_columns(self) -> list[str]:
        return dependent_columns(self.run.problem)

    @lazy
    def steps_needed(self) -> float | None:
        """To converge at this rate, from the start. None without a forecast, or for never."""
        if not self.run.plan.predictable:
            return None
        forecast = Forecast(self.run.problem, self.run.plan)
        return forecast.steps_to_converge(forecast.rate)

    @property
    def steps_needed_at_best(self) -> float | None:
        run = self.run
        return at_best(run.problem, run.plan).steps_needed if run.plan.predictable else None

    @may_overflow
    def error_by_direction(self, working_weights: Floats) -> Floats:
        """The MSE above the optimum's, split by eigen-direction from steepest to flattest."""
        problem = self.run.problem
        coordinates = problem.offset(working_weights) @ problem.spectrum.directions
        unit = problem.scaler.scale[-1] ** 2 / problem.rows
        # Beside a direction that has exploded, what another seems to hold is rounding.
        largest = abs(coordinates).max(axis=-1, keepdims=True)
        lost = (abs(coordinates) < 1e-12 * largest) & (largest > 1e6 * largest.flat[0])
        return np.where(lost, np.nan, coordinates**2 * problem.spectrum.values * unit)

    @lazy
    def remedy(self) -> Remedy | None:
        return find_remedy(self.run, self.verdict)

    @property
    def fix(self) -> Run | None:
        return self.remedy.run if self.remedy else None


def diagnose(run: Run) -> Diagnosis:
    return Diagnosis(run, judge(run))
