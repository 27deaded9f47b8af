"""The page in Chromium, beside a Streamlit page that computes nothing."""

import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import numpy as np
import pandas as pd

from tests.benchmarks.timing import ms
from tests.serving import chromium, serve

EMPTY = [sys.executable, "-m", "streamlit", "run", str(Path(__file__).with_name("empty_page.py"))]
EMPTY += ["--server.address=localhost", "--browser.gatherUsageStats=false"]
ROUNDS, STARTS = 21, 3

# What the page shows, which is empty until its three charts are drawn.
OUR_PICTURE = "document.querySelector('.dl-stage')?.dataset.scene"
EMPTY_PICTURE = """(names => names.length === 3 && new Set(names).size === 1 && names[0])(
  [...document.querySelectorAll('.js-plotly-plot')]
    .map(p => p.querySelector('.point') && p.data[0].name))"""

FROM_ENTER_TO_PAINT = """() => { window.took = new Promise(done => {
  const picture = () => %s, before = picture();
  addEventListener('keydown', ({timeStamp}) => {
    const look = () => picture() && picture() !== before
      ? setTimeout(() => done(performance.now() - timeStamp)) : requestAnimationFrame(look);
    look();
  }, {once: true, capture: true});
}) }"""

FRAMES_IN_THREE_SECONDS = """() => new Promise(done => {
  let frames = 0, start;
  const tick = now => now - (start ??= now) < 3000
    ? (frames++, requestAnimationFrame(tick)) : done(frames / 3);
  requestAnimationFrame(tick);
})"""

# Across the whole slider and back, in a second and a half each way.
PICTURES_IN_A_DRAG = """() => new Promise(done => {
  const slider = document.querySelector('.dl-dial input[type=range]');
  const picture = () => document.querySelector('.dl-stage').dataset.scene;
  let pictures = 0, last = picture(), start;
  slider.dispatchEvent(new Event('pointerdown'));
  const tick = now => {
    const seconds = (now - (start ??= now)) / 1000;
    pictures += picture() !== last;
    last = picture();
    if (seconds >= 3) return done(pictures / 3);
    slider.value = slider.max * (1 - Math.abs(seconds / 1.5 - 1));
    slider.dispatchEvent(new Event('input'));
    requestAnimationFrame(tick);
  };
  requestAnimationFrame(tick);
})"""

SIX = "".join(
    f"&entrant=optimizer={name}"
    for name in ("gd", "momentum", "nesterov", "adagrad", "rmsprop", "adam")
)


def measure():
    with chromium() as browser:
        yield from _starts(browser)
        with serve() as ours, serve(command=EMPTY) as empty:
            yield from _new_rates(browser, ours.url, empty.url)
            yield _drag(browser, ours.url)
            yield _playback(browser, "the Lab", ours.url)
            yield _playback(browser, "a race of six", f"{ours.url}/race?{SIX}")


def opened(browser, url, picture=OUR_PICTURE):
    page = browser.new_page(viewport={"width": 1366, "height": 768}, reduced_motion="reduce")
    page.goto(url, wait_until="commit")
    page.wait_for_function(picture, timeout=120_000)
    return page


def _start(browser, picture=OUR_PICTURE, **options):
    start = time.perf_counter()
    with serve(**options) as server:
        page = opened(browser, server.url, picture)
        seconds = time.perf_counter() - start
        page.close()
    return seconds


def _starts(browser):
    times = []
    for _ in range(STARTS):
        with tempfile.TemporaryDirectory() as cache:
            empty = _start(browser, EMPTY_PICTURE, command=EMPTY)
            times.append([empty, *(_start(browser, env={"NUMBA_CACHE_DIR": cache}) for _ in "12")])
    empty, first, later = np.median(times, axis=0)
    yield f"Start → first picture: {ms(later)}", f"empty page: {ms(empty)}", later / empty, "≤ 1.5"
    yield f"The very first start: {ms(first)}", "empty page", first / empty, "≤ 3"


def million_rows():
    rng = np.random.default_rng(0)
    area = rng.normal(1500, 500, 1_000_000).round()
    price = (13_000 + 110 * area + rng.normal(0, 50_000, len(area))).round()
    return pd.DataFrame({"area": area, "price": price}).to_csv(index=False).encode()


def enter(page, label, text, picture=OUR_PICTURE):
    """Seconds from Enter to the painted picture."""
    page.bring_to_front()
    box = page.get_by_role("textbox", name=label, exact=True)
    box.fill(text)
    page.wait_for_timeout(150)
    page.evaluate(FROM_ENTER_TO_PAINT % picture)
    box.press("Enter")
    seconds = page.evaluate("window.took") / 1000
    page.wait_for_timeout(350)
    return seconds


def _new_rates(browser, url, empty_url):
    ames, large, empty = (
        opened(browser, url),
        opened(browser, url),
        opened(browser, empty_url, EMPTY_PICTURE),
    )
    file = {"name": "large.csv", "mimeType": "text/csv", "buffer": million_rows()}
    large.locator("input[type=file]").set_input_files(file)
    large.get_by_text("of 1,000,000 rows").wait_for()
    pages = [(ames, OUR_PICTURE), (large, OUR_PICTURE), (empty, EMPTY_PICTURE)]
    rates = [f"{rate:.4g}" for rate in np.random.default_rng(0).uniform(2e-8, 3.5e-7, ROUNDS)]
    times = [
        [enter(page, "Learning rate", rate, picture) for page, picture in pages] for rate in rates
    ]
    ours, with_large, peer = map(median, zip(*times, strict=True))
    yield f"New rate → new picture: {ms(ours)}", f"empty page: {ms(peer)}", ours / peer, "≤ 0.4"
    yield f"The same with 1,000,000 rows: {ms(with_large)}", "Ames", with_large / ours, "≤ 1.5"
    for page, _ in pages:
        page.close()


def _drag(browser, url):
    page = opened(browser, url)
    page.get_by_role("slider", name="rate").hover()
    page.wait_for_function("document.querySelector('.dl-dial').dataset.family")
    page.wait_for_timeout(1000)
    display = page.evaluate(FRAMES_IN_THREE_SECONDS)
    pictures = page.evaluate(PICTURES_IN_A_DRAG)
    page.close()
    what = f"Dragging the rate: {pictures:.0f} new pictures a second"
    return what, f"display: {display:.0f} fps", pictures / display, "≥ 0.5"


def _playback(browser, where, url):
    page = opened(browser, url)
    page.wait_for_timeout(1500)
    display = page.evaluate(FRAMES_IN_THREE_SECONDS)
    page.get_by_role("button", name="Play", exact=True).click()
    playing = min(page.evaluate(FRAMES_IN_THREE_SECONDS) for _ in range(4))
    page.close()
    return (
        f"Playback in {where}: {playing:.0f} fps",
        f"display: {display:.0f} fps",
        playing / display,
        "≥ 0.9",
    )
