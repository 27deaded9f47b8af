"""A window on the rows, in which a number can be changed or a row removed."""

import pandas as pd
import streamlit as st

from engine import InputError
from engine.support import VALUE, Whole, count, format_exact, read_typed

from ..shell import text
from ..shell.session import current
from ..state.columns import source_columns
from ..state.settings import LINE, Edit
from .widgets import attempt, number_box, refusal_of

WINDOW_ROWS = 200
WINDOW_COLUMNS = 60
# Keys of the session
FROM_LINE = "from_line"
LINE_IS_OF = "from_line_table"
GRID_ENTRIES = "grid_entries"
GRID = "grid"


def show_line(line: int) -> None:
    """Make the window start at this line of the table on screen."""
    # As if it were typed, so that it also replaces a refused entry in the box.
    attempt(FROM_LINE, lambda: st.session_state.update({FROM_LINE: line}))


def _first_line() -> int:
    """Where the window starts. Another table starts at its top; an edited one stays put."""
    state, digest = st.session_state, current().workspace.table_as_read.digest
    if state.get(LINE_IS_OF) != digest:
        state[LINE_IS_OF], state[FROM_LINE] = digest, 1
    return state[FROM_LINE]


def row_editor() -> None:
    """The editable table. Its changes become the settings `edits` and `removed`."""
    visit, state, line = current(), st.session_state, _first_line()
    experiment, table = visit.experiment, visit.workspace.table
    bar, messages = st.container(horizontal=True, vertical_alignment="bottom"), st.container()
    with bar:
        kind = Whole(1, LINE.high)
        number_box(FROM_LINE, kind, line, show_line, "From line", width=150, refusal_in=messages)
        if experiment.has_row_changes:
            changes = count(len(experiment.edits) + len(experiment.removed), "change")
            st.button(f"Undo {changes}", on_click=lambda: visit.change(edits=(), removed=()))
    used = source_columns(table, [*experiment.features, experiment.target])
    names = list(dict.fromkeys([*used, *table.frame.columns]))
    first = min(int(table.frame.index.searchsorted(line)), len(table.frame) - 1)
    window = table.frame.iloc[first : first + WINDOW_ROWS][names[:WINDOW_COLUMNS]]
    window.attrs = {}
    editable = [name for name in window.columns if name not in table.unusable]
    # A new key forgets the editor's own record of changes, once they are taken or refused.
    key = f"editor{hash((table.digest, first, tuple(names), state.get(GRID_ENTRIES)))}"

    def apply() -> None:
        entered, state[GRID_ENTRIES] = state[key], state.get(GRID_ENTRIES, 0) + 1
        cells = {(edit.line, edit.column): edit.value for edit in experiment.edits}
        for row, values in entered["edited_rows"].items():
            at = int(window.index[row])
            cells |= {(at, name): _cell(typed, at, name) for name, typed in values.items()}
        edits = [Edit(line, value, name) for (line, name), value in cells.items()]
        removed = [*experiment.removed, *window.index[entered["deleted_rows"]].tolist()]
        visit.change(edits=edits, removed=removed)

    # The grid's own number cells drop a decimal comma or an exponent, so these cells hold text.
    st.data_editor(
        _as_text(window, editable),
        key=key,
        on_change=lambda: attempt(GRID, apply),
        num_rows="delete",
        disabled=["_index", *(name for name in window.columns if name not in editable)],
        column_config={"_index": st.column_config.NumberColumn("Line")}
        | {name: st.column_config.TextColumn(alignment="right") for name in editable},
        height=300,
        row_height=28,
        alt="The rows of the table, by line number",
    )
    if refusal := refusal_of(GRID):
        text.refusal(refusal)
    more = f" The first {WINDOW_COLUMNS} columns are shown." if len(names) > WINDOW_COLUMNS else ""
    text.caption(
        "Type over a number, or tick a row and press Delete, and the run follows. "
        f"Click a point in the chart to find its row.{more}"
    )


def _as_text(window: pd.DataFrame, names: list[str]) -> pd.DataFrame:
    shown = window.copy()
    for name in names:
        shown[name] = window[name].map(format_exact, na_action="ignore").astype("string")
    return shown


def _cell(typed: str | None, line: int, column: str) -> float:
    if not typed or typed.isspace():
        raise InputError("A cell needs a number. To leave a row out, tick it and press Delete.")
    return read_typed(VALUE, f"{column} on line {line:,}", typed)
