"""How the file is read: what was found, and a way to overrule each part."""

from collections.abc import Mapping
from typing import Any

import streamlit as st

from engine import Reading, Table
from engine.reading import ENCODINGS, SEPARATORS

from ..shell.session import current
from ..state.settings import SETTINGS
from ..state.workspace import Upload, Workspace
from .widgets import bound

FOUND = "found"
WIDTH = 175  # two fit a phone


def reading_controls(workspace: Workspace, table: Table | None) -> None:
    """A control for each part of the reading. `table` is None if the file could not be read."""
    found, sheets = (table.reading, table.sheets) if table else (Reading(), ())
    lists: dict[str, Mapping[Any, str]] = {"sheet": {name: name for name in sheets}}
    if not sheets:
        lists = {"encoding": ENCODINGS, "separator": SEPARATORS}
    lists |= {"decimal": {".": "Point", ",": "Comma"}}
    lists |= {"day_first": {True: "Day first", False: "Month first"}}
    with st.container(horizontal=True):
        for name, labels in lists.items():
            _override(name, labels, getattr(workspace.experiment, name), getattr(found, name))
        setting, visit = SETTINGS["header_row"], current()
        bound(
            st.text_input,
            "header_row",
            setting.kind.text(workspace.experiment.header_row),
            lambda typed: visit.reread(header_row=typed),
            setting.label,
            placeholder=f"Auto: {found.header_row or 'none'}" if table else "Auto",
            help=setting.help,
            width=WIDTH,
        )


def _override(name: str, labels: Mapping[Any, str], chosen: Any, found: Any) -> None:
    visit = current()
    detected = chosen is None and found is not None
    options = {FOUND: f"Auto: {labels.get(found, found)}" if detected else "Auto", **labels}
    bound(
        st.selectbox,
        name,
        FOUND if chosen is None else chosen,
        lambda value: visit.reread(**{name: None if value == FOUND else value}),
        SETTINGS[name].label,
        options=list(options | ({} if chosen is None else {chosen: labels.get(chosen, chosen)})),
        format_func=lambda value: options.get(value, value),
        width=WIDTH,
    )


def paste_control() -> None:
    """A box for typed or pasted rows, which are then treated as an upload."""

    def use() -> None:
        current().receive(Upload("typed rows", st.session_state["typed_rows"].encode()))

    with st.form("typing", border=False):
        st.text_area("Rows", placeholder="x, y\n1, 2\n2, 4\n3, 6", key="typed_rows", height=150)
        st.form_submit_button("Use these rows", on_click=use)
