"""The named choices of a run, other than its optimizer: losses and rate schedules."""

from typing import NamedTuple

import numpy as np

from ..support import Floats, Ints


class Loss(NamedTuple):
    label: str
    factor: float  # of Xᵀ(Xw − y) in the gradient
    averaged: bool

    def gradient_scale(self, rows: int) -> float:
        return self.factor / rows if self.averaged else self.factor


LOSSES = {
    "mse": Loss("MSE: Σe²/m", 2.0, True),
    "half_mse": Loss("Half MSE: Σe²/2m", 1.0, True),
    "sse": Loss("Sum of squares: Σe²", 2.0, False),
    "half_sse": Loss("Half sum: Σe²/2", 1.0, False),
}

SCHEDULES = {"constant": "Constant", "inverse": "1/tᵖ", "cosine": "Cosine"}


def decay(schedule: str, t: Ints, steps: int, power: float) -> Floats:
    """The rate's multiplier in update number t, counted from 1."""
    if schedule == "inverse":
        return 1 / t**power
    if schedule == "cosine":
        return (1 + np.cos(np.pi * (t - 1) / steps)) / 2
    return np.ones(len(t))
