"""A loop that reproduces a printout, and where to look for its rate."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..support import Floats, Ints, may_overflow
from .layouts import Layout
from .slips import LoopData

ROUND_DIGITS = np.array([1, 2, 3, 4, 6])  # people's rates, and twice theirs, are mostly among these


@dataclass(frozen=True, eq=False)
class Fit:
    """With this rate and start, the loop gives the layout's weights after `steps` of its steps."""

    slip: str
    layout: Layout
    rate: float  # times Xᵀe/m; for an adaptive rule, its own rate
    start: Floats
    steps: Ints
    optimizer: str = "gd"
    constant: float = 0.0  # its momentum or penalty
    batch_size: int | None = None  # in file order
    weights: tuple[int, ...] = ()  # those that the slip is about
    # The same fit with its rate held at another value, if it still reproduces the digits.
    at_rate: "Callable[[float], Fit | None]" = lambda _: None

    @property
    def starts_at_zero(self) -> bool:
        """As nearly as the digits can tell."""
        rounding = np.nan_to_num(self.layout.tolerance[0], posinf=0)
        allowed = 1e-3 * abs(self.layout.weights[:2]).max() + 3 * rounding
        return bool((abs(self.start) <= allowed).all())


def first_steps(counts: Ints) -> list[Ints]:
    """The steps that a counter may stand for: counted from 0 or 1, printed before or after."""
    return [counts + offset for offset in (0, 1, -1) if counts[0] + offset >= 0]


@may_overflow
def likely_rates(layout: Layout, data: LoopData, stated: float | None) -> Floats:
    """Round rates near the speed of the first move and near the limit, and a few special ones."""
    moves, gaps = np.linalg.norm(np.diff(layout.weights, axis=0), axis=1), np.diff(layout.counts)
    steepest = layout.problem.spectrum.steepest / data.rows
    speed = moves[0] / gaps[0] / np.linalg.norm(data.gradient(layout.weights[0]))
    speed = min(speed, 1e6 / steepest) if speed > 0 else 1e-13 / steepest
    decades = {
        *(np.floor(np.log10(speed)) + np.arange(-2, 3)),
        *(np.floor(-np.log10(steepest)) + np.arange(-2, 1)),
    }
    rates = np.outer(10.0 ** np.array(sorted(decades)), ROUND_DIGITS).ravel().tolist()
    if len(moves) > 1:  # a move that grows or shrinks by a factor each step pins the rate down
        growth = (moves[-1] / moves[-2]) ** (1 / gaps[-2])
        rates += [abs(growth + sign) / steepest for sign in (1, -1)]
    if stated:
        rates += [
            stated * times * rows for times in (1, 2) for rows in (1, data.rows, 1 / data.rows)
        ]
    return np.unique([rate for rate in rates if 1e-290 < rate < 1e290])
