"""Each scene's picture makes its point, and fits a small projector."""

from playwright.sync_api import expect

from tests.browser.visitor import LAPTOP


def test_the_large_chart_is_the_one_that_the_scene_is_about(visit):
    hall = visit("/lessons?lesson=flat-curve&reveal=1&present=1")
    title = hall.stage.locator(".dl-hero h2")
    expect(title).to_contain_text("SalePrice ≈")
    hall.click("Next")
    hall.click("Reveal")
    expect(title).to_contain_text("MSE above the optimum")
    play = hall.stage.get_by_role("button", name="Play", exact=True).bounding_box()
    assert play["y"] + play["height"] <= LAPTOP["height"]


def test_the_first_saddle_scene_keeps_the_second_ones_answer_back(visit):
    hall = visit("/lessons?lesson=saddle&reveal=1")
    expect(hall.stage).to_contain_text("Full batch")
    expect(hall.stage).not_to_contain_text("Single rows")
    hall.click("Next")
    expect(hall.stage).to_contain_text("Single rows")


def test_a_hall_can_read_the_wrong_and_the_right_line(visit):
    screen = {"width": 1920, "height": 1080}
    hall = visit("/lessons?lesson=spot-the-bug&scene=3&reveal=1&present=1", viewport=screen)
    lines = hall.page.locator(".dl-code-pair .dl-formula")
    expect(lines).to_have_count(2)
    for line in lines.all():
        assert line.evaluate("node => parseFloat(getComputedStyle(node).fontSize)") >= 24
        assert line.evaluate("node => node.scrollWidth <= node.clientWidth")
    readout = hall.stage.locator("table").bounding_box()
    assert readout["y"] + readout["height"] <= screen["height"]
