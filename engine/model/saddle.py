"""A model with a saddle, which linear least squares never has.

    ŷ = (w0 + w1·x)², fitted to points of y = x²

Its minima are (0, ±1). On the line w1 = 0 the best constant is w0² = ȳ, and those two points are
saddles: the rows' pulls on w1 cancel there, because the points are symmetric about x = 0.
"""

from dataclasses import dataclass

import numpy as np

from ..support import Floats, may_overflow


@dataclass(frozen=True, eq=False)
class SaddleModel:
    """The model on the inputs `x`. Weights have shape (..., 2)."""

    x: Floats

    @property
    def y(self) -> Floats:
        """The targets."""
        return self.x**2

    @property
    def saddles(self) -> Floats:
        """One row for each saddle point."""
        return np.array([[1.0, 0], [-1, 0]]) * np.sqrt(self.y.mean())

    @property
    def minima(self) -> Floats:
        """One row for each minimum."""
        return np.array([[0.0, 1], [0, -1]])

    @may_overflow
    def predict(self, weights: Floats, x: Floats) -> Floats:
        """ŷ at each of `x`, for each pair of weights."""
        return (weights[..., :1] + weights[..., 1:] * x) ** 2

    @may_overflow
    def mse(self, weights: Floats) -> Floats:
        """The mean squared error of each pair of weights."""
        return ((self.predict(weights, self.x) - self.y) ** 2).mean(axis=-1)


# Opposite values are neighbours, so their pulls on w1 cancel exactly as the rows are summed.
SADDLE_MODEL = SaddleModel(
    np.array([-2, 2, -0.5, 0.5, -0.25, 0.25, -0.125, 0.125, -0.375, 0.375, 0])
)
