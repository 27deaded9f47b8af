"""Check my run: the weights from a student's own code, against these settings."""

import streamlit as st

from engine import Diagnosis, InputError
from engine.support import listing

from ..shell import text
from ..state.visit import Visit
from .summary import settings_summary


def show(visit: Visit, diagnosis: Diagnosis) -> None:
    """Ask for a student's final weights, and say whether and why they differ from ours."""
    names = listing(diagnosis.run.problem.design.names, 6)
    text.write(
        "Set the columns, rate, steps and loss (under More) to those of your own code. "
        f"Then paste the weights that it ended with, for {names}. nan and inf are fine."
    )
    pasted = st.text_input(
        "Your weights",
        key="pasted_weights",
        max_chars=20_000,
        autocomplete="off",
        persist_state="session",
    )
    text.caption(settings_summary(visit.workspace))
    if not pasted.strip():
        return
    try:
        key = ("check", diagnosis, pasted)
        answer = visit.workspace.remember(key, lambda: diagnosis.check_weights(pasted))
    except InputError as error:
        text.refusal(str(error))
    else:
        text.write(text.paragraph(answer.lead, answer.sentence), style="dl-notice")
