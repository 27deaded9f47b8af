"""What is known about the rate, and about the steps that a run needs."""

from ..analysis import RateSurvey, Verdict
from ..descent import SHRUNK, Run
from ..support import count, format_distinct, format_number


def rate_paragraph(survey: RateSurvey, verdict: Verdict) -> str:
    """The limit, the best rate, and the safe rate with batches."""
    theory, setup = survey.theory, survey.setup
    method, limit = setup.method, theory.full_batch_limit
    if limit is None:
        no_limit = f"Theory gives {method.label} no sharp limit on the rate."
        if method.is_adaptive:
            return f"Each step is about as long as the rate, whatever the slope. {no_limit}"
        return no_limit
    best = theory.best_rate if setup.predictable else None
    best_text, limit_text = format_distinct(best or 0, limit)
    subject = method.label if setup.full_batch else f"{method.label} on the full batch"
    sentences = [f"With this loss, {subject} explodes at any rate above {limit_text}."]
    if best:
        sentences.append(f"The best rate for {count(setup.steps, 'step')} is {best_text}.")
    if safe := theory.safe_rate_for_batches:
        sentences.append(
            f"With these batches, rates up to {format_number(safe.rate, 3)} are guaranteed safe; "
            f"the row in line {safe.line:,} has the largest inputs and sets that. "
            "Higher often works."
        )
    if verdict is Verdict.DIVERGED and survey.stalls:
        sentences.append("Lowering the rate would only turn this divergence into a stall.")
    return " ".join(sentences)


def forecast_paragraph(
    run: Run, converged_at: int | None, needed: float | None, needed_at_best: float | None
) -> str:
    """Empty where theory gives no forecast."""
    if not run.plan.predictable:
        return ""
    if converged_at is not None:
        sentences = [f"At this rate it took {count(converged_at, 'step')}."]
    elif needed is None:
        sentences = ["At this rate it never converges."]
    else:
        more = count(max(needed - run.steps, 1), "more step")
        sentences = [f"At this rate it needs about {more}."]
    if needed_at_best is not None:
        sentences.append(f"At the best rate it needs {count(needed_at_best, 'step')} in all.")
    return " ".join(sentences)


def guard_paragraph(run: Run) -> str:
    """Empty for a method without a guard."""
    if not run.plan.method.has_guard:
        return ""
    if not (shrunk := run.counts[SHRUNK]):
        return "It never shrank a row's gradient, so this run equals plain gradient descent."
    return (
        f"It shrank {shrunk:,} of the run's {run.steps * run.plan.rows:,} row gradients. Where it "
        "still acts near the optimum, the rows' pulls no longer balance there, and the run comes "
        "to rest somewhere else."
    )
