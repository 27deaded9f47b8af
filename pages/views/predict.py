"""The model's prediction for typed feature values."""

import numpy as np
import streamlit as st

from engine import Diagnosis, InputError
from engine.support import VALUE, NumberList, checked_as, format_number, listing

from ..shell import text
from ..state.visit import Visit
from .cursor import paused_step

# Predictions of this size get four decimals, to compare with a hand calculation.
FIXED_POINT_FROM, FIXED_POINT_BELOW = 0.1, 1000


def show(visit: Visit, diagnosis: Diagnosis) -> None:
    """Predict for one row with the starting, the current and the optimal weights."""
    run, design = diagnosis.run, diagnosis.run.problem.design
    means = design.moments.mean[design.feature_positions]
    example = ", ".join(f"{mean:.4g}" for mean in means)
    text.write(f"Type a value for {listing(design.features, 8)}. Empty means the average row.")
    typed = st.text_input("Feature values", placeholder=example, key="predict", width=400)
    try:
        kind = NumberList(VALUE, length=len(design.features))
        values = checked_as(kind, "The feature values", typed) if typed.strip() else means
    except InputError as error:
        text.refusal(str(error))
        return
    row = design.new_rows(dict(zip(design.features, np.array(values)[:, None], strict=True)))
    now = paused_step(run, visit.cursor)
    weights = np.array([run.plan.start_weights, run.replay([now]).weights[0], run.working_optimum])
    predictions = run.problem.predict(row, weights)[:, 0]
    headings = ["", "Before training", f"Now, at step {now:,}", "At the optimum"]
    text.write(text.table(headings, [[design.target, *map(_shown, predictions)]]))


def _shown(value: float) -> str:
    return (
        f"{value:.4f}"
        if FIXED_POINT_FROM <= abs(value) < FIXED_POINT_BELOW
        else format_number(value, 5)
    )
