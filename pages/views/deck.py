"""A whole lesson as the slides of an exported page."""

from collections.abc import Callable

from engine import InputError

from ..charts.slides import WAITING, answer_of, as_slide, picture_of
from ..charts.style import VERDICT_COLORS
from ..stage.scene import Scene, to_json
from ..stage.standalone import Deck, Slide
from ..state.bookmarks import Bookmark
from ..state.examples import Example, example_on
from ..state.lessons import Lesson, LessonScene
from ..state.placeholders import filled
from ..state.workspace import NeedsUploadError, Upload
from .review import CODE_TITLES


def deck_of(
    lesson: Lesson, own_table: Callable[[LessonScene], Upload | None] = lambda _: None
) -> tuple[Deck, list[str]]:
    """The slides, and the fault of each scene that cannot be shown, which its slides state."""
    slides, faults = [], []
    for index, scene in enumerate(lesson.scenes):
        places = [Bookmark("", 2 * index), Bookmark("", 2 * index + 1)]
        upload = lesson.tables.get(scene.table) or own_table(scene)
        try:
            slides += [_slide(scene, upload, here) for here in places]
        except InputError as error:
            reason = str(error)
            if isinstance(error, NeedsUploadError):
                reason = f"It needs {scene.file_name}, which the lesson does not carry."
            faults.append(f"Scene {index + 1} cannot be shown. {reason}")
            slides += [
                Slide(to_json(as_slide(Scene("", []), here)), "", faults[-1]) for here in places
            ]
    return Deck(lesson.title, slides), faults


def _slide(scene: LessonScene, upload: Upload | None, here: Bookmark) -> Slide:
    workspace = scene.workspace(upload)
    verdict, answer = answer_of(scene, workspace) if here.revealed else (None, WAITING)
    return Slide(
        to_json(as_slide(picture_of(scene, upload, here.revealed, scene.step), here)),
        filled(scene.question, scene.page, workspace, scene.example),
        answer,
        verdict.capitalize() if verdict else "",
        VERDICT_COLORS[verdict] if verdict else "",
        _listings(example_on(workspace, scene.example), here.revealed)
        if scene.page == "check"
        else (),
    )


def _listings(example: Example, revealed: bool) -> list[tuple[str, str]]:
    if revealed:
        return list(zip(CODE_TITLES, example.review.code or (), strict=False))
    return [("The loop printed", example.clue)]
