import pickle
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.linear_model import SGDRegressor

import engine
from engine.descent import driver
from engine.descent.history import milestones
from engine.descent.inspection import inspect_step
from engine.descent.methods import METHODS
from engine.descent.run import execute
from engine.descent.shuffling import shuffled_epochs
from engine.descent.waterfall import SHRUNK, rows_shrunk_at
from engine.rules import RULES
from tests.examples import ames, penguin_rows, penguins, problem_of, reference, sample, three_points

BATCHES = [(None, True), (1, True), (32, True), (32, False)]
CASES = [
    (name, *batch)
    for name, rule in METHODS.items()
    for batch in BATCHES[: 4 if rule.takes_batches else 1]
]


def rate_for(optimizer):
    return 3.0 if METHODS[optimizer].is_adaptive else 0.003


@pytest.mark.parametrize(("optimizer", "batch_size", "shuffle"), CASES)
def test_every_rule_follows_the_reference_step_by_step(optimizer, batch_size, shuffle):
    settings = {"optimizer": optimizer, "batch_size": batch_size, "shuffle": shuffle}
    run = engine.descend(penguins(), rate_for(optimizer), 400, **settings)
    path, _ = reference(penguin_rows(), rate_for(optimizer), 400, **settings)
    assert_allclose(run.history.weights, path, rtol=1e-8, atol=1e-9)


@pytest.mark.parametrize("loss", ["mse", "half_mse", "sse", "half_sse"])
@pytest.mark.parametrize("batch_size", [None, 100])
def test_losses_and_a_rate_for_each_weight(loss, batch_size):
    rates = [1e-4, 2e-4, 3e-4]
    run = engine.descend(penguins(), rates, 50, loss=loss, batch_size=batch_size)
    expected = reference(penguin_rows(), rates, 50, loss=loss, batch_size=batch_size)[0][-1]
    assert_allclose(run.working_weights, expected)
    errors = run.problem.design.train @ [*run.weights, -1]
    assert_allclose(run.mse, np.mean(errors**2))


def test_the_ames_stall():
    run = engine.descend(ames(), 1e-7, 300_000)
    X, y = run.problem.design.train[:, :2], run.problem.design.train[:, 2]
    step = np.eye(2) - 2e-7 * X.T @ X / len(y)
    optimum = np.linalg.lstsq(X, y)[0]
    assert_allclose(
        run.weights, optimum - np.linalg.matrix_power(step, 300_000) @ optimum, rtol=1e-6
    )
    assert round(run.weights[0]) == 81


def test_inverse_schedule_equals_scikit_learns():
    problem = penguins()
    peer = SGDRegressor(penalty=None, eta0=0.01, max_iter=3, tol=None, shuffle=False)
    peer.fit(problem.working_rows[:, 1:-1], problem.working_rows[:, -1])
    settings = {"batch_size": 1, "shuffle": False, "loss": "half_mse", "schedule": "inverse"}
    run = engine.descend(problem, 0.01, 3 * problem.rows, **settings)
    assert_allclose(run.working_weights, [*peer.intercept_, *peer.coef_])


def test_cosine_schedule():
    factors = [1 - 0.05 * 28 / 3 * (1 + np.cos(np.pi * t / 10)) / 2 for t in range(10)]
    run = engine.descend(three_points(), 0.05, 10, schedule="cosine")
    assert_allclose(run.weights, 2 - 2 * np.prod(factors))


def test_the_three_points_predict_at_four():
    full = engine.descend(three_points(), 0.01, 100, start=[1])
    single = engine.descend(three_points(), 0.01, 300, start=[1], batch_size=1, shuffle=False)
    assert [f"{4 * run.weights[0]:.4f}" for run in (full, single)] == ["7.9998", "8.0000"]


def test_adagrad_reaches_the_optimum_on_raw_ames():
    run = engine.descend(ames(), 100, 500_000, "adagrad")
    assert_allclose(run.weights, run.problem.optimum, rtol=1e-6)


def test_a_hyperparameter_reaches_the_rule():
    still = engine.descend(penguins(), 0.01, 30, "momentum", momentum=0)
    assert_array_equal(still.weights, engine.descend(penguins(), 0.01, 30).weights)


def test_blocks_and_replays_change_nothing(monkeypatch):
    settings = {"optimizer": "adam", "batch_size": 7, "schedule": "cosine", "seed": 3}
    run = engine.descend(penguins(), 1.0, 20_000, **settings)
    monkeypatch.setattr(driver, "BLOCK_DRAWS", 1)
    again = engine.descend(penguins(), 1.0, 20_000, **settings)
    assert_array_equal(run.history.states, again.history.states)
    every = execute(run.problem, run.plan, kept=30_000).history
    steps = np.array([1234, 9999, 15_001, 20_000])
    assert not np.isin(steps, run.history.steps).all()
    assert_array_equal(run.replay(steps).states, every.states[steps])
    assert_array_equal(run.replay(steps).batch_losses, every.batch_losses[steps])
    other = engine.descend(penguins(), 1.0, 20_000, **settings | {"seed": 4})
    assert (other.weights != run.weights).all()


def test_shuffles_are_uniform_permutations():
    orders = shuffled_epochs(0, 3, 0, 6000).reshape(-1, 3)
    kinds, counts = np.unique(orders, axis=0, return_counts=True)
    assert_array_equal(np.sort(kinds), np.tile([0, 1, 2], (6, 1)))
    assert abs(counts - 1000).max() < 100
    assert_array_equal(shuffled_epochs(0, 3, 4321, 1), orders[4321])


def test_batch_loss_is_smoothed_before_it_is_thinned():
    run = engine.descend(penguins(), 0.01, 6000, batch_size=5, smoothing=0.97)
    losses = pd.Series(reference(penguin_rows(), 0.01, 6001, batch_size=5)[1])
    raw, smoothed = run.batch_losses(run.history)
    assert_allclose(raw, losses[run.history.steps])
    assert_allclose(smoothed, losses.ewm(alpha=0.03, adjust=True).mean()[run.history.steps])


@pytest.mark.parametrize("most", [2, 60, 2400])
def test_kept_steps_hold_both_ends_and_come_in_neighbours(most):
    kept = milestones(10**7, most)
    assert (kept[0], kept[-1]) == (0, 10**7)
    assert (np.isin(kept + 1, kept) | np.isin(kept - 1, kept)).all()
    assert len(kept) <= most + 4


def test_overflow_ends_the_run_at_that_step():
    run = engine.descend(ames(), 1e-3, 1000)
    assert run.ending == "overflow"
    assert run.mse == np.inf
    assert np.isfinite(run.excess[:-1]).all()


def test_stop_on_tolerance():
    run = engine.descend(three_points(), 0.01, 1000, tolerance=1e-4)
    changes = abs(np.diff(reference((np.c_[[1.0, 2, 3]], np.array([2.0, 4, 6])), 0.01, 1000)[1]))
    assert (run.ending, run.steps) == ("tolerance", np.argmax(changes < 1e-4) + 2)


def test_the_guard_counts_the_rows_that_it_shrinks():
    problem = engine.Problem(sample("prices"), "price", ["size", "quality", "location"])
    start = np.full(4, 0.5)
    X, y = problem.design.train[:, :-1], problem.design.train[:, -1]
    expected = (abs(2 * (X @ start - y)[:, None] * X).min(axis=1) > 0.5).sum()
    assert rows_shrunk_at(problem, start) == expected > 0
    run = engine.descend(problem, 0.01, 5, "waterfall", start)
    assert run.counts[SHRUNK] == sum(rows_shrunk_at(problem, w) for w in run.history.weights[:-1])


@pytest.mark.parametrize("optimizer", [name for name in METHODS if METHODS[name].takes_batches])
def test_a_steps_formula_holds_with_its_own_numbers(optimizer):
    run = engine.descend(penguins(), rate_for(optimizer), 50_000, optimizer, batch_size=5)
    step = inspect_step(run, 31_415)
    rows = run.problem.working_rows[step.rows]
    assert_allclose(step.terms["g"], 2 / 5 * rows[:, :-1].T @ (rows @ [*step.before, -1]))
    assert_allclose(step.after, step.before - step.terms["update"], rtol=1e-14)
    numbers = {name: f"({values[1]!s})" for name, values in step.terms.items()}
    as_python = str.maketrans({"×": "*", "−": "-", "²": "**2", "^": "**", "√": "np.sqrt"})
    for line in run.plan.method.rule.formula:
        name, expression = line.format_map(numbers).split(" = ")
        assert_allclose(eval(expression.translate(as_python)), step.terms[name][1])


def test_a_watcher_sees_progress_and_can_abandon():
    shares = []

    def watcher(share):
        shares.append(share)
        if share > 0.1:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt), engine.watching(watcher):
        engine.descend(ames(), 1e-7, 10**7)
    assert 0.1 < shares[-1] < 0.5


@pytest.mark.parametrize(
    ("settings", "named"),
    [
        ({"rate": -1}, "rate"),
        ({"rate": float("nan")}, "rate"),
        ({"rate": [0.1, 0.1]}, "2 numbers"),
        ({"steps": 10**12}, "Steps"),
        ({"steps": 1.5}, "whole"),
        ({"start": [1]}, "start"),
        ({"optimizer": "lion"}, "lion"),
        ({"optimizer": "newton", "batch_size": 2}, "full batch"),
        ({"batch_size": 0}, "Batch"),
        ({"beta1": 0.5}, "beta1"),
        ({"optimizer": "momentum", "momentum": 1}, "Momentum"),
        ({"steps": 10**7, "batch_size": 999}, "budget"),
    ],
)
def test_refusals_name_the_cause(settings, named):
    problem = problem_of(np.random.default_rng(0).normal(size=(1000, 2)), np.ones(1000))
    with pytest.raises(engine.InputError, match=named):
        engine.descend(problem, **{"rate": 0.1, "steps": 5} | settings)


def test_problems_runs_and_diagnoses_can_be_pickled_and_not_changed():
    diagnosis = engine.diagnose(engine.descend(ames(), 1e-7, 5000, batch_size=8))
    assert diagnosis.remedy
    copy = pickle.loads(pickle.dumps(diagnosis))
    assert copy.headline == diagnosis.headline
    assert_array_equal(copy.run.weights_at(4321), diagnosis.run.weights_at(4321))
    with pytest.raises(AttributeError):
        copy.run.problem.scaling = "standard"


def test_a_rules_traits_do_not_depend_on_its_wording():
    reworded = replace(RULES["momentum"], formula=("m ← {beta} × {m₀} + {g}",))
    assert reworded.has_velocity
    assert [name for name, rule in RULES.items() if rule.has_velocity] == [
        "momentum",
        "nesterov",
        "adam",
    ]


def test_sweep_and_tune_take_no_start_as_descend_does():
    assert engine.tune(penguins(), 50, start=None) == engine.tune(penguins(), 50)
    (trial,) = engine.sweep(penguins(), 50, [0.1], start=None)
    assert_array_equal(trial.run.weights, engine.descend(penguins(), 0.1, 50, start=None).weights)
