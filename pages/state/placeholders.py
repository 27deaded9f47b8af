"""The {placeholders} of a lesson's text, so that its numbers are computed and never typed."""

import re
from collections.abc import Callable, Collection
from typing import Any

from engine import Diagnosis, InputError, Review
from engine.descent import SHRUNK, SaddleRun
from engine.model import SADDLE_MODEL
from engine.support import format_number, format_numbers, in_words, rounded

from .examples import example_on
from .workspace import Workspace, saddle_runs_of

PLACEHOLDER = re.compile(r"\{\{(\w+)\}\}|\{([a-z_]+?)(\d*)\}")

# Those in WEIGHTS take a weight's number: {w0}, {optimum1}.
WEIGHTS: dict[str, Callable[[Diagnosis], Any]] = {
    "w": lambda d: d.run.weights,
    "optimum": lambda d: d.run.optimum,
    "first_gradient": lambda d: d.run.history.gradients[0],
    "first_step": lambda d: d.run.weights_at(min(1, d.run.steps)),
}
LAB: dict[str, Callable[[Diagnosis], Any]] = {
    "verdict": lambda d: d.verdict.capitalize(),
    "headline": lambda d: d.headline,
    "rows": lambda d: d.run.problem.rows,
    "rate": lambda d: d.run.plan.largest_rate,
    "steps": lambda d: d.run.steps,
    "mse": lambda d: d.run.mse,
    "floor": lambda d: d.run.problem.floor,
    "percent_above": lambda d: (
        format_number(100 * d.run.excess[-1] / d.run.problem.floor, 2)
        if d.run.problem.floor
        else None
    ),
    "condition": lambda d: format_number(d.condition_number, 2),
    "rate_limit": lambda d: d.rate_limit,
    "best_rate": lambda d: d.best_rate,
    "steps_needed": lambda d: d.steps_needed and in_words(rounded(d.steps_needed, 2)),
    "converged_at": lambda d: "never" if d.converged_at is None else d.converged_at,
    "shrunk": lambda d: d.run.counts.get(SHRUNK, 0),
    "held_out": lambda d: d.run.held_out_mse,
    "held_out_at_optimum": lambda d: (
        None if d.run.held_out_mse is None else float(d.run.problem.held_mse(d.run.working_optimum))
    ),
    "ridge": lambda d: d.run.problem.ridge,
}
SADDLE: dict[str, Callable[[SaddleRun, SaddleRun], Any]] = {
    "full_weights": lambda full, _: format_numbers(full.weights.round(4)),
    "full_mse": lambda full, _: saddle_mse(full),
    "single_weights": lambda _, single: format_numbers(single.weights.round(4)),
    "single_mse": lambda _, single: saddle_mse(single),
    "lingered": lambda full, _: rounded(full.steps_at_saddle, 2),
}
CHECK: dict[str, Callable[[Review], str]] = {
    "finding": lambda review: review.lead,
    "details": lambda review: " ".join(review.about_the_loop[1:]),
}


def saddle_mse(run: SaddleRun) -> str:
    """Its final MSE, as lessons and the Saddle page write it."""
    return format_number(float(SADDLE_MODEL.mse(run.weights).round(4)), 5)


def _names_for(page: str, numbered: bool) -> Collection[str]:
    if page == "saddle":
        return SADDLE
    if page == "check":
        return () if numbered else CHECK
    return WEIGHTS if numbered else LAB


def check_placeholders(text: str, page: str) -> None:
    """Refuse any name in braces that this page has no number for."""
    for match in PLACEHOLDER.finditer(text):
        escaped, name, number = match.groups()
        if not escaped and name not in _names_for(page, bool(number)):
            raise InputError(
                f"There is no number named {match[0]}. For plain braces, write {{{match[0]}}}."
            )


def filled(text: str, page: str, workspace: Workspace, example: str = "") -> str:
    """The text with its run's numbers in place. `example` is that of a Check page's scene."""

    def fact(match: re.Match[str]) -> str:
        escaped, name, number = match.groups()
        if escaped:
            return f"{{{escaped}}}"
        if page == "saddle":
            value = SADDLE[name](*saddle_runs_of(workspace.experiment))
        elif page == "check":
            value = CHECK[name](example_on(workspace, example).review)
        elif number:
            symbols, values = workspace.problem.design.symbols, WEIGHTS[name](workspace.diagnosis)
            value = dict(zip(symbols, values, strict=True)).get(f"w{number}")
        else:
            value = LAB[name](workspace.diagnosis)
        if value is None:
            raise InputError(f"This run has no number for {match[0]}.")
        return value if isinstance(value, str) else format_number(value)

    return PLACEHOLDER.sub(fact, text)
