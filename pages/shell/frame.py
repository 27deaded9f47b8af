"""What is around every page: style, the Present switch, messages and progress."""

import time
from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st

from engine import InputError, watching

from ..controls.source import sum_question
from ..controls.widgets import switch
from ..state.visit import Visit
from . import text
from .keeper import keep_in_browser
from .session import current, write_link

PROGRESS_AFTER_SECONDS = 0.4
PROGRESS_EVERY_SECONDS = 0.1


@cache
def _file(name: str) -> str:
    return Path(__file__).with_name(name).read_text(encoding="utf-8")


def show(page: Any, pages: Mapping[str, Any]) -> None:
    """Run `page` inside the frame. `pages`, by URL path, are those that it may switch to."""
    st.set_page_config(f"{page.title} · Descent Lab", _file("logo.svg"), "wide")
    visit = current()
    if destination := visit.take_destination():
        st.switch_page(pages[destination])
    visit.enter_page(page.title)

    st.logo(_file("logo.svg"), size="large")
    styles = _file("style.css") + _file("pages.css")
    if visit.experiment.presenting:
        styles += _file("presenting.css")
    st.html(f"<style>{styles}</style>")
    with st.container(key="present"):
        switch("presenting")
    with st.container(key="progress"):
        bar = st.empty()
    # Always there, so that a message does not shift the stage's place and have it rebuilt.
    with st.container(key="messages", horizontal=True, wrap=False, gap="xsmall"):
        _messages(visit)
    with st.container(key="keeping"):
        keep_in_browser(visit)
    try:
        with watching(_progress(bar)):
            with st.container(horizontal=True, vertical_alignment="center"):
                if visit.workspace.has_data and page.url_path not in ("lessons", "saddle"):
                    sum_question(visit.workspace)
            page.run()
    except InputError as error:
        text.refusal(str(error))
    bar.empty()
    write_link(visit.to_link(with_bookmark=page.url_path == "lessons"))


def _messages(visit: Visit) -> None:
    """They float over the page, so that they are in view however far it is scrolled."""
    if not (visit.refusal or visit.last_change.notes):
        return
    with st.container(gap="xxsmall"):
        if visit.refusal:
            text.refusal(visit.refusal)
        for note in visit.last_change.notes:
            text.notice(note)
    st.button("Close", on_click=visit.dismiss_messages, type="tertiary")


def _progress(bar: Any) -> Callable[[float], None]:
    """Drawing the bar is also where Streamlit abandons this run, once a setting has changed."""
    due = time.monotonic() + PROGRESS_AFTER_SECONDS

    def draw(fraction: float) -> None:
        nonlocal due
        if time.monotonic() >= due:
            bar.progress(min(fraction, 1.0), "Working. Change a setting to stop.")
            due = time.monotonic() + PROGRESS_EVERY_SECONDS

    return draw
