"""A way to give a column another name."""

import streamlit as st

from ..shell.session import current
from ..state.renaming import new_names, with_name
from .widgets import bound

WIDTH = 220


def rename_control() -> None:
    """A list of the file's columns, and a box that holds the chosen one's name on the page."""
    visit = current()
    renames = visit.experiment.renames
    names = new_names(visit.workspace.table_as_read.frame.columns, renames)
    bar, below = st.container(horizontal=True, vertical_alignment="bottom"), st.container()
    with bar:
        column = st.selectbox("Rename a column", list(names), width=WIDTH)
        bound(
            st.text_input,
            f"rename_{hash(column)}",
            names[column],
            lambda new: visit.change(renames=with_name(renames, column, new)),
            "Its name",
            refusal_in=below,
            help="Empty the box to get the file's name back.",
            autocomplete="off",
            width=WIDTH,
        )
