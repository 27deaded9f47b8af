"""Typed numbers reach the page as text, and a refusal stands next to its box."""

from playwright.sync_api import expect

from tests.browser.visitor import Visitor

NEAR_PIXELS = 120


def is_refused_near(visitor, box, words):
    expect(visitor.alert).to_contain_text(words)
    return 0 < visitor.alert.bounding_box()["y"] - box.bounding_box()["y"] < NEAR_PIXELS


def test_steps_and_go_to_ask_beside_their_boxes(visit):
    lab = visit()
    lab.type("Steps", "300.000")
    assert is_refused_near(lab, lab.box("Steps"), "“300” or “300000”")
    expect(lab.box("Steps")).to_have_value("300.000")
    lab.type("Steps", "3e3")
    expect(lab.alert).to_have_count(0)
    lab.type("Go to step", "0,523")
    assert is_refused_near(lab, lab.box("Go to step"), "whole number")
    lab.type("Go to step", "1.523")
    expect(lab.position).to_have_text("step 1,523 of 3,000")
    expect(lab.alert).to_have_count(0)


def test_the_races_rate_is_one_number(visit):
    race = visit("/race?data=three-points&entrant=optimizer%3Dgd")
    race.click("Change the entrants")
    race.type("Rate", "fast")
    assert is_refused_near(race, race.box("Rate"), "Rate must be a number above 0")
    race.type("Rate", "1,200")
    expect(race.alert).to_have_count(0)
    assert "rate=1200" in race.link["entrant"][0]


def test_entries_outlast_their_view_and_page(visit):
    lab = visit("/?data=penguins&batch=8")
    entries = [
        ("Predict", "Feature 2", "4,5"),
        ("Step by step", "A line every", "7"),
    ]
    for view, label, text in entries:
        lab.click(view)
        lab.type(label, text)
    lab.page.get_by_role("combobox", name="Unit").scroll_into_view_if_needed()
    lab.settle()  # a list closes if the page is still scrolling
    lab.pick("Unit", "epoch")
    for page in ("Data", "Lab"):
        lab.page.get_by_role("link", name=page, exact=True).click()
        lab.settle()
    for view, label, text in entries:
        lab.click(view)
        expect(lab.box(label)).to_have_value(text)
    expect(lab.page.get_by_role("combobox", name="Unit")).to_have_value("epoch")


def test_the_grid_takes_a_decimal_comma_and_an_exponent(visit):
    data = visit("/data?data=three-points")
    grid, editor = data.page.get_by_test_id("stDataFrame"), data.page.locator(".gdg-input")

    def open_the_last_cell():
        if not data.page.locator("#portal .gdg-clip-region").count():
            place = {"x": grid.bounding_box()["width"] - 30, "y": 35 + 2.5 * 28}
            grid.click(position=place, delay=50)
            data.settle()
        return editor.count()

    def enter(text):
        data.until(open_the_last_cell, "the cell's editor opens")
        editor.fill(text)
        data.settle()
        data.page.keyboard.press("Enter")
        data.settle()

    enter("four")
    expect(data.alert).to_contain_text("y on line 4 must be a number")
    for text, shown in (("4,5", "4.5"), ("1e3", "1000")):
        enter(text)
        expect(grid.locator("canvas td").last).to_have_text(shown)
        assert data.link["edit"] == [f"4:{shown}:y"]
    expect(data.alert).to_have_count(0)


def test_go_to_reads_a_rate_with_a_decimal_comma(visit):
    sweep = visit("/learning-rate?data=three-points")
    sweep.type("Go to rate", "0,00000001")
    expect(sweep.box("Go to rate")).to_have_value("")
    expect(sweep.stage.get_by_role("slider")).to_have_value("0")


def test_an_exported_page_has_the_browsers_number_box(visit, profile, tmp_path):
    file = tmp_path / "lab.html"
    file.write_bytes(visit("/?data=three-points&view=export").download("Playable page"))
    slide = Visitor(profile, file.as_uri(), offline=True)
    slide.open_menu()
    box = slide.page.get_by_role("spinbutton", name="Go to step")
    box.fill("2")
    box.press("Enter")
    expect(slide.position).to_contain_text("step 2 of")
    slide.leave()
