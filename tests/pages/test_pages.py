import json

import pytest

from tests.pages.screen import Screen
from tests.stored import LESSON_2


def test_the_lab_opens_on_a_stall_that_fix_mends_and_undo_brings_back():
    lab = Screen()
    assert lab.text.startswith("Stalled")
    assert lab.charts[:3] == ["MSE", "Path of w0 and w1", "Data and fit"]
    lab.press("Fix")
    assert lab.text.count("Converged") == 1
    assert lab.link["scaling"] == "standard"
    lab.press("Undo")
    assert lab.text.startswith("Stalled")
    assert "scaling" not in lab.link


def test_a_typed_rate_reaches_the_run_and_the_link_and_a_bad_one_neither():
    lab = Screen("data=three-points")
    lab.enter("text_input", "Learning rate", "5")
    assert lab.text.startswith("Diverged")
    lab.enter("text_input", "Learning rate", "fast")
    assert "Learning rate must be" in lab.text
    assert float(lab.link["rate"]) == 5


def test_keep_mine_brings_back_the_rate_that_scaling_replaced():
    lab = Screen("steps=100")
    lab.enter("selectbox", "Scaling", "standard")
    assert "The rate is now" in lab.text
    lab.press("Keep mine")
    assert (lab.visit.experiment.scaling, lab.visit.experiment.rate) == ("standard", 1e-7)


def test_a_pinned_run_is_drawn_until_it_is_unpinned():
    def legend():
        return [key["label"] for key in lab.scenes[0]["figures"][0]["legend"]]

    lab = Screen("data=three-points")
    lab.press("Pin this run")
    assert "Pinned" in legend()
    lab.press("Unpin")
    assert "Pinned" not in legend()


def test_presenting_swaps_the_sidebar_for_a_bar_at_the_bottom():
    lab = Screen("data=three-points")
    lab.enter("toggle", "Present", True)
    assert not lab.app.sidebar.selectbox
    assert [box.label for box in lab.app.bottom.text_input] == ["Learning rate"]
    assert [scene["large"] for scene in lab.scenes] == [True]


def test_a_link_about_an_upload_asks_for_the_file():
    lab = Screen("data=upload&y=a&x=b")
    assert "Upload it" in lab.text
    assert not lab.scenes


def test_data_reads_typed_rows_and_names_those_left_out():
    data = Screen("data=three-points", "data")
    assert "Read 3 rows and 2 columns" in data.text
    data.app.text_area(key="typed_rows").set_value("u,y\n1,2\n2,\n3,7\n5,9")
    data.press("Use these rows")
    assert "Left out: 1 row with a blank cell. See the Data page." in data.text
    assert ["No number in y", "1", "3"] in data.rows
    assert ["y", "2", "9", "1", "", ""] in data.rows
    assert data.charts == ["Data and fit"]


def test_scaling_compares_raw_with_scaled():
    scaling = Screen("steps=200", "scaling")
    raw, scaled, *_ = scaling.charts
    assert (raw.split(": ")[1], scaled.split(": ")[1]) == ("stalled", "converged")
    assert scaling.scenes[0]["readout"][0][:4] == ["", "Least squares", "Raw", "Raw: gap"]
    assert "From raw to standardized" in scaling.charts


def test_learning_rate_finds_the_limit_of_three_points():
    sweep = Screen("data=three-points", "learning-rate")
    assert "rates converge in 100 steps" in sweep.text
    assert (
        sweep.scenes[0]["figures"][1]["legend"][1]["label"] == "Limit: 0.214"
    )  # 2 / (2 · mean of x²) = 3/14
    assert sweep.scenes[0]["timeline"]["action"] == "Use in the Lab"


def test_the_race_ranks_a_converging_entrant_above_a_diverging_one():
    race = Screen("data=three-points&entrant=rate%3D9&entrant=rate%3D0.1", "race")
    _, first, second = race.rows
    assert (first[1], first[4]) == ("Converged", "0.1")
    assert (second[1], second[4]) == ("Diverged", "9")
    race.enter("selectbox", "Race", "Four optimizers")
    assert len(race.rows) == 1 + 4


def test_a_lesson_reveals_goes_on_to_the_next_and_opens_in_the_lab():
    lessons = Screen("lesson=one-step&scene=3", "lessons")
    assert "What do you expect?" in lessons.text
    lessons.press("Reveal")
    assert "What do you expect?" not in lessons.text
    assert (lessons.link["lesson"], lessons.link["reveal"]) == ("one-step", "1")
    lessons.press("Next")
    assert (lessons.link["lesson"], lessons.link["scene"]) == ("learning-rate", "1")
    lessons.enter("selectbox", "Lesson", "one-step")
    lessons.press("Open in the Lab")
    assert (lessons.visit.page, lessons.link["data"]) == ("Lab", "three-points")
    assert "lesson" not in lessons.link


def test_a_missing_lesson_is_not_replaced_by_another():
    lessons = Screen("lesson=absent&scene=2&present=1", "lessons")
    assert "no lesson named “absent”" in lessons.text
    assert (lessons.scenes, lessons.link["lesson"]) == ([], "absent")


def test_back_crosses_into_the_lesson_before_and_each_scene_has_its_own_zoom():
    lessons = Screen("lesson=learning-rate", "lessons")
    zoom = json.loads(lessons.scenes[0]["figures"][1]["plot"])["layout"]["meta"]
    lessons.press("Back")
    assert [lessons.link[key] for key in ("lesson", "scene", "reveal")] == ["one-step", "3", "1"]
    assert json.loads(lessons.scenes[0]["figures"][1]["plot"])["layout"]["meta"] != zoom


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [("[tables]\n", "# ", "needs line.csv"), ('x = ["x"], edit', 'x = ["z"], edit', "no column z")],
)
def test_a_scene_that_fails_names_the_cause_and_can_be_left(old, new, cause):
    lessons = Screen("", "lessons")
    lessons.visit.load_lesson("mine.toml", LESSON_2.replace(old, new).encode())
    lessons.run()
    assert cause in lessons.text
    assert lessons.scenes[0]["turns_pages"]
    lessons.press("Back")
    assert lessons.link["lesson"] != "loaded"


def test_a_link_past_a_lessons_end_lands_on_its_last_slide():
    lessons = Screen("lesson=one-step&scene=99", "lessons")
    assert [lessons.link[key] for key in ("lesson", "scene", "reveal")] == ["one-step", "3", "1"]


def test_the_full_batch_stops_at_the_saddle_only_from_the_line():
    saddle = Screen(page="saddle")
    assert "The full batch stops at the saddle" in saddle.text
    saddle.enter("text_input", "Start", "1.5, 0.3")
    assert "The full batch reaches the minimum" in saddle.text
