"""The warning that converging overfits, and what was seen to do better."""

import streamlit as st

from engine import Diagnosis

from ..shell import text
from ..shell.session import current


def overfit_notice(diagnosis: Diagnosis) -> None:
    """Nothing, unless it overfits. Finding out may run descents, so draw it after the stage."""
    if not diagnosis.overfitting:
        return
    offers = diagnosis.against_overfitting
    text.notice(" ".join([diagnosis.overfitting, *(offer.sentence for offer in offers)]))
    with st.container(horizontal=True, gap="xsmall"):
        for i, offer in enumerate(offers):
            st.button(
                offer.label,
                key=f"against_overfitting_{i}",
                on_click=current().apply_offer,
                args=(offer.changes,),
            )
