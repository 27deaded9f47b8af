"""The rows and columns of a fit, before any scaling: chosen, split and summarised once."""

import math
from collections.abc import Sequence

import numpy as np
import pandas as pd

from ..errors import InputError
from ..limits import MAX_CELLS, MAX_MAGNITUDE, MAX_ROWS, MAX_WEIGHTS
from ..support import Floats, Ints, count, format_number, lazy, listing, may_overflow
from .scaling import Moments, Scaler, fit_scaler

QR_BLOCK_CELLS = 8000  # stays in the cache, and too small for BLAS to start threads that compete
# Unit-norm columns closer to dependence than this differ by rounding alone.
RANK_TOLERANCE = 1e-13
SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


class Design:
    """`train` and `held` are [1 X y] in the data's own units, with or without the ones."""

    def __init__(
        self,
        frame: pd.DataFrame,
        target: str,
        features: Sequence[str],
        intercept: bool,
        degree: int,
        holdout: float,
        split_seed: int,
    ) -> None:
        self.target, self.features = target, tuple(features)
        self.intercept, self.degree = intercept, degree
        self.size = intercept + len(features) * degree
        _check_shape(len(frame), self.size, target, self.features)
        self.names = ("intercept",) * intercept + tuple(
            f"{name}{str(power).translate(SUPERSCRIPTS) if power > 1 else ''}"
            for name in features
            for power in range(1, degree + 1)
        )
        self.symbols = tuple(f"w{j + (not intercept)}" for j in range(self.size))

        columns = {name: _numbers(frame, name) for name in (*features, target)}
        blank = {name: ~np.isfinite(values) for name, values in columns.items()}
        self.blank_lines = {name: frame.index[at] for name, at in blank.items() if at.any()}
        complete = np.flatnonzero(~np.logical_or.reduce(list(blank.values())))
        if not len(complete):
            raise InputError(f"No row has a number in all of {listing(list(columns))}.")
        self.dropped = len(frame) - len(complete)
        held, train = _split(complete, holdout, split_seed)
        in_place = not (holdout or self.dropped)
        self.lines = frame.index[train]
        self.train = self._matrix(columns, slice(None) if in_place else train)
        self.held = self._matrix(columns, held)
        self.moments = _moments(self.train)
        self._check_magnitudes()
        self._standard = fit_scaler(self.moments, "standard", intercept, scale_target=True)

    @may_overflow
    def expand(self, features: Sequence[Floats], target: Floats) -> Floats:
        """[1 X y] from each feature's values."""
        matrix = np.ones((len(target), self.size + 1), order="F")
        for j in range(self.intercept, self.size):
            feature, power = divmod(j - self.intercept, self.degree)
            matrix[:, j] = features[feature] ** (power + 1) if power else features[feature]
        matrix[:, -1] = target
        return matrix

    def _matrix(self, columns: dict[str, Floats], rows: Ints | slice) -> Floats:
        features = [columns[name][rows] for name in self.features]
        return self.expand(features, columns[self.target][rows])

    def _check_magnitudes(self) -> None:
        largest = np.maximum(-self.moments.low, self.moments.high)
        largest = np.maximum(largest, abs(self.held).max(axis=0, initial=0))
        for name, value in zip((*self.names, self.target), largest, strict=True):
            if value > MAX_MAGNITUDE or 0 < value < 1 / MAX_MAGNITUDE:
                raise InputError(
                    f"{name} reaches {format_number(value, 2)}, too "
                    f"{'large' if value > 1 else 'small'} "
                    "to square. Give it in other units, or lower the degree."
                )

    def triangle(self, scaler: Scaler, held: bool = False) -> Floats:
        """size + 1 rows that have the same sum of squared errors as all the scaled rows.

        Scaling only mixes each column with the ones, so one QR serves every scaling.
        """
        standard = self._held_triangle if held else self._train_triangle
        offsets = np.outer(standard[:, 0], self._standard.shift - scaler.shift)
        return (standard * self._standard.scale + offsets) / scaler.scale

    @lazy
    def _train_triangle(self) -> Floats:
        return _triangle(self.train, self._standard)

    @lazy
    def _held_triangle(self) -> Floats:
        return _triangle(self.held, self._standard)

    @lazy
    def rank(self) -> int:
        raw = self.triangle(self._standard.part_way(0))[:-1, :-1]
        strengths = np.linalg.svd(raw / column_norms(raw), compute_uv=False)
        return int((strengths > RANK_TOLERANCE * strengths[0]).sum())


def column_norms(matrix: Floats) -> Floats:
    """With 1 for an all-zero column, so that they can be divided by."""
    norms = np.linalg.norm(matrix, axis=0)
    return np.where(norms > 0, norms, 1)


def _check_shape(rows: int, size: int, target: str, features: tuple[str, ...]) -> None:
    if not features:
        raise InputError("Choose at least one feature.")
    if target in features:
        raise InputError(f"{target} is the target, so it cannot be a feature too.")
    if size > MAX_WEIGHTS:
        raise InputError(f"That is {size:,} weights; the limit is {MAX_WEIGHTS}.")
    if rows > MAX_ROWS:
        raise InputError(f"The table has {rows:,} rows; the limit is {MAX_ROWS:,}.")
    if rows * size > MAX_CELLS:
        raise InputError(
            f"{rows:,} rows × {size} weights is past the limit of {MAX_CELLS:,}. "
            "Choose fewer features or a lower degree."
        )


def _numbers(frame: pd.DataFrame, name: str) -> Floats:
    if name not in frame.columns:
        raise InputError(f"There is no column {name}. There are {listing(list(frame), 8)}.")
    column = frame[name]
    if column.ndim > 1:
        raise InputError(f"More than one column is named {name}.")
    if column.dtype.kind not in "biuf":
        reason = frame.attrs.get("unusable", {}).get(name, "it does not hold numbers")
        raise InputError(f"Column {name} cannot be used: {reason.rstrip('.')}.")
    return column.to_numpy(float, na_value=np.nan)


def _split(rows: Ints, holdout: float, seed: int) -> tuple[Ints, Ints]:
    """Held-out and training rows, as scikit-learn's train_test_split picks and orders them."""
    held = math.ceil(holdout * len(rows))
    if held == len(rows):
        raise InputError(f"A hold-out of {holdout:g} leaves none of {count(held, 'row')} to train.")
    if held:
        rows = rows[np.random.RandomState(seed).permutation(len(rows))]
    return rows[:held], rows[held:]


@may_overflow
def _moments(rows: Floats) -> Moments:
    low, high = rows.min(axis=0), rows.max(axis=0)
    # A constant column's mean can be off by rounding, which standardizing would blow up.
    mean = np.where(low == high, low, rows.mean(axis=0))
    deviation = np.where(low == high, 0, [column.std() for column in rows.T])
    return Moments(mean, deviation, low, high)


def _triangle(rows: Floats, scaler: Scaler) -> Floats:
    width = rows.shape[1]
    block = max(QR_BLOCK_CELLS // width, 8 * width)
    triangle = np.zeros((width, width))
    for first in range(0, len(rows), block):
        stacked = np.vstack([triangle, scaler.apply(rows[first : first + block])])
        triangle = np.asarray(np.linalg.qr(stacked, mode="r"))
    return triangle
