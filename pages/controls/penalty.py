"""What is minimised: the loss's convention, and the ridge."""

from functools import partial

from ..shell.session import current
from .widgets import box, choice, slider

RIDGE_STOPS = [0.0, *(float(f"{digit}e{power}") for power in range(-6, 4) for digit in (1, 3))]


def loss_control() -> None:
    """The list of loss conventions."""
    choice("loss", apply=partial(current().choose_cost, "loss"))


def ridge_control() -> None:
    """A box for λ, and a logarithmic slider that starts at 0."""
    visit = current()
    choose = partial(visit.choose_cost, "ridge")
    box("ridge", choose)
    slider("ridge_slider", RIDGE_STOPS, visit.experiment.ridge, choose, "Ridge slider, logarithmic")
