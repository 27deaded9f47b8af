"""What is said of a run, held against every one of its steps."""

from dataclasses import replace
from itertools import pairwise
from urllib.parse import parse_qs

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import engine
from engine.analysis.theory import Theory
from engine.descent.plan import Setup
from engine.descent.run import execute
from engine.support.formats import format_number
from pages.state.visit import Visit
from tests.examples import ames, penguins, problem_of, random_frame, random_settings, three_points


def opened(link):
    visit = Visit.from_link(parse_qs(link))
    assert not visit.refusal
    return visit.workspace.diagnosis


def every_step(run, steps=None):
    """For each step, whether it is close and its error, from the rows and the definition alone."""
    plan = replace(run.plan, steps=steps or run.plan.steps, tolerance=None)
    working = execute(run.problem, plan, kept=plan.steps + 1).history.weights
    weights = run.problem.scaler.to_original(working)
    X, y = run.problem.design.train[:, :-1], run.problem.design.train[:, -1]
    norms = np.linalg.norm(X, axis=0)
    optimum = np.linalg.lstsq(X / norms, y)[0] / norms
    spread = (y.std() if np.ptp(y) else abs(y[0])) or 1
    with np.errstate(all="ignore"):
        gaps = weights - optimum
        errors = ((gaps @ np.linalg.qr(X, mode="r").T) ** 2).sum(axis=1) / len(y)
        allowed = np.maximum(0.01 * abs(optimum), 1e-4 * spread * len(y) ** 0.5 / norms)
        return (errors <= (0.01 * spread) ** 2) & (abs(gaps) <= allowed).all(axis=1), errors


@pytest.mark.parametrize("rate", [2.3, 10_000])
def test_adam_that_keeps_jumping_off_is_not_called_converged(rate):
    diagnosis = opened(f"optimizer=adam&rate={rate}")
    close, errors = every_step(diagnosis.run)
    arrival = close.argmax()
    assert (diagnosis.verdict, diagnosis.converged_at) == ("noisy", None)
    assert f"at step {arrival:,}, but keeps leaving it" in diagnosis.headline
    assert "A rate that decays fixes this" in diagnosis.headline
    assert diagnosis.run.ledger.peak == pytest.approx(errors[arrival:].max())


def test_a_sweep_and_a_diagnosis_agree_on_every_run():
    for trial in engine.sweep(ames(), 30_000, optimizer="adam")[40::3]:
        alone = engine.diagnose(engine.descend(ames(), trial.rate, 30_000, "adam"))
        assert (alone.verdict, alone.converged_at) == (trial.verdict, trial.converged_at)


@pytest.mark.parametrize(
    "link", ["optimizer=momentum&batch=1", "data=penguins&optimizer=adam&batch=1&rate=1e6"]
)
def test_a_run_that_ends_further_off_blames_its_rate(link):
    diagnosis = opened(link)
    assert diagnosis.verdict == "oscillating"
    assert diagnosis.headline.endswith("is too large.")
    assert "rate" in diagnosis.remedy.changes


@pytest.mark.parametrize(
    ("link", "about"), [("batch=1&rate=0.9", 0.3), ("batch=32&loss=sse&rate=0.1", 0.02)]
)
def test_the_stable_rate_is_for_the_runs_own_batches(link, about):
    diagnosis = opened(f"data=penguins&{link}")
    assert diagnosis.stable_rate == pytest.approx(about, rel=0.1)
    assert format_number(diagnosis.stable_rate, 3) in diagnosis.headline
    below, above = (
        execute(diagnosis.run.problem, replace(diagnosis.run.plan, rate=rate, steps=50_000))
        for rate in (0.8 * about, 1.3 * about)
    )
    assert (below.ending, above.ending) == ("steps", "overflow")


def test_a_fix_does_not_converge_by_luck():
    fix = opened("data=penguins&optimizer=rmsprop&rate=0.01&steps=500").fix
    for steps in (500, 550, 2000):
        longer = execute(fix.problem, replace(fix.plan, steps=steps))
        assert engine.diagnose(longer).verdict == "converged"


def test_the_forecast_sees_a_swing_that_comes_late():
    diagnosis = opened("data=penguins&optimizer=momentum")
    close, _ = every_step(diagnosis.run, 1000)
    assert diagnosis.steps_needed == diagnosis.converged_at == np.flatnonzero(~close)[-1] + 1 == 141


def test_the_best_rate_ends_no_further_off_than_the_users():
    diagnosis = opened("optimizer=momentum&steps=100&rate=1e-7")
    best = engine.descend(ames(), diagnosis.best_rate, 100, "momentum")
    assert best.final_excess <= 1.01 * diagnosis.run.final_excess
    assert diagnosis.steps_needed_at_best <= diagnosis.steps_needed


def test_no_stall_is_claimed_where_some_rate_gets_there():
    assert opened("data=longley&optimizer=adagrad&rate=0.01&steps=100000").verdict == "slow"
    assert "None of 24 rates from" in opened("data=longley&optimizer=adagrad&steps=100").headline


def test_a_fix_keeps_the_optimizer_if_more_steps_will_do():
    assert opened("data=longley&steps=100").remedy.changes.keys() == {"rate", "steps"}


def test_a_fix_that_changes_the_length_makes_it_no_longer_than_needed():
    problem = engine.Problem(random_frame(np.random.default_rng(3)), "y", ["x0"], degree=12)
    remedy = engine.diagnose(engine.descend(problem, 1e-300, 10**7, "adam")).remedy
    at = engine.diagnose(remedy.run).converged_at
    assert "steps" not in remedy.changes or remedy.changes["steps"] <= 100 * at


def test_batches_are_blamed_only_where_the_full_batch_does_better():
    assert "Each batch of 32 rows" in opened("data=penguins&batch=32").headline
    hovering = opened("data=penguins&batch=300&optimizer=rmsprop&rate=100&steps=5000")
    assert hovering.verdict == "noisy"
    assert "batch" not in hovering.headline


def test_tuning_a_decaying_rate_looks_above_the_constant_limit():
    theory = Theory(three_points(), Setup.of(3, 1, steps=20, schedule="cosine"))
    assert theory.search_range.high > 3 * theory.full_batch_limit


def test_the_ledger_of_a_run_on_batches_is_the_same_whenever_it_is_made():
    run = engine.descend(penguins(), 0.01, 9000, batch_size=4)
    assert_array_equal(run.ledger.tallies, execute(run.problem, run.plan).ledger.tallies)
    _, errors = every_step(run)
    ends = run.history.steps[::50].tolist()
    highest = [errors[a + 1 : b + 1].max() for a, b in pairwise([*ends, 9000])]
    assert_allclose(run.ledger.error_range(np.array([*ends, 9000])).highest, highest)


@pytest.mark.parametrize("seed", range(150))
def test_every_claim_holds_at_every_step(seed):
    rng = np.random.default_rng([12, seed])
    frame, (shape, settings) = random_frame(rng), random_settings(rng)
    problem = engine.Problem(frame, "y", list(frame)[:-1], **shape)
    settings["tolerance"] = None
    top = Theory(problem, Setup.of(problem.rows, problem.size, **settings)).rate_range.high
    run = engine.descend(problem, top * 10 ** rng.uniform(-3, 0.3), **settings)
    diagnosis = engine.diagnose(run)
    (trial,) = engine.sweep(problem, rates=[run.plan.rate], **settings)
    assert (trial.verdict, trial.converged_at) == (diagnosis.verdict, diagnosis.converged_at)
    X = problem.design.train[:, :-1]
    if len(X) < X.shape[1] or np.linalg.cond(X / np.linalg.norm(X, axis=0)) > 1e7:
        return  # there are many optima, or rounding would decide

    steps = run.plan.steps
    tail = 0 if settings["schedule"] == "cosine" else max(20, steps // 10)
    close, errors = every_step(run, steps + tail)
    stays = close[steps if run.plan.full_batch else int(0.99 * steps) :]
    assert (diagnosis.verdict == "converged") == (len(close) > steps + tail and stays.all())
    if diagnosis.verdict == "converged":
        assert diagnosis.converged_at == np.flatnonzero(~close).max(initial=-1) + 1
    elif diagnosis.verdict != "diverged" and errors[steps] > 2 * max(errors[0], problem.spread**2):
        assert diagnosis.verdict == "oscillating"
    elif diagnosis.verdict == "stalled":
        others = engine.sweep(problem, rates=top * np.geomspace(1e-4, 0.99, 9), **settings)
        assert all(other.converged_at is None for other in others)


def test_weights_that_exploded_along_a_null_direction_are_not_close():
    problem = problem_of([49423.163835], [520239.396936])
    assert not problem.is_close(problem.working_optimum + 1e48 * problem.null_space[:, 0])


def test_the_best_rate_is_not_called_too_large():
    assert opened("data=penguins&rate=0.5&steps=12").verdict == "slow"


def test_what_holds_for_a_single_rate_is_not_said_of_a_rate_for_each_weight():
    diagnosis = opened("rate=0.1,1e-8&steps=1000")
    assert diagnosis.verdict == "slow"
    assert "for a single rate" in diagnosis.explanation["The rate."]


def test_a_decaying_rate_is_not_held_to_the_constant_limit():
    assert "stable rate" not in opened("data=penguins&rate=1.2&schedule=cosine").headline
    assert "The MSE rose to" in opened("data=penguins&rate=1.1&schedule=cosine").headline


def test_a_fix_that_raises_the_rate_says_so():
    assert opened("data=penguins&optimizer=adam&rate=0.1").remedy.label == "larger rate"
