from playwright.sync_api import expect

from tests.pages.test_check import BOX, CLIMBS


def test_pasted_output_is_answered_and_outlasts_the_page(visit):
    check = visit("/?data=three-points&view=check")
    box = check.page.get_by_role("textbox", name=BOX)
    box.fill(CLIMBS)
    check.page.get_by_role("button", name="Check", exact=True).click()
    check.sees("adds the gradient")
    expect(check.page.locator(".st-key-check_stage figure")).to_have_count(3)
    assert "/check" in check.page.url
    assert "secret" not in check.page.url
    check.click("Open the right loop in the Lab")
    expect(check.box("Learning rate")).to_have_value("0.01")
    check.page.get_by_role("link", name="Check my loop").click()
    expect(box).to_have_value(CLIMBS)


def test_an_answer_fits_a_phone(visit):
    phone = visit("/check", viewport={"width": 390, "height": 844})
    phone.click("The fit stays flat")
    phone.sees("n × n table")
    assert phone.page.get_by_test_id("stMain").evaluate("main => main.scrollWidth") <= 390
