"""One visitor's state. Widgets, links, the stage, Fix and lessons all change it through here."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from engine import Diagnosis, InputError, Verdict
from engine.analysis import fitting_saddle_rate
from engine.descent import METHODS
from engine.diagnosis import Remedy
from engine.support import VALUE, checked_as, format_exact, listing

from .bookmarks import LOADED, Bookmark
from .changes import KEPT_WITH_NEW_DATA, Revision, open_data, restore, revise
from .draft import Draft, scene_from_the_lab
from .entrants import TOO_MANY_RATES
from .lessons import Lesson, LessonScene, is_table, read_lesson, table_name
from .links import from_link, to_link
from .own_loop import OwnLoop, lab_settings
from .settings import (
    MAX_ENTRANTS,
    SADDLE_SETTINGS,
    SCREEN_SETTINGS,
    SETTINGS,
    UPLOAD,
    Experiment,
    checked,
)
from .uploads import TYPED, retyped, text_of, with_upload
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
    rate_was_mine: bool = False
    shows_gap: bool = False  # the curve is of the error above the optimum, until one is chosen


@dataclass
class Visit:
    """All that the app remembers of one visitor. Pages read its fields; only its methods write."""

    workspace: Workspace
    rate_is_mine: bool = False  # the visitor chose it, so a change of optimizer keeps it
    last_change: LastChange = field(default_factory=LastChange)
    refusal: str = ""  # why the latest request was not carried out
    unread: Workspace | None = None  # an upload that failed, which another reading may save
    pinned: Diagnosis | None = None  # an earlier run, drawn beside the current one
    pinned_experiment: Experiment | None = None
    # The visitor's file, under UPLOAD, and their typed rows, under TYPED, each as they left it.
    own_data: dict[str, Workspace] = field(default_factory=dict)
    chosen_rates: dict[str, Any] = field(default_factory=dict)  # the last that they set, by source

    page: str = ""  # the title of the page on screen
    destination: str = ""  # the URL path of a page to switch to
    cursors: dict[str, float] = field(default_factory=dict)  # on each page's timeline
    shown_scene: str = ""  # the id of the Lab's latest scene

    loop: OwnLoop = field(default_factory=OwnLoop)  # never part of a link

    bookmark: Bookmark = field(default_factory=Bookmark)
    own_lesson: Lesson | None = None
    supplied: dict[str, Upload] = field(default_factory=dict)  # for scenes, by their tables' keys
    draft: Draft = field(default_factory=Draft)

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
        link = to_link(self.experiment, self.workspace.upload)
        if self.cursor is not None:
            link["step"] = format_exact(self.cursor)
        if with_bookmark:
            link.update(self.bookmark.to_link())
        return link

    # The experiment

    @property
    def experiment(self) -> Experiment:
        """The current settings."""
        return self.workspace.experiment

    @property
    def as_drawn(self) -> Experiment:
        """The settings of the Lab's picture: the current ones, but for the curve after a Fix."""
        if self.last_change.shows_gap:
            return replace(self.experiment, curve="excess")
        return self.experiment

    def change(self, **changes: Any) -> None:
        """Change settings by name. The values may be as they were typed."""
        accepted = self._attempt(lambda: revise(self.workspace, changes, self.rate_is_mine))
        if accepted and "curve" in changes:
            self.last_change = replace(self.last_change, shows_gap=False)
        if accepted and "rate" in changes:
            self.rate_is_mine = True
            self.chosen_rates[self.source] = self.experiment.rate

    def choose_cost(self, name: str, value: Any) -> None:
        """Set the loss or the ridge by hand. Whoever leaves the plain MSE is shown their cost."""
        shown = {} if value == SETTINGS[name].default else {"measure": "cost"}
        self.change(**{name: value}, **shown)

    def choose_saddle_optimizer(self, optimizer: str) -> None:
        """Change the Saddle page's optimizer, with a rate that fits it, and say so."""
        before, usual = self.experiment, SETTINGS["saddle_rate"].default
        rate = fitting_saddle_rate(optimizer, before.saddle_steps, before.saddle_start, usual)
        self.change(saddle_optimizer=optimizer, saddle_rate=rate)
        if self.experiment.saddle_rate != before.saddle_rate:
            now, old = format_exact(rate), format_exact(before.saddle_rate)
            note = f"The rate is now {now}, to fit {METHODS[optimizer].label}. It was {old}."
            self.last_change = replace(self.last_change, notes=(note,))

    def compare_rates(self, rates: Sequence[float] | None) -> None:
        """Show these rates side by side, or all rates. Their timelines have different units."""
        if rates and len(set(rates)) > MAX_ENTRANTS:
            self.refuse(TOO_MANY_RATES)
            return
        self.change(compared_rates=rates)
        self.cursors.pop(self.page, None)

    # The data

    @property
    def source(self) -> str:
        """Which data is open: a sample's name, UPLOAD or TYPED."""
        upload = self.workspace.upload
        typed = self.experiment.data == UPLOAD and upload and upload.name == TYPED
        return TYPED if typed else self.experiment.data

    def open(self, source: str) -> None:
        """Switch to a sample, with settings that suit it, or back to one's own data as it was."""
        if left := self.own_data.get(source):
            self._show(left.but(**self.workspace.pick(KEPT_WITH_NEW_DATA)))
            self.rate_is_mine = self.chosen_rates.get(source) == self.experiment.rate
        else:
            self._attempt(lambda: revise(open_data(self.workspace, source), {}))

    def adopt(self, experiment: Experiment, upload: Upload | None = None) -> None:
        """Show an experiment from elsewhere, such as a lesson, leaving Present as it is."""
        workspace = Workspace(experiment, upload or self.workspace.upload)
        self._show(workspace.but(presenting=self.experiment.presenting))

    def open_in_lab(self, experiment: Experiment) -> None:
        """Go to the Lab with a run that another page shows."""
        self.adopt(experiment)
        self.go_to("lab")

    def receive(self, upload: Upload, **reading: Any) -> None:
        """Switch to the visitor's own file. If it cannot be read, keep it for `reread`."""
        left, cursors = self.own_data.get(UPLOAD), self.cursors
        if left and left.upload and left.upload.content == upload.content and not reading:
            self.open(UPLOAD)  # the same file again, so its edits still apply
            return
        awaited = not self.workspace.has_data
        if not self._attempt(lambda: with_upload(self.workspace, upload, reading)):
            self.refuse(f"Not loaded: {upload.name}. {self.refusal}")
            if upload.name != TYPED:  # which can be corrected in their box
                self.unread = Workspace(Experiment(data=UPLOAD, **reading), upload)
                if self.page != "Data":
                    self.refuse(f"{self.refusal} {OTHER_READINGS}")
            return
        if awaited:  # by a link, whose step still applies
            self.cursors = cursors
        for key in self.draft.missing_tables:
            if is_table(key, upload):
                self.draft = self.draft.with_table(key, upload)

    @property
    def _own_uploads(self) -> list[Upload]:
        return [each.upload for each in self.own_data.values() if each.upload]

    @property
    def typed_rows(self) -> str:
        """The text that was last typed or pasted as a table."""
        left = self.own_data.get(TYPED)
        return text_of(left) if left else ""

    def type_rows(self, text: str) -> None:
        """Use typed rows. The settings stay for as long as they fit."""
        upload, left = Upload(TYPED, text.encode()), self.own_data.get(TYPED)
        if left and left.experiment.features:
            rate_is_mine = self.chosen_rates.get(TYPED) == left.experiment.rate
            if self._attempt(lambda: retyped(left, upload, rate_is_mine)):
                return
        self.receive(upload)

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

    # Fix

    def apply_fix(self) -> None:
        """Make the changes that the diagnosis recommends, if it has any."""
        diagnosis = self.workspace.diagnosis
        if remedy := diagnosis.remedy:
            self.apply_remedy(remedy)
            # On the plain curve, a stalled run looks as good as its cure, and faster.
            # With held-out rows it stays, since their curve matters more.
            stalled = diagnosis.verdict is Verdict.STALLED
            if stalled and self.last_change.before_fix and not self.experiment.holdout:
                self.last_change = replace(self.last_change, shows_gap=True)

    def apply_remedy(self, remedy: Remedy) -> None:
        """Make its changes. Its rate is named too, so that new settings do not refit it."""
        self.apply_offer({"rate": remedy.run.plan.rate, **remedy.changes})

    def apply_offer(self, changes: Mapping[str, Any]) -> None:
        """Make changes that the engine proposes, so that `undo_fix` can take them back."""
        before, was_mine = self.experiment, self.rate_is_mine
        # The engine counts in steps, and another batch would make the same epochs another length.
        if changes.keys() & {"steps", "batch_size", "optimizer"} and before.unit == "epochs":
            changes = {"unit": "steps", "steps": self.workspace.plan.steps, **changes}
        if self._attempt(lambda: revise(self.workspace, changes)):
            self.last_change = replace(self.last_change, before_fix=before, rate_was_mine=was_mine)

    def undo_fix(self) -> None:
        """Go back to before the fix, unless the run has changed since."""
        change = self.last_change
        if change.before_fix:
            self.adopt(replace(change.before_fix, **self.workspace.pick(SCREEN_SETTINGS)))
            self.rate_is_mine = change.rate_was_mine

    # Messages

    def refuse(self, reason: str) -> None:
        """Say why a request was not carried out. The next change that succeeds clears it."""
        self.refusal = reason

    def dismiss_messages(self) -> None:
        """The visitor has read them."""
        self.refusal, self.last_change = "", replace(self.last_change, notes=())

    def forget_unread(self) -> None:
        """Give up on the upload that failed."""
        self.unread, self.refusal = None, ""

    def note_renewal(self, lost: Sequence[str]) -> None:
        """This visit takes over from one that the server lost, which held these things."""
        notes = ["The connection was renewed, and your settings were read from the address."]
        if lost:
            notes.append(
                f"The server no longer has {listing(lost, 5)}. Please add what you need again."
            )
        notes.append("If your last action did nothing, please repeat it.")
        self.last_change = replace(self.last_change, notes=(" ".join(notes),))

    @property
    def server_only(self) -> list[str]:
        """What neither the address nor the browser could bring back."""
        held = [upload.name for upload in self._own_uploads]
        if self.pinned:
            held.append("the pinned run")
        if self.loop.log:
            held.append("the output that you pasted")
        if self.own_lesson:
            held.append("the lesson that you loaded")
        return held

    # How every change of the experiment is made

    def _show(self, workspace: Workspace) -> None:
        self._attempt(lambda: revise(workspace, {}))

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
            self.cursors, self.unread = {}, None
            self.loop.forget_answers()
            self.last_change = LastChange(revision.notes, revision.replaced_rate)
            if revision.workspace.experiment.rate != self.experiment.rate:
                self.rate_is_mine = False
        if revision.workspace.upload is not self.workspace.upload:
            self._leave_upload(revision.workspace.upload)
        self.workspace, self.refusal = revision.workspace, ""
        if self.experiment.data == UPLOAD and self.workspace.upload:
            self.own_data[self.source] = self.workspace
        return True

    def _leave_upload(self, following: Upload | None) -> None:
        """Let go of what belongs to the upload before, and say so."""
        notes = list(self.last_change.notes)
        if self.pinned:
            self.pinned = self.pinned_experiment = None
            notes.append("The data has changed, so the pinned run was let go.")
        left = self.own_data.get(UPLOAD)
        edited = left.upload if left and left.experiment.has_row_changes else None
        if edited and following and following.name != TYPED and following is not edited:
            notes.append(f"{following.name} took the place of {edited.name} and its edits.")
        self.last_change = replace(self.last_change, notes=tuple(notes))

    # The screen

    def go_to(self, url_path: str) -> None:
        """Ask for another page. A widget's callback cannot switch, so the next rerun does."""
        self.destination = url_path

    def take_destination(self) -> str:
        """The page that was asked for, once; otherwise an empty string."""
        destination, self.destination = self.destination, ""
        return destination

    def enter_page(self, title: str) -> None:
        """Note the page on screen. What was said on the one before stays there."""
        if "" in self.cursors:
            self.cursors[title] = self.cursors.pop("")  # from the link
        elif self.page not in ("", title):
            self.dismiss_messages()
            if title != "Data":
                self.unread = None
        self.page = title

    @property
    def cursor(self) -> float | None:
        """Where this page's timeline is paused. None is its end."""
        return self.cursors.get(self.page)

    def move_cursor(self, value: float) -> None:
        """Pause the page's timeline at this step or rate."""
        self.cursors[self.page] = max(value, 0)

    def mark_shown(self, scene_id: str) -> None:
        """Note which scene the Lab has sent to the browser."""
        self.shown_scene = scene_id

    def toggle_pin(self, diagnosis: Diagnosis) -> None:
        """Pin this run for comparison, or let go of the one that is pinned."""
        self.pinned = None if self.pinned else diagnosis
        self.pinned_experiment = self.experiment if self.pinned else None

    # The visitor's own loop

    def enter_loop(self, **entered: Any) -> None:
        """Change the `log` or the `rate`. An example that is edited becomes the visitor's own."""
        before = self.loop.shown(self.workspace)
        if self.loop.example and "log" in entered:
            before = replace(before, rate=self.loop.rate)  # the example's rate is not theirs
        self._show_loop(replace(before, **entered))

    def try_example(self, name: str) -> None:
        """Show one of the example loops. What was pasted comes back when it is cleared."""
        self._show_loop(replace(self.loop, example=name))

    def clear_loop(self) -> None:
        """Close the example, if one is shown. Otherwise empty the boxes."""
        self._show_loop(replace(self.loop, example="") if self.loop.example else OwnLoop())

    def _show_loop(self, loop: OwnLoop) -> None:
        self.loop = loop
        self.cursors.pop(self.page, None)

    def open_right_loop(self, right: Diagnosis) -> None:
        """Go to the Lab with the run of a review's right loop."""
        self.change(**lab_settings(right))
        if not self.refusal:
            self.go_to("lab")

    def leave_for_check(self) -> None:
        """Go to the Check page, and let the Lab show its first view from now on."""
        self.workspace = self.workspace.but(view=SETTINGS["view"].default)
        self.go_to("check")

    # Lessons

    def keep_bookmark(self, bookmark: Bookmark) -> None:
        """Note the place that the Lessons page shows, which may differ from what a link asked."""
        self.bookmark = bookmark

    def turn_to(self, bookmark: Bookmark) -> None:
        """Go to another place in the lessons, with a fresh timeline."""
        self.bookmark, self.refusal = bookmark, ""
        self.cursors.pop(self.page, None)

    def load_lesson(self, file_name: str, content: bytes) -> None:
        """Read the visitor's own lesson file, and go to its first question."""
        try:
            self.own_lesson, self.supplied = read_lesson(content), {}
        except InputError as error:
            self.refuse(f"{file_name} was not loaded. {error}")
        else:
            self.turn_to(Bookmark(LOADED))

    def table_for(self, scene: LessonScene) -> Upload | None:
        """The visitor's table that a scene names, by its content or else by its name."""
        if not scene.table:
            return self.workspace.upload
        own = self._own_uploads
        if found := next((each for each in own if is_table(scene.table, each)), None):
            self.supplied[scene.table] = found  # so that the next scene's file does not displace it
        named = (each for each in own if each.name == table_name(scene.table))
        return self.supplied.get(scene.table) or next(named, None)

    def open_scene(self, scene: LessonScene, upload: Upload | None) -> None:
        """Go to the page that a scene is about, with its picture."""
        workspace = scene.workspace(upload)
        if scene.page == "saddle":
            self.change(**workspace.pick(SADDLE_SETTINGS))
        elif scene.page == "check":
            self.adopt(workspace.experiment, upload)
            self.try_example(scene.example)
        else:
            self.adopt(workspace.experiment, upload)
            pinned = scene.pinned_workspace(upload)
            self.pinned = pinned.diagnosis if pinned else None
            self.pinned_experiment = pinned.experiment if pinned else None
            if scene.step is not None:
                self.cursors["Lab"] = scene.step
        self.go_to(scene.page)

    def save_scene(self, question: str, answer: str) -> None:
        """Add the Lab's picture to the draft, or raise InputError for a number that it lacks."""
        drawn = self.workspace._replace(experiment=self.as_drawn)
        scene = scene_from_the_lab(drawn, question, answer, self.pinned_experiment, self.cursor)
        self.draft = self.draft.with_scene(scene)
        if upload := self.workspace.upload:
            self.draft = self.draft.with_table(scene.table, upload)

    def remove_last_scene(self) -> None:
        """Take back the latest `save_scene`."""
        self.draft = self.draft.without_last_scene()

    def name_draft(self, title: str) -> None:
        """Give the lesson that is being made a title."""
        self.draft = replace(self.draft, title=title)

    def restore_draft(self, text: str) -> None:
        """Take the scenes that the browser kept, or that another tab has saved."""
        try:
            draft = Draft.from_browser(text)
        except InputError as error:
            self.refuse(f"The scenes that this browser kept could not be read. {error}")
            return
        for key, upload in self.draft.tables.items():
            draft = draft.with_table(key, upload)
        self.draft = draft
