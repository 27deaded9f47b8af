"""Shifting and dividing columns, and carrying weights between the two kinds of units."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..support import Floats, may_overflow

SCALINGS = {
    "none": "None",
    "center": "Centre only",
    "divide": "Divide only",
    "minmax": "Min-max",
    "standard": "Standard",
}


class Moments(NamedTuple):
    """Of each column of [X y], over the training rows."""

    mean: Floats
    deviation: Floats
    low: Floats
    high: Floats

    @property
    def rms(self) -> Floats:
        return np.hypot(self.mean, self.deviation)


@dataclass(frozen=True)
class Scaler:
    """The optimizer works on (column − shift) / scale, for each column of [X y]."""

    shift: Floats
    scale: Floats

    def apply(self, rows: Floats) -> Floats:
        scaled = rows - self.shift
        scaled /= self.scale
        return scaled

    @may_overflow
    def to_original(self, weights: Floats) -> Floats:
        original = weights * (self.scale[-1] / self.scale[:-1])
        if self.shift.any():  # only ever with an intercept, which takes up the shifts
            original[..., 0] += self.shift[-1] - original @ self.shift[:-1]
        return original

    @may_overflow
    def to_working(self, weights: Floats) -> Floats:
        shifted = weights.copy()
        shifted[..., 0] += weights @ self.shift[:-1] - self.shift[-1]
        return shifted * (self.scale[:-1] / self.scale[-1])

    @property
    def changes_nothing(self) -> bool:
        return not self.shift.any() and bool((self.scale == 1).all())

    def part_way(self, share: float) -> "Scaler":
        """Between no scaling, at 0, and this one, at 1."""
        return Scaler(self.shift * share, self.scale**share)


def fit_scaler(moments: Moments, scaling: str, intercept: bool, scale_target: bool) -> Scaler:
    zeros, ones = np.zeros_like(moments.mean), np.ones_like(moments.mean)
    shift, scale = {
        "none": (zeros, ones),
        "center": (moments.mean, ones),
        "divide": (zeros, moments.deviation),
        "minmax": (moments.low, moments.high - moments.low),
        "standard": (moments.mean, moments.deviation),
    }[scaling]
    scaled = np.ones(len(ones), bool)
    scaled[0], scaled[-1] = not intercept, scale_target
    # Without an intercept, a shift would change the model.
    return Scaler(np.where(scaled & intercept, shift, 0), np.where(scaled & (scale > 0), scale, 1))
