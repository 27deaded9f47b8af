"""Shifting and dividing columns, and carrying weights between the two kinds of units.

The optimizer sees x′ = (x − shift) / scale in each column of [X y]. Its weights w′ predict the
same as these weights in the data's units:

    wⱼ = w′ⱼ · scale_y / scaleⱼ,    and the intercept also gains  shift_y − Σⱼ wⱼ · shiftⱼ
"""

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
        """The root mean square: a column's typical size."""
        return np.hypot(self.mean, self.deviation)


@dataclass(frozen=True)
class Scaler:
    """A shift and a scale for each column of [X y]."""

    shift: Floats
    scale: Floats

    def apply(self, rows: Floats) -> Floats:
        """Rows [X y] as the optimizer sees them."""
        scaled = rows - self.shift
        scaled /= self.scale
        return scaled

    @may_overflow
    def to_original(self, weights: Floats) -> Floats:
        """From the optimizer's units to the data's. Weights have shape (..., size)."""
        original = weights * (self.scale[-1] / self.scale[:-1])
        if self.shift.any():  # only ever with an intercept, which takes up the shifts
            original[..., 0] += self.shift[-1] - original @ self.shift[:-1]
        return original

    @may_overflow
    def to_working(self, weights: Floats) -> Floats:
        """From the data's units to the optimizer's."""
        shifted = weights.copy()
        shifted[..., 0] += weights @ self.shift[:-1] - self.shift[-1]
        return shifted * (self.scale[:-1] / self.scale[-1])

    @property
    @may_overflow
    def to_original_matrix(self) -> Floats:
        """What `to_original` does to a difference of weights, as a (size, size) matrix."""
        matrix = np.diag(self.scale[-1] / self.scale[:-1])
        matrix[0] -= self.shift[:-1] * matrix.diagonal()
        return matrix

    @property
    def changes_nothing(self) -> bool:
        """Whether the two kinds of units are the same."""
        return not self.shift.any() and bool((self.scale == 1).all())

    def part_way(self, fraction: float) -> "Scaler":
        """Between no scaling, at 0, and this one, at 1."""
        return Scaler(self.shift * fraction, self.scale**fraction)


def fit_scaler(moments: Moments, scaling: str, intercept: bool, scale_target: bool) -> Scaler:
    """The scaler for one of SCALINGS. The ones and any constant column are not divided."""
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


@may_overflow
def moments_of(rows: Floats) -> Moments:
    """Of rows [X y], with the population deviation."""
    low, high = rows.min(axis=0), rows.max(axis=0)
    # A constant column's mean can be off by rounding, which standardizing would blow up.
    mean = np.where(low == high, low, rows.mean(axis=0))
    deviation = np.where(low == high, 0, [column.std() for column in rows.T])
    return Moments(mean, deviation, low, high)
