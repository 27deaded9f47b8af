"""Saddle: a point that is flat without being a minimum."""

from typing import Any

import streamlit as st

from engine.descent import SaddleRun
from engine.support import count, format_numbers, rounded

from .charts.saddle import saddle_scene
from .controls.widgets import box, choice
from .shell import text
from .shell.session import current
from .shell.staging import stage
from .state.placeholders import saddle_mse
from .state.settings import Experiment
from .state.workspace import saddle_runs_of

SNAP_DISTANCE = 0.08  # a click this near the line w1 = 0 lands on it


def page() -> None:
    """Draw the saddle model's two runs, and say how each ends."""
    visit = current()
    if not visit.experiment.presenting:
        with st.sidebar:
            text.write(
                text.paragraph("The model", "is ŷ = (w0 + w1·x)², fitted to points of y = x²."),
                text.tag(
                    "p",
                    "Linear least squares has no saddle: its loss is always a bowl or a "
                    "valley. Squaring the line makes one.",
                ),
            )
            choice("saddle_optimizer", apply=visit.choose_saddle_optimizer)
            for name in ("saddle_rate", "saddle_steps", "saddle_start"):
                box(name)
            text.caption(
                "Or drag the start in the plane. Near the line w1 = 0, it moves onto that line."
            )

    def start_at(place: Any) -> None:
        visit.change(saddle_start=snapped(*place))

    with st.container(key="verdict"):
        text.write(_story(visit.experiment), style="dl-headline")
    stage(saddle_scene(visit.experiment, visit.cursor), "saddle_stage", click=start_at)
    text.caption(
        "The rows' gradients for w1 cancel exactly only with w1 "
        "exactly 0 and the rows summed in this order. From just beside that line, the full batch "
        "stays near the saddle for a while and then escapes too."
    )


def _story(experiment: Experiment) -> str:
    full, single = saddle_runs_of(experiment)
    if full.outcome == "saddle" and full.weights[1] == 0:
        why = ": the rows' gradients for w1 cancel exactly"
    elif full.outcome == "saddle":
        why = " for now; it is off the line, so more steps would free it"
    elif full.outcome == "minimum" and full.steps_at_saddle:
        lingered = count(rounded(full.steps_at_saddle, 2), "step")
        why = f", after staying near the saddle for about {lingered}"
    else:
        why = ""
    return f"The full batch {_ending(full)}{why}. Taking single rows {_ending(single)}."


def _ending(run: SaddleRun) -> str:
    if run.outcome == "diverged":
        return f"grows too large to compute at step {run.history.steps[-1]:,}"
    verb = {"saddle": "stops at the saddle", "minimum": "reaches the minimum", "moving": "ends at"}
    return f"{verb[run.outcome]} {format_numbers(run.weights.round(4))} with MSE {saddle_mse(run)}"


def snapped(w0: float, w1: float) -> tuple[float, float]:
    """The tie is exact only on the line w1 = 0, which no click could hit."""
    return round(w0, 2), 0.0 if abs(w1) < SNAP_DISTANCE else round(w1, 2)
