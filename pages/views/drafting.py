"""Saving the Lab's picture as a scene, and downloading the scenes as a lesson."""

import streamlit as st

from engine import InputError
from engine.support import count, listing

from ..controls.widgets import bound
from ..shell import text
from ..state.lessons import MAX_TABLES_MB, table_name
from ..state.visit import Visit


def scene_form(visit: Visit) -> None:
    """The question, the answer and Save; then the lesson so far."""
    state = st.session_state

    def save() -> None:
        try:
            visit.save_scene(state["scene_question"], state["scene_answer"])
        except InputError as error:
            state["scene_refusal"] = f"The scene was not saved. {error}"

    st.text_input(
        "Question for the room",
        "What will this run do?",
        key="scene_question",
        persist_state="session",
    )
    st.text_input(
        "Answer",
        "{verdict}. {headline}",
        key="scene_answer",
        help="Names in braces become the run's numbers, such as {w0}, {optimum0}, {mse}, {floor}, "
        "{condition} and {rate_limit}.",
        persist_state="session",
    )
    st.button("Save this view as a scene", on_click=save)
    with st.container():
        if refusal := state.pop("scene_refusal", ""):
            text.refusal(refusal)
    if visit.draft.scenes:
        _lesson(visit)


def _lesson(visit: Visit) -> None:
    draft = visit.draft
    # Sent as it is typed, since a click on Download does not wait for the box.
    bound(
        st.text_input,
        "title",
        draft.title,
        visit.name_draft,
        "Lesson title",
        max_chars=200,
        live="0ms",
    )
    carry = bool(draft.tables) and st.checkbox(
        "Put my tables in the lesson file",
        key="carry_tables",
        help="Then one file is the whole lesson, and whoever has it can read all of those tables.",
        persist_state="session",
    )
    if missing := [table_name(key) for key in draft.missing_tables]:
        text.caption(
            f"The lesson will ask for {listing(missing)}. It can carry only tables that are "
            f"uploaded now, up to {MAX_TABLES_MB} MB in all."
        )
    elif draft.tables and not carry:
        text.caption(
            "Without them, the lesson holds your settings and edits, and asks for the file."
        )

    def content() -> str:
        return (visit.draft if carry else visit.draft.without_tables()).to_toml()

    with st.container(horizontal=True):
        label = f"Download lesson ({count(len(draft.scenes), 'scene')})"
        st.download_button(label, content, "lesson.toml", on_click="ignore")
        st.button("Remove last scene", on_click=visit.remove_last_scene)
    text.caption("It is on the Lessons page too. This browser keeps its scenes, but never a table.")
