"""Why the run ended as it did, for a first-year student."""

import streamlit as st

from engine import Diagnosis

from ..charts.details import directions_figure
from ..charts.lab import follower
from ..shell import text
from ..shell.staging import stage
from ..shell.text import paragraph
from ..state.visit import Visit


def show(visit: Visit, diagnosis: Diagnosis) -> None:
    """The explanation, beside the error in each direction."""
    words, picture = st.columns([6, 5], gap="medium")
    with words:
        text.write(*(paragraph(lead, rest) for lead, rest in diagnosis.explanation.items()))
    with picture:
        log = visit.experiment.log_steps
        scene = follower(diagnosis, visit.cursor, lambda f: [directions_figure(diagnosis, f, log)])
        stage(scene, "why_stage")
