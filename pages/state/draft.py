"""The lesson that a visitor is making, one saved view at a time."""

from dataclasses import dataclass, replace

from .lessons import MAX_TABLES_MB, MB, Lesson, LessonScene, read_lesson, table_key
from .placeholders import filled
from .settings import UPLOAD, Experiment
from .workspace import Upload, Workspace


@dataclass(frozen=True)
class Draft(Lesson):
    """It may have no scenes yet. `tables` holds the scenes' uploads, as far as they fit a file."""

    title: str = "My lesson"
    scenes: tuple[LessonScene, ...] = ()

    @classmethod
    def from_browser(cls, text: str) -> "Draft":
        """From what `for_browser` gave."""
        if not text:
            return cls()
        lesson = read_lesson(text.encode())
        return cls(lesson.title, lesson.scenes)

    def for_browser(self) -> str:
        """The scenes' text and settings, and never a table."""
        return self.without_tables().to_toml() if self.scenes else ""

    def without_tables(self) -> "Draft":
        """As a file that asks for its tables."""
        return replace(self, tables={})

    @property
    def missing_tables(self) -> list[str]:
        """The keys of those that scenes use and that it does not hold."""
        return sorted({scene.table for scene in self.scenes} - {"", *self.tables})

    def with_scene(self, scene: LessonScene) -> "Draft":
        """A scene that is the same as the last, as after a double click, is not added again."""
        return self if self.scenes[-1:] == (scene,) else replace(self, scenes=(*self.scenes, scene))

    def with_table(self, key: str, upload: Upload) -> "Draft":
        """Hold this upload too, if a scene uses it and there is room."""
        size = sum(len(each.content) for each in (*self.tables.values(), upload))
        if key not in self.missing_tables or size > MAX_TABLES_MB * MB:
            return self
        return replace(self, tables={**self.tables, key: upload})

    def without_last_scene(self) -> "Draft":
        """And without any table that only it used."""
        scenes = self.scenes[:-1]
        used = {scene.table for scene in scenes}
        tables = {key: upload for key, upload in self.tables.items() if key in used}
        return replace(self, scenes=scenes, tables=tables)


def scene_from_the_lab(
    workspace: Workspace,
    question: str,
    answer: str,
    pinned: Experiment | None,
    cursor: float | None,
) -> LessonScene:
    """The Lab's picture as a scene. Raises InputError for a number that its run lacks."""
    shown = replace(workspace.experiment, presenting=False, view="why")
    diagnosis, upload = workspace.diagnosis, workspace.upload
    uses_upload = shown.data == UPLOAD or (pinned is not None and pinned.data == UPLOAD)
    scene = LessonScene.of(
        shown,
        question,
        answer,
        str(diagnosis.verdict),
        pinned,
        step=int(cursor) if cursor is not None and cursor < diagnosis.run.steps else None,
        table=table_key(upload) if upload and uses_upload else "",
    )
    filled(f"{question} {answer}", scene.page, workspace)  # filling it in checks it
    return scene
