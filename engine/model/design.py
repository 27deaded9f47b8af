"""The rows and columns of a fit, before any scaling: chosen, split and summarised once.

A block of rows is stored as one matrix [X y] of shape (rows, size + 1): a column for each term,
then the target. If there is an intercept, it is column 0.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ..errors import InputError
from ..limits import MAX_CELLS, MAX_MAGNITUDE, MAX_ROWS, MAX_WEIGHTS
from ..support import Floats, Ints, count, format_number, lazy, listing, may_overflow
from .features import Column, read_feature
from .scaling import Moments, Scaler, fit_scaler, moments_of
from .terms import Intercept, Power, Term

QR_BLOCK_CELLS = 8000  # stays in the cache, and too small for BLAS to start threads that compete
QR_BLOCK_SHAPE = 8  # a block is at least this many times as tall as wide, or restacking dominates
# Unit-norm columns closer to dependence than this differ by rounding alone.
RANK_TOLERANCE = 1e-13


@dataclass(frozen=True, eq=False)
class Design:
    """The training and held-out rows, in the data's own units. `build_design` makes one."""

    target: str
    features: tuple[str, ...]
    terms: tuple[Term, ...]
    train: Floats
    held: Floats
    lines: pd.Index  # of the training rows, in the file
    blank_lines: Mapping[str, pd.Index]  # by feature or target: where it has no value
    dropped: int  # rows, for their blanks
    filled: Mapping[str, int]  # by feature: how many of its blanks were filled
    levels: Mapping[str, Sequence[Any]]  # by column, for those that are taken as categories
    train_columns: Mapping[str, Column]  # the table's columns that the terms are made from
    held_columns: Mapping[str, Column]

    @property
    def size(self) -> int:
        """The number of weights."""
        return len(self.terms)

    @property
    def intercept(self) -> bool:
        """Whether the first term is the column of ones."""
        return isinstance(self.terms[0], Intercept)

    @lazy
    def names(self) -> tuple[str, ...]:
        """Each term's name."""
        return tuple(term.name for term in self.terms)

    @lazy
    def symbols(self) -> tuple[str, ...]:
        """Each weight's symbol. w0 is kept for the intercept."""
        first = 0 if self.intercept else 1
        return tuple(f"w{first + j}" for j in range(self.size))

    def label(self, weight: int, scaled: bool = False) -> str:
        """A weight as pages and files name it: w1 (area), or w1 (area, scaled)."""
        units = ", scaled" if scaled else ""
        return f"{self.symbols[weight]} ({self.names[weight]}{units})"

    @property
    def is_straight(self) -> bool:
        """Whether the fit is a straight line in each of the table's columns."""
        powers = (term for term in self.terms if isinstance(term, Power))
        return all(term.exponent == 1 and term.formula.is_column for term in powers)

    @lazy
    def target_is_binary(self) -> bool:
        """Whether the target takes just the values 0 and 1."""
        ends = (self.moments.low[-1], self.moments.high[-1]) == (0, 1)
        return ends and bool(np.isin(self.train[:, -1], (0, 1)).all())

    @lazy
    def moments(self) -> Moments:
        """Of each column of the training rows."""
        return moments_of(self.train)

    def new_rows(self, columns: Mapping[str, Column]) -> Floats:
        """[X y] for new values of the table's columns, with zeros for the unknown target."""
        return _stack(self.terms, columns, np.zeros(len(next(iter(columns.values())))))

    def triangle(self, scaler: Scaler, held: bool = False) -> Floats:
        """The R of [X y] = QR for the scaled rows, of shape (size + 1, size + 1).

        Q changes no lengths, so R's few rows have the same sum of squared errors as all the rows.
        Scaling only mixes each column with the ones, so one factorisation serves every scaling.
        """
        standard = self._held_triangle if held else self._train_triangle
        offsets = np.outer(standard[:, 0], self._standard.shift - scaler.shift)
        return (standard * self._standard.scale + offsets) / scaler.scale

    @lazy
    def rank(self) -> int:
        """The number of independent columns of X."""
        raw = self.triangle(self._standard.part_way(0))[:-1, :-1]
        return rank_of(raw)

    @lazy
    def _standard(self) -> Scaler:
        return fit_scaler(self.moments, "standard", self.intercept, scale_target=True)

    @lazy
    def _train_triangle(self) -> Floats:
        return _triangle(self.train, self._standard)

    @lazy
    def _held_triangle(self) -> Floats:
        return _triangle(self.held, self._standard)


def build_design(
    frame: pd.DataFrame,
    target: str,
    features: Sequence[str],
    intercept: bool,
    degree: int,
    holdout: float,
    split_seed: int,
    fill: str,
) -> Design:
    """Drop the rows that lack a value, split the rest, and compute the terms."""
    _check_choice(len(frame), target, features)
    output = read_feature(frame, target, may_have_levels=False)
    inputs = [read_feature(frame, name) for name in features]
    needed = [*inputs, output] if fill == "drop" else [output]
    complete = np.flatnonzero(~np.logical_or.reduce([each.blank for each in needed]))
    if not len(complete):
        raise InputError(f"No row has a value in all of {listing([each.name for each in needed])}.")
    held, train = _split(complete, holdout, split_seed)

    terms: list[Term] = [Intercept()] if intercept else []
    levels = {each.formula.columns[0]: each.levels(complete) for each in inputs if each.has_levels}
    for each in inputs:
        # With an intercept, the first level is the one that the others are measured from.
        own_levels = levels[each.formula.columns[0]][intercept:] if each.has_levels else ()
        terms += each.terms(own_levels, degree, fill, train)
    _check_size(len(frame), len(terms))

    columns = {name: values for each in inputs for name, values in each.columns.items()}
    # Every row in order needs no copy.
    train_rows = slice(None) if len(train) == len(frame) else train
    train_columns = {name: values[train_rows] for name, values in columns.items()}
    held_columns = {name: values[held] for name, values in columns.items()}
    design = Design(
        target,
        tuple(features),
        tuple(terms),
        train=_stack(terms, train_columns, output.values[train_rows]),
        held=_stack(terms, held_columns, output.values[held]),
        lines=frame.index[train],
        blank_lines={each.name: frame.index[each.blank] for each in needed if each.blank.any()},
        dropped=len(frame) - len(complete),
        filled={
            each.name: blanks for each in inputs if (blanks := int(each.blank[complete].sum()))
        },
        levels=levels,
        train_columns=train_columns,
        held_columns=held_columns,
    )
    _check_magnitudes(design)
    return design


def rank_of(matrix: Floats) -> int:
    """The number of independent columns, whatever their sizes."""
    singular_values = np.linalg.svd(matrix / column_norms(matrix), compute_uv=False)
    return int((singular_values > RANK_TOLERANCE * singular_values[0]).sum())


def column_norms(matrix: Floats) -> Floats:
    """Each column's length, with 1 for an all-zero column so that they can be divided by."""
    norms = np.linalg.norm(matrix, axis=0)
    return np.where(norms > 0, norms, 1)


@may_overflow
def _stack(terms: Sequence[Term], columns: Mapping[str, Column], target: Floats) -> Floats:
    matrix = np.empty((len(target), len(terms) + 1), order="F")
    for j, term in enumerate(terms):
        matrix[:, j] = term.compute(columns)
    matrix[:, -1] = target
    return matrix


def _check_magnitudes(design: Design) -> None:
    largest = np.maximum(-design.moments.low, design.moments.high)
    largest = np.maximum(largest, abs(design.held).max(axis=0, initial=0))
    for name, value in zip((*design.names, design.target), largest, strict=True):
        if value > MAX_MAGNITUDE or 0 < value < 1 / MAX_MAGNITUDE:
            fault = "large" if value > 1 else "small"
            raise InputError(
                f"{name} reaches {format_number(value, 2)}, too {fault} to square. "
                "Give it in other units, or lower the degree."
            )


def _check_choice(rows: int, target: str, features: Sequence[str]) -> None:
    if not features:
        raise InputError("Choose at least one feature.")
    if target in features:
        raise InputError(f"{target} is the target, so it cannot be a feature too.")
    if len(features) > MAX_WEIGHTS:
        _check_size(rows, len(features))
    if rows > MAX_ROWS:
        raise InputError(f"The table has {rows:,} rows; the limit is {MAX_ROWS:,}.")


def _check_size(rows: int, size: int) -> None:
    if size > MAX_WEIGHTS:
        raise InputError(f"That is {size:,} weights; the limit is {MAX_WEIGHTS}.")
    if rows * size > MAX_CELLS:
        raise InputError(
            f"{rows:,} rows × {size} weights is past the limit of {MAX_CELLS:,}. "
            "Choose fewer features or a lower degree."
        )


def _split(rows: Ints, holdout: float, seed: int) -> tuple[Ints, Ints]:
    """Held-out and training rows, as scikit-learn's train_test_split picks and orders them."""
    held = math.ceil(holdout * len(rows))
    if held == len(rows):
        raise InputError(f"A hold-out of {holdout:g} leaves none of {count(held, 'row')} to train.")
    if held:
        rows = rows[np.random.RandomState(seed).permutation(len(rows))]
    return rows[:held], rows[held:]


def _triangle(rows: Floats, scaler: Scaler) -> Floats:
    width = rows.shape[1]
    block = max(QR_BLOCK_CELLS // width, QR_BLOCK_SHAPE * width)
    triangle = np.zeros((width, width))
    for first in range(0, len(rows), block):
        stacked = np.vstack([triangle, scaler.apply(rows[first : first + block])])
        triangle = np.asarray(np.linalg.qr(stacked, mode="r"))
    return triangle
