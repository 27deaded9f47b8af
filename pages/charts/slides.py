"""A lesson's scene as a picture and words, for the Lessons page and for an exported lesson."""

from dataclasses import replace

from engine import Verdict

from ..stage.scene import Scene
from ..state.bookmarks import Bookmark
from ..state.examples import example_on
from ..state.lessons import LessonScene
from ..state.placeholders import filled
from ..state.settings import Experiment
from ..state.workspace import Upload, Workspace
from .lab import lab_scene
from .review import review_scene
from .saddle import saddle_scene
from .style import GREEN

CURVE, PLANE, FIT = range(3)  # the figures of the Lab's scene
WAITING = "What do you expect? Press → or Reveal."


def picture_of(
    scene: LessonScene, upload: Upload | None, revealed: bool, cursor: float | None
) -> Scene:
    """Until it is revealed, a run shows only its start."""
    workspace = scene.workspace(upload)
    if scene.page == "saddle":
        picture = saddle_scene(workspace.experiment, cursor, concealed=not revealed)
        full_batch_only = "{full_" in scene.answer and "{single_" not in scene.answer
        return _without_single_rows(picture) if full_batch_only else picture
    if scene.page == "check":  # both paths are the clue, so they are not concealed
        review = example_on(workspace, scene.example).review
        return review_scene(review, workspace.experiment, cursor)
    pinned = scene.pinned_workspace(upload)
    beside = pinned.diagnosis if pinned else None
    picture = lab_scene(workspace.diagnosis, workspace.experiment, cursor, beside, not revealed)
    return _with_large(picture, subject_of(workspace.experiment))


def answer_of(scene: LessonScene, workspace: Workspace) -> tuple[Verdict | None, str]:
    """The verdict to put before the answer, unless that has it, and the answer's words."""
    words = filled(scene.answer, scene.page, workspace, scene.example)
    if scene.page != "lab":
        return None, words
    verdict = workspace.diagnosis.verdict
    if scene.verdict not in ("", verdict):
        words += f" (This scene was written for a run that is {scene.verdict}.)"
    return None if "{verdict}" in scene.answer else verdict, words


def as_slide(picture: Scene, here: Bookmark) -> Scene:
    """Without controls, and under names of its own, so that no zoom or step is carried over."""
    place = f"{here.lesson}:{here.scene_index}"
    figures = [
        replace(figure, options=(), pointer="zoom", layout=figure.layout | {"meta": place})
        for figure in picture.figures
    ]
    return replace(picture, id=place + picture.id, figures=figures, turns_pages=True)


def subject_of(experiment: Experiment) -> int:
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
