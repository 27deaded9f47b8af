"""What is minimised: the loss's convention, and the ridge."""

import streamlit as st

from ..shell.session import current
from ..state.settings import SETTINGS
from .widgets import bound, labels_of, number_box, slider

RIDGE_STOPS = [0.0, *(float(f"{digit}e{power}") for power in range(-6, 4) for digit in (1, 3))]


def loss_control() -> None:
    """The list of loss conventions."""
    visit, setting, labels = current(), SETTINGS["loss"], labels_of("loss")
    bound(
        st.selectbox,
        "loss",
        visit.experiment.loss,
        lambda loss: visit.choose_cost("loss", loss),
        setting.label,
        help=setting.help,
        options=list(labels),
        format_func=labels.get,
    )


def ridge_control() -> None:
    """A box for λ, and a logarithmic slider that starts at 0."""
    visit, setting = current(), SETTINGS["ridge"]

    def choose(ridge: float) -> None:
        visit.choose_cost("ridge", ridge)

    ridge = visit.experiment.ridge
    number_box("ridge", setting.kind, ridge, choose, setting.label, help=setting.help)
    slider("ridge_slider", RIDGE_STOPS, ridge, choose, "Ridge slider, logarithmic")
