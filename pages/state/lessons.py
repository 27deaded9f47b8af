"""Lesson files: TOML over the same keys as links. docs/formats.md describes them."""

import tomllib
from base64 import b64decode, b64encode
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from hashlib import sha256
from pathlib import Path
from typing import Any

import tomli_w

from engine import InputError, Verdict
from engine.descent import OUTCOMES
from engine.limits import MAX_STEPS
from engine.support import Choice, Maybe, Text, Whole, checked_as

from .changes import restore
from .examples import EXAMPLES
from .links import FORMATS, format_for, from_keys, storable, to_keys
from .placeholders import check_placeholders
from .samples import SHIPPED, own_files
from .settings import SETTINGS, Experiment
from .workspace import Upload, Workspace

MAX_LESSON_MB, MAX_TABLES_MB = 10, 7  # tables grow by a third as they are written
MB = 2**20
CLAIMS = {"lab": tuple(map(str, Verdict)), "saddle": OUTCOMES, "check": ()}
STEP = Whole(0, MAX_STEPS)


def table_key(upload: Upload) -> str:
    """How a lesson names an upload: by its name, and a mark of its content."""
    return f"{upload.name}#{sha256(upload.content).hexdigest()[:8]}"


def is_table(key: str, upload: Upload) -> bool:
    """Whether the upload has the content that the key marks, under any name."""
    return key.endswith(table_key(upload).removeprefix(upload.name))


def table_name(key: str) -> str:
    """The file's own name, from such a key."""
    return key.rpartition("#")[0] or key


@dataclass(frozen=True)
class LessonScene:
    """A question, its answer, and the picture that shows it."""

    question: str
    answer: str  # with {placeholders} for the run's numbers
    settings: Mapping[str, Any]  # checked values, by setting name
    page: str = "lab"
    verdict: str = ""  # what the author expects of the run
    step: int | None = None  # where the timeline is paused; None is its end
    pinned: Mapping[str, Any] | None = None  # the settings of a run that is drawn beside it
    table: str = ""  # the key of the upload that it was made with
    example: str = ""  # the loop that a scene of the Check page shows

    @classmethod
    def of(
        cls,
        experiment: Experiment,
        question: str,
        answer: str,
        verdict: str,
        pinned: Experiment | None = None,
        **more: Any,
    ) -> "LessonScene":
        """A scene of this experiment, checked as one from a file would be."""
        scene = cls(
            question, answer, storable(experiment, with_edits=True), verdict=verdict, **more
        )
        if pinned:
            scene = replace(scene, pinned=storable(pinned, with_edits=True))
        return _scene(scene.to_table())

    @property
    def format(self) -> int:
        """The oldest format that holds it."""
        if self.step is not None or self.pinned or self.table or self.example:
            return 2
        return format_for(self.settings)

    @property
    def file_name(self) -> str:
        """What to call its table when asking for it."""
        return table_name(self.table) or "a file of your own"

    def to_table(self) -> dict[str, Any]:
        """Its table in a lesson file."""
        keys = vars(self) | {
            "settings": to_keys(self.settings),
            "pinned": self.pinned and to_keys(self.pinned),
            "table": self.table or None,
            "example": self.example or None,
        }
        return {key: value for key, value in keys.items() if value is not None}

    def workspace(self, upload: Upload | None = None) -> Workspace:
        """The scene's experiment. Raises InputError if any of its settings does not fit."""
        return _restored(self.settings, upload)

    def pinned_workspace(self, upload: Upload | None = None) -> Workspace | None:
        """The same for its pinned run, if it has one."""
        return _restored(self.pinned, upload) if self.pinned else None


def _restored(settings: Mapping[str, Any], upload: Upload | None) -> Workspace:
    revision = restore(settings, upload)
    if revision.notes:
        raise InputError(" ".join(revision.notes))
    return revision.workspace


@dataclass(frozen=True)
class Lesson:
    """A title, its scenes in order, and any tables that it carries, by their keys."""

    title: str
    scenes: tuple[LessonScene, ...]
    tables: Mapping[str, Upload] = field(default_factory=dict)

    @property
    def last_slide(self) -> int:
        """The slide of the last scene's answer; see `Bookmark`."""
        return 2 * len(self.scenes) - 1

    def to_toml(self) -> str:
        """The text of a file that `read_lesson` reads back."""
        document: dict[str, Any] = {
            "format": max(scene.format for scene in self.scenes),
            "title": self.title,
            "scenes": [scene.to_table() for scene in self.scenes],
        }
        if self.tables:
            document["tables"] = {
                key: b64encode(upload.content).decode() for key, upload in self.tables.items()
            }
        return tomli_w.dumps(document)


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
    if len(content) > MAX_LESSON_MB * MB:
        raise InputError(f"A lesson file can be {MAX_LESSON_MB} MB at most.")
    try:
        document = tomllib.loads(content.decode("utf-8-sig"))
    except (ValueError, RecursionError) as error:
        raise InputError(f"This is not a TOML file in UTF-8: {error}.") from None
    _check_keys(document, ("format", "title", "scenes"), ("tables",))
    if document["format"] not in FORMATS:
        raise InputError(
            f"The lesson has format {document['format']!r}; this release reads up to {FORMATS[-1]}."
        )
    if not isinstance(document["scenes"], list) or not document["scenes"]:
        raise InputError("A lesson needs at least one [[scenes]] table.")
    scenes = []
    for number, keys in enumerate(document["scenes"], 1):
        try:
            scenes.append(_scene(keys))
        except InputError as error:
            raise InputError(f"Scene {number}: {error}") from None
    title = checked_as(Text(), "The title", document["title"])
    return Lesson(title, tuple(scenes), _tables(document.get("tables", {})))


def _tables(written: Any) -> dict[str, Upload]:
    try:
        return {key: Upload(table_name(key), b64decode(text)) for key, text in written.items()}
    except (AttributeError, TypeError, ValueError):
        raise InputError("Each entry under [tables] must be a file's bytes in Base64.") from None


_read_remembered = lru_cache(maxsize=64)(read_lesson)  # for files on the server, not for uploads


def _scene(keys: Any) -> LessonScene:
    _check_keys(
        keys,
        ("question", "answer"),
        ("page", "verdict", "settings", "step", "pinned", "table", "example"),
    )
    page = checked_as(_one_of(tuple(CLAIMS)), "The page", keys.get("page", "lab"))
    verdict = checked_as(_one_of((*CLAIMS[page], "")), "The verdict", keys.get("verdict", ""))
    question, answer = (checked_as(Text(), f"The {k}", keys[k]) for k in ("question", "answer"))
    example = ""
    if page == "check":
        example = checked_as(_one_of(tuple(EXAMPLES)), "The example", keys.get("example", ""))
    elif "example" in keys:
        raise InputError('Only a scene with page = "check" can have an example.')
    check_placeholders(f"{question} {answer}", page)
    return LessonScene(
        question,
        answer,
        _settings(keys.get("settings", {})),
        page,
        verdict,
        checked_as(Maybe(STEP), "The step", keys.get("step")),
        _settings(keys["pinned"]) if "pinned" in keys else None,
        checked_as(Text(), "The table", keys.get("table", "")),
        example,
    )


def _settings(keys: Any) -> dict[str, Any]:
    _check_keys(keys, (), [setting.key for setting in SETTINGS.values()])
    values, faults = from_keys(keys)
    if faults:
        raise InputError(" ".join(faults))
    return values


def _one_of(names: Sequence[str]) -> Choice:
    return Choice(dict(zip(names, names, strict=True)))


def _check_keys(table: Any, required: Sequence[str], optional: Sequence[str]) -> None:
    if not isinstance(table, dict):
        raise InputError("A scene and its settings must each be a table of keys and values.")
    if unknown := table.keys() - {*required, *optional}:
        raise InputError(f"There is no key named “{min(unknown)[:40]}”.")
    if missing := [key for key in required if key not in table]:
        raise InputError(f"The key “{missing[0]}” is missing.")
