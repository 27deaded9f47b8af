from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import MinMaxScaler, StandardScaler

import engine
from engine.model.scaling import SCALINGS
from tests.examples import ames, problem_of, sample


def exact_least_squares(X, y):
    """The normal equations in rational arithmetic."""
    rows = np.array([[Fraction(v) for v in row] for row in np.column_stack([X, y])])
    system = rows[:, :-1].T @ rows
    for i in range(len(system)):
        system[i] /= system[i, i]
        for j in set(range(len(system))) - {i}:
            system[j] -= system[j, i] * system[i]
    return system[:, -1].astype(float)


@pytest.mark.parametrize("scaling", SCALINGS)
@pytest.mark.parametrize("scale_target", [False, True])
def test_the_optimum_is_in_original_units_under_every_scaling(scaling, scale_target):
    problem = ames(scaling=scaling, scale_target=scale_target)
    frame = sample("ames")
    line = np.polyfit(frame.GrLivArea, frame.SalePrice, 1)
    assert_allclose(problem.optimum, line[::-1], rtol=1e-10)
    assert_allclose(
        problem.floor, np.mean((np.polyval(line, frame.GrLivArea) - frame.SalePrice) ** 2)
    )
    assert_allclose(problem.scaler.to_working(problem.optimum), problem.working_optimum, atol=1e-6)


def test_an_ill_conditioned_polynomial_matches_exact_arithmetic():
    x = np.linspace(-9, -3, 60)
    problem = problem_of(x, np.sin(x), degree=10)
    exact = exact_least_squares(np.vander(x, 11, increasing=True), np.sin(x))
    assert_allclose(problem.optimum, exact, rtol=1e-5)


def test_many_blocks_of_rows_give_the_same_optimum():
    rng = np.random.default_rng(0)
    X, y = rng.normal(5, 1, (20_000, 3)), rng.normal(size=20_000)
    expected = np.linalg.lstsq(np.column_stack([np.ones(len(y)), X]), y)[0]
    assert_allclose(problem_of(X, y).optimum, expected, rtol=1e-9)


@pytest.mark.parametrize(
    ("scaling", "peer"), [("standard", StandardScaler), ("minmax", MinMaxScaler)]
)
def test_split_and_scalers_equal_scikit_learns(scaling, peer):
    frame = sample("penguins")
    problem = engine.Problem(frame, "body_mass_g", ["bill_depth_mm"], scaling=scaling, holdout=0.33)
    train, held = train_test_split(frame.dropna(), test_size=0.33, random_state=42)
    assert list(problem.design.lines) == list(train.index)
    expected = peer().fit_transform(train[["bill_depth_mm"]])[:, 0]
    assert_allclose(problem.working_rows[:, 1], expected, atol=1e-12)
    errors = problem.optimum[0] + problem.optimum[1] * held.bill_depth_mm - held.body_mass_g
    assert_allclose(problem.held_mse(problem.working_optimum), np.mean(errors**2))


def test_without_an_intercept_nothing_is_shifted():
    assert_allclose(
        ames(intercept=False, scaling="standard").optimum, ames(intercept=False).optimum
    )


@pytest.mark.parametrize(
    "X",
    [
        [[1, 0.1], [2, 0.1], [4, 0.1]],
        [[1, 3], [2, 6], [4, 12]],
        [[1, 0], [2, 0], [4, 0]],
        [[1, 5, 2, 7], [2, 3, 9, 1], [4, 1, 1, 1]],
    ],
    ids=["constant", "dependent", "zero", "wide"],
)
def test_with_many_optima_it_is_the_shortest(X):
    y = [1.0, 3.0, 4.0]
    expected = np.linalg.lstsq(np.column_stack([np.ones(3), X]), y)[0]
    assert_allclose(problem_of(X, y).optimum, expected, atol=1e-10)
    run = engine.descend(problem_of(X, y, scaling="standard"), 0.1, 2000, start="random")
    assert engine.diagnose(run).verdict == "converged"


@pytest.mark.parametrize(
    ("options", "named"),
    [
        ({"target": "price"}, "price"),
        ({"features": ["city * 2"]}, "city"),
        ({"features": []}, "at least one feature"),
        ({"features": ["y"]}, "target"),
        ({"features": ["huge"]}, "too large to square"),
        ({"features": ["tiny"]}, "too small to square"),
        ({"features": ["blank"]}, "No row"),
        ({"features": ["x"] * 201}, "limit is 200"),
        ({"degree": 0}, "Degree"),
        ({"scaling": "robust"}, "robust"),
        ({"holdout": 0.9}, "leaves none"),
    ],
)
def test_refusals_name_the_cause(options, named):
    columns = {"x": [1, 2], "y": [2, 5], "city": ["Oslo", "Lima"], "blank": np.nan}
    frame = pd.DataFrame(columns | {"huge": [1e200, 1], "tiny": [1e-200, 0]})
    with pytest.raises(engine.InputError, match=named):
        engine.Problem(frame, **{"target": "y", "features": ["x"]} | options)


def test_from_arrays_takes_a_column_of_ones_as_the_intercept():
    x, y = np.array([1.0, 2, 4]), [3, 5, 9]
    for X in (x, np.c_[np.ones(3), x], np.c_[x, np.ones(3)].tolist(), pd.Series(x, name="area")):
        assert_allclose(engine.Problem.from_arrays(X, np.c_[y]).optimum, [1, 2])
    problem = engine.Problem.from_arrays(pd.DataFrame({"area": x}), pd.Series(y, name="price"))
    assert repr(problem) == "<Problem: price ~ intercept and area; 3 rows, scaling none>"
    run = engine.descend(problem, 0.01, 5)
    assert repr(run).startswith("<Run: Gradient descent, rate 0.01, 5 steps; MSE ")
    assert run.to_frame().loc[5, "w1 (area)"] == run.weights[1]
    with pytest.raises(engine.InputError, match="same rows"):
        engine.Problem.from_arrays(x, [1, 2])
