"""The Lab: one run, its verdict and its fix."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from engine import Diagnosis
from engine.support import rounded

from .charts.family import dial_of
from .charts.lab import heading_of, lab_scene, shown_pair
from .controls.rate import send_family, set_rate, want_family
from .controls.sidebar import presenter_bar, sidebar
from .controls.widgets import bound
from .shell.partial import in_two_parts
from .shell.session import current
from .shell.staging import stage
from .stage.scene import Scene
from .state.changes import restore
from .state.settings import VIEWS
from .state.visit import Visit
from .views import export, log, pictures, predict, step, verdict, why
from .views.overfit import overfit_notice

CLICK_DIGITS = 5  # of a start that is set by clicking in the plane

SHOW = {
    "why": [why.show],
    "step": [step.show, log.show],
    "log": [log.show, step.show],  # stored links open on the log
    "weights": [pictures.each_weight],
    "surface": [pictures.surface],
    "predict": [predict.show],
    "export": [export.show],
}


def page() -> None:
    """Draw the verdict, the run's three charts, the controls and the chosen view."""
    visit = current()
    if visit.experiment.view == "check":  # stored links name this view, which is a page
        visit.leave_for_check()
        st.rerun()
    picture = partial(_picture, visit, sidebar())
    place_of_fix = st.container(key="fix", horizontal_alignment="right", gap="xxsmall")
    rest = partial(_rest, visit, place_of_fix)
    if visit.workspace.is_quick:
        in_two_parts(picture, rest)
        return
    # A fragment has a container too, so the stage keeps its place.
    with st.container():
        picture(alone=False)
    with st.container():
        st.container()  # in place of the listener
        rest()


def _picture(visit: Visit, rate_box: Callable[[], None] | None, alone: bool) -> None:
    """What a new rate redraws first. `alone` means that the rest waits for it to be painted."""
    if rate_box:
        rate_box()
    scene = _scene(visit, visit.workspace.diagnosis)
    stage(
        scene,
        "lab_stage",
        wants_receipt=alone,
        click=lambda place: _start_at(visit, place),
        rate=set_rate,
        family=want_family,
    )
    visit.mark_shown(scene.id)
    if visit.experiment.presenting:
        presenter_bar()


def _rest(visit: Visit, place_of_fix: Any) -> None:
    diagnosis = visit.workspace.diagnosis
    with place_of_fix:
        st.empty()  # a fragment may fill this place later only if it has written there before
        verdict.fix(diagnosis)
    if not visit.experiment.presenting:
        with st.container():
            overfit_notice(diagnosis)
        _views(visit, diagnosis)
    with st.container(key="feeding"):
        send_family()


def _scene(visit: Visit, diagnosis: Diagnosis) -> Scene:
    experiment, before = visit.experiment, visit.last_change.before_fix
    before_fix = visit.workspace._replace(experiment=before).diagnosis if before else None
    scene = lab_scene(
        diagnosis, visit.as_drawn, visit.cursor, visit.pinned, before_fix=before_fix, can_drag=True
    )
    dial = dial_of(diagnosis, experiment)
    return replace(
        scene,
        heading=heading_of(diagnosis),
        dial=replace(dial, previews=not visit.pinned),  # a family has no pinned run in it
        plays_itself=visit.cursor is None and bool(before_fix or not visit.shown_scene),
    )


def _views(visit: Visit, diagnosis: Diagnosis) -> None:
    with st.container(key="views", horizontal=True, horizontal_alignment="distribute"):
        bound(
            st.segmented_control,
            "view",
            "step" if visit.experiment.view == "log" else visit.experiment.view,
            lambda view: visit.change(view=view),
            "View",
            options=list(VIEWS),
            format_func=VIEWS.get,
            required=True,
            label_visibility="collapsed",
        )
        st.button(
            "Unpin" if visit.pinned else "Pin this run",
            on_click=lambda: visit.toggle_pin(diagnosis),
            icon=":material/keep:",
            key="pin",
            type="tertiary",
        )
    with st.container(key=f"view_{visit.experiment.view}"):
        for show in SHOW[visit.experiment.view]:
            show(visit, diagnosis)


def _start_at(visit: Visit, place: Any) -> None:
    start = visit.workspace.plan.start_weights
    pair = shown_pair(visit.workspace.diagnosis, visit.experiment.pair)
    for j, value in zip(pair, place, strict=False):
        start[j] = rounded(value, CLICK_DIGITS)
    # Without this, the plane could turn to another pair of weights under the pointer.
    visit.change(start=start, **({"pair": pair} if len(start) > 2 else {}))


def warm_up() -> None:
    """Make the first picture's run while the first visitor's browser is still loading."""
    restore({}).workspace.diagnosis.remedy  # noqa: B018 (asking for it makes it)
