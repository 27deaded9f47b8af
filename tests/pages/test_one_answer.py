"""The same run has the same numbers on every page, and the page hides nothing that shapes it."""

import numpy as np
import pytest

import engine
from engine.support.formats import format_exact, format_number
from pages.charts.curve import band_of
from pages.state.lessons import read_lesson
from pages.state.placeholders import filled
from tests.examples import ames
from tests.pages.screen import Screen


def test_a_races_entrants_give_the_same_numbers_in_the_lab():
    link = "data=penguins&entrant=optimizer%3Dadam&entrant=batch_size%3D32;scaling%3Dminmax"
    for place in (1, 2):
        screen = Screen(link, "race")
        _, verdict, _, converged_at, rate, mse = screen.rows[place]
        screen.press(f"{place}\\.")
        lab = screen.visit.workspace.diagnosis
        assert screen.visit.page == "Lab"
        assert (lab.verdict, lab.run.plan.rate) == (verdict.lower(), float(rate))
        assert (str(lab.converged_at or "–"), format_number(lab.run.mse, 5)) == (converged_at, mse)


def test_a_race_ranks_a_run_that_stays_above_one_that_only_arrives():
    adam, adagrad = "optimizer%3Dadam;rate%3D10000", "optimizer%3Dadagrad;rate%3D100"
    _, first, second = Screen(f"entrant={adam}&entrant={adagrad}&steps=600000", "race").rows
    assert (first[1], second[1]) == ("Converged", "Noisy")
    assert int(second[2].replace(",", "")) < int(first[2].replace(",", ""))


def test_scaling_sends_the_run_that_it_shows():
    screen = Screen("optimizer=adam&batch=8&schedule=cosine", "scaling")
    screen.enter("selectbox", "Compare raw with", "minmax")
    forecast = next(row[3] for row in screen.rows if row[0] == "Min-max")
    title = screen.charts[1]
    screen.press("Open the scaled run")
    run = screen.visit.workspace.diagnosis.run
    assert title == f"Min-max, at rate {format_number(run.plan.rate)}: converged"
    assert f"from step {forecast} on" in screen.text


@pytest.mark.parametrize("link", ["data=penguins", "data=penguins&optimizer=momentum", ""])
def test_learning_rate_names_the_labs_best_rate(link):
    best = format_exact(Screen(link).visit.workspace.diagnosis.best_rate)
    screen = Screen(link, "learning-rate")
    assert f"The best is {best}," in screen.text
    assert {word for word in screen.labels(1) if "best" in word} <= {f"best: {best}"}


def test_a_setting_that_a_fix_left_under_more_is_in_view():
    screen = Screen("data=penguins&batch=32")
    assert "Under More" not in screen.text
    screen.press("Fix")
    screen.visit.change(batch_size=None, rate=0.7)
    screen.run()
    assert "Under More: Rate schedule: Cosine" in screen.text
    assert "This run's rate decays" in screen.text


def test_step_zero_is_the_start_and_the_log_holds_the_current_step():
    assert "Step 0 is the start" in Screen("view=step&step=0").text
    screen = Screen("view=log&step=1234")
    screen.enter("text_input", "A line every", "100")
    assert "1,234" in [row[0] for row in screen.rows]
    assert "changes when you pause" in screen.text


def test_a_burst_between_the_drawn_steps_is_drawn():
    run = engine.descend(ames(), 10_000, 300_000, "adam")
    band = band_of(run)
    late = run.problem.excess(run.replay(np.arange(100_000, 300_001)).weights)
    assert band.excess[band.steps >= 100_000].max() >= 0.999999 * late.max() > 1e13
    assert "Shaded" in Screen("optimizer=adam&rate=10000").scenes[0]["figures"][0]["note"]
    assert not band_of(engine.descend(ames(), 1e-7, 300_000)).shows


def test_a_stored_scene_whose_run_no_longer_converges_still_opens():
    lesson = """
        format = 1
        title = "Adam"
        [[scenes]]
        question = "When?"
        answer = "At step: {converged_at}."
        verdict = "converged"
        settings = { optimizer = "adam", rate = 2.3 }
    """
    (scene,) = read_lesson(lesson.encode()).scenes
    assert filled(scene.answer, scene.page, scene.workspace()) == "At step: never."
