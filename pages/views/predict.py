"""The model's prediction for typed feature values."""

import numpy as np
import streamlit as st

from engine import Diagnosis, InputError
from engine.support import VALUE, Maybe, format_number, read_typed

from ..shell import text
from ..state.visit import Visit
from .cursor import paused_step

# Predictions of this size get four decimals, to compare with a hand calculation.
FIXED_POINT_FROM, FIXED_POINT_BELOW = 0.1, 1000
BOX_WIDTH = 160


def show(visit: Visit, diagnosis: Diagnosis) -> None:
    """Predict for one row with the starting, the current and the optimal weights."""
    run, design = diagnosis.run, diagnosis.run.problem.design
    means = [float(np.nanmean(values)) for values in design.train_columns.values()]
    text.write("Type a value for each feature. An empty box means that feature's average.")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        typed = [_box(i, name, means[i]) for i, name in enumerate(design.train_columns)]
    values = []
    for name, entry, mean in zip(design.train_columns, typed, means, strict=True):
        try:
            value = read_typed(Maybe(VALUE), name, entry)
            values.append(mean if value is None else value)
        except InputError as error:
            text.refusal(str(error))
    if len(values) < len(typed):
        return
    row = design.new_rows(dict(zip(design.train_columns, np.array(values)[:, None], strict=True)))
    now = paused_step(run, visit.cursor)
    weights = np.array([run.plan.start_weights, run.replay([now]).weights[0], run.working_optimum])
    predictions = run.problem.predict(row, weights)[:, 0]
    headings = ["", "Before training", f"Now, at step {now:,}", "At the optimum"]
    text.write(text.table(headings, [[design.target, *map(_shown, predictions)]]))


def _box(position: int, feature: str, mean: float) -> str:
    """A label is Markdown, so the feature's name stands above the box as plain text."""
    with st.container(width=BOX_WIDTH, gap="xxsmall"):
        text.caption(feature)
        return st.text_input(
            f"Feature {position + 1}",
            placeholder=format_number(mean),
            key=f"predict_{hash(feature)}",
            label_visibility="collapsed",
            autocomplete="off",
            persist_state="session",
        )


def _shown(value: float) -> str:
    return (
        f"{value:.4f}"
        if FIXED_POINT_FROM <= abs(value) < FIXED_POINT_BELOW
        else format_number(value, 5)
    )
