"""Why a run ended as it did: the findings of analysis, joined to their wording."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from .analysis import (
    WORSE,
    Overfit,
    RateSurvey,
    SafeRate,
    Trial,
    Verdict,
    compare_weights,
    dependent_columns,
    find_causes,
    find_evidence,
    find_fix,
    find_overfit,
    judge,
    weights_by_cost,
)
from .descent import Run
from .support import lazy
from .wording import (
    Answer,
    Offer,
    cause_sentence,
    comparison_answer,
    fix_label,
    fix_overfits_sentence,
    fix_sentence,
    forecast_paragraph,
    guard_paragraph,
    headline_of,
    many_optima_paragraph,
    offer_of,
    overfit_sentence,
    rate_paragraph,
    shape_paragraph,
)


@dataclass(frozen=True)
class Remedy:
    """A Fix as it is offered: the settings that change, the run that they give, and its words."""

    changes: Mapping[str, Any]
    run: Run
    label: str
    sentence: str


@dataclass(frozen=True, eq=False, repr=False)
class Diagnosis:
    """What `diagnose` returns. All but the verdict is worked out on first use, some by running."""

    trial: Trial
    survey: RateSurvey

    def __repr__(self) -> str:
        return f"<Diagnosis: {self.verdict}. {self.headline}>"

    @property
    def run(self) -> Run:
        """The run that was judged."""
        return self.trial.run

    @property
    def verdict(self) -> Verdict:
        """Which of six things happened."""
        return self.trial.verdict

    @property
    def converged_at(self) -> int | None:
        """The step after its last miss. None unless it converged."""
        return self.trial.converged_at

    @lazy
    def weight_order(self) -> list[int]:
        """The weights' positions, from the one whose gap costs most."""
        return weights_by_cost(self.trial)

    @lazy
    def sentences(self) -> list[str]:
        """What happened, in one short sentence, and then why."""
        return headline_of(self.run, find_evidence(self.trial, self.survey), self.weight_order[0])

    @property
    def headline(self) -> str:
        """Those as one text."""
        return " ".join(self.sentences)

    @property
    def stable_rate(self) -> float | None:
        """The largest stable rate with this run's batches. The first use may run trials."""
        return self.survey.stable_rate

    @property
    def rate_limit(self) -> float | None:
        """The largest stable full-batch rate, for a method that has one."""
        return self.survey.theory.full_batch_limit

    @property
    def best_rate(self) -> float | None:
        """For this run's steps, where theory gives it."""
        return self.survey.theory.best_rate if self.run.plan.predictable else None

    @property
    def safe_rate(self) -> SafeRate | None:
        """For plain descent on batches."""
        return self.survey.theory.safe_rate_for_batches

    @property
    def condition_number(self) -> float:
        """How many times steeper the steepest direction is than the flattest."""
        return self.run.problem.spectrum.condition_number

    @lazy
    def causes(self) -> list[str]:
        """A sentence for each thing that makes the valley narrow, worst first."""
        return [cause_sentence(cause) for cause in find_causes(self.run.problem)]

    @lazy
    def dependent_columns(self) -> list[str]:
        """Those that can be made from one another."""
        return dependent_columns(self.run.problem)

    @lazy
    def steps_needed(self) -> float | None:
        """To converge at this rate, from the start. None without a forecast, or for never."""
        return self.survey.theory.steps_needed(self.run.plan)

    @property
    def steps_needed_at_best(self) -> float | None:
        """The same at the best rate."""
        return self.survey.theory.steps_at_best_rate if self.run.plan.predictable else None

    @lazy
    def explanation(self) -> dict[str, str]:
        """Paragraphs for a first-year student, by their headings."""
        paragraphs = {
            "The shape of the loss.": shape_paragraph(self.survey.theory, self.causes),
            "Many optima.": many_optima_paragraph(self.dependent_columns),
            "The rate.": rate_paragraph(self.survey, self.trial),
            "The forecast.": forecast_paragraph(
                self.run, self.converged_at, self.steps_needed, self.steps_needed_at_best
            ),
            "The guard.": guard_paragraph(self.run),
        }
        return {heading: text for heading, text in paragraphs.items() if text}

    @lazy
    def remedy(self) -> Remedy | None:
        """The smallest change that was seen to converge."""
        fix = find_fix(self.trial, self.survey)
        if fix is None:
            return None
        sentence, now, then = fix_sentence(fix), self.run.held_out_mse, fix.run.held_out_mse
        if now and then and then > WORSE * now:
            sentence += f" {fix_overfits_sentence(now, then)}"
        return Remedy(fix.changes, fix.run, fix_label(fix), sentence)

    @lazy
    def _overfit(self) -> Overfit | None:
        return find_overfit(self.run)

    @property
    def overfitting(self) -> str:
        """A sentence, if converging does clearly worse on the held-out rows than it has to."""
        return overfit_sentence(self._overfit) if self._overfit else ""

    @property
    def against_overfitting(self) -> list[Offer]:
        """The ridge and the early stop that were seen to do better, the best first."""
        return list(map(offer_of, self._overfit.alternatives)) if self._overfit else []

    @property
    def fix(self) -> Run | None:
        """The remedy's run."""
        return self.remedy.run if self.remedy else None

    def check_weights(self, text: str) -> Answer:
        """Compare the final weights of a student's code with this run's, by running each slip."""
        divergence = self.headline if self.verdict is Verdict.DIVERGED else ""
        return comparison_answer(self.run, compare_weights(self.run, text), divergence)


def diagnose(run: Run, survey: RateSurvey | None = None) -> Diagnosis:
    """Judge a run. Runs that differ only in their rate can share a `survey`, to save time."""
    survey = survey or RateSurvey(run.problem, run.plan.setup)
    return Diagnosis(judge(run, survey), survey)
