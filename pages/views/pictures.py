"""The views that are only more charts: each weight over time, and the surface."""

import math

import streamlit as st

from engine import Diagnosis

from ..charts.details import surface_figure, weight_figure
from ..charts.lab import follower, run_id, step_at
from ..charts.timeline import frames_of
from ..shell import text
from ..shell.staging import stage
from ..stage.scene import Scene
from ..state.visit import Visit

WEIGHTS_AT_ONCE = 9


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
        text.write("With one weight, the surface is the curve in the middle chart above.")
        return
    frames, now = frames_of(run, visit.cursor), step_at(run, visit.cursor)
    figure = surface_figure(diagnosis, frames, visit.experiment, now)
    stage(Scene(run_id(run), [figure], follows=True), "surface_stage")
