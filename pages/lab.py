"""The Lab: one run, its verdict and its fix."""

import time
from typing import Any

import streamlit as st

from engine import Diagnosis
from engine.support import rounded

from .charts.lab import lab_scene
from .charts.plane import chosen_pair
from .controls.rate import is_dragged, rate_slider
from .controls.sidebar import presenter_bar, sidebar
from .controls.widgets import bound
from .shell.session import current
from .shell.staging import stage
from .state.changes import restore
from .state.settings import VIEWS
from .state.visit import Visit
from .views import export, log, pictures, predict, step, verdict, why

# Streamlit's page works through every message it has before it paints. Holding the rest back for
# this long shows a new picture a third sooner.
PAINT_SECONDS = 0.07
CLICK_DIGITS = 5  # of a start that is set by clicking in the plane

SHOW = {
    "why": why.show,
    "step": step.show,
    "log": log.show,
    "weights": pictures.each_weight,
    "surface": pictures.surface,
    "predict": predict.show,
    "export": export.show,
}


def page() -> None:
    """Draw the verdict, the run's three charts, the controls and the chosen view."""
    visit = current()
    if visit.experiment.view == "check":  # stored links name this view, which is a page
        visit.leave_for_check()
        st.rerun()
    # A quick run's picture goes out before the controls do; a slow or refused one, after.
    quick = visit.workspace.is_quick
    slider = None if quick else sidebar()
    diagnosis = visit.workspace.diagnosis

    with st.container(key="verdict"):
        words, fix = st.columns([4, 1])
    words = words.container(gap="xxsmall")
    with words:
        verdict.headline(diagnosis)
    scene = lab_scene(diagnosis, visit.experiment, visit.cursor, visit.pinned)
    stage(scene, "lab_stage", click=lambda place: _start_at(visit, place))
    if quick and scene.id != visit.shown_scene and not is_dragged():
        time.sleep(PAINT_SECONDS)
    visit.mark_shown(scene.id)
    with (sidebar() if quick else slider) or presenter_bar():
        rate_slider(diagnosis)
    if not visit.experiment.presenting:
        _views(visit, diagnosis)
    with fix, st.container(key="fix", horizontal_alignment="right"):
        verdict.fix(diagnosis, words)


def _views(visit: Visit, diagnosis: Diagnosis) -> None:
    with st.container(horizontal=True, horizontal_alignment="distribute"):
        bound(
            st.segmented_control,
            "view",
            visit.experiment.view,
            lambda view: visit.change(view=view),
            "View",
            options=list(SHOW),
            format_func=VIEWS.get,
            required=True,
            label_visibility="collapsed",
        )
        st.button(
            "Unpin" if visit.pinned else "Pin this run",
            on_click=lambda: visit.toggle_pin(diagnosis),
            icon=":material/keep:",
            key="pin",
        )
    with st.container(key=f"view_{visit.experiment.view}"):
        SHOW[visit.experiment.view](visit, diagnosis)


def _start_at(visit: Visit, place: Any) -> None:
    start = visit.workspace.plan.start_weights
    pair = chosen_pair(visit.workspace.problem, visit.experiment.pair)
    for j, value in zip(pair, place, strict=False):
        start[j] = rounded(value, CLICK_DIGITS)
    visit.change(start=start)


def warm_up() -> None:
    """Make the first picture's run while the first visitor's browser is still loading."""
    restore({}).workspace.diagnosis.remedy  # noqa: B018
