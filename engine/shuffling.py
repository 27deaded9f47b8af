"""The order of the rows in each epoch: a function of the seed and the epoch's number alone."""

from collections.abc import Callable
from functools import cache

import numpy as np
from numba import njit
from numpy.typing import NDArray

from .arrays import Floats

Order = NDArray[np.uint32]


def shuffle(draws: Floats, order: Order) -> None:
    """Fill each row of `order` with a permutation, by Fisher and Yates's method."""
    for epoch in range(len(draws)):
        for i in range(draws.shape[1]):
            j = np.uint32(draws[epoch, i] * (i + 1))
            order[epoch, i] = order[epoch, j]
            order[epoch, j] = i


@cache
def _compiled_shuffle() -> Callable[[Floats, Order], None]:
    # Named after the package for the same reason as the loop is.
    shuffle.__qualname__ = f"{__name__}.shuffle".replace(".", "_")
    return njit(shuffle, cache=True, nogil=True)


def shuffled_epochs(seed: int, rows: int, first: int, epochs: int) -> Order:
    """The row numbers of `epochs` epochs, from epoch number `first`, end to end."""
    bits = np.random.PCG64(seed)
    bits.advance(first * rows)
    order = np.empty((epochs, rows), np.uint32)
    _compiled_shuffle()(np.random.Generator(bits).random((epochs, rows)), order)
    return order.ravel()
