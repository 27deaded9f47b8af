from dataclasses import replace

import pytest
from numpy.testing import assert_allclose

from engine.wording.slip_table import SLIP_WORDS
from pages.state.examples import EXAMPLES, example_on
from pages.state.lessons import lesson_at, lesson_paths, read_lesson
from pages.state.placeholders import CHECK
from pages.state.visit import Visit
from pages.state.workspace import Workspace
from tests.pages.screen import Screen
from tests.test_docs import blocks, doc

BOX = "What your loop printed"
# On three points, from w = 1 at rate 0.01, with + for −.
CLIMBS = "\n".join(f"secret {n}: w = {2 - (1 + 0.28 / 3) ** n:.8f}" for n in range(10))


def pasted(log, link="data=three-points"):
    screen = Screen(link, "check")
    screen.enter("text_area", BOX, log)
    return screen


def test_the_empty_page_has_a_line_for_each_language_and_no_picture():
    screen = Screen(page="check")
    assert [tab.label for tab in screen.app.tabs] == ["NumPy", "PyTorch", "Octave", "R"]
    assert not screen.scenes


def test_pasted_output_is_answered_with_both_paths_and_stays_out_of_the_link():
    screen = pasted(CLIMBS)
    assert "adds the gradient" in screen.text
    *named, fit = screen.scenes[0]["figures"]
    for figure in named:
        labels = {mark["text"][0] for mark in figure["marks"] if mark["kind"] == "label"}
        assert {"Your loop", "A right loop"} <= labels
    assert [key["label"] for key in fit["legend"][:2]] == ["Your loop", "A right loop"]
    assert "secret" not in str(screen.link)


def test_pasted_output_stays_out_of_the_shared_cache(monkeypatch):
    visit = Visit.from_link({"data": ["three-points"]})
    lab = visit.workspace.diagnosis
    monkeypatch.delattr(Workspace, "remember")
    visit.enter_loop(log=CLIMBS)
    assert visit.loop.review(visit.workspace) is visit.loop.review(visit.workspace)
    visit.enter_loop(log="2.0")
    assert visit.loop.compared_with(lab).lead


def test_clearing_an_example_brings_back_what_was_pasted():
    screen = pasted(CLIMBS)
    screen.press("It swings")
    assert "to the old ones" in screen.text
    screen.press("Clear")
    assert screen.visit.loop.log == CLIMBS
    assert "adds the gradient" in screen.text


@pytest.mark.parametrize("name", EXAMPLES)
def test_each_example_is_found_on_the_chosen_data(name):
    workspace = Visit.from_link({"data": ["penguins"]}).workspace
    assert example_on(workspace, name).review.slip == name


def test_the_lab_runs_the_right_loop():
    visit = Visit.from_link({"data": ["prices"]})
    right = example_on(visit.workspace, "sign").review.diagnosis
    visit.open_right_loop(right)
    assert visit.take_destination() == "lab"
    assert_allclose(visit.workspace.diagnosis.run.weights, right.run.weights)


def test_final_weights_are_compared_with_the_labs_named_settings():
    screen = pasted("1.4816")
    assert "Intercept: no" in screen.text
    assert "No match." in screen.text
    screen.enter("text_area", BOX, f"{screen.visit.workspace.diagnosis.run.weights[0]:.6f}")
    assert "A match." in screen.text


def test_a_bad_rate_is_refused_and_the_answer_stays():
    screen = pasted(CLIMBS)
    screen.enter("text_input", "Rate in your code", "-1")
    assert "The rate must be" in screen.text
    assert "adds the gradient" in screen.text


def test_a_link_to_the_old_view_leads_here():
    visit = Screen("data=penguins&view=check").visit
    assert (visit.page, visit.experiment.data) == ("Check my loop", "penguins")
    assert visit.experiment.view == "why"


def test_a_lesson_with_an_example_is_written_in_format_2():
    lesson = lesson_at(lesson_paths()["spot-the-bug"])
    bare = replace(lesson, scenes=(replace(lesson.scenes[0], settings={}),))
    assert bare.to_toml().startswith("format = 2")
    assert read_lesson(bare.to_toml().encode()) == bare


def test_the_lesson_names_the_mistake_only_once_it_is_revealed():
    screen = Screen("lesson=spot-the-bug", "lessons")
    assert "adds the gradient" not in screen.text
    screen.press("Reveal")
    assert "adds the gradient" in screen.text


@pytest.mark.parametrize(
    "line",
    ["{n} [{w}]", "{n} [[[{w}]]]", "{n} {w} "],
    ids=["NumPy", "PyTorch", "Octave and R"],
)
def test_the_forms_that_the_offered_lines_print_are_read(line):
    log = "\n".join(line.format(n=n, w=2 - (1 + 0.28 / 3) ** n) for n in range(10))
    assert "adds the gradient" in pasted(log).text


def test_the_docs_name_every_mistake_and_their_example_runs(capsys):
    assert all(f"`{name}`" in doc("students.md") for name in SLIP_WORDS)
    assert all(f"{{{name}}}" in doc("formats.md") for name in CHECK)
    exec(blocks("students.md", "python")[0], {})
    assert capsys.readouterr().out.startswith("Your loop adds the gradient")


@pytest.mark.parametrize("rate", [5, 1e40])
def test_a_loop_that_overflows_is_still_drawn(rate):
    w, lines = 1.0, []
    for step in range(400):
        lines.append(f"step {step}: w = {w}")
        w -= rate * 28 / 3 * (w - 2)
    assert len(pasted("\n".join(lines)).charts) == 3
