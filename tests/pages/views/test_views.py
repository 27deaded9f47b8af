"""The Lab's views, on (1, 2), (2, 4), (3, 6) from w = 1, where each number can be checked by hand.

The gradient is 28/3 · (w − 2), so a step at rate 0.03 multiplies w − 2 by 0.72.
"""

from tests.pages.screen import Screen


def view(name, more=""):
    return Screen(f"data=three-points&rate=0.03&steps=2&view={name}{more}")


def test_why_gives_the_rate_limit():
    why = view("why")
    assert "explodes at any constant rate above 0.214" in why.text
    assert why.charts[-1] == "MSE above the optimum"


def test_this_step_works_through_the_step_at_the_cursor():
    text = view("step", "&step=1").text
    assert "Step 1. It uses all 3 rows." in text
    assert "g = -9.33333" in text
    assert "= 1.28 " in text
    assert "scaled units" not in text


def test_this_step_says_when_its_numbers_are_scaled():
    assert "The numbers are in scaled units." in view("step", "&scaling=standard").text


def test_the_log_has_a_line_for_every_nth_step():
    def weights():
        return [row[2] for row in log.rows if len(row) == len(log.rows[0])][1:]

    log = view("log")
    assert weights() == ["1.0000", "1.2800", "1.4816"]
    log.enter("text_input", "A line every", "2")
    assert weights() == ["1.0000", "1.4816"]


def test_each_weight_has_a_chart():
    charts = Screen("data=penguins&view=weights").charts
    assert [title.split()[0] for title in charts[3:]] == ["w0", "w1", "w2"]


def test_the_surface_needs_two_weights():
    assert "With one weight, the surface is the curve" in view("surface").text
    assert Screen("data=penguins&view=surface").charts[-1] == "The path on the loss surface"


def test_predict_uses_the_start_the_current_weights_and_the_optimum():
    predict = view("predict")
    predict.enter("text_input", "Feature 1", "10")
    assert predict.rows[-1] == ["y", "10.0000", "14.8160", "20.0000"]
    predict.enter("text_input", "Feature 1", "1, 2")
    assert "x must be a number, not “1, 2”." in predict.text
    assert not predict.rows


def test_export_offers_the_lesson_while_it_has_a_scene():
    def downloads():
        return [button.label for button in export.app.download_button]

    files = ["Playable page (HTML)", "History (CSV)", "NumPy script (ZIP)"]
    export = view("export")
    export.press("Save this view")
    assert downloads() == [*files, "Download lesson (1 scene)"]
    export.press("Remove last scene")
    assert downloads() == files
