"""One visitor's state. Widgets, links, the stage, Fix and lessons all change it through here."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from engine import Diagnosis, InputError
from engine.bench import READING_SETTINGS, Bench, Upload
from engine.lessons import Lesson, Scene
from engine.links import from_link, to_link
from engine.revising import SCREEN_SETTINGS, Revision, open_data, restore, revise
from engine.settings import SETTINGS, UPLOAD, VALUE, Experiment, checked, checked_as

OTHER_READINGS = "If it is a table, the Data page can read it another way."
PAGE_KEYS = ("step", "lesson", "scene", "reveal")  # of a link: where in a page, not what it shows


@dataclass
class Visit:
    bench: Bench
    page: str = ""
    cursor: float | None = None  # on the page's timeline; None is its end
    shown_scene: str = ""
    place: dict[str, str] = field(default_factory=dict)  # the link's other page keys
    notes: tuple[str, ...] = ()
    refusal: str = ""
    replaced_rate: float | tuple[float, ...] | None = None
    rate_is_mine: bool = False
    before_fix: Experiment | None = None
    unread: Bench | None = None  # an upload that failed, which another reading may save
    ghost: Diagnosis | None = None
    own_lesson: Lesson | None = None
    saved_scenes: tuple[Scene, ...] = ()
    destination: str = ""  # a page to go to

    @property
    def experiment(self) -> Experiment:
        return self.bench.experiment

    def change(self, **changes: Any) -> None:
        if self.replace(lambda: revise(self.bench, changes, self.rate_is_mine)):
            self.rate_is_mine |= "rate" in changes

    def replace(self, make: Callable[[], Revision]) -> bool:
        """The one way in which the experiment changes. After a refusal it stays as it was."""
        try:
            revision = make()
        except InputError as error:
            self.refusal = str(error)
            return False
        screen = revision.bench.pick(SCREEN_SETTINGS)
        if revision.bench != self.bench.but(**screen):
            self.cursor = self.before_fix = self.unread = None
            self.notes, self.replaced_rate = revision.notes, revision.replaced_rate
            self.rate_is_mine &= revision.bench.experiment.rate == self.experiment.rate
        self.bench, self.refusal = revision.bench, ""
        return True

    def open(self, data: str) -> None:
        self.replace(lambda: Revision(open_data(self.bench, data)))

    def adopt(self, experiment: Experiment) -> None:
        """Show an experiment from elsewhere, such as a lesson, leaving Present as it is."""
        bench = Bench(experiment, self.bench.upload).but(presenting=self.experiment.presenting)
        self.replace(lambda: revise(bench, {}))

    def receive(self, upload: Upload, **reading: Any) -> None:
        def opened() -> Revision:
            if self.experiment.data == UPLOAD and self.bench.upload is None:  # a link asked for it
                settings = {
                    n: v for n, v in vars(self.experiment).items() if v != SETTINGS[n].default
                }
                open_data(self.bench, UPLOAD, upload, **self.bench.pick(READING_SETTINGS) | reading)
                return restore(settings | reading, upload)
            return Revision(open_data(self.bench, UPLOAD, upload, **reading))

        if self.replace(opened):
            self.ghost = None  # it would keep the last upload in memory
        else:
            self.refusal = f"{upload.name} was not loaded. {self.refusal} {OTHER_READINGS}"
            self.unread = Bench(Experiment(data=UPLOAD, **reading), upload)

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
        if remedy := self.bench.diagnosis.remedy:
            changes = {"rate": remedy.run.plan.rate, **remedy.changes}
            if changes.keys() & {"steps", "batch_size", "optimizer"} and before.unit == "epochs":
                changes |= {"unit": "steps", "steps": remedy.run.plan.steps}
            if self.replace(lambda: revise(self.bench, changes)):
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
    visit = Visit(revision.bench, place=place, rate_is_mine="rate" in values)
    try:
        if "step" in place:
            visit.cursor = max(checked_as(VALUE, "The step", place.pop("step")), 0)
    except InputError as error:
        faults.append(str(error))
    if faults := [*faults, *revision.notes]:
        visit.refusal = f"Part of this link was not used. {' '.join(faults[:8])}"
    return visit
