"""A log whose numbers explode, which can be told even where its loop cannot."""

from dataclasses import dataclass

import numpy as np

from ..descent import Setup
from ..model import Problem
from .layouts import Log
from .theory import Theory

GROWTH = 1e6  # times the first line's numbers


@dataclass(frozen=True)
class BlowUp:
    """`limit` is plain descent's for half the MSE, the most forgiving of the usual losses."""

    limit: float
    stated_rate: float | None


def find_blow_up(problem: Problem, log: Log, rate: float | None) -> BlowUp | None:
    """If it ends in NaN, or has grown enormously."""
    sizes = np.max([abs(log.column(j).values[[0, -1]]) for j in log.varying], axis=0)
    if log.finite == len(log.counts) and not sizes[1] > GROWTH * (sizes[0] + problem.spread):
        return None
    setup = Setup.of(problem.rows, problem.size, loss="half_mse")
    return BlowUp(Theory(problem, setup).plain_limit, rate)
