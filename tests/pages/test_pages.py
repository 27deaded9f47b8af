import json
import math
from itertools import product

import pytest

from engine.analysis.rate_map import momentum_map
from engine.descent.losses import LOSSES
from engine.support.formats import format_number
from pages.shell.session import current
from pages.state.entrants import race
from pages.state.visit import Visit
from pages.views.overfit import overfit_notice
from tests.pages.screen import Screen
from tests.stored import LESSON_2


def test_the_lab_opens_on_a_stall_that_fix_mends_and_undo_brings_back():
    lab = Screen()
    assert lab.text.startswith("Stalled")
    assert lab.charts[:3] == [
        "MSE by step",
        "SalePrice ≈ w0 + w1 · GrLivArea",
        "SalePrice against GrLivArea",
    ]
    lab.press("Fix")
    assert lab.text.count("Converged") == 1
    assert lab.link["scaling"] == "standard"
    lab.press("Undo")
    assert lab.text.startswith("Stalled")
    assert "scaling" not in lab.link


@pytest.mark.parametrize("ending", ["choice", "undo"])
def test_fix_of_a_stall_shows_the_gap_until_a_curve_is_chosen_or_it_is_undone(ending):
    lab = Screen()
    lab.press("Fix")
    lab.visit.change(residuals=True)  # another change of the screen leaves it
    lab.run()
    assert lab.charts[0] == "MSE above the optimum by step"
    assert lab.visit.experiment.curve == "mse"
    assert "curve" not in lab.link
    if ending == "undo":
        lab.press("Undo")
    else:
        lab.visit.change(curve="mse")  # as the chart's menu does; the setting stays the same
        lab.run()
    assert lab.charts[0] == "MSE by step"


def test_fix_of_a_run_that_diverges_keeps_the_plain_curve():
    lab = Screen("data=three-points&rate=5")
    lab.press("Fix")
    assert lab.text.startswith("Converged")
    assert lab.charts[0] == "MSE by step"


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
    assert data.charts == ["y against u"]


def test_scaling_compares_raw_with_scaled():
    scaling = Screen("steps=200", "scaling")
    raw, scaled, *_ = scaling.charts
    assert (raw.split(": ")[1], scaled.split(": ")[1]) == ("stalled", "converged")
    assert scaling.scenes[0]["readout"][0] == ["", "Raw", "Standard", "Optimum"]
    assert "From raw to standardized" in scaling.charts


def test_learning_rate_finds_the_limit_of_three_points():
    sweep = Screen("data=three-points", "learning-rate")
    assert "rates converge in 100 steps" in sweep.text
    assert "limit: 0.214" in sweep.labels(1)  # 2 / (2 · mean of x²) = 3/14
    assert sweep.scenes[0]["timeline"]["action"] == "Use in the Lab"


def test_the_race_ranks_a_converging_entrant_above_a_diverging_one():
    race = Screen("data=three-points&entrant=rate%3D9&entrant=rate%3D0.1", "race")
    _, first, second = race.rows
    assert (first[1], first[4]) == ("Converged", "0.1")
    assert (second[1], second[4]) == ("Diverged", "9.0")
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


def opened_more(link):
    lab = Screen(link)
    lab.app.session_state["more"] = True
    lab.run()
    lab.app.session_state["more"] = True  # AppTest does not send an expander's state back
    return lab


@pytest.mark.parametrize(
    ("kind", "label", "value", "name"),
    [
        ("text_input", "Ridge λ", "0.25", "ridge"),
        ("select_slider", "Ridge slider, logarithmic", 0.3, "ridge"),
        ("selectbox", "Loss", list(LOSSES)[1], "loss"),
    ],
)
def test_choosing_a_cost_shows_it_but_a_link_does_not(kind, label, value, name):
    lab = opened_more("data=three-points")
    lab.enter(kind, label, value)
    assert (lab.link[name], lab.link["measure"]) == (str(value), "cost")
    assert "Under More" in lab.text
    assert Visit.from_link({name: [str(value)]}).experiment.measure == "mse"


def test_a_change_of_rate_is_listed_and_can_be_removed():
    lab = opened_more("v=2&data=three-points&change=5:0.02&change=9:0.03")
    assert "After 5 steps, rate 0.02" in lab.text
    lab.app.button(key="remove_change_sidebar_0").click()
    lab.run()
    assert lab.visit.experiment.changes == ((9, 0.03),)


def test_only_momentum_has_a_slider_for_beta():
    lab = Screen("data=three-points&optimizer=nesterov")
    lab.enter("select_slider", "β slider", 0.5)
    assert lab.visit.experiment.hyper == (("momentum", 0.5),)
    lab.enter("selectbox", "Optimizer", "adam")
    assert not lab.app.select_slider


def test_typed_rates_are_drawn_side_by_side_and_too_many_are_refused():
    rates = Screen("data=three-points", "learning-rate")
    rates.enter("text_input", "Rates to compare", "0.1, 0.01, 0.3")
    assert rates.labels(0) == ["Rate 0.1", "Rate 0.01", "Rate 0.3"]
    assert [row[1] for row in rates.rows[1:]] == ["Converged", "Converged", "Diverged"]
    assert rates.link["v"] == "2"
    rates.enter("text_input", "Rates to compare", "1, 2, 3, 4, 5, 6, 7")
    assert "Up to 6 rates" in rates.text
    rates.press("Back to all rates")
    assert "Steps to converge" in rates.charts


def test_raw_ames_gets_a_forecast_and_one_click_to_rates_that_converge():
    rates = Screen("steps=500", "learning-rate")
    assert "The quickest is forecast to need about" in rates.text
    rates.press("Try it standardized")
    assert "rates converge in 500 steps" in rates.text
    assert not rates.app.main.button


@pytest.mark.parametrize("optimizer", ["momentum", "nesterov"])
def test_the_map_of_rate_against_beta_agrees_with_real_runs(optimizer):
    rates = Screen(f"data=penguins&optimizer={optimizer}&steps=20000", "learning-rate")
    assert "forecast by theory, not run" in rates.text
    workspace = rates.visit.workspace
    found = momentum_map(workspace.problem, workspace.setup)
    for row, column in product((0, 15, 29), (5, 25, 38, 47)):
        hyper = (("momentum", float(found.betas[row])),)
        ran = workspace.but(rate=float(found.rates[column]), hyper=hyper).diagnosis.converged_at
        assert found.steps[row, column] == pytest.approx(ran or math.nan, rel=0.2, nan_ok=True)


@pytest.mark.parametrize(
    ("entrants", "names"),
    [
        (["rate=0.1", "rate=0.2"], ["Rate 0.1", "Rate 0.2"]),
        (["optimizer=momentum", "optimizer=momentum;hyper=momentum=0.5"], ["β 0.9", "β 0.5"]),
        (
            ["optimizer=cg;batch_size=8", "optimizer=line_search"],
            ["Conjugate gradients", "Line search"],
        ),
    ],
)
def test_entrants_are_named_by_what_differs(entrants, names):
    results = race(Visit.from_link({"data": ["penguins"], "entrant": entrants}).workspace)
    assert [result.name for result in results if result.trial] == names


def test_the_batch_race_on_penguins_is_long_enough_to_have_a_winner():
    screen = Screen("data=penguins", "race")
    screen.enter("selectbox", "Race", "Batch vs mini-batch vs SGD")
    assert "run for 58 epochs" in screen.text
    assert "First to converge" in screen.text


def test_with_a_ridge_each_scaling_has_its_own_optimum_in_the_same_plane():
    scaling = Screen(
        "v=2&data=penguins&y=body_mass_g&x=bill_depth_mm&x=flipper_length_mm&ridge=0.5&steps=50",
        "scaling",
    )
    assert "scaling changes the model itself" in scaling.text
    headings, first, *_ = scaling.scenes[0]["readout"]
    assert (headings[2], headings[4]) == ("Raw: optimum", "Standard: optimum")
    assert first[2] != first[4]
    raw, scaled = (json.loads(each["plot"])["layout"] for each in scaling.scenes[0]["figures"][:2])
    for axis in ("xaxis", "yaxis"):
        assert raw[axis]["title"]["text"][:2] == scaled[axis]["title"]["text"][:2]
    scaling.enter("selectbox", "Compare raw with", "center")
    assert "though this one does not" in scaling.text


def test_each_offer_against_overfitting_gives_its_figure_and_can_be_undone(monkeypatch):
    def notice(*_, **__):
        overfit_notice(current().workspace.diagnosis)

    monkeypatch.setattr("pages.saddle.stage", notice)  # any page can hold it
    screen = Screen(
        "data=penguins&y=body_mass_g&x=bill_length_mm&scaling=standard&holdout=0.95&degree=5"
        "&batch=4&unit=epochs&steps=300&rate=0.02",
        "saddle",
    )
    before, offers = screen.visit.experiment, screen.visit.workspace.diagnosis.against_overfitting
    assert "Converging overfits" in screen.text
    assert len(offers) == 2
    for offer in offers:
        screen.press(offer.label)
        assert format_number(screen.visit.workspace.diagnosis.run.held_out_mse, 3) in offer.sentence
        screen.visit.undo_fix()
        assert screen.visit.experiment == before
        screen.run()


def test_a_new_optimizer_on_the_saddle_gets_a_rate_that_fits():
    saddle = Screen(page="saddle")
    saddle.enter("selectbox", "Optimizer", "momentum")
    assert "The rate is now 0.002, to fit Momentum. It was 0.005." in saddle.text
    assert "single rows reaches the minimum" in saddle.text


@pytest.mark.parametrize(("loss", "factor"), [("mse", 2), ("half_sse", 3)])
def test_the_typeset_gradient_holds_the_penalty(loss, factor):
    lab = Screen(f"v=2&data=three-points&ridge=1&loss={loss}&view=step&step=1")
    assert rf"+ {factor} \cdot  \lambda \cdot  w" in lab.app.latex[0].value
    plain = {"mse": -28 / 3, "half_sse": -14}[loss]  # from w = 1
    assert f"g = {plain + factor:.6g}" in lab.text
    assert "MSE + penalty" in lab.scenes[0]["figures"][1]["plot"]


def test_a_converged_run_that_overfits_says_so_when_presenting():
    link = "data=penguins&y=body_mass_g&x=bill_length_mm&scaling=standard&holdout=0.95&degree=5"
    lab = Screen(f"{link}&optimizer=newton&rate=1&steps=5&present=1")
    assert "Converging overfits" in lab.text


def test_a_formula_without_a_value_is_not_called_a_blank_cell():
    lab = Screen("v=2&data=three-points&y=y&x=1/(x-2)")
    assert "the formula gives no number: 1 in 1/(x-2)" in lab.text
    assert "blank cell" not in lab.text


def test_changes_of_rate_are_named_among_rates_and_go_with_a_refitted_rate():
    link = "v=2&data=ames&scaling=standard&rate=0.1&steps=100&change=3:0.5"
    assert "After 3 steps, rate 0.5" in Screen(link, "learning-rate").text
    lab = Screen(link)
    lab.enter("selectbox", "Scaling", "none")
    assert lab.visit.experiment.changes == ()
    assert "were removed" in lab.text
