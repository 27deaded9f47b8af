"""Scaling: the same data raw and scaled."""

from dataclasses import replace

import numpy as np
import streamlit as st

from engine import Run, diagnose
from engine.analysis import FAIR_FRACTION, compare_scalings, fair_run, morph_runs
from engine.limits import MAX_STEPS
from engine.model import SCALINGS
from engine.support import format_number, rounded

from .charts.scaling import morph, side_by_side
from .controls.sidebar import sidebar
from .controls.widgets import for_setting, switch
from .shell import text
from .shell.session import current
from .shell.staging import stage
from .state.settings import SETTINGS, Experiment, Group, settings_in
from .views.numbers import format_column

DIGITS = 3  # of the forecasts in the table
SAME_OPTIMUM = 1e-6  # the relative gap in each weight that is put down to rounding


def page() -> None:
    """Draw the raw run beside the scaled one, a table of all scalings, and the morph."""
    visit = current()
    sidebar(["steps"])
    workspace, experiment = visit.workspace, visit.experiment
    problem, steps, loss = workspace.problem, experiment.steps, experiment.loss
    scaling = "standard" if experiment.scaling == "none" else experiment.scaling
    raw, scaled = workspace.remember(
        ("side by side", problem, steps, loss),
        lambda: (
            diagnose(fair_run(problem.rescaled("none"), steps, loss)),
            diagnose(fair_run(problem.rescaled(scaling, problem.scale_target), steps, loss)),
        ),
    )
    words, option = st.columns([3, 1], vertical_alignment="center")
    with words:
        text.write(
            f"{SCALINGS[scaling]} scaling takes the condition number from "
            f"{format_number(raw.condition_number, 2)} to "
            f"{format_number(scaled.condition_number, 2)}. Both runs "
            f"are plain descent on the full batch from zeros, "
            f"at {FAIR_FRACTION:.0%} of their own rate limit.",
            style="dl-headline",
        )
    with option:
        for_setting(
            st.selectbox,
            "scaling",
            scaling,
            label="Compare raw with",
            options=[name for name in SCALINGS if name != "none"],
            format_func=SCALINGS.get,
        )
    if problem.ridge:
        text.notice(_ridge_sentence(raw.run, scaled.run))
    stage(side_by_side(raw, scaled, experiment, visit.cursor), "scaling_stage")
    with st.container(horizontal=True, vertical_alignment="center"):
        for label, diagnosis in (("raw", raw), ("scaled", scaled)):
            st.button(
                f"Open the {label} run in the Lab",
                on_click=visit.open_in_lab,
                args=(_as_experiment(diagnosis.run, experiment),),
            )
        switch("equal_axes")

    headings = ["Scaling", "Condition number", "Rate limit"]
    headings += [f"Steps to converge at {FAIR_FRACTION:.0%} of it", "At the best rate"]
    facts = workspace.remember(("scalings", problem, loss), lambda: compare_scalings(problem, loss))
    names, *numbers = zip(*facts, strict=True)
    columns = [
        format_column(map(_shown, np.array(each, float)), DIGITS, "never") for each in numbers
    ]
    rows = zip((SCALINGS[name] for name in names), *columns, strict=True)
    st.subheader("Every scaling", anchor=False)
    text.write(text.table(headings, rows))
    shifts = "" if experiment.intercept else " Without an intercept, nothing is centred."
    text.caption(f"The steps are forecast from theory.{shifts}")

    if problem.size > 1:
        st.subheader("Drag from raw to standardized", anchor=False)
        stages = workspace.remember(
            ("morph", loss, problem.ridge),
            lambda: [(fraction, diagnose(run)) for fraction, run in morph_runs(problem, loss)],
        )
        stage(morph(stages, experiment), "morph_stage")


def _shown(value: float) -> float:
    """A count of steps that the Lab could run stays exact, so that the two agree."""
    return value if value.is_integer() and value <= MAX_STEPS else rounded(value, DIGITS)


def _ridge_sentence(raw: Run, scaled: Run) -> str:
    # Centring alone moves only the intercept, which has no penalty.
    same = np.allclose(raw.optimum, scaled.optimum, rtol=SAME_OPTIMUM, atol=0)
    effect = (
        "can change the model itself, though this one does not"
        if same
        else "changes the model itself"
    )
    return (
        f"With a ridge, scaling {effect}: the penalty falls on the weights in the optimizer's "
        "units. Each run is measured against its own optimum, and each condition number includes "
        "the penalty."
    )


def _as_experiment(run: Run, experiment: Experiment) -> Experiment:
    """The settings of one of this page's runs, which are the defaults but for these."""
    defaults = {name: SETTINGS[name].default for name in settings_in(Group.RUN)}
    return replace(
        replace(experiment, **defaults),
        scaling=run.problem.scaling,
        scale_target=run.problem.scale_target,
        rate=run.plan.rate,
        steps=run.plan.steps,
        loss=run.plan.loss,
    )
