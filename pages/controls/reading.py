"""How the file is read: what was found, and a way to overrule each part."""

from collections.abc import Callable, Mapping
from typing import Any

import streamlit as st

from engine import Reading, Table
from engine.reading import ENCODINGS, SEPARATORS

from ..shell import text
from ..shell.session import current
from ..state.settings import DECIMAL, SETTINGS
from ..state.workspace import READING_SETTINGS, Workspace
from .widgets import bound, number_box

FOUND = "found"
WIDTH = 152  # two fit a phone


def reading_controls(workspace: Workspace, table: Table | None) -> None:
    """A control for each part of the reading. `table` is None if the file could not be read."""
    for warning in table.warnings if table else ():
        text.notice(warning)
    with st.expander("How the file is read", expanded=_needs_attention(workspace, table)):
        _controls(workspace, table)


def encoding_control(workspace: Workspace) -> None:
    """The encoding that was taken, unless it is UTF-8: a wrong one garbles the columns' names."""
    chosen, found = workspace.experiment.encoding, workspace.table.reading.encoding
    if found not in (None, "utf_8"):
        _override("encoding", ENCODINGS, chosen, found, current().change, key="names_encoding")
        text.caption("The file is not UTF-8. If its names look wrong, try another encoding.")


def _needs_attention(workspace: Workspace, table: Table | None) -> bool:
    """Whether the file failed, offers a choice, or is already read in a chosen way."""
    if table is None or len(table.usable) < 2 or len(table.sheets) > 1:
        return True
    is_overruled = Reading(**workspace.but(put_back=()).pick(READING_SETTINGS)) != Reading()
    return is_overruled or bool(table.undecided) or table.reading.encoding not in (None, "utf_8")


def _controls(workspace: Workspace, table: Table | None) -> None:
    visit, experiment = current(), workspace.experiment
    found, sheets = (table.reading, table.sheets) if table else (Reading(), ())
    lists: dict[str, Mapping[Any, str]] = {}
    if sheets:
        lists["sheet"] = {name: name for name in sheets}
    if found.encoding or not table:
        lists |= {"encoding": ENCODINGS, "separator": SEPARATORS}
    lists["decimal"] = DECIMAL.labels
    lists["day_first"] = {True: "Day first", False: "Month first"}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        for name, labels in lists.items():
            chosen, taken = getattr(experiment, name), getattr(found, name)
            _override(name, labels, chosen, taken, visit.reread, key=name, width=WIDTH)
        setting = SETTINGS["header_row"]
        number_box(
            "header_row",
            setting.kind,
            experiment.header_row,
            lambda line: visit.reread(header_row=line),
            setting.label,
            placeholder=f"Auto: {found.header_row or 'none'}" if table else "Auto",
            help=setting.help,
            width=WIDTH,
        )
        bound(
            st.toggle,
            "sideways",
            experiment.sideways,
            # Lines then count columns, so those that were chosen no longer apply.
            lambda on: visit.reread(sideways=on, header_row=None, put_back=()),
            SETTINGS["sideways"].label,
        )


def _override(
    name: str,
    labels: Mapping[Any, str],
    chosen: Any,
    found: Any,
    apply: Callable[..., None],
    key: str,
    **layout: Any,
) -> None:
    detected = chosen is None and found is not None
    options = {FOUND: f"Auto: {labels.get(found, found)}" if detected else "Auto", **labels}
    bound(
        st.selectbox,
        key,
        FOUND if chosen is None else chosen,
        lambda value: apply(**{name: None if value == FOUND else value}),
        SETTINGS[name].label,
        options=list(options | ({} if chosen is None else {chosen: labels.get(chosen, chosen)})),
        format_func=lambda value: options.get(value, value),
        **layout,
    )
