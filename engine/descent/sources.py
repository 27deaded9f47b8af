"""Gradient sources: what the loop asks for the slope at the weights w.

A source's compiled function has the form

    sums(inputs, batch, w, g, size) → Σ e²

It adds factor·Σ e·x over the batch's rows into g, where e = x·w − y. `inputs` are the source's own,
and the loop only passes them on.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from typing import Any, ClassVar, NamedTuple

from ..model import Problem
from ..support import Floats, inlined
from ..support.compiling import pasted
from .intrinsics import prefetch
from .losses import Loss
from .shuffling import Order

PREFETCH_ROWS_AHEAD = 12
FLOATS_PER_CACHE_LINE = 8


class Batch(NamedTuple):
    """The rows of one step: `length` of them, from position `first` of `order`."""

    order: Order  # the shuffled row numbers of some epochs; empty for file order
    first: int
    length: int
    factor: float  # of the loss's gradient, for this many rows


def no_steering(inputs: Any, factor: float, g: Floats, m: Floats, v: Floats, size: int) -> float:
    """Leave the gradient as it is. A source may instead turn it into a direction of its own."""
    return 1.0


class Feed(NamedTuple):
    """A source, ready for one run."""

    sums: Callable[..., float]
    inputs: Any
    loss: Loss
    steer: Callable[..., float] = no_steering


class GradientSource(ABC):
    """Where a method's gradient comes from: its traits, cost, code and lines of script."""

    takes_batches: ClassVar[bool] = False
    is_linear: ClassVar[bool] = True  # in the weights, so that theory can forecast it
    divides_by_curvature: ClassVar[bool] = False
    has_guard: ClassVar[bool] = False
    searches_line: ClassVar[bool] = False
    update_formula: ClassVar[tuple[str, ...]] = ()  # in place of the rule's
    formula: ClassVar[str]  # for display; {factor} stands for the loss's
    script_functions: ClassVar[tuple[Callable[..., Any], ...]] = ()  # that its lines call

    @abstractmethod
    def feed(self, problem: Problem, loss: Loss, full_batch: bool) -> Feed:
        """What the loop needs to take gradients on this problem."""

    def rows_per_step(self, rows: int, batch: int, size: int) -> int:
        """How many rows a step reads. A full batch needs only the problem's triangle."""
        return size if batch == rows else batch

    def counts(self, feed: Feed) -> Mapping[str, int]:
        """Whatever the source has counted during a run, by name."""
        return {}

    def script_set_up(self, problem: Problem) -> list[str]:
        """NumPy lines that go before the loop. They can use X and y."""
        return []

    def script_gradient(self, problem: Problem, inputs: str, factor: str) -> list[str]:
        """NumPy lines that set g, from w, `errors` and the batch's rows, named `inputs`."""
        if problem.ridge:
            return [f"g = {factor} * ({inputs}.T @ errors + len(errors) * ridge * w)"]
        return [f"g = {factor} * {inputs}.T @ errors"]


@inlined
def row_at(rows: Floats, order: Order, position: int, size: int) -> int:
    """The number of the row at this position of the order."""
    if len(order) == 0:
        return position
    # Shuffled rows miss the processor's cache, so fetch those whose turn is near.
    coming = order[min(position + PREFETCH_ROWS_AHEAD, len(order) - 1)] * (size + 1)
    for offset in range(0, size, FLOATS_PER_CACHE_LINE):
        prefetch(rows, coming + offset)
    prefetch(rows, coming + size)
    return order[position]


@pasted
def row_error(rows: Floats, row: int, w: Floats, start: int, size: int) -> float:
    """x·w − y for one row of [X y], whose columns before `start` are zero."""
    a, b, c, d = -rows[row, size], -0.0, -0.0, -0.0  # four sums, which need not await each other
    left_over = (size - start) % 4
    rest = size - left_over
    for j in range(start, rest, 4):
        a += rows[row, j] * w[j]
        b += rows[row, j + 1] * w[j + 1]
        c += rows[row, j + 2] * w[j + 2]
        d += rows[row, j + 3] * w[j + 3]
    if left_over > 0:
        b += rows[row, rest] * w[rest]
    if left_over > 1:
        c += rows[row, rest + 1] * w[rest + 1]
    if left_over > 2:
        d += rows[row, rest + 2] * w[rest + 2]
    return (a + b) + (c + d)


@inlined
def add_penalty(penalties: Floats, batch: Batch, w: Floats, g: Floats, size: int) -> float:
    """Add the ridge's pull, λ·w for each of the batch's rows, and return its part of Σ e²."""
    squares = 0.0
    for j in range(size):
        pull = batch.length * penalties[j] * w[j]
        g[j] += batch.factor * pull
        squares += pull * w[j]
    return squares
