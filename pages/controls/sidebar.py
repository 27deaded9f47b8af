"""The sidebar of the pages that share the Lab's data and settings. Each shows what it uses."""

from collections.abc import Callable, Collection
from typing import Any

import streamlit as st

from engine.descent import SCHEDULES
from engine.support import Choice, Flag

from ..shell import text
from ..shell.session import current
from ..state.settings import SETTINGS
from ..views.summary import changed_settings
from .optimizer import batch_choice, batch_details, hyperparameter_controls
from .penalty import loss_control, ridge_control
from .rate import replaced_rate_notice
from .rate_changes import rate_changes_control
from .source import column_controls, data_controls
from .widgets import box, choice, tick

EVERYTHING = ("scaling", "optimizer", "rate", "steps")
WIDGET_OPTIONS: dict[str, dict[str, Any]] = {
    "unit": {"label": "Count the length in"},
    "start": {"help": "zeros, random, or one number for each weight, in the optimizer's units."},
    "tolerance": {"placeholder": "off"},
    "half_life": {"placeholder": "a quarter of the run"},
}
OWN_CONTROLS = {"loss": loss_control, "ridge": ridge_control, "changes": rate_changes_control}


def sidebar(parts: Collection[str] = EVERYTHING) -> Callable[[], None] | None:
    """Draw these parts, unless presenting. The rate's box is drawn by calling the result."""
    visit = current()
    if visit.experiment.presenting and visit.workspace.has_data:
        return None
    # Parts that come and go have containers of their own, so that the widgets below stay put.
    with st.sidebar:
        with st.container():
            data_controls()
        if not visit.workspace.has_data:
            return None
        with st.container():
            column_controls()
        if "scaling" in parts:
            choice("scaling")
        with st.container():
            if "optimizer" in parts:
                choice("optimizer")
                batch_choice()
        rate_box = _rate_and_length(parts)
        with st.container():
            replaced_rate_notice()
        with st.container():
            if "optimizer" in parts:
                optimizer, hyper = visit.experiment.optimizer, visit.experiment.hyper
                hyperparameter_controls(optimizer, hyper, lambda new: visit.change(hyper=new))
                batch_details()
        with st.container():
            if changed := changed_settings(visit.experiment, _folded(parts)):
                text.write(f"Under More: {changed}", style="dl-caption dl-folded")
        more = st.expander("More", key="more", on_change="rerun")
        if more.open:
            with more:
                _more(parts)
    return rate_box


def presenter_bar() -> None:
    """The controls that stay while presenting."""
    with st.bottom, st.container(key="lectern"):
        scaling, rate, notice = st.columns([2, 2, 8], vertical_alignment="bottom")
    with scaling:
        choice("scaling")
    with rate:
        box("rate")
    with notice, st.container(horizontal=True, wrap=False, vertical_alignment="center"):
        replaced_rate_notice()


def _rate_and_length(parts: Collection[str]) -> Callable[[], None] | None:
    if "steps" not in parts:
        return None
    *left, right = st.columns(2 if "rate" in parts else 1)
    below = st.container()
    with right:
        box("steps", label=current().experiment.unit.capitalize(), refusal_in=below)

    def rate_box() -> None:
        with left[0]:
            box("rate", refusal_in=below)

    return rate_box if "rate" in parts else None


def _folded(parts: Collection[str]) -> list[str]:
    """The settings under More that this page uses."""
    names = ["intercept", "scale_target", "degree", "ridge", "holdout", "split_seed"]
    if "steps" in parts:
        names.append("loss")
    if "steps" in parts and "scaling" in parts:
        names += ["unit", "start", "seed", "tolerance"]
    if "optimizer" in parts:
        names.append("schedule")
        names += [
            each for each in SCHEDULES[current().experiment.schedule].settings if each != "steps"
        ]
        names.append("changes")
    return names


def _more(parts: Collection[str]) -> None:
    for name in _folded(parts):
        kind, options = SETTINGS[name].kind, WIDGET_OPTIONS.get(name, {})
        if name in OWN_CONTROLS:
            OWN_CONTROLS[name]()
        elif isinstance(kind, Flag):
            tick(name, **options)
        elif isinstance(kind, Choice):
            choice(name, **options)
        else:
            box(name, **options)
    if "rate" in parts:
        text.caption("For one rate per weight, type them all in the rate's box: 0.04, 0.02.")
