"""The conventions for the loss. They share one optimum, and differ in the gradient's size.

For a batch of m rows with errors e = Xw − y, each gradient is a multiple of Xᵀe.
"""

from typing import NamedTuple


class Loss(NamedTuple):
    """Its gradient is factor·Xᵀe, divided by m if it is averaged."""

    label: str
    factor: float
    averaged: bool

    def gradient_scale(self, rows: int) -> float:
        """The multiple of Xᵀe, for a batch of this many rows."""
        return self.factor / rows if self.averaged else self.factor

    def value_scale(self, rows: int) -> float:
        """The loss as a multiple of the MSE, over this many rows."""
        return self.gradient_scale(rows) * rows / 2


LOSSES = {
    "mse": Loss("MSE: Σe²/m", 2.0, True),
    "half_mse": Loss("Half MSE: Σe²/2m", 1.0, True),
    "sse": Loss("Sum of squares: Σe²", 2.0, False),
    "half_sse": Loss("Half sum: Σe²/2", 1.0, False),
}
