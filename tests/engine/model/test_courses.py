"""Formulas, levels, filling and ridge, against pandas and scikit-learn."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.linear_model import Ridge

import engine
from engine.analysis.theory import Theory
from engine.descent.plan import Setup
from engine.support.formats import format_number
from tests.examples import ames, penguins, problem_of, random_frame, random_settings, three_points


@pytest.fixture
def frame():
    rng = np.random.default_rng(0)
    day = rng.choice(["Sun", "fri", "Sat", "NA"], 60)
    return pd.DataFrame(
        {
            "a": rng.uniform(1, 3, 60),
            "b c": rng.normal(size=60),
            "day": day,
            "n": rng.choice([2, 10, 3], 60),
            "y": rng.uniform(1, 9, 60),
        }
    )


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("-a^2", lambda f: -(f.a**2)),
        ("2 ** -a / (1 + a)", lambda f: 2**-f.a / (1 + f.a)),
        ("`b c` * log10(a) − 1e-1", lambda f: f["b c"] * np.log10(f.a) - 0.1),
        ("sqrt(`b c`)", lambda f: f["b c"][f["b c"] >= 0] ** 0.5),
        ("sin(a) + cos(abs(exp(a)))", lambda f: np.sin(f.a) + np.cos(np.exp(f.a))),
    ],
)
def test_a_formula_is_computed_and_what_is_not_finite_is_blank(frame, formula, expected):
    assert_allclose(engine.Problem(frame, "y", [formula]).design.train[:, 1], expected(frame))


@pytest.mark.parametrize(
    ("formula", "named"),
    [
        ("log(bill)", "no column bill"),
        ("tan(a)", "tan"),
        ("2a", "2 \\* x"),
        ("(a + 1", "brackets"),
        ("a.__class__", "formula cannot have"),
        ("__import__('os')", "__import__"),
        ("a // 2", "sign"),
        ("a(2)", "not one of"),
        ("3 + 4", "no column"),
        ("day * 2", "day"),
        ("category(nothing)", "name of a column"),
        ("a+" * 100 + "a", "200 characters"),
        ("-" * 30 + "a", "nested"),
        ("9^9^9^9 * a", "No row"),
    ],
)
def test_a_mistake_in_a_formula_is_named(frame, formula, named):
    with pytest.raises(engine.InputError, match=named):
        engine.Problem(frame, "y", [formula])


@pytest.mark.parametrize("intercept", [True, False])
def test_levels_are_pandas_dummies(frame, intercept):
    design = engine.Problem(frame, "log(y)", ["day", "category(n)"], intercept, degree=3).design
    known = frame[frame.day != "NA"]
    dummies = pd.get_dummies(known[["day", "n"]], columns=["day", "n"], drop_first=intercept)
    assert_allclose(design.train[:, intercept:], np.c_[dummies, np.log(known.y)])
    assert design.names[-1] == "n = 10"
    assert_allclose(design.new_rows(design.train_columns)[:, :-1], design.train[:, :-1])


def test_blanks_are_filled_from_the_training_rows_before_the_powers(frame):
    frame.loc[::4, "a"] = np.nan
    design = engine.Problem(frame, "y", ["a"], degree=2, holdout=0.3, fill="median").design
    filled = frame.a[design.lines].fillna(frame.a[design.lines].median())
    assert_allclose(design.train[:, 1:3], np.c_[filled, filled**2])
    assert (design.filled, design.dropped) == ({"a": 15}, 0)


def test_tables_that_differ_only_in_text_have_different_digests():
    digests = {engine.read_table(f"k,x\n{k},1\nb,2\nb,4".encode()).digest for k in "ab"}
    assert len(digests) == 2


def test_ridge_equals_scikit_learns():
    problem = penguins(ridge=0.2, degree=3)
    X, y = problem.working_rows[:, 1:-1], problem.working_rows[:, -1]
    peer = Ridge(alpha=0.2 * problem.rows).fit(X, y)
    run = engine.descend(problem, 1e-3, 3000, loss="half_sse")
    assert_allclose(run.working_weights, [peer.intercept_, *peer.coef_])
    mse = np.mean((peer.predict(X) - y) ** 2)
    assert_allclose([run.mse, run.cost], [mse, len(y) / 2 * (mse + 0.2 * peer.coef_ @ peer.coef_)])


def test_a_fix_keeps_the_penalised_optimum():
    diagnosis = engine.diagnose(engine.descend(ames(ridge=5e4), 1e-7, 1000))
    assert_allclose(diagnosis.fix.weights, diagnosis.run.problem.optimum, rtol=0.01)


def test_overfitting_is_said_and_what_is_offered_does_better():
    rng = np.random.default_rng(2)
    x = rng.uniform(-3, 3, 40)
    problem = problem_of(x, x**2 + rng.normal(size=40), degree=14, scaling="standard", holdout=0.5)
    diagnosis = engine.diagnose(engine.descend(problem, 0.05, 2000))
    assert "overfits" in diagnosis.remedy.sentence
    assert "overfits" in diagnosis.overfitting
    for offer in diagnosis.against_overfitting:
        settings = {"rate": 0.05, "steps": 2000} | dict(offer.changes)
        run = engine.descend(problem.with_ridge(settings.pop("ridge", 0)), **settings)
        assert run.held_out_mse < diagnosis.fix.held_out_mse / 2
        assert format_number(run.held_out_mse, 3) in offer.sentence


def test_schedules_and_changes_of_rate():
    rates = np.r_[[0.02] * 3, [0.1] * 7]
    for schedule, decay in (
        ("exponential", 0.5 ** (np.arange(10) / 2.5)),
        ("harmonic", 1 / (1 + np.arange(10) / 2.5)),
    ):
        run = engine.descend(three_points(), 0.02, 10, schedule=schedule, changes=[(3, 0.1)])
        assert_allclose(run.weights, 2 - 2 * np.prod(1 - rates * decay * 28 / 3))
    spent = engine.diagnose(
        engine.descend(three_points(), 0.01, 200, schedule="exponential", half_life=5)
    )
    assert "stops before the optimum" in spent.headline


def test_line_search_zig_zags_and_conjugate_gradients_do_not():
    moves = np.diff(engine.descend(penguins(), 1, 4, "line_search").history.weights, axis=0)
    assert_allclose((moves[1:] * moves[:-1]).sum(axis=1), 0, atol=1e-6)
    assert_allclose(engine.descend(penguins(), 1, 3, "cg").weights, penguins().optimum)
    for optimizer in ("line_search", "cg"):
        assert engine.descend(three_points(), 1, 50, optimizer).weights == pytest.approx(2)
        assert engine.diagnose(engine.descend(ames(), 1, 5000, optimizer)).verdict != "diverged"


@pytest.mark.parametrize("seed", range(100))
def test_the_new_options_with_the_old(seed):
    rng = np.random.default_rng([15, seed])
    frame, (shape, settings) = random_frame(rng), random_settings(rng)
    frame = frame.assign(kind=rng.choice(["u", "v"], len(frame)))
    features = ["x0", rng.choice(["kind", "sin(x0)", "x0 * x0"]).item()]
    problem = engine.Problem(
        frame, "y", features, ridge=rng.choice([0, 0.01, 5]), fill="mean", **shape
    )
    settings["schedule"] = rng.choice(["constant", "exponential", "harmonic"]).item()
    top = Theory(problem, Setup.of(problem.rows, problem.size, **settings)).rate_range.high
    rate = top * 10 ** rng.uniform(-3, 0.2)
    changes = [(3, rate / 2)] if seed % 3 == 0 else []
    run = engine.descend(problem, rate, changes=changes, **settings)
    diagnosis = engine.diagnose(run)
    assert "NaN" not in " ".join([diagnosis.headline, *diagnosis.explanation.values()])
    good = run if diagnosis.verdict == "converged" else diagnosis.fix
    X, y = good.problem.working_rows[:, :-1], good.problem.working_rows[:, -1]
    penalty_rows = np.diag(np.sqrt(len(y) * good.problem.penalties))
    X, y = np.vstack([X, penalty_rows]), np.r_[y, np.zeros(problem.size)]
    norms = np.linalg.norm(X, axis=0) + 1e-300
    best = X / norms @ np.linalg.lstsq(X / norms, y, rcond=1e-13)[0]
    error = ((X @ good.working_weights - best) ** 2).sum() / problem.rows * good.problem.mse_unit
    assert error**0.5 <= 0.0101 * problem.spread


def test_the_history_holds_the_cost_where_that_is_not_the_mse():
    problem = engine.Problem.from_arrays([[1.0], [2.0], [3.0]], [2.0, 4.0, 7.0])
    assert "cost" not in engine.descend(problem, 0.1, 5).to_frame()
    last = engine.descend(problem, 0.1, 5, loss="half_mse").to_frame().loc[5]
    assert last["cost"] == pytest.approx(last["mse"] / 2)
