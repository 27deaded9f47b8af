"""What a person does on a page, for tests to say in a word."""

from pathlib import Path
from urllib.parse import parse_qs, urlparse

from playwright.sync_api import expect


class Visitor:
    def __init__(self, browser, url, **context):
        options = {"viewport": {"width": 1366, "height": 768}} | context
        self.context = browser.new_context(permissions=["clipboard-read"], **options)
        self.page = page = self.context.new_page()
        self.errors, self.requests, self.sent = [], [], []
        page.on("websocket", lambda socket: socket.on("framesent", lambda f: self.sent.append(f)))
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        page.on("request", lambda request: self.requests.append(request.url))
        page.goto(url)
        self.stage = page.locator(".dl-stage").first
        self.headline = page.locator(".dl-headline")
        self.position = self.stage.locator("output")
        self.alert = page.locator(".dl-refusal")
        page.locator("[data-scene], .dl-refusal").first.wait_for(timeout=90_000)
        self.settle()

    def settle(self):
        self.page.wait_for_timeout(150)
        expect(self.page.locator("[data-test-script-state=running]")).to_have_count(0)

    def leave(self):
        crashes = self.page.get_by_test_id("stException").count()
        self.context.close()
        assert (self.errors, crashes) == ([], 0)
        assert {urlparse(url).hostname for url in self.requests} <= {"localhost", None}

    def box(self, label):
        return self.page.get_by_role("textbox", name=label, exact=True)

    def type(self, label, text):
        self.box(label).fill(text)
        self.box(label).press("Enter")
        self.settle()

    def pick(self, label, option):
        self.page.get_by_role("combobox", name=label).first.click()
        self.page.get_by_role("option", name=option, exact=True).click()
        self.settle()

    def click(self, text):
        self.page.get_by_text(text, exact=True).filter(visible=True).first.click()
        self.settle()

    def press(self, key):
        self.page.evaluate("document.activeElement.blur()")
        self.page.keyboard.press(key)

    def upload(self, content, name="mine.csv"):
        content = content.encode() if isinstance(content, str) else content
        file = {"name": name, "mimeType": "application/octet-stream", "buffer": content}
        self.page.locator("input[type=file]").first.set_input_files(file)
        self.page.wait_for_timeout(400)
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
