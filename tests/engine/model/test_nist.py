"""Least squares against certified values from NIST's Statistical Reference Datasets (StRD).

The data and values are the work of the US National Institute of Standards and Technology, and
are in the public domain. They were written here without NIST's files at hand, so the first test
derives every value again in exact arithmetic.
"""

from decimal import Context, Decimal
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
import pytest

from engine.model.problem import Problem

CERTIFIED_DIGITS = 15
LONGLEY = Path(__file__).parents[3] / "sample_data" / "longley.csv"
# The sample has R's units. Multiplied by these, it has NIST's.
LONGLEY_FACTORS = {
    "GNP.deflator": 1,
    "GNP": 1000,
    "Unemployed": 10,
    "Armed.Forces": 10,
    "Population": 1000,
    "Year": 1,
    "Employed": 1000,
}


class Dataset(NamedTuple):
    frame: pd.DataFrame  # exact numbers, with the target last
    weights: str  # certified: B0 (if there is an intercept), B1, …
    residual_squares: str  # certified: their sum
    digits: int  # that float64 has to get right in each weight
    intercept: bool = True
    degree: int = 1


def points(x, y):
    return pd.DataFrame({"x": x, "y": y}, dtype=object)


def quintic(base):
    """y = 1 + (base·x) + … + (base·x)⁵ on x = 0…20."""
    return points(range(21), [sum((base * x) ** power for power in range(6)) for x in range(21)])


def longley():
    exact = pd.read_csv(LONGLEY, dtype=str).map(Fraction)
    return pd.DataFrame({name: exact[name] * factor for name, factor in LONGLEY_FACTORS.items()})


DATASETS = {
    "NoInt1": Dataset(
        points(range(60, 71), range(130, 141)),
        weights="2.07438016528926",
        residual_squares="127.272727272727",
        digits=14,
        intercept=False,
    ),
    "NoInt2": Dataset(
        points([4, 5, 6], [3, 4, 4]),
        weights="0.727272727272727",
        residual_squares="0.272727272727273",
        digits=14,
        intercept=False,
    ),
    "Wampler1": Dataset(
        quintic(1), weights="1 1 1 1 1 1", residual_squares="0", digits=8, degree=5
    ),
    "Wampler2": Dataset(
        quintic(Fraction(1, 10)),
        weights="1 0.1 0.01 0.001 0.0001 0.00001",
        residual_squares="0",
        digits=11,
        degree=5,
    ),
    "Longley": Dataset(
        longley(),
        weights="-3482258.63459582 15.0618722713733 -0.358191792925910E-01 -2.02022980381683 "
        "-1.03322686717359 -0.511041056535807E-01 1829.15146461355",
        residual_squares="836424.055505915",
        digits=10,
    ),
}
each_dataset = pytest.mark.parametrize("dataset", DATASETS.values(), ids=DATASETS)


def exact_fit(dataset):
    """The w with XᵀXw = Xᵀy, by Gauss–Jordan elimination in fractions, and ‖Xw − y‖²."""
    *features, y = dataset.frame.map(Fraction).to_numpy().T
    columns = [x**power for x in features for power in range(1, dataset.degree + 1)]
    if dataset.intercept:
        columns.insert(0, np.full(len(y), Fraction(1)))
    design = np.column_stack(columns)
    system = design.T @ np.column_stack([design, y])
    for pivot in range(len(system)):  # XᵀX is positive definite, so no pivot is zero
        unit_row = system[pivot] / system[pivot, pivot]
        system -= np.outer(system[:, pivot], unit_row)
        system[pivot] = unit_row
    weights = system[:, -1]
    return weights, sum((design @ weights - y) ** 2)


def rounded(fraction):
    return Context(prec=CERTIFIED_DIGITS).divide(fraction.numerator, fraction.denominator)


@each_dataset
def test_the_certified_values_are_the_exact_ones_rounded(dataset):
    weights, residual_squares = exact_fit(dataset)
    assert list(map(rounded, weights)) == list(map(Decimal, dataset.weights.split()))
    assert rounded(residual_squares) == Decimal(dataset.residual_squares)


@each_dataset
@pytest.mark.parametrize("scaling", ["none", "standard"])
def test_the_optimum_and_its_mse_are_the_certified_ones(dataset, scaling):
    frame = dataset.frame.astype(float)
    *features, target = frame.columns
    problem = Problem(
        frame, target, features, intercept=dataset.intercept, degree=dataset.degree, scaling=scaling
    )
    weights = list(map(float, dataset.weights.split()))
    assert problem.optimum == pytest.approx(weights, rel=10**-dataset.digits, abs=0)
    mse = float(dataset.residual_squares) / len(frame)
    assert problem.floor == pytest.approx(mse, rel=1e-10, abs=0)
