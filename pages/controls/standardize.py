"""One click from a narrow valley to the same data, standardized."""

import streamlit as st

from engine.analysis import ILL_CONDITIONED

from ..shell.session import current

WORTHWHILE = 10  # the factor by which standardizing must lower the condition number


def standardize_button() -> None:
    """Drawn only where the valley is narrow, and standardizing widens it."""
    visit = current()
    problem = visit.workspace.problem
    now = problem.spectrum.condition_number
    if now < ILL_CONDITIONED:
        return
    then = visit.workspace.but(scaling="standard").problem.spectrum.condition_number
    if WORTHWHILE * then < now:
        st.button(
            "Try it standardized", on_click=lambda: visit.change(scaling="standard"), type="primary"
        )
