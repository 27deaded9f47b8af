"""Lessons: each scene asks the room a question, then reveals the run."""

import streamlit as st

from engine import InputError

from .charts.slides import PLANE, WAITING, answer_of, as_slide, picture_of, subject_of
from .controls.source import uploader
from .controls.typed_rows import typed_rows_control
from .controls.widgets import bound
from .shell import text
from .shell.session import current
from .shell.staging import stage
from .stage.scene import Scene
from .stage.standalone import standalone_html
from .state.bookmarks import LOADED, SAVED, Bookmark, turned
from .state.examples import example_on
from .state.lessons import (
    MAX_LESSON_MB,
    Lesson,
    LessonScene,
    is_table,
    lesson_at,
    lesson_paths,
    table_name,
)
from .state.placeholders import filled
from .state.uploads import TYPED
from .state.visit import Visit
from .state.workspace import NeedsUploadError, Upload, Workspace
from .views.deck import deck_of
from .views.review import code_pair
from .views.verdict import chip

LONGEST_NAME = 60  # of a lesson, as a message quotes it
PLACES = {"lab": "in the Lab", "saddle": "on the Saddle page", "check": "in Check my loop"}


def page() -> None:
    """Draw the bookmarked scene: its question and, once revealed, its answer and run."""
    visit = current()
    lessons, faults = _library(visit)
    name = next(iter(lessons)) if visit.bookmark.lesson is None else visit.bookmark.lesson
    if not visit.experiment.presenting:
        with st.sidebar:
            _choose(visit, lessons, name, faults)
    if name not in lessons:
        missing = f"There is no lesson named “{name[:LONGEST_NAME]}” here."
        text.refusal(faults.get(name, f"{missing} If it is yours, load its file."))
        return

    lesson, last_slides = lessons[name], {key: each.last_slide for key, each in lessons.items()}
    here = Bookmark(name, min(visit.bookmark.slide, lesson.last_slide))
    visit.keep_bookmark(here)

    def turn(by: int) -> None:
        visit.turn_to(turned(visit.bookmark, int(by), last_slides))

    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        text.caption(f"{lesson.title} · scene {here.scene_index + 1} of {len(lesson.scenes)}")
        first, last = (turned(here, by, last_slides) == here for by in (-1, 1))
        st.button("Back", on_click=turn, args=[-1], disabled=first, size="small")
        label = "Next" if here.revealed else "Reveal"
        st.button(
            label, "next", on_click=turn, args=[1], disabled=last, type="primary", size="small"
        )
        opener = st.container(width="content")

    scene, words = lesson.scenes[here.scene_index], st.container(gap="xsmall")
    try:
        with words:
            upload = lesson.tables.get(scene.table) or _own_table(visit, scene)
            picture = _scene(visit, scene, upload, here.revealed)
    except InputError as error:
        picture = Scene("", [])  # which still takes the keys
        with words:
            _failure(scene, error)
    else:
        opener.button(
            f"Open {PLACES[scene.page]}",
            on_click=visit.open_scene,
            args=[scene, upload],
            size="small",
        )
    stage(as_slide(picture, here), "lesson_stage", turn=turn)


def _library(visit: Visit) -> tuple[dict[str, Lesson], dict[str, str]]:
    """The lessons that open and the faults of those that do not, each by its name."""
    lessons, faults = {}, {}
    for name, path in lesson_paths().items():
        try:
            lessons[name] = lesson_at(path)
        except InputError as error:
            faults[name] = f"{name}: {error}"
    if visit.own_lesson:
        lessons[LOADED] = visit.own_lesson
    if visit.draft.scenes:
        lessons[SAVED] = visit.draft
    return lessons, faults


def _choose(visit: Visit, lessons: dict[str, Lesson], name: str, faults: dict[str, str]) -> None:
    def load() -> None:
        if file := st.session_state["lesson_file"]:
            visit.load_lesson(file.name, file.getvalue())

    titles = {key: f"{n}. {lesson.title}" for n, (key, lesson) in enumerate(lessons.items(), 1)}
    titles.setdefault(name, "Choose a lesson")
    pick = {"options": list(titles), "format_func": titles.get}
    bound(st.selectbox, "lesson", name, lambda key: visit.turn_to(Bookmark(key)), "Lesson", **pick)
    text.caption("→ or Page Down reveals and goes on, ← or Page Up goes back, and space plays.")
    if name in lessons:
        _download(visit, lessons[name])
    st.file_uploader(
        "Load a lesson file", key="lesson_file", on_change=load, max_upload_size=MAX_LESSON_MB
    )
    text.caption("To make one, use “Save this view as a scene” under Share in the Lab.")
    for other in faults.keys() - {name}:
        text.refusal(faults[other])


def _download(visit: Visit, lesson: Lesson) -> None:
    st.download_button(
        "Lesson as one page (HTML)",
        lambda: standalone_html(deck_of(lesson, visit.table_for)[0]),
        "lesson.html",
        on_click="ignore",
        icon=":material/download:",
        help="It plays offline, and contains the answers and the plotted data points.",
    )


def _own_table(visit: Visit, scene: LessonScene) -> Upload | None:
    upload = visit.table_for(scene)
    if upload and scene.table and not is_table(scene.table, upload):
        text.caption(f"{upload.name} has changed since this scene was saved.")
    return upload


def _scene(visit: Visit, scene: LessonScene, upload: Upload | None, revealed: bool) -> Scene:
    """Write the question and the answer, and give the picture."""
    workspace = scene.workspace(upload)
    cursor = scene.step if visit.cursor is None else visit.cursor
    picture = picture_of(scene, upload, revealed, cursor)
    plane_is_aside = scene.page == "lab" and subject_of(workspace.experiment) != PLANE
    style = "dl-question dl-plane-aside" if plane_is_aside else "dl-question"
    text.write(filled(scene.question, scene.page, workspace, scene.example), style=style)
    _answer(scene, workspace, revealed)
    if scene.page == "check":
        example = example_on(workspace, scene.example)
        if revealed:
            code_pair(example.review)
        else:
            text.write(example.clue, style="dl-formula")
    return picture


def _failure(scene: LessonScene, error: InputError) -> None:
    if isinstance(error, NeedsUploadError) and table_name(scene.table) == TYPED:
        text.refusal("This scene needs rows that were typed, and the lesson does not carry them.")
        typed_rows_control()
    elif isinstance(error, NeedsUploadError):
        text.refusal(
            f"This scene needs {scene.file_name}, which the lesson does not carry. Upload it here."
        )
        uploader()
    else:
        text.refusal(f"This scene cannot be shown. {error}")


def _answer(scene: LessonScene, workspace: Workspace, revealed: bool) -> None:
    if not revealed:
        text.write(WAITING, style="dl-answer dl-waiting")
        return
    verdict, words = answer_of(scene, workspace)
    text.write(*([chip(verdict), " "] if verdict else []), words, style="dl-answer")
