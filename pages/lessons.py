"""Lessons: each scene asks the room a question, then reveals the run."""

from collections.abc import Callable
from dataclasses import replace

import streamlit as st

from engine import InputError

from .charts.lab import lab_scene
from .charts.saddle import saddle_scene
from .controls.source import uploader
from .controls.widgets import bound
from .shell import text
from .shell.session import current
from .shell.staging import stage
from .state.lessons import LOADED, SAVED, Bookmark, Lesson, LessonScene, lesson_at, lesson_paths
from .state.placeholders import filled
from .state.settings import SADDLE_SETTINGS
from .state.visit import Visit
from .state.workspace import Workspace
from .views.verdict import chip


def page() -> None:
    """Draw the bookmarked scene: its question and, once revealed, its answer and run."""
    visit = current()
    lessons, faults = _library(visit)
    name = visit.bookmark.lesson
    if name is None:
        name = next(iter(lessons))
    if name not in lessons:
        faults.append(
            f"There is no lesson named “{name[:60]}” here. If it is yours, load its file."
        )
        name = next(iter(lessons))
    lesson = lessons[name]
    here = Bookmark(name, min(visit.bookmark.slide, lesson.last_slide))
    scene, names = lesson.scenes[here.scene_index], list(lessons)
    following = names[names.index(name) + 1 :]

    def turn(by: int) -> None:
        slide = max(min(visit.bookmark.slide, lesson.last_slide) + int(by), 0)
        if slide == lesson.last_slide + 1 and following:
            visit.turn_to(Bookmark(following[0]))
        else:
            visit.turn_to(Bookmark(name, slide))

    visit.keep_bookmark(here)
    if not visit.experiment.presenting:
        with st.sidebar:
            _choose(visit, lessons, name, faults)
    workspace = scene.workspace(visit.workspace.upload)
    if not workspace.has_data:
        uploader()

    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        text.caption(f"{lesson.title} · scene {here.scene_index + 1} of {len(lesson.scenes)}")
        st.button("Back", on_click=turn, args=[-1], disabled=here.slide == 0, size="small")
        last = here.slide == lesson.last_slide and not following
        label = "Next" if here.revealed else "Reveal"
        st.button(
            label, "next", on_click=turn, args=[1], disabled=last, type="primary", size="small"
        )
        where = "in the Lab" if scene.page == "lab" else "on the Saddle page"
        st.button(f"Open {where}", on_click=_open, args=[visit, scene, workspace], size="small")
    text.write(filled(scene.question, scene.page, workspace), style="dl-question")
    _answer(scene, workspace, here.revealed)
    _stage(visit, scene, workspace, here.revealed, turn)


def _open(visit: Visit, scene: LessonScene, workspace: Workspace) -> None:
    if scene.page == "lab":
        visit.adopt(workspace.experiment)
    else:
        visit.change(**workspace.pick(SADDLE_SETTINGS))
    visit.go_to(scene.page)


def _library(visit: Visit) -> tuple[dict[str, Lesson], list[str]]:
    lessons, faults = {}, []
    for name, path in lesson_paths().items():
        try:
            lessons[name] = lesson_at(path)
        except InputError as error:
            faults.append(f"{name}: {error}")
    if visit.own_lesson:
        lessons[LOADED] = visit.own_lesson
    if visit.saved_scenes:
        lessons[SAVED] = Lesson("Your saved scenes", visit.saved_scenes)
    return lessons, faults


def _choose(visit: Visit, lessons: dict[str, Lesson], name: str, faults: list[str]) -> None:
    def load() -> None:
        if file := st.session_state["lesson_file"]:
            visit.load_lesson(file.name, file.getvalue())

    titles = {key: f"{n}. {lesson.title}" for n, (key, lesson) in enumerate(lessons.items(), 1)}
    pick = {"options": list(titles), "format_func": titles.get}
    bound(st.selectbox, "lesson", name, lambda key: visit.turn_to(Bookmark(key)), "Lesson", **pick)
    text.caption("→ or Page Down reveals and goes on, ← or Page Up goes back, and space plays.")
    st.file_uploader("Load a lesson file", key="lesson_file", on_change=load, max_upload_size=1)
    text.caption("To make one, use “Save this view as a scene” under Export in the Lab.")
    for fault in faults:
        text.refusal(fault)


def _answer(scene: LessonScene, workspace: Workspace, revealed: bool) -> None:
    if not revealed:
        text.write("What do you expect? Press → or Reveal.", style="dl-answer dl-waiting")
        return
    parts = [filled(scene.answer, scene.page, workspace)]
    if scene.page == "lab":
        verdict = workspace.diagnosis.verdict
        if scene.verdict not in ("", verdict):
            parts.append(f" (This scene was written for a run that is {scene.verdict}.)")
        if "{verdict}" not in scene.answer:
            parts = [chip(verdict), " ", *parts]
    text.write(*parts, style="dl-answer")


def _stage(
    visit: Visit,
    scene: LessonScene,
    workspace: Workspace,
    revealed: bool,
    turn: Callable[[int], None],
) -> None:
    if scene.page == "saddle":
        shown = saddle_scene(workspace.experiment, visit.cursor, concealed=not revealed)
    else:
        shown = lab_scene(
            workspace.diagnosis, workspace.experiment, visit.cursor, concealed=not revealed
        )
    figures = [replace(figure, options=(), pointer="zoom") for figure in shown.figures]
    stage(replace(shown, figures=figures, turns_pages=True), "lesson_stage", turn=turn)
