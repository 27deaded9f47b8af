"""The app run by Streamlit's AppTest, and read as a visitor would read it."""

import json
import re
from html import unescape
from urllib.parse import parse_qs

from streamlit.testing.v1 import AppTest

from pages.shell import keeper, partial
from pages.stage import component
from pages.state.visit import Visit


class Screen:
    def __init__(self, link="", page="lab"):
        # Components are registered once for each runtime, and each AppTest has its own.
        component._component.cache_clear()
        keeper._component.cache_clear()
        partial._listener.cache_clear()
        self.app = AppTest.from_string("import app\napp.main()", default_timeout=60)
        if page == "lab":
            self.app.query_params = parse_qs(link)
        else:
            # AppTest can switch only to pages that are files, so the visit asks instead.
            visit = Visit.from_link(parse_qs(link))
            visit.go_to(page)
            self.app.session_state["visit"] = visit
        self.run()

    def run(self):
        self.app.run()
        assert not self.app.exception

    @property
    def visit(self):
        return self.app.session_state["visit"]

    @property
    def link(self):
        return self.app.query_params

    @property
    def _markup(self):
        bodies = (each.proto.body for each in self.app.get("html"))
        return " ".join(body for body in bodies if not body.startswith("<style"))

    @property
    def text(self):
        headings = (scene["heading"] for scene in self.scenes if scene["heading"])
        verdicts = (f"{each['word']} {each['lead']} {each['rest']} " for each in headings)
        return "".join(verdicts) + _without_tags(self._markup)

    @property
    def rows(self):
        """Those of all the tables, as lists of cells."""
        return [
            [_without_tags(cell) for cell in re.findall("<t[dh]>(.*?)</t[dh]>", row)]
            for row in re.findall("<tr>(.*?)</tr>", self._markup)
        ]

    @property
    def scenes(self):
        stages = (each.proto for each in self.app.get("bidi_component"))
        sent = [json.loads(stage.bytes) for stage in stages if stage.component_name == "stage"]
        return [scene for scene in sent if "family" not in scene]

    @property
    def charts(self):
        return [figure["title"] for scene in self.scenes for figure in scene["figures"]]

    def labels(self, figure):
        """The words on the marks of one of the first scene's figures."""
        marks = self.scenes[0]["figures"][figure]["marks"]
        return [line for mark in marks for line in mark.get("text", ())]

    def enter(self, kind, label, value):
        (widget,) = (each for each in getattr(self.app, kind) if each.label == label)
        widget.set_value(value)
        self.run()

    def press(self, label):
        (button,) = (each for each in self.app.button if each.label.startswith(label))
        button.click()
        self.run()


def _without_tags(markup):
    return " ".join(unescape(re.sub("<[^>]*>", " ", markup)).split())
