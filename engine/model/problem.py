"""A least-squares problem in the units that the optimizer works in, and its exact solution."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from ..limits import MAX_DEGREE
from ..support import (
    SEED,
    Argument,
    Choice,
    Flag,
    Floats,
    Number,
    Recent,
    Whole,
    lazy,
    may_overflow,
)
from .design import Design, column_norms
from .scaling import SCALINGS, Scaler, fit_scaler
from .spectrum import Spectrum, spectrum_of

ROUNDING = 1e-14  # relative size below which a residual or a null vector's entry is noise

PROBLEM_ARGUMENTS = {
    "intercept": Argument("Intercept", Flag(), True),
    "degree": Argument("Degree", Whole(1, MAX_DEGREE), 1),
    "scaling": Argument("Scaling", Choice(SCALINGS), "none"),
    "scale_target": Argument("Scale the target too", Flag(), False),
    "holdout": Argument("Hold-out share", Number(0, 0.99), 0.0),
    "split_seed": Argument("Split seed", SEED, 42),
}


class Problem:
    """Fit `target` to `features`. Attributes named `working_…` are in the optimizer's units."""

    def __init__(
        self,
        frame: pd.DataFrame,
        target: str,
        features: Sequence[str],
        intercept: bool = True,
        degree: int = 1,
        scaling: str = "none",
        holdout: float = 0.0,
        split_seed: int = 42,
        scale_target: bool = False,
    ) -> None:
        design = Design(
            frame,
            target,
            [features] if isinstance(features, str) else list(features),
            PROBLEM_ARGUMENTS["intercept"].checked(intercept),
            PROBLEM_ARGUMENTS["degree"].checked(degree),
            PROBLEM_ARGUMENTS["holdout"].checked(holdout),
            PROBLEM_ARGUMENTS["split_seed"].checked(split_seed),
        )
        self._scale(design, scaling, scale_target, 1.0)

    def _scale(self, design: Design, scaling: str, scale_target: bool, share: float) -> None:
        self.design = design
        self.scaling: str = PROBLEM_ARGUMENTS["scaling"].checked(scaling)
        self.scale_target: bool = PROBLEM_ARGUMENTS["scale_target"].checked(scale_target)
        scaler = fit_scaler(design.moments, self.scaling, design.intercept, self.scale_target)
        self.scaler: Scaler = scaler.part_way(share)
        self.rows, self.size = len(design.train), design.size
        self.memo = Recent(16)  # for what stays the same while only the rate changes

    def rescaled(self, scaling: str, scale_target: bool = False, share: float = 1.0) -> "Problem":
        """The same rows under another scaling, or a `share` of one, without a pass over them."""
        other = object.__new__(Problem)
        other._scale(self.design, scaling, scale_target, share)
        return other

    @lazy
    def working_rows(self) -> Floats:
        """[X y], with each row's numbers side by side in memory."""
        return np.ascontiguousarray(self.scaler.apply(self.design.train))

    @lazy
    def triangle(self) -> Floats:
        return self.design.triangle(self.scaler)

    @property
    def root(self) -> Floats:
        """The triangular R with RᵀR = XᵀX."""
        return self.triangle[:-1, :-1]

    @lazy
    def spectrum(self) -> Spectrum:
        return spectrum_of(self.root, self.design.rank)

    @lazy
    def _equilibrated(self) -> tuple[Floats, Floats, Floats, Floats]:
        norms = column_norms(self.root)
        left, strengths, right = np.linalg.svd(self.root / norms)
        return left, strengths, right.T, norms[:, None]

    @lazy
    def null_space(self) -> Floats:
        """Orthonormal columns along which the weights can move without changing the fit."""
        if self.design.rank == self.size:
            return np.empty((self.size, 0))
        _, _, right, norms = self._equilibrated
        null = right[:, self.design.rank :]
        return np.linalg.qr(np.where(abs(null) > 100 * ROUNDING, null, 0) / norms)[0]

    @lazy
    def inverse(self) -> Floats:
        """The pseudo-inverse of `root`."""
        rank = self.design.rank
        if rank == self.size:
            return np.linalg.inv(self.root)
        left, strengths, right, norms = self._equilibrated
        inverse = (right[:, :rank] / strengths[:rank] / norms) @ left[:, :rank].T
        return inverse - self.null_space @ (self.null_space.T @ inverse)

    @lazy
    def working_optimum(self) -> Floats:
        """With dependent columns, the shortest of the many optima."""
        target = self.triangle[:-1, -1]
        if self.design.rank == self.size:
            return np.linalg.solve(self.root, target)  # back-substitution, blind to column sizes
        return self.inverse @ target

    @property
    def optimum(self) -> Floats:
        return self.scaler.to_original(self.working_optimum)

    def denoised(self, weights: Floats) -> Floats:
        """For display, in original units: rounding leaves a weight of zero at 1e-16 or so."""
        sizes = self.design.moments.rms
        return np.where(
            abs(weights) < 1e-12 * sizes[-1] / np.maximum(sizes[:-1], 1e-150), 0, weights
        )

    @may_overflow
    def offset(self, working_weights: Floats) -> Floats:
        """From the nearest optimum to these weights."""
        offset = working_weights - self.working_optimum
        if self.design.rank < self.size:
            offset -= offset @ self.null_space @ self.null_space.T
        return offset

    def nearest_optimum(self, working_weights: Floats) -> Floats:
        """In working units. Weights that have exploded are near none, and get the shortest."""
        exploded = self.excess(working_weights) ** 0.5 > 1e6 * self.design.moments.rms[-1]
        if self.design.rank == self.size or exploded:
            return self.working_optimum
        return working_weights - self.offset(working_weights)

    @lazy
    def floor(self) -> float:
        """The least-squares MSE."""
        mse = float(self._mse_on(self.triangle, self.rows, self.working_optimum))
        return mse if mse > (ROUNDING * self.design.moments.rms[-1]) ** 2 else 0.0

    @property
    def spread(self) -> float:
        moments = self.design.moments
        return float(moments.deviation[-1] or moments.rms[-1] or 1.0)

    @may_overflow
    def excess(self, working_weights: Floats) -> Floats:
        """MSE above the optimum's, computed without the subtraction that would round it away."""
        errors = (working_weights - self.working_optimum) @ self.root.T
        return self._mean_square(errors, self.rows)

    def mse(self, working_weights: Floats) -> Floats:
        return self.floor + self.excess(working_weights)

    def held_mse(self, working_weights: Floats) -> Floats:
        triangle = self.design.triangle(self.scaler, held=True)
        return self._mse_on(triangle, len(self.design.held), working_weights)

    @may_overflow
    def predict(self, rows: Floats, working_weights: Floats) -> Floats:
        """For rows [1 X y] in the data's units: one prediction a row, for each set of weights."""
        working = working_weights @ self.scaler.apply(rows)[:, :-1].T
        return working * self.scaler.scale[-1] + self.scaler.shift[-1]

    @may_overflow
    def _mse_on(self, triangle: Floats, rows: int, working_weights: Floats) -> Floats:
        return self._mean_square(working_weights @ triangle[:, :-1].T - triangle[:, -1], rows)

    def _mean_square(self, errors: Floats, rows: int) -> Floats:
        mean = np.einsum("...i,...i", errors, errors) / rows * self.scaler.scale[-1] ** 2
        return np.where(np.isnan(mean), np.inf, mean)
