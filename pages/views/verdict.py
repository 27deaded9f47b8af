"""The verdict at the top of a page, and the Fix beside it."""

from typing import Any

import streamlit as st

from engine import Diagnosis, Verdict

from ..charts.style import VERDICT_COLORS
from ..shell import text
from ..shell.session import current
from ..shell.text import Html


def chip(verdict: Verdict) -> Html:
    """The verdict's word, in its colour."""
    color = VERDICT_COLORS[verdict]
    return Html(f'<b class="dl-word" style="--tone:{color}">{verdict.capitalize()}</b>')


def headline(diagnosis: Diagnosis) -> None:
    """Draw the verdict and its one-sentence reason."""
    sentence = text.tag("span", chip(diagnosis.verdict), " ", diagnosis.headline, role="status")
    text.write(sentence, style="dl-headline")


def fix(diagnosis: Diagnosis, words: Any) -> None:
    """The button here, and what it will do in `words`. It may search a while, so draw it last."""
    visit = current()
    if visit.last_change.before_fix:
        st.button("Undo", on_click=visit.undo_fix, icon=":material/undo:")
    elif remedy := diagnosis.remedy:
        st.button(
            f"Fix: {remedy.label}", on_click=visit.apply_fix, type="primary", key="fix_button"
        )
        with words:
            text.write(remedy.sentence, style="dl-remedy")
    elif diagnosis.verdict is not Verdict.CONVERGED:
        with words:
            text.caption("No change that we tried made this run converge.")
