"""Gradient sources: what the loop asks for the slope at the weights `w`.

A source adds up half the gradient of each row's squared error into `g`, over the `count` rows from
position `first`. It returns the sum of squared errors, and how many rows a guard shrank.
"""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numba.extending import overload, register_jitable
from numpy.typing import NDArray

from ..support import Floats
from .intrinsics import prefetch, stack_floats

PREFETCH_ROWS_AHEAD = 12
FLOATS_PER_CACHE_LINE = 8

Function = TypeVar("Function", bound=Callable[..., Any])


def inlined(function: Function) -> Function:
    """Callable from the loop, at no cost. A constant `size` stays one, which unrolls its loops."""
    options = {"forceinline": True, "error_model": "numpy", "_nrt": False}
    overload(function, options, strict=False, prefer_literal=True)(lambda *_: function)
    return function


class Data(NamedTuple):
    rows: Floats  # [X y], or the triangle that has the same loss
    order: NDArray[np.uint32]  # the shuffled row numbers of some epochs; empty for file order
    extra: Floats  # a matrix of the source's own, if it needs one


Sums = tuple[float, int]


@inlined
def _row_at(data: Data, position: int, size: int) -> int:
    if len(data.order) == 0:
        return position
    # Shuffled rows miss the cache, so fetch those whose turn is near.
    coming = data.order[min(position + PREFETCH_ROWS_AHEAD, len(data.order) - 1)] * (size + 1)
    for offset in range(0, size, FLOATS_PER_CACHE_LINE):
        prefetch(data.rows, coming + offset)
    prefetch(data.rows, coming + size)
    return data.order[position]


@register_jitable(inline="always")  # type: ignore[untyped-decorator]
def _error(rows: Floats, row: int, w: Floats, start: int, size: int) -> float:
    error, half = -rows[row, size], -0.0  # two sums, so that each addition need not await the last
    for j in range(start, size - 1, 2):
        error += rows[row, j] * w[j]
        half += rows[row, j + 1] * w[j + 1]
    if (size - start) % 2:
        half += rows[row, size - 1] * w[size - 1]
    return error + half


def least_squares(data: Data, first: int, count: int, w: Floats, g: Floats, size: int) -> Sums:
    squares = 0.0
    for position in range(first, first + count):
        row = _row_at(data, position, size)
        error = _error(data.rows, row, w, 0, size)
        squares += error * error
        for j in range(size):
            g[j] += error * data.rows[row, j]
    return squares, 0


def triangle(data: Data, first: int, count: int, w: Floats, g: Floats, size: int) -> Sums:
    """The least-squares full batch, from the R of QR: O(size²) however many rows there are."""
    squares = data.rows[size, size] ** 2
    for row in range(size):
        error = _error(data.rows, row, w, row, size)
        squares += error * error
        for j in range(row, size):
            g[j] += error * data.rows[row, j]
    return squares, 0


def newton(data: Data, first: int, count: int, w: Floats, g: Floats, size: int) -> Sums:
    """The gradient divided by the Hessian. `extra` is the triangle's inverse."""
    squares = data.rows[size, size] ** 2
    for row in range(size):
        error = _error(data.rows, row, w, row, size)
        squares += error * error
        for j in range(size):
            g[j] += error * data.extra[j, row]
    return squares, 0


def waterfall(data: Data, first: int, count: int, w: Floats, g: Floats, size: int) -> Sums:
    """Each row's own gradient, shrunk where even its smallest entry exceeds every weight."""
    largest_weight = 0.0
    for j in range(size):
        largest_weight = max(largest_weight, abs(w[j]))
    squares, shrunk = 0.0, 0
    for row in range(first, first + count):
        error = -data.rows[row, size]
        smallest_input = np.inf
        for j in range(size):
            error += data.rows[row, j] * w[j]
            smallest_input = min(smallest_input, abs(data.rows[row, j]))
        squares += error * error
        smallest_slope = 2 * abs(error) * smallest_input
        if smallest_slope > largest_weight > 0:
            error *= largest_weight / (10 * smallest_slope)
            shrunk += 1
        for j in range(size):
            g[j] += error * data.rows[row, j]
    return squares, shrunk


def squared_line(data: Data, first: int, count: int, w: Floats, g: Floats, size: int) -> Sums:
    """The model ŷ = (x·w)², whose loss has a saddle."""
    squares = 0.0
    for position in range(first, first + count):
        row = _row_at(data, position, size)
        line = 0.0
        for j in range(size):
            line += data.rows[row, j] * w[j]
        error = line * line - data.rows[row, size]
        squares += error * error
        for j in range(size):
            g[j] += error * 2 * line * data.rows[row, j]
    return squares, 0


def one_after_another(data: Data, first: int, count: int, w: Floats, g: Floats, size: int) -> Sums:
    """A common slip: each weight's slope is taken after the weights before it have moved.

    A weight moves by its sum times `extra[0]`, plus its mean times `extra[1]`.
    """
    moved = stack_floats()
    for j in range(size):
        moved[j] = w[j]
    squares = 0.0
    for j in range(size):
        for position in range(first, first + min(count, len(data.rows))):
            row = _row_at(data, position, size)
            error = _error(data.rows, row, moved, 0, size)
            squares += error * error / size
            g[j] += error * data.rows[row, j]
        moved[j] -= (data.extra[0, j] + data.extra[1, j] / count) * g[j]
    return squares, 0
