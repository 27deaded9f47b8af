"""The views that are only more charts: each weight over time, and the surface."""

import math

import streamlit as st

from engine import Diagnosis

from ..charts.details import surface_figure, weight_figure
from ..charts.lab import follower
from ..shell import text
from ..shell.staging import stage
from ..state.visit import Visit

WEIGHTS_AT_ONCE = 9
TURNS = {"Left": 70, "Front": -20, "Right": -110, "Back": 160}  # in degrees


def each_weight(visit: Visit, diagnosis: Diagnosis) -> None:
    """Draw a chart for each weight, a page of them at a time."""
    size, first = diagnosis.run.plan.size, 0
    if size > WEIGHTS_AT_ONCE:
        first = WEIGHTS_AT_ONCE * (st.pagination(math.ceil(size / WEIGHTS_AT_ONCE)) - 1)
    shown, log = range(size)[first : first + WEIGHTS_AT_ONCE], visit.experiment.log_steps
    scene = follower(
        diagnosis,
        visit.cursor,
        lambda frames: [weight_figure(diagnosis, frames, j, log) for j in shown],
    )
    stage(scene, "weights_stage")


def surface(visit: Visit, diagnosis: Diagnosis) -> None:
    """Draw the loss as a surface in 3D, with the path on it."""
    run = diagnosis.run
    if run.plan.size == 1:
        text.write("With one weight, the surface is the curve in the large chart above.")
        return
    side = st.segmented_control(
        "Seen from",
        list(TURNS),
        default=next(iter(TURNS)),
        required=True,
        key="surface_side",
        persist_state="session",
    )
    scene = follower(
        diagnosis,
        visit.cursor,
        lambda frames: [surface_figure(diagnosis, frames, visit.experiment, TURNS[side])],
    )
    stage(scene, "surface_stage")
