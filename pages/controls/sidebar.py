"""The sidebar of the pages that share the Lab's data and settings. Each shows what it uses."""

from collections.abc import Collection
from typing import Any

import streamlit as st

from ..shell import text
from ..shell.session import current
from .optimizer import batch_choice, batch_details, hyperparameter_controls
from .rate import replaced_rate_notice
from .source import column_controls, data_controls
from .widgets import box, boxes, choice, tick

EVERYTHING = ("scaling", "optimizer", "rate", "steps")


def sidebar(parts: Collection[str] = EVERYTHING) -> Any:
    """Draw these parts, unless presenting. Returns the place for the rate's slider, if any."""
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
        slider = _rate_and_length(parts)
        with st.container():
            if "rate" in parts:
                replaced_rate_notice()
        with st.container():
            if "optimizer" in parts:
                optimizer, hyper = visit.experiment.optimizer, visit.experiment.hyper
                hyperparameter_controls(optimizer, hyper, lambda new: visit.change(hyper=new))
                batch_details()
        more = st.expander("More", key="more", on_change="rerun")
        if more.open:
            with more:
                _more(parts)
    return slider


def presenter_bar() -> Any:
    """The controls that stay while presenting. Returns the place for the rate's slider."""
    with st.bottom, st.container(key="lectern"):
        scaling, rate, slider, notice = st.columns([2, 2, 4, 4], vertical_alignment="bottom")
    with scaling:
        choice("scaling")
    with rate:
        box("rate")
    with notice, st.container(horizontal=True, wrap=False, vertical_alignment="center"):
        replaced_rate_notice()
    return slider


def _rate_and_length(parts: Collection[str]) -> Any:
    if "steps" not in parts:
        return None
    *left, right = st.columns(2 if "rate" in parts else 1)
    with right:
        box("steps", label=current().experiment.unit.capitalize())
    if "rate" not in parts:
        return None
    with left[0]:
        box("rate")
    return st.container()


def _more(parts: Collection[str]) -> None:
    experiment = current().experiment
    tick("intercept")
    tick("scale_target")
    box("degree")
    boxes("holdout", "split_seed")
    if "steps" not in parts:
        return
    choice("loss")
    if "scaling" not in parts:
        return
    choice("unit", label="Count the length in")
    box("start", help="zeros, random, or one number for each weight, in the optimizer's units.")
    box("seed")
    if "optimizer" in parts:
        choice("schedule")
        if experiment.schedule == "inverse":
            box("power")
    box("tolerance", placeholder="off")
    if "rate" in parts:
        text.caption("For one rate per weight, type them all in the rate's box: 0.04, 0.02.")
