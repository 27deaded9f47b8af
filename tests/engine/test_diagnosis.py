import numpy as np
import pytest
from numpy.testing import assert_allclose

import engine
from engine.analysis.convergence import converged_at
from engine.analysis.directions import error_by_direction
from engine.analysis.theory import Theory
from engine.descent.plan import Setup
from engine.descent.run import execute
from tests.examples import ames, penguins, problem_of, random_frame, random_settings, three_points


def diagnose(problem, *args, **settings):
    return engine.diagnose(engine.descend(problem, *args, **settings))


def standard():
    return ames(scaling="standard")


def years():
    return problem_of(np.arange(2000.0, 2014), np.arange(14) * 0.8 + np.sin(np.arange(14)))


def ramp():
    return problem_of(np.arange(1.0, 1001), 3 * np.arange(1.0, 1001) + 1)


@pytest.mark.parametrize(
    ("verdict", "problem", "rate", "steps", "settings", "changed"),
    [
        ("stalled", ames, 1e-7, 300_000, {}, {"scaling", "rate"}),
        ("stalled", years, 0.1, 2000, {"optimizer": "adam"}, {"scaling", "rate"}),
        ("stalled", ames, 1e-8, 20_000, {"batch_size": 8}, {"scaling", "rate"}),
        ("diverged", ames, 4.01e-7, 5, {}, {"scaling", "rate"}),
        ("diverged", standard, 1.1, 100, {}, {"rate"}),
        ("diverged", standard, 1.91, 200, {"optimizer": "momentum"}, {"rate"}),
        ("diverged", standard, (0.1, 1.01), 10, {}, {"rate"}),
        ("diverged", standard, 2.1, 10, {"optimizer": "newton"}, {"rate"}),
        (
            "diverged",
            ramp,
            0.001,
            20,
            {"batch_size": 1, "shuffle": False},
            {"scaling", "batch_size"},
        ),
        ("oscillating", standard, 0.995, 50, {}, {"rate"}),
        ("oscillating", standard, 1.0, 50, {}, {"rate"}),
        ("noisy", penguins, 0.05, 30_000, {"batch_size": 1}, {"schedule"}),
        ("noisy", standard, 5000, 2000, {"optimizer": "rmsprop"}, {"schedule"}),
        ("slow", standard, 1e-4, 100, {}, {"rate"}),
        ("slow", standard, 0.01, 100, {"optimizer": "adam"}, {"rate"}),
        ("slow", standard, 0.01, 5000, {"tolerance": 1e7}, {"tolerance"}),
    ],
)
def test_verdicts_and_what_their_fixes_change(verdict, problem, rate, steps, settings, changed):
    diagnosis = diagnose(problem(), rate, steps, **settings)
    assert diagnosis.verdict == verdict
    assert changed <= diagnosis.remedy.changes.keys() <= changed | {"rate", "schedule"}
    assert_allclose(diagnosis.fix.weights, diagnosis.run.problem.optimum, rtol=0.02, atol=0.1)


def test_the_ames_story():
    diagnosis = diagnose(ames(), 1e-7, 300_000)
    X = diagnosis.run.problem.design.train[:, :2]
    flat, steep = np.linalg.eigvalsh(2 / len(X) * X.T @ X)
    assert_allclose([diagnosis.rate_limit, diagnosis.condition_number], [2 / steep, steep / flat])
    assert_allclose(diagnosis.steps_needed, np.log(100) / (1e-7 * flat), rtol=1e-4)
    assert "is 81.2, but should be 13,290" in diagnosis.headline
    assert (
        diagnosis.remedy.sentence
        == "Standardize GrLivArea and use rate 0.1: converges in 25 steps."
    )
    assert "GrLivArea is typically" in diagnosis.causes[0]
    weights = diagnosis.run.history.weights
    assert_allclose(
        error_by_direction(diagnosis.run.problem, weights).sum(axis=1), diagnosis.run.excess
    )


@pytest.mark.parametrize("optimizer", ["gd", "momentum", "nesterov", "newton"])
@pytest.mark.parametrize("loss", ["mse", "half_sse"])
def test_real_runs_explode_just_above_the_limit_and_not_below(optimizer, loss):
    limit = diagnose(penguins(), 1e-9, 1, optimizer, loss=loss).rate_limit
    below, above = (
        engine.descend(penguins(), limit * f, 200_000, optimizer, loss=loss) for f in (0.99, 1.01)
    )
    assert (below.ending, above.ending) == ("steps", "overflow")


@pytest.mark.parametrize("optimizer", ["adam", "rmsprop", "adagrad", "waterfall"])
def test_no_limit_is_claimed_without_theory(optimizer):
    diagnosis = diagnose(penguins(), 0.01, 10, optimizer)
    assert diagnosis.rate_limit is diagnosis.best_rate is diagnosis.steps_needed is None


@pytest.mark.parametrize("optimizer", ["gd", "momentum", "nesterov", "newton"])
@pytest.mark.parametrize("rate", [0.002, (0.001, 0.004, 0.002)])
def test_the_forecast_names_the_step_at_which_the_real_run_converges(optimizer, rate):
    forecast = diagnose(penguins(), rate, 3, optimizer).steps_needed
    assert forecast == pytest.approx(
        converged_at(engine.descend(penguins(), rate, 50_000, optimizer)), abs=1
    )


def test_the_forecast_holds_over_millions_of_steps():
    problem = ames(scaling="center")
    real = converged_at(engine.descend(problem, 1e-6, 5_000_000))
    assert diagnose(problem, 1e-6, 10).steps_needed == pytest.approx(real, rel=1e-3)


def test_the_best_rate_beats_every_other_and_the_textbooks():
    diagnosis = diagnose(ames(), 1e-7, 1000)
    others = diagnosis.rate_limit * np.array([0.1, 0.5, 0.9, 0.98, 0.9999, 1 - 4e-8])
    best = engine.descend(ames(), diagnosis.best_rate, 1000).mse
    assert all(best < engine.descend(ames(), rate, 1000).mse for rate in others)


def test_the_safe_rate_names_its_row_and_does_not_prove_divergence():
    diagnosis = diagnose(three_points(), 0.12, 300, batch_size=1)
    assert diagnosis.safe_rate == (pytest.approx(1 / 9), 4)
    assert diagnosis.verdict == "converged"


def test_causes_name_their_columns():
    rng = np.random.default_rng(0)
    a, b = rng.normal(size=(2, 50))
    assert "x0 is far from zero" in diagnose(years(), 1e-9, 1).causes[1]
    assert (
        "x1 is nearly a copy of x0"
        in diagnose(problem_of(np.c_[a, a + b / 100], b), 0.1, 1).causes[0]
    )
    dependent = diagnose(problem_of(np.c_[a, b, 1000 * a], b), 1e-9, 1)
    assert dependent.dependent_columns == ["x0", "x2"]


def test_the_waterfall_says_when_its_guard_holds_it_off_the_optimum():
    problem = engine.Problem(
        engine.read_table("sample_data/ames.csv").frame,
        "SalePrice",
        ["YearBuilt"],
        scaling="standard",
    )
    assert "guard" in diagnose(problem, 0.1, 500, "waterfall").headline


def test_a_crawl_far_from_the_optimum_is_not_called_noise():
    assert diagnose(standard(), 1e-6, 100, "waterfall").verdict == "slow"
    assert diagnose(ames(), 0.4, 100, "adam", batch_size=8).verdict == "slow"


def test_rounding_is_not_reported_as_a_result():
    exploded = diagnose(ames(), 1e-6, 1000)
    flat = error_by_direction(exploded.run.problem, exploded.run.history.weights)[:, -1]
    assert np.nanmax(flat) < 1.01 * flat[0]
    assert " is 0," in diagnose(standard(), 1, 50).headline


def test_a_fix_that_mostly_needs_time_says_so():
    assert diagnose(standard(), 0.1, 200, "adam", batch_size=32).remedy.label == "more steps"


def is_really_converged(run):
    """The definition again, from the rows alone."""
    X, y = run.problem.design.train[:, :-1], run.problem.design.train[:, -1]
    norms = np.linalg.norm(X, axis=0)
    best = X / norms @ np.linalg.lstsq(X / norms, y, rcond=1e-13)[0]
    spread = (y.std() if np.ptp(y) else abs(y[0])) or 1
    if np.sqrt(np.mean((X @ run.weights - best) ** 2)) > 0.0101 * spread:
        return False
    if np.linalg.cond(X / norms) > 1e8 or len(y) < X.shape[1]:
        return True
    optimum = np.linalg.lstsq(X / norms, y)[0] / norms
    gap = abs(run.weights - optimum)
    return ((gap <= 0.0101 * abs(optimum)) | (gap * norms / len(y) ** 0.5 < 1.01e-4 * spread)).all()


@pytest.mark.parametrize("seed", range(250))
def test_no_false_convergence_and_no_failing_fix(seed):
    rng = np.random.default_rng(seed)
    frame, (shape, settings) = random_frame(rng), random_settings(rng)
    problem = engine.Problem(frame, "y", list(frame)[:-1], **shape)
    top = Theory(problem, Setup.of(problem.rows, problem.size, **settings)).rate_range.high
    diagnosis = diagnose(problem, top * 10 ** rng.uniform(-4, 1), **settings)
    assert "NaN" not in diagnosis.headline
    if diagnosis.verdict == "converged":
        assert is_really_converged(diagnosis.run)
        assert diagnosis.fix is None
    else:
        again = execute(diagnosis.fix.problem, diagnosis.fix.plan)
        assert engine.diagnose(again).verdict == "converged"
        assert is_really_converged(again)
        assert diagnosis.remedy.label
