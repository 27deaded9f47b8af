"""How steep the loss is in each direction.

    XᵀX = V · diag(λ) · Vᵀ

The columns of V are the directions, and each λ is the curvature along its own. They come from the
singular values of R, since forming XᵀX would round the small ones away.
"""

from typing import NamedTuple

import numpy as np

from ..support import Floats, may_overflow


class Spectrum(NamedTuple):
    """The nonzero eigenvalues of XᵀX, largest first, and their directions as columns."""

    values: Floats
    directions: Floats

    @property
    def steepest(self) -> float:
        """λmax."""
        return float(self.values[0])

    @property
    @may_overflow
    def condition_number(self) -> float:
        """κ = λmax / λmin."""
        return float(self.values[0] / self.values[-1])


@may_overflow
def spectrum_of(root: Floats, rank: int) -> Spectrum:
    """Of RᵀR, for an R of shape (size, size) with this rank."""
    # With the largest columns first, the SVD finds even the smallest values accurately.
    by_size = np.argsort(-abs(root).max(axis=0))
    _, singular_values, right = np.linalg.svd(root[:, by_size])
    kept = max(rank, 1)
    values = np.maximum(singular_values[:kept] ** 2, np.finfo(float).tiny)
    return Spectrum(values, right[:kept, np.argsort(by_size)].T)
