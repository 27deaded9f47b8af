"""Every other page, view and export in Chromium, on 20,000 rows and on ten times as many."""

import tempfile
import time
from pathlib import Path
from statistics import median

import numpy as np
import pandas as pd

from tests.benchmarks.page import opened
from tests.benchmarks.timing import ms
from tests.serving import chromium, serve

ROWS = (2000, 20_000, 200_000)  # the first only warms the server up
SETTINGS = "y=y&x=a&x=b&x=c&steps=20000"
RATES = ("1e-7", "2e-7", "3e-7")  # a tour for each, so that its run is in no cache
VIEWS = {
    "Step by step": ".dl-formula",
    "Weights": ".st-key-weights_stage [data-scene]",
    "3D": ".st-key-surface_stage [data-scene]",
    "Predict": ".st-key-view_predict table",
    "Why": ".st-key-why_stage [data-scene]",
    "Share": "text=Playable page",
}
DOWNLOADS = ("PNG", "Playable page", "History", "NumPy script")
PAGES = {
    "Data": ".st-key-data_stage [data-scene]",
    "Scaling": ".st-key-morph_stage [data-scene]",
    "Learning rate": ".st-key-sweep_stage [data-scene]",
    "Race": ".st-key-race_stage [data-scene]",
    "Lessons": ".st-key-lesson_stage [data-scene]",
    "Saddle": ".st-key-saddle_stage [data-scene]",
}


def measure():
    rng = np.random.default_rng(1)
    with tempfile.TemporaryDirectory() as folder:
        for rows in ROWS:
            inputs = rng.normal([900, 3, 40], [300, 1, 12], (rows, 3)).round(2)
            table = pd.DataFrame(inputs, columns=list("abc"))
            table["y"] = (inputs @ [2, 50, -3] + rng.normal(100, 80, rows)).round(2)
            table.to_csv(Path(folder, f"{rows}.csv"), index=False)
        with chromium() as browser, serve(env={"DESCENT_LAB_FOLDER": folder}) as server:
            _, small, large = (_tours(browser, f"{server.url}/?data={rows}.csv") for rows in ROWS)
    for what, seconds in large.items():
        beside = f"{ROWS[1]:,} rows: {ms(small[what])}"
        yield f"{what}, {ROWS[2]:,} rows: {ms(seconds)}", beside, seconds / small[what], "≤ 10"
    others = median(small[name] for name in VIEWS if name != "3D")
    beside = f"the other views' median: {ms(others)}"
    yield f"Opening the 3D view: {ms(small['3D'])}", beside, small["3D"] / others, "≤ 2"


def _tours(browser, url):
    tours = [dict(_tour(opened(browser, f"{url}&{SETTINGS}&rate={rate}"))) for rate in RATES]
    return {what: median(tour[what] for tour in tours) for what in tours[0]}


def _tour(page):
    def timed(target, shown):
        page.wait_for_timeout(1000)
        target.scroll_into_view_if_needed()
        start = time.perf_counter()
        if shown:
            target.dispatch_event("click")
            while not page.locator(shown).count():
                page.wait_for_timeout(5)
        else:
            with page.expect_download() as download:
                target.dispatch_event("click")
            download.value.path()
        return time.perf_counter() - start

    for name, shown in VIEWS.items():
        yield name, timed(page.get_by_role("radio", name=name), shown)
    page.locator(".dl-menu summary").first.click()
    for name in DOWNLOADS:
        yield f"Download {name}", timed(page.get_by_role("button", name=name).first, None)
    for name, shown in PAGES.items():
        yield f"{name} page", timed(page.get_by_role("link", name=name), shown)
    page.close()
