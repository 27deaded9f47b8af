"""One visitor's state. Widgets, links, the stage, Fix and lessons all change it through here."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from engine import Diagnosis, InputError
from engine.support import VALUE, checked_as

from .changes import Revision, open_data, restore, revise
from .lessons import LOADED, Bookmark, Lesson, LessonScene, read_lesson
from .links import from_link, to_link
from .settings import SCREEN_SETTINGS, SETTINGS, UPLOAD, Experiment, checked
from .workspace import READING_SETTINGS, Upload, Workspace

OTHER_READINGS = "If it is a table, the Data page can read it another way."
PAGE_KEYS = ("step", "lesson", "scene", "reveal")  # of a link: where in a page, not what it shows
MAX_FAULTS_SHOWN = 8


@dataclass(frozen=True)
class LastChange:
    """What the latest change of the run brought with it, and how to take that back."""

    notes: tuple[str, ...] = ()  # on whatever else had to change
    replaced_rate: float | tuple[float, ...] | None = None  # what "Keep mine" brings back
    before_fix: Experiment | None = None  # what "Undo" brings back


@dataclass
class Visit:
    """All that the app remembers of one visitor. Pages read its fields; only its methods write."""

    workspace: Workspace
    rate_is_mine: bool = False  # the visitor chose it, so a change of optimizer keeps it
    last_change: LastChange = field(default_factory=LastChange)
    refusal: str = ""  # why the latest request was not carried out
    unread: Workspace | None = None  # an upload that failed, which another reading may save
    pinned: Diagnosis | None = None  # an earlier run, drawn beside the current one

    page: str = ""  # the title of the page on screen
    destination: str = ""  # the URL path of a page to switch to
    cursor: float | None = None  # on the page's timeline; None is its end
    shown_scene: str = ""  # the id of the Lab's latest scene

    bookmark: Bookmark = field(default_factory=Bookmark)
    own_lesson: Lesson | None = None
    saved_scenes: tuple[LessonScene, ...] = ()

    # Links

    @classmethod
    def from_link(cls, query: Mapping[str, list[str]]) -> "Visit":
        """The visit that a link starts. What cannot be used is left out, and named in `refusal`."""
        place = {key: query[key][-1] for key in PAGE_KEYS if key in query}
        values, faults = from_link({key: query[key] for key in query if key not in PAGE_KEYS})
        revision = restore(values)
        visit = cls(
            revision.workspace, rate_is_mine="rate" in values, bookmark=Bookmark.from_link(place)
        )
        try:
            if "step" in place:
                visit.move_cursor(checked_as(VALUE, "The step", place["step"]))
        except InputError as error:
            faults.append(str(error))
        if faults := [*faults, *revision.notes]:
            visit.refuse(f"Part of this link was not used. {' '.join(faults[:MAX_FAULTS_SHOWN])}")
        return visit

    def to_link(self, with_bookmark: bool = False) -> dict[str, str | list[str]]:
        """The keys and values of a link that leads back here."""
        link = to_link(self.experiment)
        if with_bookmark:
            link.update(self.bookmark.to_link())
        return link

    # The experiment

    @property
    def experiment(self) -> Experiment:
        """The current settings."""
        return self.workspace.experiment

    def change(self, **changes: Any) -> None:
        """Change settings by name. The values may be as they were typed."""
        accepted = self._attempt(lambda: revise(self.workspace, changes, self.rate_is_mine))
        if accepted and "rate" in changes:
            self.rate_is_mine = True

    def open(self, data: str) -> None:
        """Switch to a sample, or back to the upload, with settings that suit it."""
        self._attempt(lambda: revise(open_data(self.workspace, data), {}))

    def adopt(self, experiment: Experiment) -> None:
        """Show an experiment from elsewhere, such as a lesson, leaving Present as it is."""
        experiment = replace(experiment, presenting=self.experiment.presenting)
        self._attempt(lambda: revise(Workspace(experiment, self.workspace.upload), {}))

    def open_in_lab(self, experiment: Experiment) -> None:
        """Go to the Lab with a run that another page shows."""
        self.adopt(experiment)
        self.go_to("lab")

    def receive(self, upload: Upload, **reading: Any) -> None:
        """Switch to the visitor's own file. If it cannot be read, keep it for `reread`."""
        if self._attempt(lambda: self._opened(upload, reading)):
            self.pinned = None  # it would keep the last upload in memory
        else:
            self.refuse(f"{upload.name} was not loaded. {self.refusal} {OTHER_READINGS}")
            self.unread = Workspace(Experiment(data=UPLOAD, **reading), upload)

    def reread(self, **changes: Any) -> None:
        """Change how the file is read: the one that failed, if there is one."""
        if self.unread is None or self.unread.upload is None:
            self.change(**changes)
            return
        try:
            reading = {name: checked(name, value) for name, value in changes.items()}
            self.receive(self.unread.upload, **self.unread.pick(READING_SETTINGS) | reading)
        except InputError as error:
            self.refuse(str(error))

    def apply_fix(self) -> None:
        """Make the changes that the diagnosis recommends, if it has any."""
        before = self.experiment
        if remedy := self.workspace.diagnosis.remedy:
            changes = {"rate": remedy.run.plan.rate, **remedy.changes}
            if changes.keys() & {"steps", "batch_size", "optimizer"} and before.unit == "epochs":
                changes |= {"unit": "steps", "steps": remedy.run.plan.steps}
            if self._attempt(lambda: revise(self.workspace, changes)):
                self.last_change = replace(self.last_change, before_fix=before)

    def undo_fix(self) -> None:
        """Go back to before the fix, unless the run has changed since."""
        if self.last_change.before_fix:
            self.adopt(self.last_change.before_fix)

    def refuse(self, reason: str) -> None:
        """Say why a request was not carried out. The next change that succeeds clears it."""
        self.refusal = reason

    def _attempt(self, make: Callable[[], Revision]) -> bool:
        """The one way in which the experiment changes. After a refusal it stays as it was."""
        try:
            revision = make()
        except InputError as error:
            self.refuse(str(error))
            return False
        screen = revision.workspace.pick(SCREEN_SETTINGS)
        is_another_run = revision.workspace != self.workspace.but(**screen)
        if is_another_run:
            self.cursor = self.unread = None
            self.last_change = LastChange(revision.notes, revision.replaced_rate)
            if revision.workspace.experiment.rate != self.experiment.rate:
                self.rate_is_mine = False
        self.workspace, self.refusal = revision.workspace, ""
        return True

    def _opened(self, upload: Upload, reading: dict[str, Any]) -> Revision:
        if self.workspace.has_data:
            return revise(open_data(self.workspace, UPLOAD, upload, **reading), {})
        # A link asked for this file, so the link's settings apply. `restore` would fall back on a
        # sample if the file were unreadable; opening it first makes that a refusal.
        open_data(self.workspace, UPLOAD, upload, **self.workspace.pick(READING_SETTINGS) | reading)
        from_the_link = {
            name: value
            for name, value in vars(self.experiment).items()
            if value != SETTINGS[name].default
        }
        return restore(from_the_link | reading, upload)

    # The screen

    def go_to(self, url_path: str) -> None:
        """Ask for another page. A widget's callback cannot switch, so the next rerun does."""
        self.destination = url_path

    def take_destination(self) -> str:
        """The page that was asked for, once; otherwise an empty string."""
        destination, self.destination = self.destination, ""
        return destination

    def enter_page(self, title: str) -> None:
        """Note the page on screen. Each has its own timeline, so leaving one drops the cursor."""
        if self.page not in ("", title):
            self.cursor = None
        self.page = title

    def move_cursor(self, value: float) -> None:
        """Pause the page's timeline at this step or rate."""
        self.cursor = max(value, 0)

    def mark_shown(self, scene_id: str) -> None:
        """Note which scene the Lab has sent to the browser."""
        self.shown_scene = scene_id

    def toggle_pin(self, diagnosis: Diagnosis) -> None:
        """Pin this run for comparison, or let go of the one that is pinned."""
        self.pinned = None if self.pinned else diagnosis

    # Lessons

    def keep_bookmark(self, bookmark: Bookmark) -> None:
        """Note the place that the Lessons page shows, which may differ from what a link asked."""
        self.bookmark = bookmark

    def turn_to(self, bookmark: Bookmark) -> None:
        """Go to another place in the lessons, with a fresh timeline."""
        self.bookmark, self.cursor, self.refusal = bookmark, None, ""

    def load_lesson(self, file_name: str, content: bytes) -> None:
        """Read the visitor's own lesson file, and go to its first question."""
        try:
            self.own_lesson = read_lesson(content)
        except InputError as error:
            self.refuse(f"{file_name} was not loaded. {error}")
        else:
            self.turn_to(Bookmark(LOADED))

    def save_scene(self, question: str, answer: str, verdict: str) -> None:
        """Add the current experiment to the lesson that the visitor is making."""
        shown = replace(self.experiment, presenting=False, view="why")
        try:
            self.saved_scenes += (LessonScene.of(shown, question, answer, verdict),)
        except InputError as error:
            self.refuse(str(error))
        else:
            self.refusal = ""

    def remove_last_scene(self) -> None:
        """Take back the latest `save_scene`."""
        self.saved_scenes = self.saved_scenes[:-1]
