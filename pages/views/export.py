"""Downloads, and saving the view as a scene of a lesson. Files are made only when asked for."""

from dataclasses import replace

import streamlit as st

from engine import Diagnosis
from engine.export import history_csv, script_zip
from engine.support import count

from ..charts.fit import plotted_rows
from ..charts.lab import lab_scene
from ..shell import text
from ..stage.standalone import standalone_html
from ..state.lessons import Lesson
from ..state.settings import UPLOAD
from ..state.visit import Visit
from .summary import settings_summary


def show(visit: Visit, diagnosis: Diagnosis) -> None:
    """Draw the downloads beside the form that saves a scene."""
    downloads, lesson = st.columns(2, gap="large")
    with downloads:
        _downloads(visit, diagnosis)
    with lesson:
        _lesson(visit, diagnosis)


def _downloads(visit: Visit, diagnosis: Diagnosis) -> None:
    run, workspace, pinned = diagnosis.run, visit.workspace, visit.pinned

    def page() -> str:
        scene = lab_scene(diagnosis, workspace.experiment, pinned=pinned)
        scene = replace(scene, large=workspace.experiment.presenting)
        verdict = diagnosis.verdict.capitalize()
        return standalone_html(scene, verdict, diagnosis.headline, settings_summary(workspace))

    points = count(len(plotted_rows(run.problem)), "training row")
    for label, make, name, about in (
        (
            "Playable page (HTML)",
            page,
            "descent-lab.html",
            f"One file that works offline. It contains the plotted data points ({points}).",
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
        st.download_button(label, make, name, on_click="ignore", icon=":material/download:")
        text.caption(about)
    text.caption("Each chart has its own PNG and SVG buttons.")


def _lesson(visit: Visit, diagnosis: Diagnosis) -> None:
    state = st.session_state

    def save() -> None:
        visit.save_scene(state["scene_question"], state["scene_answer"], str(diagnosis.verdict))

    st.text_input("Question for the room", "What will this run do?", key="scene_question")
    st.text_input(
        "Answer",
        "{verdict}. {headline}",
        key="scene_answer",
        help="Names in braces become the run's numbers, such as {w0}, {optimum0}, {mse}, {floor}, "
        "{condition} and {rate_limit}.",
    )
    st.button("Save this view as a scene", on_click=save)
    if visit.experiment.data == UPLOAD:
        text.caption("A scene keeps the settings but not your file, which it will ask for.")
    if visit.saved_scenes:
        title = st.text_input("Lesson title", "My lesson", key="lesson_title", max_chars=200)
        label = f"Download lesson ({count(len(visit.saved_scenes), 'scene')})"
        content = Lesson(title, visit.saved_scenes).to_toml()
        with st.container(horizontal=True):
            st.download_button(label, content, "lesson.toml", on_click="ignore")
            st.button("Remove last scene", on_click=visit.remove_last_scene)
        text.caption(
            "It is on the Lessons page too, until you leave or reload. Download it to keep it."
        )
