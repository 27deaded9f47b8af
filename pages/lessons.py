"""Lessons: each scene asks the room a question, then reveals the run."""

from dataclasses import replace

import streamlit as st

from engine import InputError

from .charts.lab import lab_scene
from .charts.review import review_scene
from .charts.saddle import saddle_scene
from .charts.style import GREEN
from .controls.source import uploader
from .controls.typed_rows import typed_rows_control
from .controls.widgets import bound
from .shell import text
from .shell.session import current
from .shell.staging import stage
from .stage.scene import Scene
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
from .state.settings import Experiment
from .state.visit import TYPED, Visit
from .state.workspace import NeedsUploadError, Upload, Workspace
from .views.review import code_pair, first_lines
from .views.verdict import chip

LONGEST_NAME = 60  # of a lesson, as a message quotes it
PLACES = {"lab": "in the Lab", "saddle": "on the Saddle page", "check": "in Check my loop"}
CLUE_LINES = 3  # of an example's output, shown with the question
CURVE, PLANE, FIT = range(3)  # the figures of the Lab's scene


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
    stage(_as_slide(picture, here), "lesson_stage", turn=turn)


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
    st.file_uploader(
        "Load a lesson file", key="lesson_file", on_change=load, max_upload_size=MAX_LESSON_MB
    )
    text.caption("To make one, use “Save this view as a scene” under Share in the Lab.")
    for other in faults.keys() - {name}:
        text.refusal(faults[other])


def _own_table(visit: Visit, scene: LessonScene) -> Upload | None:
    upload = visit.table_for(scene)
    if upload and scene.table and not is_table(scene.table, upload):
        text.caption(f"{upload.name} has changed since this scene was saved.")
    return upload


def _scene(visit: Visit, scene: LessonScene, upload: Upload | None, revealed: bool) -> Scene:
    """Write the question and the answer, and give the picture."""
    workspace = scene.workspace(upload)
    style = "dl-question"
    cursor = scene.step if visit.cursor is None else visit.cursor
    if scene.page == "saddle":
        picture = saddle_scene(workspace.experiment, cursor, concealed=not revealed)
        if "{full_" in scene.answer and "{single_" not in scene.answer:
            picture = _without_single_rows(picture)
    elif scene.page == "check":  # both paths are the clue, so they are not concealed
        review = example_on(workspace, scene.example).review
        picture = review_scene(review, workspace.experiment, cursor)
    else:
        pinned = scene.pinned_workspace(upload)
        beside = pinned.diagnosis if pinned else None
        picture = lab_scene(workspace.diagnosis, workspace.experiment, cursor, beside, not revealed)
        if (subject := _subject(workspace.experiment)) != PLANE:
            picture, style = _with_large(picture, subject), "dl-question dl-plane-aside"
    text.write(filled(scene.question, scene.page, workspace, scene.example), style=style)
    _answer(scene, workspace, revealed)
    if scene.page == "check":
        example = example_on(workspace, scene.example)
        if revealed:
            code_pair(example.review)
        else:
            first_lines(example.log, CLUE_LINES)
    return picture


def _subject(experiment: Experiment) -> int:
    """The figure that a scene is about, as its settings show."""
    if experiment.curve != "mse":
        return CURVE
    return FIT if experiment.holdout else PLANE


def _with_large(picture: Scene, subject: int) -> Scene:
    """The figures swap places, because a stage keeps its large place from scene to scene."""
    figures = list(picture.figures)
    figures[PLANE], figures[subject] = figures[subject], figures[PLANE]
    return replace(picture, figures=figures)


def _without_single_rows(picture: Scene) -> Scene:
    """The saddle's full batch alone, so that the other run can be a later scene's answer."""
    figures = [
        replace(
            figure,
            alt=f"{figure.title}, for the full batch.",
            marks=[mark for mark in figure.marks if mark.color != GREEN],
            legend=[key for key in figure.legend if key.color != GREEN],
        )
        for figure in picture.figures
    ]
    return replace(picture, figures=figures, readout=picture.readout[:-1])


def _failure(scene: LessonScene, error: InputError) -> None:
    if isinstance(error, NeedsUploadError) and table_name(scene.table) == TYPED:
        text.refusal("This scene needs rows that were typed, and the lesson does not carry them.")
        typed_rows_control()
    elif isinstance(error, NeedsUploadError):
        file = table_name(scene.table) or "a file of your own"
        text.refusal(f"This scene needs {file}, which the lesson does not carry. Upload it here.")
        uploader()
    else:
        text.refusal(f"This scene cannot be shown. {error}")


def _answer(scene: LessonScene, workspace: Workspace, revealed: bool) -> None:
    if not revealed:
        text.write("What do you expect? Press → or Reveal.", style="dl-answer dl-waiting")
        return
    parts = [filled(scene.answer, scene.page, workspace, scene.example)]
    if scene.page == "lab":
        verdict = workspace.diagnosis.verdict
        if scene.verdict not in ("", verdict):
            parts.append(f" (This scene was written for a run that is {scene.verdict}.)")
        if "{verdict}" not in scene.answer:
            parts = [chip(verdict), " ", *parts]
    text.write(*parts, style="dl-answer")


def _as_slide(picture: Scene, here: Bookmark) -> Scene:
    """Without controls, and under names of its own, so that no zoom or step is carried over."""
    place = f"{here.lesson}:{here.scene_index}"
    figures = [
        replace(figure, options=(), pointer="zoom", layout=figure.layout | {"meta": place})
        for figure in picture.figures
    ]
    return replace(picture, id=place + picture.id, figures=figures, turns_pages=True)
