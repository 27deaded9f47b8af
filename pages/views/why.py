"""Why the run ended as it did, for a first-year student."""

import streamlit as st

from engine import Diagnosis, Verdict
from engine.analysis import ILL_CONDITIONED, converged_at, felt_condition_number, no_rate_gets_there
from engine.support import count, format_distinct, format_number, listing
from engine.wording import guard_shrinks

from ..charts.details import directions_figure
from ..charts.lab import follower
from ..shell import text
from ..shell.staging import stage
from ..shell.text import Html, paragraph
from ..state.visit import Visit


def show(visit: Visit, diagnosis: Diagnosis) -> None:
    words, picture = st.columns([6, 5], gap="medium")
    with words:
        text.write(*explanation(diagnosis))
    with picture:
        log = visit.experiment.log_steps
        scene = follower(diagnosis, visit.cursor, lambda f: [directions_figure(diagnosis, f, log)])
        stage(scene, "why_stage")


def explanation(diagnosis: Diagnosis) -> list[Html]:
    parts = {
        "The shape of the loss.": _shape(diagnosis),
        "Many optima.": _many_optima(diagnosis),
        "The rate.": _rates(diagnosis),
        "The forecast.": _forecast(diagnosis),
        "The guard.": _guard(diagnosis),
    }
    return [paragraph(lead, rest) for lead, rest in parts.items() if rest]


def _shape(diagnosis: Diagnosis) -> str:
    run, condition = diagnosis.run, diagnosis.condition_number
    if condition < 1.001:
        return "It is equally steep in every direction (condition number 1), so one rate suits all."
    shape = "a narrow valley" if condition >= ILL_CONDITIONED else "a fairly round bowl"
    sentences = [
        f"It is {shape}: {format_number(condition, 2)} times as steep in its steepest direction "
        "as in its "
        "flattest. That ratio is the condition number. The steep direction limits the rate, and "
        "the flat one then sets the pace.",
        *diagnosis.causes,
    ]
    if run.plan.rule.adaptive:
        felt = felt_condition_number(run.problem, run.plan)
        sentences.append(
            f"{run.plan.rule.label} gives each weight its own stride, which undoes the columns' "
            f"sizes and leaves a condition number of {format_number(felt, 2)}."
        )
    if run.plan.rule.source == "newton":
        sentences.append("Newton's method divides by the steepness, so none of this slows it.")
    return " ".join(sentences)


def _many_optima(diagnosis: Diagnosis) -> str:
    if not (names := diagnosis.dependent_columns):
        return ""
    why = "is all zeros here" if len(names) == 1 else "can be made from one another on these rows"
    return (
        f"{listing(names, 6)} {why}, so many sets of weights fit equally well. "
        "The run is compared with the nearest."
    )


def _rates(diagnosis: Diagnosis) -> str:
    plan, limit, best = diagnosis.run.plan, diagnosis.rate_limit, diagnosis.best_rate
    if limit is None:
        why = "Its stride is about the rate itself, whatever the slope. " * plan.rule.adaptive
        return f"{why}Theory gives {plan.rule.label} no sharp limit on the rate."
    best_text, limit_text = format_distinct(best or 0, limit)
    batch = " on the full batch" * (not plan.full_batch)
    sentences = [
        f"With this loss, {plan.rule.label}{batch} explodes at any rate above {limit_text}."
    ]
    if best:
        sentences.append(f"The best rate for {count(plan.steps, 'step')} is {best_text}.")
    if safe := diagnosis.safe_rate:
        sentences.append(
            f"With these batches, rates up to {format_number(safe.rate, 3)} are guaranteed safe; "
            "the row "
            f"in line {safe.line:,} has the largest inputs and sets that. Higher often works."
        )
    if diagnosis.verdict is Verdict.DIVERGED and no_rate_gets_there(diagnosis.run.problem, plan):
        sentences.append("Lowering the rate would only turn this divergence into a stall.")
    return " ".join(sentences)


def _forecast(diagnosis: Diagnosis) -> str:
    run, needed, at_best = diagnosis.run, diagnosis.steps_needed, diagnosis.steps_needed_at_best
    if not run.plan.predictable:
        return ""
    if diagnosis.verdict is Verdict.CONVERGED:
        now = f"At this rate it took {count(converged_at(run) or 0, 'step')}"
    elif needed is None:
        now = "At this rate it never converges"
    else:
        now = f"At this rate it needs about {count(max(needed - run.steps, 1), 'more step')}"
    if at_best is None:
        return f"{now}."
    return f"{now}; at the best rate, {count(at_best, 'step')} in all."


def _guard(diagnosis: Diagnosis) -> str:
    run = diagnosis.run
    if run.plan.rule.source != "waterfall":
        return ""
    if not (shrunk := guard_shrinks(run)):
        return "It never shrank a row's gradient, so this run equals plain gradient descent."
    return (
        f"It shrank {shrunk:,} of the run's {run.steps * run.plan.rows:,} row gradients. Where it "
        "still acts near the optimum, the rows' pulls no longer balance there, and the run comes "
        "to rest somewhere else."
    )
