"""Loops to try on the Check page. Each is really run on the chosen data, and prints its log."""

from typing import NamedTuple

import numpy as np

from engine import Problem, Review, review
from engine.support import Floats, rounded

from .workspace import Workspace

# By the name that `Review.slip` gives. A label tells what a student sees, not the mistake.
EXAMPLES = {
    "sign": "The loss climbs",
    "never-zeroed": "It swings for ever",
    "broadcast": "The fit stays flat",
    "last-row": "It hardly moves",
    "none": "A right loop",
}
PRINTED_STEPS = 40  # enough for the mended loop to converge on most data
CLUE_LINES = 3
STEP_FRACTION = 0.1  # of the largest stable rate, so that only the mistake can spoil the run
START_FRACTION = 0.5  # of the target's spread; from zeros, some mistakes print the same lines


class Example(NamedTuple):
    """What a loop printed, the rate in its code, and the review of both."""

    log: str
    rate: float
    review: Review

    @property
    def clue(self) -> str:
        """The start of the log, which a lesson shows with its question."""
        return "\n".join(self.log.splitlines()[:CLUE_LINES])


def example_on(workspace: Workspace, name: str) -> Example:
    """One of EXAMPLES on this data. It holds no pasted text, so visitors may share it."""

    def make() -> Example:
        problem = workspace.but(ridge=0.0).problem  # these loops have no penalty
        # Mistakes are easiest to see on standardized columns. But there, updating one weight
        # after the other prints the same lines as a right loop, so that one stays raw.
        is_raw = name == "none" or not problem.design.intercept
        scaled = problem.rescaled("none" if is_raw else "standard")
        stable = scaled.rows / float(np.linalg.norm(scaled.root, 2)) ** 2
        rate = rounded(STEP_FRACTION * stable, 1)
        log = _printed_by(name, scaled, rate)
        return Example(log, rate, review(problem, log, rate))

    return workspace.remember(("example", workspace.problem, name), make)


def _printed_by(name: str, problem: Problem, rate: float) -> str:
    X, y = problem.working_rows[:, :-1], problem.working_rows[:, -1]
    away = rounded(START_FRACTION * problem.spread, 1)
    w: Floats = np.full(problem.size, 0.0 if name == "none" else -away)
    gradient: Floats = np.zeros(problem.size)
    lines = []
    for step in range(PRINTED_STEPS + 1):
        lines.append(f"step {step}  w = [{' '.join(f'{each:.10g}' for each in w)}]")
        gradient = _gradient(name, X, y, w) + (gradient if name == "never-zeroed" else 0)
        w = w + rate * gradient if name == "sign" else w - rate * gradient
    return "\n".join(lines)


def _gradient(name: str, X: Floats, y: Floats, w: Floats) -> Floats:
    if name == "last-row":
        return 2 * X[-1] * (X[-1] @ w - y[-1]) / len(y)
    # The mean of each row of the n × n table of errors, without making that table.
    targets = y.mean() if name == "broadcast" else y
    return 2 * X.T @ (X @ w - targets) / len(y)
