"""Wide rows go four weights at a time, which must change neither the path nor its bits."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import engine
from engine.descent import kernel
from tests.examples import problem_of, reference

ROWS, STEPS, RATE = 50, 120, 0.003


def wide(size, **options):
    rng = np.random.default_rng(size)
    X = rng.normal(size=(ROWS, size - 1))
    return problem_of(X, X.sum(axis=1) + rng.normal(size=ROWS), **options)


@pytest.mark.parametrize("optimizer", ["gd", "nesterov", "adam"])
@pytest.mark.parametrize("batch_size", [1, 7])
@pytest.mark.parametrize("size", [7, 8, 9, 10, 11, 21, 40])
def test_any_width_follows_the_formulas(size, batch_size, optimizer):
    problem = wide(size)
    rates = RATE * np.linspace(0.5, 1, size)
    rows = problem.working_rows[:, :-1], problem.working_rows[:, -1]
    path, _ = reference(rows, rates, STEPS, optimizer, batch_size)
    run = engine.descend(problem, list(rates), STEPS, optimizer, batch_size=batch_size)
    assert_allclose(run.working_weights, path[-1], rtol=1e-9, atol=1e-12)


@pytest.mark.parametrize(
    ("size", "optimizer", "ridge"),
    [(6, "gd", 0), (21, "gd", 0), (8, "nesterov", 0), (11, "adam", 0), (14, "gd", 0.1)],
)
@pytest.mark.parametrize("batch_size", [1, 7])
def test_a_known_size_gives_the_same_bits(monkeypatch, size, optimizer, ridge, batch_size):
    problem = wide(size, ridge=ridge)

    def bits():
        run = engine.descend(
            problem, RATE, STEPS, optimizer, batch_size=batch_size, schedule="cosine"
        )
        return run.history.states.tobytes(), run.history.batch_losses.tobytes()

    general = bits()
    assert bits() == general
    monkeypatch.setattr(kernel, "WORTH_COMPILING_FROM_STEPS", 1)
    assert bits() == general
