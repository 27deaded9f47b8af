"""Rate schedules. The loop, the theory and the exported script all call these same functions.

Each gives the rate's multiplier in update number t, counted from 1. Its further arguments are
settings of the run, by name.
"""

from collections.abc import Callable
from inspect import signature
from typing import NamedTuple

import numpy as np

from ..support import Floats, Ints


def inverse_power(t: Ints, power: float) -> Floats:
    """1 / tᵖ, as scikit-learn's `invscaling`."""
    return 1 / t**power


def cosine(t: Ints, steps: int) -> Floats:
    """Half a wave, from 1 in the first update to nearly 0 in the last."""
    return (1 + np.cos(np.pi * (t - 1) / steps)) / 2


def exponential(t: Ints, half_life: float) -> Floats:
    """Halved again every `half_life` steps."""
    return 2.0 ** (-(t - 1) / half_life)


def harmonic(t: Ints, half_life: float) -> Floats:
    """A half after `half_life` steps, a third after twice as many, and so on."""
    return 1 / (1 + (t - 1) / half_life)


class Schedule(NamedTuple):
    """How the rate changes through a run. A constant rate has no `multiplier`."""

    label: str
    multiplier: Callable[..., Floats] | None = None
    runs_out: bool = False  # its rates add up to a limit, however long the run

    @property
    def settings(self) -> list[str]:
        """The names of the run's settings that it reads."""
        return list(signature(self.multiplier).parameters)[1:] if self.multiplier else []


SCHEDULES = {
    "constant": Schedule("Constant"),
    "inverse": Schedule("1/tᵖ", inverse_power),
    "cosine": Schedule("Cosine", cosine),
    "exponential": Schedule("Exponential", exponential, runs_out=True),
    "harmonic": Schedule("Harmonic", harmonic),
}
