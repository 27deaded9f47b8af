"""The Share view: the link, downloads and making a lesson. Files are made only when asked for."""

import streamlit as st

from engine import Diagnosis
from engine.export import history_csv, script_zip
from engine.support import count

from ..charts.fit import plotted_rows
from ..shell import text
from ..stage.standalone import standalone_html
from ..state.visit import Visit
from .drafting import scene_form
from .explorable import explorable
from .joining import joining

BUTTON_WIDTH = 200


def show(visit: Visit, diagnosis: Diagnosis) -> None:
    """Draw the downloads beside the form that saves a scene."""
    downloads, lesson = st.columns(2, gap="large")
    with downloads:
        text.write(text.paragraph("Link.", "It holds the settings, but never your file."))
        joining(visit)
        text.write(text.tag("b", "Files"))
        _downloads(visit, diagnosis)
    with lesson:
        text.write(text.tag("b", "Make a lesson"))
        scene_form(visit)


def _downloads(visit: Visit, diagnosis: Diagnosis) -> None:
    run, workspace, cursor, pinned = diagnosis.run, visit.workspace, visit.cursor, visit.pinned

    def page() -> str:
        return standalone_html(explorable(workspace, cursor, pinned))

    points = count(len(plotted_rows(run.problem)), "training row")
    for label, make, name, about in (
        (
            "Playable page (HTML)",
            page,
            "descent-lab.html",
            "One file to explore offline: other rates, scalings, optimizers and Fix. "
            f"It contains the plotted data points ({points}).",
        ),
        (
            "History (CSV)",
            lambda: history_csv(run),
            "history.csv",
            f"Weights, gradients and MSE at {len(run.history.steps):,} steps.",
        ),
        (
            "NumPy script (ZIP)",
            lambda: script_zip(run),
            "descent.zip",
            "A short script that repeats this run, with all the cleaned training rows.",
        ),
    ):
        with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
            icon = ":material/download:"
            st.download_button(label, make, name, on_click="ignore", icon=icon, width=BUTTON_WIDTH)
            text.caption(about)
    text.caption("To save one chart as PNG or SVG, open the ⋯ menu beside its title.")
