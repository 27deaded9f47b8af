import re

import pytest
from playwright.sync_api import expect


def test_the_first_screen_says_stalled_and_one_click_says_converged(visit):
    lab = visit()
    expect(lab.headline).to_contain_text("Stalled The intercept is 81.2, but should be 13,290")
    expect(lab.stage.locator("[role=img][aria-label]")).to_have_count(3)
    expect(lab.row("w0")).to_have_text("w0 (intercept)81.15of 13,290")
    expect(lab.row("MSE")).to_be_in_viewport(ratio=1)
    lab.sees("Standardize GrLivArea and use rate 0.1: converges in 25 steps.")
    lab.page.get_by_role("button", name="Fix").click()
    expect(lab.headline).to_contain_text("Converged")
    lab.click("Undo")
    expect(lab.headline).to_contain_text("Stalled")
    expect(lab.box("Learning rate")).to_have_value("1e-7")


def test_a_list_in_a_charts_menu_changes_its_setting(visit):
    lab = visit("/?data=three-points")
    lab.open_menu("Menu of MSE by step")
    lab.stage.get_by_label("Curve", exact=True).select_option("Above optimum")
    lab.sees("MSE above the optimum by step")
    lab.until(lambda: "curve=excess" in lab.page.url, "the curve in the link")


def test_playback_moves_all_three_charts_and_any_step_is_exact(visit):
    lab = visit()
    at_the_end = lab.pictures()
    lab.play_past(r"step \d\d? of")
    lab.press("Space")
    lab.press("Home")
    assert all(now != end for now, end in zip(lab.pictures(), at_the_end, strict=True))
    lab.press("ArrowRight")
    expect(lab.position).to_have_text("step 1 of 300,000")
    lab.settle()
    lab.type("Go to step", "123,457")
    expect(lab.position).to_have_text("step 123,457 of 300,000")
    for _ in range(30):
        lab.press("ArrowLeft")
    expect(lab.position).to_have_text("step 123,427 of 300,000")
    lab.click("Step by step")
    lab.sees("Step 123,427.")


def test_a_new_rate_redraws_in_place_and_keeps_the_zoom_until_the_units_change(visit):
    lab = visit()
    lab.plot(1, "{ plot.marked = true }")
    lab.page.mouse.move(*lab.point(1, 2000, 100))
    lab.page.mouse.down()
    lab.page.mouse.move(*lab.point(1, 6000, 60), steps=4)
    lab.page.mouse.up()
    lab.type("Learning rate", "3e-7")
    expect(lab.headline).to_contain_text("is 242")
    assert lab.plot(1, "plot.marked")
    assert lab.plot(1, "plot.layout.xaxis.range") == pytest.approx([2000, 6000], rel=0.1)
    assert "start" not in lab.link
    lab.pick("Scaling", "Standard")
    expect(lab.stage.get_by_text("Reset zoom").nth(1)).to_be_hidden()


def test_the_path_follows_the_slider_before_it_is_released(visit):
    lab = visit()
    box = lab.page.get_by_role("slider", name="rate").bounding_box()
    lab.page.mouse.move(box["x"] + box["width"] / 2, box["y"] + 8)
    lab.page.mouse.down()
    lab.page.mouse.move(box["x"] + box["width"] - 2, box["y"] + 8, steps=15)
    expect(lab.headline).to_contain_text("Diverged The MSE is too large to compute at step")
    lab.page.mouse.up()


def test_a_click_in_the_plane_sets_the_start(visit):
    lab = visit()
    lab.page.mouse.click(*lab.point(1, 8000, 90))
    expect(lab.page).to_have_url(re.compile("start="))
    assert [*map(float, lab.link["start"][0].split(","))] == pytest.approx([8000, 90], rel=0.03)


def test_scaling_picks_a_rate_says_so_and_can_keep_mine(visit):
    lab = visit()
    lab.pick("Scaling", "Standard")
    expect(lab.headline).to_contain_text("Converged")
    lab.sees("It was 1e-7")
    lab.click("Keep mine")
    expect(lab.box("Learning rate")).to_have_value("1e-7")
    expect(lab.headline).to_contain_text("Slow")


def test_bad_input_is_named_and_changes_nothing(visit):
    lab = visit()
    lab.type("Learning rate", "fast")
    expect(lab.alert).to_contain_text("Learning rate must be a number")
    expect(lab.box("Learning rate")).to_have_value("fast")  # left there to be corrected
    expect(lab.headline).to_contain_text("Stalled")


def test_only_the_chosen_optimizers_settings_are_in_view(visit):
    lab = visit("/?data=penguins")
    lab.pick("Optimizer", "Adam")
    expect(lab.box("β2")).to_have_value("0.999")
    lab.pick("Optimizer", "Momentum")
    expect(lab.box("β2")).to_have_count(0)
    lab.click("SGD")
    lab.sees("200 steps = 0.5848 epochs of 342 steps")
    lab.sees("Batch loss")


def test_every_view(visit):
    lab = visit("/?data=three-points")
    lab.sees("explodes at any constant rate above 0.214")
    lab.click("Step by step")
    lab.sees("A line every")
    expect(lab.page.get_by_role("row", name="1 1 1.093333 -8.462222 3.836207")).to_be_visible()
    lab.click("Predict")
    lab.type("Feature 1", "4")
    expect(lab.page.get_by_role("row", name="y 4.0000 7.9998 8.0000")).to_be_visible()
    lab.pick("Data", "Longley's economy")
    lab.click("Weights")
    expect(lab.page.locator(".st-key-weights_stage figure")).to_have_count(7)
    lab.click("3D")
    lab.sees("The path on the loss surface")


def test_the_sidebar_and_back_hold_across_pages(visit):
    lab = visit()
    lab.page.get_by_role("link", name="Scaling").click()
    lab.sees("Every scaling")
    lab.settle()
    expect(lab.box("Steps")).to_have_value("300,000")
    expect(lab.page.get_by_role("combobox", name="Target")).to_have_value(re.compile("^SalePrice"))
    lab.page.go_back()
    expect(lab.headline).to_contain_text("Stalled")


def test_keys_work_straight_after_a_click(visit):
    lab = visit()
    lab.click("Step by step")
    lab.page.keyboard.press("ArrowLeft")
    expect(lab.position).to_have_text("step 299,999 of 300,000")
    lab.click("Present")
    lab.page.keyboard.press("Space")
    lab.settle()
    assert lab.link["present"] == ["1"]
    hall = visit("/lessons")
    hall.pick("Lesson", "3. When the curve goes flat")
    hall.page.keyboard.press("ArrowRight")
    hall.sees("least squares says")


def test_a_pinned_run_stays_beside_the_next(visit):
    lab = visit()
    lab.click("Pin this run")
    lab.pick("Scaling", "Standard")
    expect(lab.stage.get_by_text("Pinned")).to_have_count(2)


def test_a_long_run_shows_progress_and_stops_for_a_new_setting(visit):
    lab, other = visit("/?batch=1000&steps=10"), visit("/?data=three-points")
    lab.box("Steps").fill("10000000")
    lab.box("Steps").press("Enter")
    expect(lab.page.get_by_role("progressbar")).to_be_visible()
    other.type("Learning rate", "0.3")
    expect(other.headline).to_contain_text("Diverged")
    expect(lab.page.get_by_role("progressbar")).to_be_visible()
    lab.type("Steps", "77")
    expect(lab.position).to_contain_text("step 77 of 77")
    expect(lab.page.get_by_role("progressbar")).to_have_count(0)


def test_presenting_keeps_only_rate_scaling_and_fix(visit):
    lab = visit()
    lab.click("Present")
    expect(lab.box("Steps")).to_have_count(0)
    expect(lab.box("Learning rate")).to_be_in_viewport()
    expect(lab.page.get_by_test_id("stSidebar")).to_be_hidden()
    expect(lab.page.get_by_role("button", name="Fix")).to_be_visible()
    assert lab.plot(0, "plot.layout.font.size") >= 16
    lab.press("ArrowLeft")
    expect(lab.position).to_have_text("step 299,999 of 300,000")


@pytest.mark.parametrize(
    "path", ["/", "/data", "/scaling", "/learning-rate", "/race", "/lessons", "/saddle"]
)
def test_nothing_overflows_a_phone(visit, path):
    phone = visit(path, viewport={"width": 390, "height": 844}, color_scheme="dark")
    assert phone.page.get_by_test_id("stMain").evaluate("main => main.scrollWidth") <= 390
    assert phone.stage.locator("figure").first.bounding_box()["width"] > 340


def test_the_plane_is_large_and_the_views_start_above_the_fold(visit):
    lab = visit()
    area = lab.plot(1, "plot._fullLayout.xaxis._length * plot._fullLayout.yaxis._length")
    assert area >= 0.22 * 1366 * 768
    expect(lab.page.get_by_text("Step by step")).to_be_in_viewport(ratio=1)
    lab.stage.get_by_role("button", name="Show MSE by step large").click()
    lab.until(lambda: lab.plot(0, "plot._fullLayout.width") > 600, "the curve is large")


def test_on_a_phone_the_plane_play_and_the_rate_share_the_first_screen(visit):
    phone = visit(viewport={"width": 390, "height": 844})
    play, rate = (
        phone.page.get_by_role("button", name="Play"),
        phone.page.get_by_role("slider", name="rate"),
    )
    for part in (phone.stage.locator(".dl-hero"), play, rate):
        expect(part).to_be_in_viewport(ratio=1)


def test_it_plays_itself_once_unless_the_link_names_a_step(visit):
    lab = visit(motion=True)
    expect(lab.page.get_by_role("button", name="Pause")).to_be_visible()
    expect(lab.page.get_by_role("button", name="Play", exact=True)).to_be_visible()
    assert "step" not in lab.link
    expect(visit("/?step=5", motion=True).position).to_have_text("step 5 of 300,000")


def test_a_drag_of_the_rate_is_answered_without_the_server_and_ends_on_the_exact_run(visit):
    lab = visit("/?data=penguins")
    slider = lab.page.get_by_role("slider", name="rate")
    slider.hover()
    expect(lab.stage.locator(".dl-dial")).to_have_attribute("data-family", re.compile("."))
    lab.settle()
    box, sent = slider.bounding_box(), len(lab.traffic.sent)
    lab.page.mouse.down()
    lab.page.mouse.move(box["x"] + box["width"] * 0.3, box["y"] + 13, steps=8)
    expect(lab.headline).to_contain_text("Slow")
    assert len(lab.traffic.sent) == sent
    preview, rate = lab.headline.inner_text(), lab.stage.locator(".dl-rate").inner_text()
    lab.page.mouse.up()
    expect(lab.box("Learning rate")).to_have_value(rate)
    lab.settle()
    assert lab.headline.inner_text() == preview


def test_the_start_can_be_dragged(visit):
    lab = visit()
    lab.page.mouse.move(*lab.point(1, 0, 0))
    lab.page.mouse.down()
    end = lab.point(1, 6000, 40)
    lab.page.mouse.move(*end, steps=6)
    lab.page.mouse.up()
    lab.settle()
    assert [*map(float, lab.link["start"][0].split(","))] == pytest.approx([6000, 40], rel=0.05)
    assert lab.point(1, 6000, 40) == pytest.approx(end, abs=1)  # the view has stayed


def test_a_new_rate_renews_the_picture_and_then_all_that_speaks_of_it(visit):
    lab = visit("/?data=three-points")
    fix = lab.page.get_by_role("button", name="Fix")
    lab.type("Learning rate", "0.3")
    expect(fix).to_be_visible()
    lab.type("Learning rate", "0.1")
    expect(lab.headline).to_contain_text("Converged")
    expect(fix).to_have_count(0)
    assert lab.link["rate"] == ["0.1"]
    lab.type("Learning rate", "fast")
    expect(lab.alert).to_contain_text("Learning rate")
    lab.type("Learning rate", "0.4")
    expect(lab.alert).to_have_count(0)
    fix.click()
    expect(lab.headline).to_contain_text("Converged")
    expect(lab.box("Learning rate")).not_to_have_value("0.4")


def test_the_rate_can_be_changed_from_a_paused_step(visit):
    lab = visit("/?data=three-points&step=5")
    before = lab.row("w1").inner_text()
    lab.click("from here")
    lab.type("Rate from here", "0,3")
    expect(lab.headline).to_contain_text("Diverged")
    assert (lab.link["change"], lab.row("w1").inner_text()) == (["5:0.3"], before)
    expect(lab.stage.locator(".dl-flags i")).to_have_count(1)
    expect(lab.stage.locator(".dl-rate")).to_have_text("0.3")


def test_a_burst_of_keys_on_the_slider_leaves_one_run_on_the_page(visit):
    lab = visit("/?data=ames&scaling=standard&rate=0.1&steps=100")
    lab.page.get_by_role("slider", name="rate").focus()
    for key, rate in (("ArrowRight", "0.7"), ("ArrowLeft", "0.1")) * 2:
        for _ in range(9):
            lab.page.keyboard.press(key, delay=80)
        expect(lab.box("Learning rate")).to_have_value(rate)
        expect(lab.stage.locator(".dl-rate")).to_have_text(rate)
        lab.settle()
        assert lab.link["rate"] == [rate]
