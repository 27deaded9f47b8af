"""A window on the rows, in which a number can be changed or a row removed."""

import streamlit as st

from engine.support import count

from ..shell import text
from ..shell.session import current
from ..state.settings import Edit

WINDOW_ROWS = 200
WINDOW_COLUMNS = 60
FROM_LINE = "from_line"


def row_editor() -> None:
    """The editable table. Its changes become the settings `edits` and `removed`."""
    visit = current()
    experiment, table = visit.experiment, visit.workspace.table
    with st.container(horizontal=True, vertical_alignment="bottom"):
        line = st.number_input("From line", 1, key=FROM_LINE, width=150)
        if experiment.edits or experiment.removed:
            changes = count(len(experiment.edits) + len(experiment.removed), "change")
            st.button(f"Undo {changes}", on_click=lambda: visit.change(edits=(), removed=()))
    names = list(dict.fromkeys([*experiment.features, experiment.target, *table.frame.columns]))
    first = min(int(table.frame.index.searchsorted(line)), len(table.frame) - 1)
    window = table.frame.iloc[first : first + WINDOW_ROWS][names[:WINDOW_COLUMNS]]
    window.attrs = {}
    # A new key forgets the editor's own record of changes, once the experiment has them.
    key = f"editor{hash((table.digest, first, tuple(names), visit.refusal))}"

    def apply() -> None:
        entered = st.session_state[key]
        cells = {(edit.line, edit.column): edit.value for edit in experiment.edits}
        for row, values in entered["edited_rows"].items():
            cells |= {(int(window.index[row]), name): value for name, value in values.items()}
        if None in cells.values():
            visit.refuse("A cell needs a number. To leave a row out, tick it and press Delete.")
            return
        edits = [Edit(line, value, name) for (line, name), value in cells.items()]
        removed = [*experiment.removed, *window.index[entered["deleted_rows"]].tolist()]
        visit.change(edits=edits, removed=removed)

    st.data_editor(
        window,
        key=key,
        on_change=apply,
        num_rows="delete",
        disabled=["_index", *(name for name in names[:WINDOW_COLUMNS] if name in table.unusable)],
        column_config={"_index": st.column_config.NumberColumn("Line")},
        height=300,
        row_height=28,
        alt="The rows of the table, by line number",
    )
    more = f" The first {WINDOW_COLUMNS} columns are shown." if len(names) > WINDOW_COLUMNS else ""
    text.caption(
        "Type over a number, or tick a row and press Delete, and the run follows. "
        f"Click a point in the chart to find its row.{more}"
    )
