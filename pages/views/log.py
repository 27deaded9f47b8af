"""The table that homework prints, and each row's error at the current step."""

import numpy as np
import streamlit as st

from engine import Diagnosis, Run
from engine.support import Whole, may_overflow

from ..charts.lab import step_at
from ..charts.measure import Measure
from ..controls.widgets import number_box
from ..shell import text
from ..state.visit import Visit
from .numbers import format_rows

LINES = 101
DATA_ROWS = 200
WEIGHTS = 12
DIGITS = 7
INTERVAL = Whole(1, 10**7)
EVERY = "log_every"  # a key of the session


def show(visit: Visit, diagnosis: Diagnosis) -> None:
    """Draw the log from where the timeline is paused, then each row's error there."""
    run, every = diagnosis.run, st.session_state.get(EVERY, 1)

    def keep(number: int) -> None:
        st.session_state[EVERY] = number

    text.write(text.tag("b", "The log"))
    bar, below = st.container(horizontal=True, vertical_alignment="bottom"), st.container()
    with bar:
        number_box(EVERY, INTERVAL, every, keep, "A line every", width=140, refusal_in=below)
        unit = "step"
        if not run.plan.full_batch:
            unit = st.selectbox(
                "Unit", ["step", "epoch"], key="log_unit", width=120, persist_state="session"
            )
    interval = every * (run.plan.steps_per_epoch if unit == "epoch" else 1)
    now = step_at(run, visit.cursor)
    # At the end of the timeline, the log reads from the top, as a printed one would.
    first = 0 if now == run.steps else now - now % interval
    steps = np.unique(np.append(np.arange(first, run.steps, interval)[:LINES], [now, run.steps]))
    measure = Measure.chosen(run, visit.experiment)
    text.write(_log(measure, steps))
    text.caption(
        f"Each line's gradient and {measure.name} are at that line's weights; the gradient is that "
        "of the next step's rows. The log starts where the timeline is paused."
    )
    text.write(text.tag("b", f"Each row at step {now:,}"), _errors(run, now))
    if run.problem.rows > DATA_ROWS:
        text.caption(f"The first {DATA_ROWS} of {run.problem.rows:,} training rows.")


def _log(measure: Measure, steps: np.ndarray) -> text.Html:
    run = measure.run
    problem, history = run.problem, run.replay(steps)
    symbols = problem.design.symbols[:WEIGHTS]
    groups = {"{}": problem.scaler.to_original(history.weights)}
    if not problem.scaler.changes_nothing:
        groups["{}, scaled"] = history.weights
    groups["g for {}"] = history.gradients
    headings = [
        "Step",
        "Epoch",
        *(form.format(s) for form in groups for s in symbols),
        measure.name,
    ]
    numbers = np.column_stack(
        [
            steps / run.plan.steps_per_epoch,
            *(values[:, :WEIGHTS] for values in groups.values()),
            measure.at(history.weights),
        ]
    )
    rows = zip(steps.tolist(), format_rows(numbers, DIGITS), strict=True)
    return text.table(headings, ([f"{step:,}", *row] for step, row in rows))


@may_overflow
def _errors(run: Run, step: int) -> text.Html:
    design = run.problem.design
    rows = design.train[:DATA_ROWS]
    predicted = run.problem.predict(rows, run.replay([step]).weights[0])
    errors = predicted - rows[:, -1]
    inputs = rows[:, design.intercept : -1][:, :WEIGHTS]
    numbers = np.column_stack([inputs, rows[:, -1], predicted, errors, errors**2])
    headings = [
        "Line",
        *design.names[design.intercept :][:WEIGHTS],
        design.target,
        "Prediction",
        "Error",
        "Error²",
    ]
    lines = zip(design.lines, format_rows(numbers, DIGITS), strict=False)
    return text.table(headings, ([f"{line:,}", *row] for line, row in lines))
