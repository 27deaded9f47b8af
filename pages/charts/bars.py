"""All weights in one picture: a bar for each, from its start to its optimum."""

import numpy as np

from engine import Diagnosis
from engine.model import NEGLIGIBLE
from engine.support import Floats, format_number, may_overflow

from ..stage.scene import Bar, Cell, Series
from .measure import Measure

START, GOAL = 0.04, 0.8  # their places, as fractions of a bar
COST_DIGITS = 6  # as courses print it


@may_overflow
def weight_bars(diagnosis: Diagnosis, working: Floats, measure: Measure) -> list[list[Cell]]:
    """From the weight whose gap costs most; then the loss. `working` has a row for each frame."""
    run, problem = diagnosis.run, diagnosis.run.problem
    weights = problem.denoised(problem.scaler.to_original(working))
    start = problem.scaler.to_original(run.plan.start_weights)
    optimum = problem.denoised(run.optimum)
    rows: list[list[Cell]] = []
    for j in diagnosis.weight_order:
        # A weight that starts at its optimum is measured by what would count as far from it.
        way = optimum[j] - start[j]
        starts_there = abs(way) <= problem.goal.negligible[j]
        unit = problem.goal.negligible[j] / NEGLIGIBLE if starts_there else way
        positions = GOAL + (GOAL - START) * (weights[:, j] - optimum[j]) / unit
        bar = Bar(
            np.clip(np.nan_to_num(positions), 0, 1).astype(np.float32),
            GOAL if starts_there else START,
            GOAL,
        )
        rows.append(
            [problem.design.label(j), bar, Series(weights[:, j]), f"of {format_number(optimum[j])}"]
        )
    digits = COST_DIGITS if measure.choice == "cost" else 4
    rows.append(
        [
            measure.name,
            "",
            Series(measure.at(working), digits),
            f"(optimum {format_number(measure.floor, digits)})",
        ]
    )
    if len(problem.design.held):
        at_optimum = format_number(float(problem.held_mse(run.working_optimum)))
        rows.append(
            ["Held-out MSE", "", Series(problem.held_mse(working)), f"(optimum {at_optimum})"]
        )
    return rows
