import numpy as np
import pytest

from engine.errors import InputError
from pages.charts.fit import fit_figure, line_nearest
from pages.state.changes import open_data, revise
from pages.state.examples import EXAMPLES, example_on
from pages.state.settings import Experiment
from pages.state.workspace import Upload, Workspace
from tests.pages.screen import Screen

# y = 2x + 10 where the kind is b. Line 8 lacks x.
ROWS = "x,kind,y,won\n1,a,2,0\n2,a,4,1\n3,a,6,0\n1,b,12,1\n2,b,14,0\n4,b,18,1\n,b,15,1\n"


def own(**changes):
    opened = open_data(Workspace(Experiment()), "upload", Upload("rows.csv", ROWS.encode()))
    return revise(opened, {"target": "y", "features": ["x"]} | changes).workspace


def on_screen(page="lab", **changes):
    screen = Screen("data=three-points", page)
    screen.visit.type_rows(ROWS)
    screen.visit.change(**{"target": "y", "features": ["x"]} | changes)
    screen.run()
    return screen


def figure(workspace, weights=None):
    problem = workspace.problem
    frames = [problem.working_optimum] if weights is None else weights
    return fit_figure(problem, np.array(frames, float), residuals=True)


def test_text_is_offered_and_a_bad_formula_is_named():
    lab = on_screen()
    assert lab.app.multiselect[0].options == ["x", "kind", "won"]
    lab.enter("multiselect", "Features", ["x", "tan(x)"])
    assert "uses tan" in lab.text
    lab.enter("multiselect", "Features", ["x^2"])
    assert (lab.visit.experiment.features, lab.visit.to_link()["v"]) == (("x^2",), "2")


def test_blanks_get_a_control_only_when_there_are_some():
    lab = on_screen(features=["kind"])
    lists = len(lab.app.selectbox)
    lab.enter("multiselect", "Features", ["x"])
    assert (len(lab.app.selectbox), "Blank: 1 in x." in lab.text) == (lists + 1, True)
    lab.visit.change(fill="median")
    lab.run()
    assert "Filled with the median: 1 in x." in lab.text
    assert "logistic" not in lab.text
    lab.enter("selectbox", "Target", "won")
    assert "not logistic regression" in lab.text


def test_all_that_names_a_column_follows_its_new_name():
    data = on_screen(
        "data", target="y + x", features=["x", "exp(x)", "category(x)"], edits=["2:1.5:x"]
    )
    data.enter("text_input", "Its name", "floor area")
    now = data.visit.experiment
    assert now.features == ("floor area", "exp(`floor area`)", "category(`floor area`)")
    assert (now.target, now.edits) == ("y + `floor area`", ((2, 1.5, "floor area"),))
    data.enter("text_input", "Its name", "kind")
    assert "already a column named kind" in data.text
    data.enter("text_input", "Its name", "")
    assert (data.visit.experiment.target, data.visit.experiment.renames) == ("y + x", ())


def test_reading_anew_keeps_what_still_fits():
    workspace = own(renames=["kind=sort"], features=["sort", "x^2"])
    assert revise(workspace, {"decimal": "."}).workspace.experiment.features == ("sort", "x^2")
    assert revise(workspace, {"header_row": 2}).workspace.experiment.renames == ()


def test_a_feature_that_is_no_column_can_become_the_target_only_if_it_is_a_number():
    assert revise(own(features=["x^2"]), {"target": "x^2"}).workspace.experiment.features == ("y",)
    for features in (["kind"], []):
        with pytest.raises(InputError, match="kind"):
            revise(own(features=features), {"target": "kind"})


def test_each_level_has_a_labelled_line_over_the_raw_column():
    chart = figure(own(features=["x / 10", "kind"]))
    assert chart.title == "y against x, by kind"
    a, b = [mark for mark in chart.marks if mark.kind == "line"][1:]
    assert a.y[0] == pytest.approx(2 * a.x, abs=1e-4)
    assert b.y[0] == pytest.approx(2 * b.x + 10, abs=1e-4)
    assert [(key.label, key.color) for key in chart.legend[:2]] == [("a", a.color), ("b", b.color)]


def test_of_many_levels_the_outermost_are_named():
    rows = "".join(f"{x},{level},{x + ord(level)}\n" for level in "abcdefghijkl" for x in (1, 2))
    workspace = own()._replace(upload=Upload("many.csv", f"x,kind,y\n{rows}".encode()))
    assert figure(workspace.but(features=("x", "kind"))).marks[-1].text == ["l", "a"]


def test_text_alone_is_drawn_as_each_levels_mean():
    workspace = own(features=["kind"])
    assert figure(workspace).data[0]["y"] == pytest.approx(
        [4, 4, np.nan, 14.75, 14.75], nan_ok=True
    )
    assert line_nearest(workspace.problem, np.array([1, 18])) == 7


def test_a_click_finds_its_row_by_the_raw_column():
    assert line_nearest(own(features=["1 / x"], fill="mean").problem, np.array([3, 5])) == 4


def test_a_line_that_has_left_is_marked_in_those_frames_only():
    chart = figure(own(ridge=1), [[0, 3], [1000, 0]])
    (arrow,) = (mark for mark in chart.marks if mark.kind == "arrow")
    assert np.isfinite(arrow.y).all(axis=1).tolist() == [False, True]
    assert chart.legend[1].label == "Ridge"


def test_predict_asks_for_the_source_columns():
    lab = on_screen(features=["x", "log(x)", "kind"], view="predict")
    lab.enter("text_input", "Feature 1", "5")
    lab.enter("selectbox", "Feature 2", "b")
    assert lab.rows[-1][-1] == "20.0000"
    lab.enter("text_input", "Feature 1", "-1")
    assert "no number for log(x)" in lab.text


def test_the_log_shows_the_chosen_measure():
    rows = Screen("data=three-points&view=log&loss=half_mse&measure=cost").rows
    assert (rows[0][-1], rows[1][-1]) == ("Half MSE", "2.333333")


@pytest.mark.parametrize("name", EXAMPLES)
def test_the_example_loops_run_on_text_and_formulas_whatever_the_ridge(name):
    assert example_on(own(features=["x^2", "kind"], ridge=1), name).review.slip == name
