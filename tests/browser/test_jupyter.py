"""`check` and `show` in a real JupyterLab."""

import json

from playwright.sync_api import expect

from tests.notebooks import LOOP, jupyterlab

NAME = "$a$ </script><u>b"
CELLS = [
    f"from descent_lab import check, engine, show\n{LOOP}",
    "check(X, y, path, rate=0.01)",
    f"import pandas as pd\nX = pd.DataFrame({{'one': 1, {NAME!r}: x}})\n"
    "show(engine.descend(engine.Problem.from_arrays(X, y), 0.1, 500))",
]


def test_outputs_play_apart_and_share_one_script(profile, tmp_path):
    def command(name, **options):
        execute = "async call => void await jupyterapp.commands.execute(...call)"
        page.evaluate(execute, [name, options])

    def drawn(cell):
        cells.nth(cell).scroll_into_view_if_needed()
        stage = cells.nth(cell).frame_locator("iframe")
        expect(stage.locator("[data-scene]")).to_be_visible()
        return stage

    def saved_sizes():
        command("docmanager:save")
        return [len(json.dumps(cell["outputs"])) for cell in json.loads(file.read_bytes())["cells"]]

    with jupyterlab(tmp_path, CELLS) as (url, file), profile.new_page() as page:
        requests = []
        page.on("request", lambda request: requests.append(request.url))
        page.set_viewport_size({"width": 1400, "height": 1800})
        page.emulate_media(color_scheme="null")  # or Playwright forces light on every frame
        page.goto(url)
        cells = page.locator(".jp-Notebook .jp-CodeCell")
        expect(page.get_by_text("| Idle")).to_be_visible()
        command("notebook:run-all-cells")
        first, second = drawn(1), drawn(2)
        expect(cells.nth(1)).to_contain_text("Wrong:")
        expect(second.get_by_role("table")).to_contain_text(NAME)

        # Each plays on its own, and takes keys only while it has the focus.
        end, other_end = (stage.locator("output").inner_text() for stage in (first, second))
        first.get_by_label("Back one").click()
        page.keyboard.press("Home")
        start = first.locator("output").inner_text()
        assert start != end
        first.get_by_label("More playback controls").click()
        first.get_by_label("Speed").select_option("4")
        first.get_by_label("Play", exact=True).click()
        expect(first.locator("output")).to_have_text(end)
        page.keyboard.press("ArrowLeft")
        expect(first.locator("output")).not_to_have_text(end)
        expect(second.locator("output")).to_have_text(other_end)
        cells.nth(1).locator(".cm-content").click()
        page.keyboard.type(" # a b")
        expect(cells.nth(1)).to_contain_text("0.01) # a b")

        command("apputils:change-theme", theme="JupyterLab Dark")
        expect(second.locator("body")).to_have_css("color", "rgb(230, 234, 240)")

        # The cell that carries Plotly still does after it is run again, and no other does.
        command("notebook:run-cell")
        expect(cells.nth(1).locator(".jp-InputPrompt")).to_have_text("[4]:")
        drawn(1)
        _, carrier, other = saved_sizes()
        assert 1e6 < carrier < 2.5e6
        assert other < 2e5

        # With that output cleared, the browser's own copy draws the reopened notebook.
        command("notebook:clear-cell-output")
        assert sum(saved_sizes()) < 2e5
        page.reload()
        drawn(2)

        # Without that either, the output says what to do.
        page.evaluate("new Promise(end => indexedDB.deleteDatabase('descent-lab').onsuccess = end)")
        page.reload()
        expect(cells.nth(2).locator("i")).to_contain_text("restart the kernel")
    origin = url.split("/lab/")[0]
    assert [each for each in requests if not each.startswith((origin, "data:", "blob:"))] == []
