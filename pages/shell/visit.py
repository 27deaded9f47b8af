"""One visitor's state. Widgets, links, the stage, Fix and lessons all change it through here."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from engine import Diagnosis, InputError
from engine.support import VALUE, checked_as

from ..state.changes import SCREEN_SETTINGS, Revision, open_data, restore, revise
from ..state.lessons import Lesson, LessonScene
from ..state.links import from_link, to_link
from ..state.settings import SETTINGS, UPLOAD, Experiment, checked
from ..state.workspace import READING_SETTINGS, Upload, Workspace

OTHER_READINGS = "If it is a table, the Data page can read it another way."
PAGE_KEYS = ("step", "lesson", "scene", "reveal")  # of a link: where in a page, not what it shows


@dataclass
class Visit:
    workspace: Workspace
    page: str = ""
    cursor: float | None = None  # on the page's timeline; None is its end
    shown_scene: str = ""
    place: dict[str, str] = field(default_factory=dict)  # the link's other page keys
    notes: tuple[str, ...] = ()
    refusal: str = ""
    replaced_rate: float | tuple[float, ...] | None = None
    rate_is_mine: bool = False
    before_fix: Experiment | None = None
    unread: Workspace | None = None  # an upload that failed, which another reading may save
    ghost: Diagnosis | None = None
    own_lesson: Lesson | None = None
    saved_scenes: tuple[LessonScene, ...] = ()
    destination: str = ""  # a page to go to

    @property
    def experiment(self) -> Experiment:
        return self.workspace.experiment

    def change(self, **changes: Any) -> None:
        if self.replace(lambda: revise(self.workspace, changes, self.rate_is_mine)):
            self.rate_is_mine |= "rate" in changes

    def replace(self, make: Callable[[], Revision]) -> bool:
        """The one way in which the experiment changes. After a refusal it stays as it was."""
        try:
            revision = make()
        except InputError as error:
            self.refusal = str(error)
            return False
        screen = revision.workspace.pick(SCREEN_SETTINGS)
        if revision.workspace != self.workspace.but(**screen):
            self.cursor = self.before_fix = self.unread = None
            self.notes, self.replaced_rate = revision.notes, revision.replaced_rate
            self.rate_is_mine &= revision.workspace.experiment.rate == self.experiment.rate
        self.workspace, self.refusal = revision.workspace, ""
        return True

    def open(self, data: str) -> None:
        self.replace(lambda: Revision(open_data(self.workspace, data)))

    def adopt(self, experiment: Experiment) -> None:
        """Show an experiment from elsewhere, such as a lesson, leaving Present as it is."""
        workspace = Workspace(experiment, self.workspace.upload).but(
            presenting=self.experiment.presenting
        )
        self.replace(lambda: revise(workspace, {}))

    def receive(self, upload: Upload, **reading: Any) -> None:
        def opened() -> Revision:
            if (
                self.experiment.data == UPLOAD and self.workspace.upload is None
            ):  # a link asked for it
                settings = {
                    n: v for n, v in vars(self.experiment).items() if v != SETTINGS[n].default
                }
                open_data(
                    self.workspace,
                    UPLOAD,
                    upload,
                    **self.workspace.pick(READING_SETTINGS) | reading,
                )
                return restore(settings | reading, upload)
            return Revision(open_data(self.workspace, UPLOAD, upload, **reading))

        if self.replace(opened):
            self.ghost = None  # it would keep the last upload in memory
        else:
            self.refusal = f"{upload.name} was not loaded. {self.refusal} {OTHER_READINGS}"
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
            self.refusal = str(error)

    def apply_fix(self) -> None:
        before = self.experiment
        if remedy := self.workspace.diagnosis.remedy:
            changes = {"rate": remedy.run.plan.rate, **remedy.changes}
            if changes.keys() & {"steps", "batch_size", "optimizer"} and before.unit == "epochs":
                changes |= {"unit": "steps", "steps": remedy.run.plan.steps}
            if self.replace(lambda: revise(self.workspace, changes)):
                self.before_fix = before

    def undo_fix(self) -> None:
        if self.before_fix:
            self.adopt(self.before_fix)

    def write_link(self, with_place: bool) -> None:
        link: dict[str, Any] = to_link(self.experiment) | (self.place if with_place else {})
        wanted = {key: value if isinstance(value, list) else [value] for key, value in link.items()}
        if wanted != _query():
            st.query_params.from_dict(link)


def current() -> Visit:
    if "visit" not in st.session_state:
        st.session_state["visit"] = _arriving()
    return st.session_state["visit"]


def _query() -> dict[str, list[str]]:
    return {key: st.query_params.get_all(key) for key in st.query_params}


def _arriving() -> Visit:
    query = _query()
    place = {key: query.pop(key)[-1] for key in PAGE_KEYS if key in query}
    values, faults = from_link(query)
    revision = restore(values)
    visit = Visit(revision.workspace, place=place, rate_is_mine="rate" in values)
    try:
        if "step" in place:
            visit.cursor = max(checked_as(VALUE, "The step", place.pop("step")), 0)
    except InputError as error:
        faults.append(str(error))
    if faults := [*faults, *revision.notes]:
        visit.refusal = f"Part of this link was not used. {' '.join(faults[:8])}"
    return visit
