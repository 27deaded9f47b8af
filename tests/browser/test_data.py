import io

import openpyxl
from playwright.sync_api import expect

from pages.state.samples import SHIPPED

LINE = "hours,mark\n1,52\n2,54\n3,\n4,58\n5,60\n"


def test_an_upload_draws_at_once_and_survives_moving_between_pages(visit):
    lab = visit()
    lab.upload(LINE)
    expect(lab.row("w1 (hours)")).to_contain_text("2")
    lab.sees("1 row with a blank cell")
    lab.type("Steps", "123")
    lab.page.get_by_role("link", name="Data").click()
    expect(lab.page.get_by_role("row", name="No number in mark 1 4")).to_be_attached()
    lab.page.get_by_role("link", name="Lab").click()
    expect(lab.position).to_have_text("step 123 of 123")
    expect(lab.row("w0")).to_contain_text("50")

    stranger = visit(url=lab.page.url, path="", private=True)
    expect(stranger.alert).to_contain_text("a table of your own")
    stranger.upload(LINE)
    expect(stranger.position).to_have_text("step 123 of 123")


def test_a_held_out_fit_of_an_uploaded_file(visit):
    lab = visit()
    lab.upload((SHIPPED / "ames.csv").read_bytes())
    lab.upload((SHIPPED / "penguins.csv").read_bytes(), "second.csv")
    expect(lab.page.get_by_role("combobox", name="Data")).to_have_value("Yours: second.csv")
    lab.click("More")
    lab.type("Hold-out share", "0.33")
    expect(lab.stage.get_by_text("Held out")).to_have_count(2)


def test_a_bad_file_is_named_and_the_data_stays(visit):
    lab = visit()
    lab.upload(b"%PDF-1.7 and so on", "scan.csv")
    expect(lab.alert).to_contain_text("Not loaded: scan.csv")
    expect(lab.alert).to_contain_text("PDF")
    expect(lab.headline).to_contain_text("13,290")


def test_an_ambiguous_file_can_be_read_another_way(visit):
    data = visit("/data")
    data.upload("day,sales\n01/02/2024,5\n01/03/2024,7\n01/04/2024,8\n")
    expect(data.alert).to_contain_text("day")
    data.pick("Dates", "Month first")
    expect(data.row("w1 (day)")).to_contain_text("1.5")
    data.type("Header row", "99")
    expect(data.alert).to_contain_text("99")
    expect(data.row("w1 (day)")).to_contain_text("1.5")


def test_a_workbook_offers_its_sheets(visit):
    book, content = openpyxl.Workbook(), io.BytesIO()
    for sheet, names in ((book.active, ["x", "y"]), (book.create_sheet("二"), ["面积", "价格"])):
        for row in (names, [1, 3], [2, 5], [3, 7]):
            sheet.append(row)
    book.save(content)
    data = visit("/data")
    data.upload(content.getvalue(), "book.xlsx")
    data.pick("Sheet", "二")
    expect(data.row("w1 (面积)")).to_be_visible()


def test_typed_rows_and_an_edited_outlier(visit):
    data = visit("/data")
    data.click("Type or paste rows")
    data.box("Rows").fill("x\ty\n1\t2\n2\t4\n3\t6")
    data.click("Use these rows")
    data.click("Type or paste rows")
    expect(data.row("w1 (x)").get_by_role("cell").last).to_have_text("of 2")
    grid, editor = data.page.get_by_test_id("stDataFrame"), data.page.locator(".gdg-input")
    expect(grid.locator("canvas td").last).to_have_text("6")  # the grid's copy for screen readers

    def open_the_last_cell():  # it takes a click each to focus the grid, select and open
        if not data.page.locator("#portal .gdg-clip-region").count():
            place = {"x": grid.bounding_box()["width"] - 30, "y": 35 + 2.5 * 28}
            grid.click(position=place, delay=50)  # waits for the layout to stop moving
            data.settle()
        return editor.count()

    data.until(open_the_last_cell, "the cell's editor opens")
    editor.fill("16")
    data.settle()
    data.page.keyboard.press("Enter")
    expect(data.row("w1 (x)").get_by_role("cell").last).to_have_text("of 7")
    data.click("Undo 1 change")
    expect(data.row("w1 (x)").get_by_role("cell").last).to_have_text("of 2")


def test_names_stay_plain_text_everywhere(visit):
    names = ["![x](/seen)", "<a href='/seen'>b</a>", "$x$ :red[c]", "</script><img src=/seen>"]
    rows = "".join(f"{i},{i * i},{i % 3},{2 * i}\n" for i in range(9))
    lab = visit()
    lab.upload(",".join(names) + "\n" + rows, "![f](seen).csv")
    for name in names[1:3]:
        lab.pick("Features", name)
        lab.page.keyboard.press("Escape")
    expect(lab.row(names[1])).to_be_visible()
    expect(lab.stage.locator("h2").nth(1)).to_contain_text(names[0])
    expect(lab.stage.locator(".xtitle").nth(2)).to_contain_text(names[3])
    for place in ("Step by step", "Weights", "Predict", "Share"):
        lab.click(place)
        rendered = "[src*=seen], a[*|href*=seen]:not([data-testid])"
        expect(lab.page.locator(f"{rendered}, .katex:not(.st-key-typeset *)")).to_have_count(0)
    assert b"<img src=/seen" not in lab.download("Playable page")
    lab.page.get_by_role("link", name="Data").click()
    expect(lab.page.get_by_role("cell", name=names[0], exact=True).last).to_be_attached()
    assert not any(url.endswith("seen") for url in lab.requests)
