"""Sweeps, races, scalings and the saddle."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import engine
from engine.analysis.convergence import converged_at
from engine.analysis.scalings import compare_scalings, fair_run, morph_runs
from engine.model.saddle import SADDLE_MODEL
from pages.saddle import snapped
from pages.state.changes import restore, revise
from pages.state.entrants import PRESETS, race, ranked
from pages.state.settings import Experiment
from pages.state.workspace import saddle_runs_of
from tests.examples import ames, penguins


@pytest.mark.parametrize("problem", [ames, penguins])
def test_the_measured_cliff_is_at_two_over_the_largest_eigenvalue(problem):
    trials = engine.sweep(problem(), 20_000)
    X = problem().working_rows[:, :-1]
    limit = 2 / np.linalg.eigvalsh(2 / len(X) * X.T @ X)[-1]
    cliff = [trial.run.excess[-1] > trial.run.excess[0] for trial in trials].index(True)
    assert len(trials) == 100
    assert trials[cliff - 1].rate <= limit < trials[cliff].rate
    assert {trial.verdict for trial in trials[cliff:]} == {"diverged"}
    assert trials[0].verdict != "converged"


def test_no_rate_works_on_raw_ames():
    assert {trial.verdict for trial in engine.sweep(ames(), 300_000)} == {"stalled", "diverged"}


def test_tuning_comes_close_to_the_best_of_a_sweep():
    tuned = engine.descend(penguins(), engine.tune(penguins(), 500), 500)
    assert converged_at(tuned) <= 1.2 * min(
        t.converged_at or 500 for t in engine.sweep(penguins(), 500)
    )


def test_a_sweep_past_the_budget_is_refused_and_one_within_it_can_be_abandoned():
    with pytest.raises(engine.InputError, match="budget"):
        engine.sweep(ames(), 10**6, batch_size=1000)

    def give_up(_share):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt), engine.watching(give_up):
        engine.sweep(ames(), 10**7)


def standings(entrants, axis="steps", **settings):
    return ranked(
        race(revise(restore({}).workspace, {"entrants": entrants, **settings}).workspace), axis
    )


def test_adaptive_rules_win_on_raw_ames():
    verdicts = {result.name: result.trial.verdict for result in standings(())}
    assert list(verdicts.values()) == ["converged", "converged", "stalled", "stalled"]
    assert list(verdicts)[2:] == ["Momentum", "Gradient descent"]


def test_entrants_start_from_the_same_predictions_whatever_their_scaling():
    entrants = PRESETS["Adam on raw data vs plain descent on scaled data"]
    for result in standings(entrants, start=(5000, 20), steps=100):
        assert_allclose(result.trial.run.weights_at(0), [5000, 20])


def test_work_in_passes_and_a_refused_entrant():
    entrants = ["batch_size=293;scaling=standard;schedule=cosine", "optimizer=waterfall"]
    first, refused = standings(entrants, "passes", steps=200_000)
    assert first.work("passes") == first.work("steps") / 10
    assert "budget" in refused.refusal


def test_a_race_in_passes_gives_everyone_the_same_passes():
    results = standings(PRESETS["Batch vs mini-batch vs SGD"], race_axis="passes", steps=29_300)
    assert {r.trial.run.steps / r.trial.run.plan.steps_per_epoch for r in results} == {10}


def test_the_scaling_table_agrees_with_real_runs():
    facts = {each.scaling: each for each in compare_scalings(ames(), "mse")}
    for scaling in ("divide", "minmax", "standard"):
        run = fair_run(ames(scaling=scaling), 5000, "mse")
        assert facts[scaling].steps_at_fair_rate == pytest.approx(converged_at(run), abs=1)
    conditions = [run.problem.spectrum.condition_number for _, run in morph_runs(ames(), "mse")]
    assert_allclose([conditions[0], conditions[-1]], [facts["none"].condition_number, 1])


def test_the_full_batch_stops_on_the_saddle_and_single_rows_escape():
    full, single = saddle_runs_of(Experiment())
    assert full.weights[1] == 0
    assert_allclose([full.weights[0], SADDLE_MODEL.mse(full.weights)], [0.9014, 2.2646], atol=5e-5)
    assert_allclose(abs(single.weights), [0, 1], atol=1e-4)


def test_from_beside_the_line_the_full_batch_lingers_then_escapes():
    full, _ = saddle_runs_of(Experiment(saddle_start=(1.5, 1e-9)))
    assert full.outcome == "minimum"
    assert full.steps_at_saddle > 500
    assert snapped(1.4, 0.03) == (1.4, 0)
