"""The model's prediction for typed values of the table's columns."""

import numpy as np
import streamlit as st

from engine import Diagnosis, InputError
from engine.model import Design, level_name
from engine.support import VALUE, Maybe, format_number, listing, read_typed

from ..shell import text
from ..state.columns import undefined_terms
from ..state.visit import Visit
from .cursor import paused_step

# Predictions of this size get four decimals, to compare with a hand calculation.
FIXED_POINT_FROM, FIXED_POINT_BELOW = 0.1, 1000
BOX_WIDTH = 160


def show(visit: Visit, diagnosis: Diagnosis) -> None:
    """Predict for one row with the starting, the current and the optimal weights."""
    run, design = diagnosis.run, diagnosis.run.problem.design
    text.write("Type a value for each column. An empty box means that column's average.")
    bar, columns = st.container(horizontal=True, vertical_alignment="bottom"), {}
    for position, name in enumerate(design.train_columns, 1):
        try:
            # A label is Markdown, so the column's name stands above its widget as plain text.
            with bar, st.container(width=BOX_WIDTH, gap="xxsmall"):
                text.caption(name)
                ask = _level if name in design.levels else _number
                columns[name] = np.array([ask(design, name, f"Feature {position}")])
        except InputError as error:
            text.refusal(str(error))
    if len(columns) < len(design.train_columns):
        return
    if undefined := [name for name, rows in undefined_terms(design, columns).items() if rows.any()]:
        text.refusal(f"These values give no number for {listing(sorted(undefined))}.")
        return
    row = design.new_rows(columns)
    now = paused_step(run, visit.cursor)
    weights = np.array([run.plan.start_weights, run.replay([now]).weights[0], run.working_optimum])
    predictions = run.problem.predict(row, weights)[:, 0]
    headings = ["", "Before training", f"Now, at step {now:,}", "At the optimum"]
    text.write(text.table(headings, [[design.target, *map(_shown, predictions)]]))


def _number(design: Design, column: str, label: str) -> float:
    mean = float(np.nanmean(design.train_columns[column]))
    typed = st.text_input(
        label,
        placeholder=format_number(mean),
        key=f"predict_{hash(column)}",
        label_visibility="collapsed",
        autocomplete="off",
        persist_state="session",
    )
    value = read_typed(Maybe(VALUE), column, typed)
    return mean if value is None else float(value)


def _level(design: Design, column: str, label: str) -> str | float:
    levels: list[str | float] = list(design.levels[column])
    return st.selectbox(
        label,
        levels,
        format_func=level_name,
        key=f"predict_{hash((column, *levels))}",
        label_visibility="collapsed",
        persist_state="session",
    )


def _shown(value: float) -> str:
    return (
        f"{value:.4f}"
        if FIXED_POINT_FROM <= abs(value) < FIXED_POINT_BELOW
        else format_number(value, 5)
    )
