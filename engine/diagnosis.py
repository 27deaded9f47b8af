"""Why a run ended as it did. Everything but the verdict is worked out when first asked for."""

from dataclasses import dataclass, replace
from functools import cached_property

from .arrays import Floats, may_overflow
from .causes import causes, dependent_columns
from .fix import Remedy, find_remedy
from .forecast import Forecast, best_rate
from .headline import headline
from .run import Run
from .stability import SafeRate, rate_limit, safe_rate
from .verdict import Verdict, judge


@dataclass(frozen=True, eq=False)
class Diagnosis:
    run: Run
    verdict: Verdict

    @cached_property
    def headline(self) -> str:
        return headline(self.run, self.verdict)

    @property
    def rate_limit(self) -> float | None:
        return rate_limit(self.run.problem, self.run.plan)

    @property
    def best_rate(self) -> float | None:
        """The rate with the lowest error after this run's steps, where theory gives it."""
        return best_rate(self.run.problem, self.run.plan)[0] if self.run.plan.predictable else None

    @cached_property
    def safe_rate(self) -> SafeRate | None:
        """For plain descent on batches."""
        plan = self.run.plan
        applies = plan.optimizer == "gd" and not plan.full_batch
        return safe_rate(self.run.problem, plan) if applies else None

    @property
    def condition_number(self) -> float:
        return self.run.problem.spectrum.condition_number

    @cached_property
    def causes(self) -> list[str]:
        return causes(self.run.problem)

    @cached_property
    def dependent_columns(self) -> list[str]:
        return dependent_columns(self.run.problem)

    @cached_property
    def steps_needed(self) -> float | None:
        """To converge at this rate, from the start. None without a forecast, or for never."""
        if not self.run.plan.predictable:
            return None
        forecast = Forecast(self.run.problem, self.run.plan)
        return forecast.steps_to_converge(forecast.rate)

    @cached_property
    def steps_needed_at_best(self) -> float | None:
        if (rate := self.best_rate) is None:
            return None
        return Forecast(self.run.problem, replace(self.run.plan, rate=rate)).steps_to_converge(rate)

    @may_overflow
    def error_by_direction(self, working_weights: Floats) -> Floats:
        """The MSE above the optimum's, split by eigen-direction from steepest to flattest."""
        problem = self.run.problem
        coordinates = problem.offset(working_weights) @ problem.spectrum.directions
        unit = problem.scaler.scale[-1] ** 2 / problem.rows
        return coordinates**2 * problem.spectrum.values * unit

    @cached_property
    def remedy(self) -> Remedy | None:
        return find_remedy(self.run, self.verdict)

    @property
    def fix(self) -> Run | None:
        return self.remedy.run if self.remedy else None


def diagnose(run: Run) -> Diagnosis:
    return Diagnosis(run, judge(run))
