"""The loops that students write, right and wrong. Each step reads like the code that it stands for.

A step takes the data, the weights w, a memory m, the rate, and a second constant. It returns the
new w and m. Weights have shape (..., size), and `data.gradient` is Xᵀ(Xw − y)/n. Every step here is
linear in w and m, which is what lets linear_loops.py solve for the start.
"""

from collections.abc import Callable, Sequence
from itertools import combinations
from typing import Any, Literal, NamedTuple

import numpy as np

from ..model import Problem
from ..rules import RULES
from ..support import Floats

SLIPS = (
    *("none", "sign", "broadcast", "never-zeroed", "divisor", "frozen", "integer", "missing-x"),
    *("summed-gradient", "swapped", "missing-intercept", "uneven", "last-row", "skipped-row"),
    *("stale-gradient", "sequential", "wrong-index", "printed-loss", "unknown"),
)
EVERY_PAIR_UP_TO = 4  # weights; with more, only neighbours are tried as swapped


class LoopData:
    """What the steps need of X and y, in a form that does not grow with the rows."""

    def __init__(self, problem: Problem) -> None:
        root, z, self.rows = problem.root, problem.triangle[:-1, -1], problem.rows
        self.xx, self.xy = root.T @ root / self.rows, root.T @ z / self.rows
        means = problem.scaler.apply(problem.design.moments.mean)
        self.mean_x, self.mean_y = means[:-1], means[-1]
        self.first_row, self.last_row = problem.scaler.apply(problem.design.train[[0, -1]])

    def gradient(self, w: Floats) -> Floats:
        """Xᵀ(Xw − y)/n."""
        return w @ self.xx - self.xy

    def mean_error(self, w: Floats) -> Floats:
        """The mean of Xw − y, which is also the intercept's gradient."""
        return (w @ self.mean_x - self.mean_y)[..., None]

    def row_gradient(self, w: Floats, row: Floats) -> Floats:
        """(x·w − y)·x for one row [x y]."""
        return (w @ row[:-1] - row[-1])[..., None] * row[:-1]


Step = Callable[[LoopData, Floats, Floats, Floats, Floats], tuple[Floats, Floats]]
Direction = Callable[[LoopData, Floats], Floats]


class Loop(NamedTuple):
    """A way to write the loop."""

    slip: str
    step: Step
    memory: Literal["", "velocity", "first gradient"] = ""
    constant: Literal["", "momentum", "penalty"] = ""  # what its second constant is
    optimizer: str = "gd"
    weights: tuple[int, ...] = ()  # those that the slip is about


def _along(slip: str, direction: Direction, weights: tuple[int, ...] = ()) -> Loop:
    """w = w − rate × direction."""
    return Loop(
        slip, lambda data, w, m, rate, _: (w - rate * direction(data, w), m), weights=weights
    )


def _with_velocity(optimizer: str) -> Loop:
    def step(
        data: LoopData, w: Floats, m: Floats, rate: Floats, beta: Floats
    ) -> tuple[Floats, Floats]:
        update: Any = RULES[optimizer].update
        change, m, _ = update(data.gradient(w), rate, m, 0.0, beta)
        return w - change, m

    return Loop("none", step, "velocity", "momentum", optimizer)


def _never_zeroed(
    data: LoopData, w: Floats, g: Floats, rate: Floats, _: Floats
) -> tuple[Floats, Floats]:
    g = g + data.gradient(w)
    return w - rate * g, g


def _stale(data: LoopData, w: Floats, g: Floats, rate: Floats, _: Floats) -> tuple[Floats, Floats]:
    return w - rate * g, g


def _in_turn(groups: Sequence[list[int]]) -> Loop:
    def step(
        data: LoopData, w: Floats, m: Floats, rate: Floats, _: Floats
    ) -> tuple[Floats, Floats]:
        w = w + 0 * rate  # a copy for each rate
        for group in groups:
            w[..., group] -= rate * data.gradient(w)[..., group]
        return w, m

    return Loop("sequential", step)


def _wrong_index(j: int, neighbour: int, already_moved: bool) -> Loop:
    def step(
        data: LoopData, w: Floats, m: Floats, rate: Floats, _: Floats
    ) -> tuple[Floats, Floats]:
        change = rate * data.gradient(w)
        new = w - change
        new[..., j] = (new if already_moved else w)[..., neighbour] - change[..., j]
        return new, m

    return Loop("wrong-index", step, weights=(j, neighbour))


def _penalised(which: Floats) -> Loop:
    def step(
        data: LoopData, w: Floats, m: Floats, rate: Floats, penalty: Floats
    ) -> tuple[Floats, Floats]:
        return w - rate * (data.gradient(w) + penalty * which * w), m

    return Loop("unknown", step, constant="penalty")


def _reordered(order: Sequence[int]) -> Loop:
    moved = tuple(j for j, source in enumerate(order) if source != j)
    return _along("swapped", lambda data, w: data.gradient(w)[..., list(order)], moved)


def _uneven(times: Floats) -> Loop:
    odd = tuple(np.flatnonzero(times != 1).tolist())
    return _along("uneven", lambda data, w: times * data.gradient(w), odd)


PLAIN = _along("none", LoopData.gradient)
RIGHT_LOOPS = (PLAIN, _with_velocity("momentum"), _with_velocity("nesterov"))


def faulty_loops(size: int, intercept: bool) -> list[Loop]:
    """Every listed slip that is linear, in each of its forms."""
    loops = [
        _along("sign", lambda data, w: -data.gradient(w)),
        _along("broadcast", lambda data, w: w @ data.xx - data.mean_y * data.mean_x),
        _along("broadcast", lambda data, w: (w @ data.mean_x)[..., None] * data.mean_x - data.xy),
        Loop("never-zeroed", _never_zeroed, "velocity"),
        _along("missing-x", lambda data, w: data.mean_error(w)),
        _along("last-row", lambda data, w: data.row_gradient(w, data.last_row)),
        _along(
            "skipped-row",
            lambda data, w: data.gradient(w) - data.row_gradient(w, data.first_row) / data.rows,
        ),
        _along(
            "skipped-row",
            lambda data, w: data.gradient(w) - data.row_gradient(w, data.last_row) / data.rows,
        ),
        Loop("stale-gradient", _stale, "first gradient"),
    ]
    if size == 1:
        return loops
    each, identity = list(range(size)), np.eye(size)
    slopes = 1 - identity[0]
    loops.append(_along("summed-gradient", lambda data, w: data.gradient(w).sum(-1, keepdims=True)))
    pairs = [(i, j) for i, j in combinations(each, 2) if size <= EVERY_PAIR_UP_TO or j == i + 1]
    orders = [tuple({i: j, j: i}.get(k, k) for k in each) for i, j in pairs]
    orders += [tuple(each[::-1]), (*each[1:], 0), (size - 1, *each[:-1])]
    loops += map(_reordered, dict.fromkeys(orders))
    if intercept:
        loops.append(_along("missing-intercept", lambda data, w: data.gradient(w * slopes)))
    twice_or_never = [*(1 + identity), *(1 - identity), 1 + slopes, 1 - slopes]
    loops += map(_uneven, np.unique(twice_or_never, axis=0))
    loops += [_in_turn([[j] for j in each]), _in_turn([[j] for j in each[::-1]])]
    if size > 2:
        loops += [
            _in_turn([[0], each[1:]]),
            _in_turn([each[1:], [0]]),
            _in_turn([[j] for j in (*each[1:], 0)]),
        ]
    for j in each[1:]:
        loops += [
            _wrong_index(*pair, moved)
            for pair in ((j, j - 1), (j - 1, j))
            for moved in (False, True)
        ]
    return loops


def penalised_loops(size: int) -> list[Loop]:
    """Right loops with a ridge penalty: on all weights, or on all but the first."""
    return [_penalised(np.ones(size)), _penalised(1 - np.eye(size)[0])]
