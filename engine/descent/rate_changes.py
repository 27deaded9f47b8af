"""Changes of the rate in mid-run."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ..limits import MAX_STEPS
from ..support import Floats, Ints, Number, UnfitError, Whole, format_exact

RATE = Number(1e-300, 1e300, "above 0, such as 0.01 or 1e-7")


class RateChange(NamedTuple):
    """After this many steps, the rate that the schedule multiplies becomes this one."""

    after: int
    rate: float


class RateChangeType:
    """A pair, or its text: 20:0.001."""

    def read(self, value: Any) -> RateChange:
        """The checked pair."""
        parts = value.split(":") if isinstance(value, str) else value
        try:
            after, rate = parts
            return RateChange(Whole(0, MAX_STEPS).read(after), RATE.read(rate))
        except (TypeError, ValueError, UnfitError):
            raise UnfitError("pairs of a whole number of steps and a rate above 0") from None

    def text(self, value: RateChange) -> str:
        """With a colon."""
        after, rate = value
        return f"{after}:{format_exact(rate)}"


def rates_in_force(first: float, changes: Sequence[RateChange], updates: Ints) -> Floats:
    """In each of these updates, counted from 1. Of two changes at one step, the later holds."""
    in_order = sorted(changes, key=lambda change: change.after)
    rates = np.array([first, *(change.rate for change in in_order)])
    return rates[np.searchsorted([change.after for change in in_order], updates)]
