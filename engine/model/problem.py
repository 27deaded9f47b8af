"""A least-squares problem in the units that the optimizer works in, and its exact solution.

    MSE(w) = |Xw − y|² / n

X has shape (n, size), with the intercept's ones in column 0. With [X y] = Q·[[R, z], [0, ρ]],

    MSE(w) = (|Rw − z|² + ρ²) / n = floor + |R(w − optimum)|² / n

so once R is known, nothing here needs the rows. A ridge penalty λ·Σw², over all weights but the
intercept, is the same as further rows √(nλ)·I with targets of zero. R then includes those, and
`floor`, `excess` and the spectrum are all of that objective.

Weights have shape (..., size). Names that start with `working_` are in the optimizer's units, which
differ from the data's when columns are scaled.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..limits import MAX_DEGREE, MAX_MAGNITUDE
from ..support import (
    SEED,
    Argument,
    Choice,
    Flag,
    Floats,
    Number,
    Whole,
    count,
    lazy,
    listing,
    may_overflow,
)
from .arrays import frame_of_arrays
from .design import Design, build_design, column_norms, rank_of
from .features import FILLS
from .goal import CLOSE, NEGLIGIBLE, Goal, allowed_gap
from .scaling import SCALINGS, Scaler, fit_scaler
from .spectrum import Spectrum, spectrum_of

ROUNDING = 1e-14  # relative size below which a residual is noise
NOISE_IN_A_WEIGHT = 1e-12  # the same for a weight, or an entry of a null vector
EXPLODED = 1e6  # predictions this many times the target's size are near no optimum

PROBLEM_ARGUMENTS = {
    "intercept": Argument("Intercept", Flag(), True),
    "degree": Argument("Degree", Whole(1, MAX_DEGREE), 1),
    "scaling": Argument("Scaling", Choice(SCALINGS), "none"),
    "scale_target": Argument("Scale the target too", Flag(), False),
    "holdout": Argument("Hold-out share", Number(0, 0.99), 0.0),
    "split_seed": Argument("Split seed", SEED, 42),
    "fill": Argument("Blank cells", Choice(FILLS), "drop"),
    "ridge": Argument("Ridge λ", Number(0, 1e30), 0.0),
}


class _Decomposition(NamedTuple):
    """R / norms = left · diag(values) · rightᵀ. Equal columns keep small values accurate."""

    left: Floats
    values: Floats
    right: Floats
    norms: Floats  # as a column


@dataclass(frozen=True, init=False, eq=False, repr=False)
class Problem:
    """Fit the column `target` to the columns `features`. docs/api.md describes the arguments."""

    design: Design
    scaling: str
    scale_target: bool
    scaler: Scaler
    ridge: float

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
        fill: str = "drop",
        ridge: float = 0.0,
    ) -> None:
        design = build_design(
            frame,
            target,
            [features] if isinstance(features, str) else list(features),
            PROBLEM_ARGUMENTS["intercept"].checked(intercept),
            PROBLEM_ARGUMENTS["degree"].checked(degree),
            PROBLEM_ARGUMENTS["holdout"].checked(holdout),
            PROBLEM_ARGUMENTS["split_seed"].checked(split_seed),
            PROBLEM_ARGUMENTS["fill"].checked(fill),
        )
        self._set_up(design, scaling, scale_target, None, ridge)

    @classmethod
    def from_arrays(cls, X: Any, y: Any, **options: Any) -> "Problem":
        """From arrays, lists, pandas or tensors. A column of ones in X is the intercept."""
        frame, target = frame_of_arrays(X, y)
        ones = [name for name in frame.columns[:-1] if (frame[name] == 1).all()][:1]
        features = [name for name in frame.columns[:-1] if name not in ones]
        return cls(frame, target, features, **options)

    def __repr__(self) -> str:
        design = self.design
        terms = listing(design.names, 6)
        return (
            f"<Problem: {design.target} ~ {terms}; {count(self.rows, 'row')}, scaling "
            f"{self.scaling}>"
        )

    def _set_up(
        self, design: Design, scaling: str, scale_target: bool, scaler: Scaler | None, ridge: float
    ) -> None:
        scaling = PROBLEM_ARGUMENTS["scaling"].checked(scaling)
        scale_target = PROBLEM_ARGUMENTS["scale_target"].checked(scale_target)
        scaler = scaler or fit_scaler(design.moments, scaling, design.intercept, scale_target)
        vars(self).update(design=design, scaling=scaling, scale_target=scale_target, scaler=scaler)
        vars(self)["ridge"] = PROBLEM_ARGUMENTS["ridge"].checked(ridge)

    def rescaled(
        self, scaling: str, scale_target: bool = False, scaler: Scaler | None = None
    ) -> "Problem":
        """The same rows under another scaling, without a pass over them.

        A `scaler` takes the place of the one that would be fitted for that scaling.
        """
        other = object.__new__(Problem)
        other._set_up(self.design, scaling, scale_target, scaler, self.ridge)
        return other

    def with_ridge(self, ridge: float) -> "Problem":
        """The same rows and scaling, under another penalty."""
        if ridge == self.ridge:
            return self
        other = object.__new__(Problem)
        other._set_up(self.design, self.scaling, self.scale_target, self.scaler, ridge)
        return other

    @property
    def penalties(self) -> Floats:
        """Each weight's λ."""
        penalties = np.full(self.size, self.ridge)
        penalties[: self.design.intercept] = 0
        return penalties

    @lazy
    def rank(self) -> int:
        """The number of directions in which the objective curves."""
        return max(self.design.rank, rank_of(self.root)) if self.ridge else self.design.rank

    @property
    def rows(self) -> int:
        """The number of training rows, n."""
        return len(self.design.train)

    @property
    def size(self) -> int:
        """The number of weights."""
        return self.design.size

    @lazy
    def working_rows(self) -> Floats:
        """[X y], with each row's numbers side by side in memory. The first use copies the rows."""
        return np.ascontiguousarray(self.scaler.apply(self.design.train))

    @lazy
    def triangle(self) -> Floats:
        """[[R, z], [0, ρ]]: size + 1 rows with the same loss and gradient as all the rows."""
        triangle = self.design.triangle(self.scaler)
        if not self.ridge:
            return triangle
        roots = np.sqrt(self.rows * self.penalties)
        penalty_rows = np.column_stack([np.diag(roots), np.zeros(self.size)])
        return np.asarray(np.linalg.qr(np.vstack([triangle, penalty_rows]), mode="r"))

    @property
    def root(self) -> Floats:
        """The triangular R, for which RᵀR = XᵀX."""
        return self.triangle[:-1, :-1]

    @lazy
    def spectrum(self) -> Spectrum:
        """How steep the loss is in each direction."""
        return spectrum_of(self.root, self.rank)

    @lazy
    def _decomposition(self) -> _Decomposition:
        norms = column_norms(self.root)
        left, values, right = np.linalg.svd(self.root / norms)
        return _Decomposition(left, values, right.T, norms[:, None])

    @lazy
    def null_space(self) -> Floats:
        """Orthonormal columns along which the weights can move without changing the fit."""
        if self.rank == self.size:
            return np.empty((self.size, 0))
        null = self._decomposition.right[:, self.rank :]
        null = np.where(abs(null) > NOISE_IN_A_WEIGHT, null, 0)
        return np.linalg.qr(null / self._decomposition.norms).Q

    @lazy
    def inverse(self) -> Floats:
        """The pseudo-inverse of R."""
        rank = self.rank
        if rank == self.size:
            return np.linalg.inv(self.root)
        left, values, right, norms = self._decomposition
        inverse = (right[:, :rank] / values[:rank] / norms) @ left[:, :rank].T
        return inverse - self.null_space @ (self.null_space.T @ inverse)

    @lazy
    def working_optimum(self) -> Floats:
        """The solution of Rw = z. With dependent columns, the shortest of the many."""
        z = self.triangle[:-1, -1]
        if self.rank == self.size:
            return np.linalg.solve(self.root, z)  # back-substitution, blind to column sizes
        return self.inverse @ z

    @property
    def optimum(self) -> Floats:
        """The weights that minimise the objective, in the data's units."""
        return self.scaler.to_original(self.working_optimum)

    @property
    def _column_sizes(self) -> Floats:
        """Each column's typical size in the data's units, never so small as to divide by zero."""
        return np.maximum(self.design.moments.rms[:-1], 1 / MAX_MAGNITUDE)

    def denoised(self, weights: Floats) -> Floats:
        """For display, in original units: rounding leaves a weight of zero at 1e-16 or so."""
        noise = NOISE_IN_A_WEIGHT * self.design.moments.rms[-1] / self._column_sizes
        return np.where(abs(weights) < noise, 0, weights)

    @may_overflow
    def offset(self, working_weights: Floats) -> Floats:
        """From the nearest optimum to these weights."""
        offset = working_weights - self.working_optimum
        if self.rank < self.size:
            offset -= offset @ self.null_space @ self.null_space.T
        return offset

    def nearest_optimum(self, working_weights: Floats) -> Floats:
        """In working units. Weights that have exploded are near none, and get the shortest."""
        if self.rank == self.size:
            return self.working_optimum
        if self.excess(working_weights) ** 0.5 > EXPLODED * self.design.moments.rms[-1]:
            return self.working_optimum
        return working_weights - self.offset(working_weights)

    @lazy
    def floor(self) -> float:
        """The least value of the objective: without a penalty, the least-squares MSE."""
        mse = float(self._mse_on(self.triangle, self.rows, self.working_optimum))
        return mse if mse > (ROUNDING * self.design.moments.rms[-1]) ** 2 else 0.0

    @property
    def spread(self) -> float:
        """The target's standard deviation; its size if it is constant, and 1 if that is zero."""
        moments = self.design.moments
        return float(moments.deviation[-1] or moments.rms[-1] or 1.0)

    @property
    def mse_unit(self) -> float:
        """The MSE in the data's units when it is 1 in the optimizer's."""
        return float(self.scaler.scale[-1]) ** 2

    @may_overflow
    def excess(self, working_weights: Floats) -> Floats:
        """MSE above the optimum's, computed without the subtraction that would round it away."""
        errors = (working_weights - self.working_optimum) @ self.root.T
        return self._mean_square(errors, self.rows)

    @lazy
    @may_overflow
    def goal(self) -> Goal:
        """The test of whether weights are close to the optimum."""
        to_original, to_mse = self.scaler.to_original_matrix, (self.mse_unit / self.rows) ** 0.5
        drift = to_original @ self.null_space @ self.null_space.T
        negligible = NEGLIGIBLE * self.spread / self._column_sizes
        # With an excess MSE of e, a weight's gap is at most its `reach` × √e.
        reach = np.linalg.norm((to_original - drift) @ self.inverse, axis=1) / to_mse
        least_allowed = allowed_gap(np.where(drift.any(axis=1), 0, self.optimum), negligible)
        return Goal(
            optimum=self.working_optimum,
            triangle=np.column_stack([self.root, self.root @ self.working_optimum]) * to_mse,
            gaps=to_original - drift,
            shortest=self.optimum,
            drift=drift,
            negligible=negligible,
            most=(CLOSE * self.spread) ** 2,
            surely=float((least_allowed / reach).min() ** 2),
        )

    @may_overflow
    def is_close(self, working_weights: Floats) -> NDArray[np.bool_]:
        """Whether both the predictions and every weight are near the optimum's."""
        weights_agree = (self.goal.weight_misses(working_weights) <= 1).all(axis=-1)
        # Weights that have exploded along a null direction can cancel by rounding alone.
        distances = abs(working_weights - self.working_optimum)
        rounding = ROUNDING * distances @ abs(self.goal.triangle[:, :-1]).max(axis=0)
        predictions_agree = self.excess(working_weights) <= self.goal.most
        return weights_agree & predictions_agree & (rounding**2 <= self.goal.most)

    def objective(self, working_weights: Floats) -> Floats:
        """The MSE and any penalty, in the data's units."""
        return self.floor + self.excess(working_weights)

    def mse(self, working_weights: Floats) -> Floats:
        """On the training rows, in the data's units."""
        if not self.ridge:
            return self.objective(working_weights)
        return self._mse_on(self.design.triangle(self.scaler), self.rows, working_weights)

    def held_mse(self, working_weights: Floats) -> Floats:
        """On the held-out rows, in the data's units."""
        triangle = self.design.triangle(self.scaler, held=True)
        return self._mse_on(triangle, len(self.design.held), working_weights)

    @may_overflow
    def predict(self, rows: Floats, working_weights: Floats) -> Floats:
        """For rows [X y] in the data's units: one prediction a row, for each set of weights."""
        working = working_weights @ self.scaler.apply(rows)[:, :-1].T
        return working * self.scaler.scale[-1] + self.scaler.shift[-1]

    @may_overflow
    def _mse_on(self, triangle: Floats, rows: int, working_weights: Floats) -> Floats:
        return self._mean_square(working_weights @ triangle[:, :-1].T - triangle[:, -1], rows)

    def _mean_square(self, errors: Floats, rows: int) -> Floats:
        mean = np.einsum("...i,...i", errors, errors) / rows * self.mse_unit
        return np.where(np.isnan(mean), np.inf, mean)
