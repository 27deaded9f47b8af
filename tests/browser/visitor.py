"""What a person does on a page, for tests to say in a word."""

import re
from pathlib import Path
from urllib.parse import parse_qs, urlparse

from playwright.sync_api import expect

from tests.browser.traffic import Traffic
from tests.serving import PATIENCE_SECONDS, wait_until

LAPTOP = {"width": 1366, "height": 768}

# Widgets hold a change back on a short timer before they send it. This gives the page
# `caughtUp()`, which resolves once the short timers now set have fired and a frame is painted.
WATCH_TIMERS = """{
  const SHORT_MS = 200;
  const [set, clear, pending] = [setTimeout, clearTimeout, new Set()];
  window.setTimeout = (action, delay, ...rest) => {
    if (typeof action !== "function" || delay > SHORT_MS) return set(action, delay, ...rest);
    const id = set(() => (pending.delete(id), action(...rest)), delay);
    pending.add(id);
    return id;
  };
  window.clearTimeout = (id) => (pending.delete(id), clear(id));
  const painted = () => new Promise((done) => requestAnimationFrame(() => set(done)));
  window.caughtUp = async () => {
    await painted();
    const awaited = [...pending];
    do await painted();
    while (awaited.some((id) => pending.has(id)));
  };
}"""
BUSY = (
    "[data-test-script-state]:not([data-test-script-state=notRunning]),"
    "[data-testid=stSkeleton], .dl-stage:not([data-scene])"
)
NOTHING_SLIDES = """document.getAnimations().every(
  (each) => each.playState !== "running" || each.effect.getComputedTiming().endTime === Infinity)"""
RECORD_TEXTS = """node => {
  node.texts = [];
  const watcher = new MutationObserver(() => node.texts.push(node.textContent));
  watcher.observe(node, { childList: true, characterData: true, subtree: true });
}"""


class Visitor:
    """A new tab, and so a new session. A `private` one shares no cookies or caches with others."""

    def __init__(
        self,
        profile,
        url,
        *,
        private=False,
        offline=False,
        viewport=LAPTOP,
        color_scheme="light",
        motion=False,
    ):
        self._private = private or offline
        self.context = profile.browser.new_context(offline=offline) if self._private else profile
        self.context.grant_permissions(["clipboard-read"])
        self.page = page = self.context.new_page()
        page.set_default_timeout(PATIENCE_SECONDS * 1000)
        page.set_viewport_size(viewport)
        page.emulate_media(
            color_scheme=color_scheme, reduced_motion="no-preference" if motion else "reduce"
        )
        page.add_init_script(WATCH_TIMERS)
        self.errors, self.requests, self.traffic = [], [], Traffic(page)
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        page.on("request", lambda request: self.requests.append(request.url))
        self.stage = page.locator(".dl-stage").first
        self.headline = page.locator(".dl-headline")
        self.position = self.stage.locator("output")
        self.alert = page.locator(".dl-refusal")
        page.goto(url)
        page.locator("[data-scene], .dl-refusal, .st-key-how_to_begin").first.wait_for()
        self.settle()

    def until(self, condition, what):
        """Waits for `condition()`. Unlike `time.sleep`, this lets the page's events arrive."""
        wait_until(condition, what, lambda seconds: self.page.wait_for_timeout(seconds * 1000))

    def settle(self):
        """Waits until the page has sent what it had to, and has drawn the server's answer."""

        def is_at_rest():
            if not self.traffic.answered:
                return False
            busy = self.page.evaluate(
                "busy => caughtUp().then(() => !!document.querySelector(busy))", BUSY
            )
            return self.traffic.answered and not busy

        self.until(is_at_rest, "the page is at rest")

    def leave(self):
        crashes = self.page.get_by_test_id("stException").count()
        if self._private:
            self.context.close()
        else:
            self.page.evaluate("localStorage.clear()")  # Streamlit keeps the sidebar's state there
            self.page.close()
        assert (self.errors, crashes) == ([], 0), self.errors
        assert {urlparse(url).hostname for url in self.requests} <= {"localhost", None}

    def box(self, label):
        return self.page.get_by_role("textbox", name=label, exact=True)

    def open_menu(self, label="More playback controls"):
        menu = self.page.locator(f'summary[aria-label^="{label}"]').first
        if not menu.evaluate("summary => summary.parentElement.open"):
            menu.click()

    def type(self, label, text):
        if label.startswith("Go to"):
            self.open_menu()
        self.box(label).fill(text)
        self.box(label).press("Enter")
        self.settle()

    def pick(self, label, option):
        self.page.wait_for_function(NOTHING_SLIDES)  # the list may be in a section that is opening
        self.page.get_by_role("combobox", name=label).first.click()
        self.page.get_by_role("option", name=option, exact=True).click()
        self.settle()

    def click(self, text):
        self.page.get_by_text(text, exact=True).filter(visible=True).first.click()
        self.settle()

    def press(self, key):
        self.page.evaluate("document.activeElement.blur()")
        self.page.keyboard.press(key)

    def play_past(self, pattern):
        """Presses Space, and waits until the position has matched `pattern`, however briefly."""
        self.position.evaluate(RECORD_TEXTS)
        self.press("Space")
        self.until(
            lambda: any(
                re.search(pattern, text) for text in self.position.evaluate("n => n.texts")
            ),
            f"playback passes {pattern}",
        )

    def upload(self, content, name="mine.csv"):
        content = content.encode() if isinstance(content, str) else content
        file = {"name": name, "mimeType": "application/octet-stream", "buffer": content}
        self.page.locator("input[type=file]").first.set_input_files(file)
        self.until(lambda: name in self.traffic.files, f"{name} is uploaded")
        self.settle()

    def download(self, name):
        with self.page.expect_download() as download:
            self.page.get_by_role("button", name=name).first.click()
        return Path(download.value.path()).read_bytes()

    def sees(self, text):
        expect(self.page.get_by_text(text).first).to_be_visible()

    def row(self, name):
        return self.stage.get_by_role("row", name=name)

    def plot(self, index, expression):
        """Evaluates `expression` with `plot`, the Plotly element of a figure."""
        return self.stage.locator(".dl-plot").nth(index).evaluate(f"plot => {expression}")

    def point(self, index, x, y):
        """Where on the screen a place in a figure's axes is."""
        box = self.stage.locator(".dl-plot").nth(index).bounding_box()
        axes = "[plot._fullLayout.xaxis, plot._fullLayout.yaxis]"
        left, top = self.plot(index, f"{axes}.map((a, i) => a._offset + a.c2p([{x}, {y}][i]))")
        return box["x"] + left, box["y"] + top

    def pictures(self):
        return self.stage.locator(".dl-plot + canvas").evaluate_all(
            "all => all.map(c => c.toDataURL())"
        )

    @property
    def link(self):
        return parse_qs(urlparse(self.page.url).query)
