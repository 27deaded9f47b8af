"""A box for typed or pasted rows, which are then read as an upload is."""

import streamlit as st

from ..shell.session import current

KEY = "typed_rows"


def typed_rows_control() -> None:
    """The rows stay in the box, so that they can be corrected or added to."""
    visit = current()
    st.session_state.setdefault(KEY, visit.typed_rows)
    st.text_area(
        "Rows", placeholder="x, y\n1, 2\n2, 4\n3, 6", key=KEY, height=150, persist_state="session"
    )
    st.button("Use these rows", on_click=lambda: visit.type_rows(st.session_state[KEY]))
