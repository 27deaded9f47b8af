"""Lesson files: TOML over the same keys as links. docs/formats.md describes them."""

import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

import tomli_w

from engine import InputError, Verdict
from engine.descent import OUTCOMES
from engine.support import Choice, Text, checked_as

from .changes import restore
from .links import from_keys, storable, to_keys
from .placeholders import check_placeholders
from .samples import SHIPPED, own_files
from .settings import SETTINGS, Experiment
from .workspace import Upload, Workspace

LESSON_FORMAT = 1
MAX_LESSON_BYTES = 2**20
MAX_SCENE_DIGITS = 6
LOADED, SAVED = "loaded", "saved"  # the names in links of the visitor's own two lessons
CLAIMS = {"lab": tuple(map(str, Verdict)), "saddle": OUTCOMES}


@dataclass(frozen=True)
class LessonScene:
    """A question, its answer, and the settings of the run that shows it."""

    question: str
    answer: str  # with {placeholders} for the run's numbers
    settings: Mapping[str, Any]  # checked values, by setting name
    page: str = "lab"
    verdict: str = ""  # what the author expects of the run

    @classmethod
    def of(cls, experiment: Experiment, question: str, answer: str, verdict: str) -> "LessonScene":
        """A scene of this experiment, checked as one from a file would be."""
        keys = {"question": question, "answer": answer, "verdict": verdict}
        return _scene(keys | {"settings": to_keys(storable(experiment))})

    def workspace(self, upload: Upload | None = None) -> Workspace:
        """The scene's experiment. Raises InputError if any of its settings does not fit."""
        revision = restore(self.settings, upload)
        if revision.notes:
            raise InputError(" ".join(revision.notes))
        return revision.workspace


@dataclass(frozen=True)
class Lesson:
    """A title and its scenes, in order."""

    title: str
    scenes: tuple[LessonScene, ...]

    @property
    def last_slide(self) -> int:
        """The slide of the last scene's answer; see `Bookmark`."""
        return 2 * len(self.scenes) - 1

    def to_toml(self) -> str:
        """The text of a file that `read_lesson` reads back."""
        scenes = [
            {
                "question": scene.question,
                "answer": scene.answer,
                "page": scene.page,
                "verdict": scene.verdict,
                "settings": to_keys(scene.settings),
            }
            for scene in self.scenes
        ]
        return tomli_w.dumps({"format": LESSON_FORMAT, "title": self.title, "scenes": scenes})


@dataclass(frozen=True)
class Bookmark:
    """A place in the lessons. Each scene makes two slides: its question, then its answer."""

    lesson: str | None = None  # its name in links; None is the first lesson
    slide: int = 0

    @classmethod
    def from_link(cls, keys: Mapping[str, str]) -> "Bookmark":
        """The place that a link names. Anything but a scene's number means the first scene."""
        number = keys.get("scene", "")[:MAX_SCENE_DIGITS]
        slide = 2 * (int(number) - 1) if number.isdecimal() else 0
        if keys.get("reveal") == "1":
            slide += 1
        return cls(keys.get("lesson"), max(slide, 0))

    def to_link(self) -> dict[str, str]:
        """The keys of a link to this place."""
        if self.lesson is None:
            return {}
        reveal = "1" if self.revealed else "0"
        return {"lesson": self.lesson, "scene": str(self.scene_index + 1), "reveal": reveal}

    @property
    def scene_index(self) -> int:
        """Which scene, counted from 0."""
        return self.slide // 2

    @property
    def revealed(self) -> bool:
        """Whether the scene's answer is showing."""
        return self.slide % 2 == 1


def lesson_paths() -> dict[str, Path]:
    """The shipped lessons and the server's own, by the name that links use."""
    shipped = sorted((SHIPPED / "lessons").glob("*.toml"))
    names = {path.stem.split("-", 1)[1]: path for path in shipped}
    return names | {path.name: path for path in own_files(".toml")}


def lesson_at(path: Path) -> Lesson:
    """The lesson in a file on the server. It is parsed again only if the file changes."""
    return _read_remembered(path.read_bytes())


def read_lesson(content: bytes) -> Lesson:
    """Parse and check a lesson file, or raise InputError."""
    if len(content) > MAX_LESSON_BYTES:
        raise InputError("A lesson file can be 1 MB at most.")
    try:
        document = tomllib.loads(content.decode("utf-8-sig"))
    except (ValueError, RecursionError) as error:
        raise InputError(f"This is not a TOML file in UTF-8: {error}.") from None
    _check_keys(document, ("format", "title", "scenes"), ())
    if document["format"] != LESSON_FORMAT:
        raise InputError(
            f"The lesson has format {document['format']!r}; this release reads {LESSON_FORMAT}."
        )
    if not isinstance(document["scenes"], list) or not document["scenes"]:
        raise InputError("A lesson needs at least one [[scenes]] table.")
    scenes = []
    for number, keys in enumerate(document["scenes"], 1):
        try:
            scenes.append(_scene(keys))
        except InputError as error:
            raise InputError(f"Scene {number}: {error}") from None
    return Lesson(checked_as(Text(), "The title", document["title"]), tuple(scenes))


_read_remembered = lru_cache(maxsize=64)(read_lesson)  # for files on the server, not for uploads


def _scene(keys: Any) -> LessonScene:
    _check_keys(keys, ("question", "answer"), ("page", "verdict", "settings"))
    page = checked_as(_one_of(tuple(CLAIMS)), "The page", keys.get("page", "lab"))
    verdict = checked_as(_one_of((*CLAIMS[page], "")), "The verdict", keys.get("verdict", ""))
    question, answer = (checked_as(Text(), f"The {k}", keys[k]) for k in ("question", "answer"))
    check_placeholders(f"{question} {answer}", page)
    settings = keys.get("settings", {})
    _check_keys(settings, (), [setting.key for setting in SETTINGS.values()])
    values, faults = from_keys(settings)
    if faults:
        raise InputError(" ".join(faults))
    return LessonScene(question, answer, values, page, verdict)


def _one_of(names: Sequence[str]) -> Choice:
    return Choice(dict(zip(names, names, strict=True)))


def _check_keys(table: Any, required: Sequence[str], optional: Sequence[str]) -> None:
    if not isinstance(table, dict):
        raise InputError(f"Expected a table of keys, not {str(table)[:40]}.")
    if unknown := table.keys() - {*required, *optional}:
        raise InputError(f"There is no key named “{min(unknown)[:40]}”.")
    if missing := [key for key in required if key not in table]:
        raise InputError(f"The key “{missing[0]}” is missing.")
