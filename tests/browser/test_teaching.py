import re
from urllib.parse import parse_qs

import pytest
from playwright.sync_api import expect

from tests.browser.visitor import Visitor
from tests.stored import LESSON_1, LINKS_1


def test_a_lesson_by_keyboard(visit):
    hall = visit("/lessons?lesson=flat-curve")
    answer = hall.page.locator(".dl-answer")
    expect(answer).not_to_contain_text("13,290")
    hall.press("PageDown")
    expect(answer).to_contain_text("least squares says 13,290")
    expect(hall.position).to_have_text("step 300,000 of 300,000")
    hall.play_past(r"step \d\d? of")
    for _ in range(4):
        hall.press("ArrowRight")
    expect(answer).to_contain_text("It explodes")
    hall.press("PageUp")
    hall.sees("scene 3 of 4")
    expect(answer).not_to_contain_text("explodes")
    hall.settle()  # the address is written last
    hall.page.reload()
    hall.sees("scene 3 of 4")
    hall.settle()
    hall.click("Open in the Lab")
    expect(hall.box("Learning rate")).to_have_value("5e-7")


def test_a_lecturer_saves_a_scene_and_loads_it_again(visit):
    lab = visit("/?data=three-points&rate=0.3&view=export")
    lab.type("Question for the room", "Too fast?")
    lab.click("Save this view as a scene")
    file = lab.download("Download lesson")

    hall = visit("/lessons")
    hall.upload(LESSON_1.replace("0.01", "-1"), "wrong.toml")
    expect(hall.alert).to_contain_text("Scene 1: Learning rate")
    hall.upload(file, "lesson.toml")
    hall.sees("Too fast?")
    hall.click("Reveal")
    expect(hall.page.locator(".dl-answer")).to_contain_text("Diverged")


@pytest.mark.parametrize("query", [query for query, _ in LINKS_1])
def test_links_with_every_setting_round_trip(visit, query):
    first = visit(f"/?{query}&unknown=1")
    expect(first.page).not_to_have_url(re.compile("unknown"))  # so the page wrote this address
    assert first.link == parse_qs(query)
    second = visit("", first.page.url)
    assert (second.link, second.headline.all_inner_texts()) == (
        first.link,
        first.headline.all_inner_texts(),
    )


def test_copy_link_adds_the_step(visit):
    lab = visit("/?optimizer=nesterov&steps=oops")
    expect(lab.alert).to_contain_text("Steps must be a whole number")
    lab.type("Go to step", "54321")
    expect(lab.position).to_contain_text("54,321")
    lab.click("Copy link")
    other = visit("", lab.page.evaluate("navigator.clipboard.readText()"))
    expect(other.position).to_have_text("step 54,321 of 300,000")
    assert other.row("w0").inner_text() == lab.row("w0").inner_text()


def test_the_exported_page_plays_with_the_network_off(visit, profile, tmp_path):
    lab = visit("/?view=export")
    lab.sees("It contains the plotted data points")
    file = tmp_path / "lab.html"
    file.write_bytes(lab.download("Playable page"))
    slide = Visitor(profile, file.as_uri(), offline=True)
    slide.sees("Stalled")
    slide.sees("Learning rate: 1e-7")
    at_the_end = slide.pictures()
    slide.play_past(r"step [1-9] of")
    assert slide.pictures() != at_the_end
    assert slide.requests == [file.as_uri()]
    slide.leave()


def test_an_exported_lab_is_explored_with_the_network_off(visit, profile, tmp_path):
    file = tmp_path / "lab.html"
    file.write_bytes(visit("/?view=export&step=1234").download("Playable page"))
    assert file.stat().st_size < 4e6
    lab = Visitor(profile, file.as_uri(), offline=True)
    page, slider = lab.page, lab.page.get_by_label("Learning rate slider")
    expect(lab.position).to_contain_text("step 1,234 of")
    slider.press("End")
    expect(lab.headline).to_contain_text("Diverged")
    page.get_by_role("button", name="Fix:").click()
    expect(lab.headline).to_contain_text("Converged")
    page.get_by_role("button", name="Undo").click()
    expect(lab.headline).to_contain_text("Diverged")
    page.get_by_label("Scaling", exact=True).select_option("Standard")
    expect(lab.headline).to_contain_text("Converged")
    page.get_by_label("Optimizer", exact=True).select_option("Adam")
    expect(page.locator("footer")).to_contain_text("Scaling: Standard · Optimizer: Adam")
    slider.press("Home")
    expect(page.locator("footer")).to_contain_text(f"rate: {page.inner_text('.dl-rate')}")
    assert lab.requests == [file.as_uri()]
    lab.leave()


def test_an_exported_lesson_plays_in_a_sandboxed_frame_on_a_phone(visit, profile, tmp_path):
    (tmp_path / "lesson.html").write_bytes(visit("/lessons").download("Lesson as one page"))
    site = tmp_path / "site.html"
    site.write_text(
        '<p data-scene>A course</p><iframe src="lesson.html" sandbox="allow-scripts" '
        'width="360" height="700"></iframe>'
    )
    phone = Visitor(profile, site.as_uri(), offline=True, viewport={"width": 390, "height": 844})
    lesson = phone.page.frame_locator("iframe")
    expect(lesson.locator(".main-svg").first).to_be_visible()
    expect(lesson.locator(".dl-answer")).to_contain_text("What do you expect?")
    lesson.get_by_role("button", name="Reveal").click()
    expect(lesson.locator(".dl-answer")).not_to_contain_text("What do you expect?")
    phone.page.keyboard.press("PageDown")
    expect(lesson.locator(".dl-aside")).to_contain_text("scene 2 of")
    phone.page.keyboard.press("PageUp")
    expect(lesson.locator(".dl-aside")).to_contain_text("scene 1 of")
    assert lesson.locator("html").evaluate("page => page.scrollWidth <= page.clientWidth")
    phone.leave()


def test_the_other_downloads(visit):
    lab = visit("/?view=export")
    lab.open_menu("Menu of SalePrice ≈")
    assert lab.download("PNG").startswith(b"\x89PNG")
    lab.open_menu("Menu of SalePrice ≈")
    picture = lab.download("SVG").decode()
    assert all(words in picture for words in ("w0 = 13,290", "230 million more steps", "w1 (Gr"))
    assert b"\n300000," in lab.download("History")
    assert lab.download("NumPy script").startswith(b"PK")
