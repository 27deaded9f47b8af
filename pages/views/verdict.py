"""A verdict's word, and the Fix."""

import streamlit as st

from engine import Diagnosis, Verdict

from ..charts.style import VERDICT_COLORS
from ..shell import text
from ..shell.session import current
from ..shell.text import Html

NO_FIX = "No change that we tried made this run converge."


def chip(verdict: Verdict) -> Html:
    """The verdict's word, in its colour."""
    color = VERDICT_COLORS[verdict]
    return Html(f'<b class="dl-word" style="--tone:{color}">{verdict.capitalize()}</b>')


def fix(diagnosis: Diagnosis) -> None:
    """The button, and what it will do. It may search a while, so draw it after the picture."""
    visit = current()
    if visit.last_change.before_fix:
        st.button("Undo", on_click=visit.undo_fix, icon=":material/undo:")
    elif remedy := diagnosis.remedy:
        st.button(f"Fix: {remedy.label}", on_click=visit.apply_fix, type="primary")
        text.write(remedy.sentence, style="dl-remedy")
    elif diagnosis.verdict is not Verdict.CONVERGED:
        text.caption(NO_FIX)
    if diagnosis.verdict is Verdict.CONVERGED and diagnosis.overfitting:
        text.write(diagnosis.overfitting, style="dl-remedy dl-warning")
