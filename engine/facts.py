"""The {placeholders} of a lesson's text, so that its numbers are computed and never typed."""

import re
from collections.abc import Callable
from typing import Any

from . import saddle
from .bench import Bench
from .convergence import converged_at
from .diagnosis import Diagnosis
from .errors import InputError
from .headline import guard_shrinks
from .words import figure, figures, rounded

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
    "rate": lambda d: d.run.plan.rates.max(),
    "steps": lambda d: d.run.steps,
    "mse": lambda d: d.run.mse,
    "floor": lambda d: d.run.problem.floor,
    "percent_above": lambda d: (
        figure(100 * d.run.excess[-1] / d.run.problem.floor, 2) if d.run.problem.floor else None
    ),
    "condition": lambda d: figure(d.condition_number, 2),
    "rate_limit": lambda d: d.rate_limit,
    "best_rate": lambda d: d.best_rate,
    "steps_needed": lambda d: d.steps_needed and figure(rounded(d.steps_needed, 2)),
    "converged_at": lambda d: converged_at(d.run),
    "shrunk": lambda d: guard_shrinks(d.run),
}
SADDLE: dict[str, Callable[[saddle.SaddleRun, saddle.SaddleRun], Any]] = {
    "full_weights": lambda full, _: figures(full.weights.round(4)),
    "full_mse": lambda full, _: figure(float(saddle.mse(full.weights).round(4)), 5),
    "single_weights": lambda _, single: figures(single.weights.round(4)),
    "single_mse": lambda _, single: figure(float(saddle.mse(single.weights).round(4)), 5),
    "lingered": lambda full, _: rounded(full.steps_at_saddle, 2),
}


def check_placeholders(text: str, page: str) -> None:
    for match in PLACEHOLDER.finditer(text):
        escaped, name, number = match.groups()
        known = (SADDLE if page == "saddle" else WEIGHTS if number else LAB).keys()
        if not escaped and name not in known:
            raise InputError(
                f"There is no number named {match[0]}. For plain braces, write {{{match[0]}}}."
            )


def filled(text: str, page: str, bench: Bench) -> str:
    def fact(match: re.Match[str]) -> str:
        escaped, name, number = match.groups()
        if escaped:
            return f"{{{escaped}}}"
        if page == "saddle":
            value = SADDLE[name](*saddle.saddle_runs(bench.experiment))
        elif number:
            symbols = bench.problem.design.symbols
            value = dict(zip(symbols, WEIGHTS[name](bench.diagnosis), strict=True)).get(
                f"w{number}"
            )
        else:
            value = LAB[name](bench.diagnosis)
        if value is None:
            raise InputError(f"This scene's run has no {match[0]}.")
        return value if isinstance(value, str) else figure(value)

    return PLACEHOLDER.sub(fact, text)
