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
from .shell.staging import stage
from .shell.visit import Visit, current
from .state.lessons import Lesson, LessonScene, lesson_at, lesson_paths, read_lesson
from .state.placeholders import filled
from .state.settings import SADDLE_SETTINGS
from .state.workspace import Workspace
from .views.verdict import chip

LOADED, SAVED = "loaded", "saved"


def page() -> None:
    visit = current()
    lessons, faults = _library(visit)
    name = visit.place.get("lesson", next(iter(lessons)))
    if name not in lessons:
        faults.append(
            f"There is no lesson named “{name[:60]}” here. If it is yours, load its file."
        )
        name = next(iter(lessons))
    lesson = lessons[name]
    beat = _beat(visit, lesson)
    index, revealed = beat // 2, bool(beat % 2)
    scene, following = lesson.scenes[index], list(lessons)[list(lessons).index(name) + 1 :]

    def turn(by: int) -> None:
        wanted = max(_beat(visit, lesson) + int(by), 0)
        if wanted == 2 * len(lesson.scenes) and following:
            _go(visit, following[0], 0)
        else:
            _go(visit, name, wanted)

    visit.place = _place(name, beat)
    if not visit.experiment.presenting:
        with st.sidebar:
            _choose(visit, lessons, name, faults)
    workspace = scene.workspace(visit.workspace.upload)
    if not workspace.has_data:
        uploader()

    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        text.caption(f"{lesson.title} · scene {index + 1} of {len(lesson.scenes)}")
        st.button("Back", on_click=turn, args=[-1], disabled=beat == 0, size="small")
        last = beat == 2 * len(lesson.scenes) - 1 and not following
        label = "Next" if revealed else "Reveal"
        st.button(
            label, "next", on_click=turn, args=[1], disabled=last, type="primary", size="small"
        )
        where = "in the Lab" if scene.page == "lab" else "on the Saddle page"
        st.button(f"Open {where}", on_click=_open, args=[visit, scene, workspace], size="small")
    text.write(filled(scene.question, scene.page, workspace), style="dl-question")
    _answer(scene, workspace, revealed)
    _stage(visit, scene, workspace, revealed, turn)


def _beat(visit: Visit, lesson: Lesson) -> int:
    """Each scene has two beats: its question, and its answer."""
    number = visit.place.get("scene", "")[:6]
    beat = 2 * (int(number) - 1 if number.isdecimal() else 0) + (visit.place.get("reveal") == "1")
    return min(max(beat, 0), 2 * len(lesson.scenes) - 1)


def _place(name: str, beat: int) -> dict[str, str]:
    return {"lesson": name, "scene": str(beat // 2 + 1), "reveal": str(beat % 2)}


def _go(visit: Visit, name: str, beat: int) -> None:
    visit.place, visit.cursor, visit.refusal = _place(name, beat), None, ""


def _open(visit: Visit, scene: LessonScene, workspace: Workspace) -> None:
    if scene.page == "lab":
        visit.adopt(workspace.experiment)
    else:
        visit.change(**workspace.pick(SADDLE_SETTINGS))
    visit.destination = scene.page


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
            try:
                visit.own_lesson = read_lesson(file.getvalue())
                _go(visit, LOADED, 0)
            except InputError as error:
                visit.refusal = f"{file.name} was not loaded. {error}"

    titles = {key: f"{n}. {lesson.title}" for n, (key, lesson) in enumerate(lessons.items(), 1)}
    pick = {"options": list(titles), "format_func": titles.get}
    bound(st.selectbox, "lesson", name, lambda key: _go(visit, key, 0), "Lesson", **pick)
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
            parts[:0] = [chip(verdict), " "]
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
