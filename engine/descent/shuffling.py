"""The order of the rows in each epoch: a function of the seed and the epoch's number alone."""

import numpy as np
from numpy.typing import NDArray

from ..support import Compiled

Order = NDArray[np.uint32]


def shuffle(draws: Order, order: Order) -> None:
    """Fill each row of `order` with a permutation, by Fisher and Yates, from 32-bit draws."""
    for epoch in range(len(order)):
        for i in range(order.shape[1]):
            j = np.uint32((int(draws[epoch, i]) * (i + 1)) >> 32)
            order[epoch, i] = order[epoch, j]
            order[epoch, j] = i


compiled_shuffle = Compiled(shuffle)


def shuffled_epochs(seed: int, rows: int, first: int, epochs: int) -> Order:
    """The row numbers of `epochs` epochs, from epoch number `first`, end to end."""
    bits, words = np.random.PCG64(seed), (rows + 1) // 2  # a 64-bit word makes two draws
    bits.advance(first * words)
    order = np.empty((epochs, rows), np.uint32)
    compiled_shuffle(bits.random_raw((epochs, words)).view(np.uint32), order)
    return order.ravel()
