"""The changes of rate in mid-run."""

from functools import partial

import streamlit as st

from engine.support import count, format_exact

from ..shell import text
from ..shell.session import current


def rate_changes_control(place: str = "sidebar") -> None:
    """A line for each change, with a button that removes it."""
    visit = current()
    changes = visit.experiment.changes
    for i, (after, rate) in enumerate(changes):
        with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
            text.caption(f"After {count(after, 'step')}, rate {format_exact(rate)}")
            st.button(
                "Remove",
                key=f"remove_change_{place}_{i}",
                on_click=partial(visit.change, changes=changes[:i] + changes[i + 1 :]),
                type="tertiary",
            )
