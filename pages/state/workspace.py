"""From an Experiment to its table, problem and run, each made once."""

from collections.abc import Callable, Hashable
from dataclasses import fields, replace
from typing import Any, NamedTuple, TypeVar

from engine import Diagnosis, InputError, Problem, Reading, Table, diagnose, read_table
from engine.descent import RUN_SETTINGS, Plan, SaddleRun, execute, saddle_runs, steps_per_epoch
from engine.rules import RULES
from engine.support import Recent

from .samples import generate, samples
from .settings import UPLOAD, Experiment, Group, settings_in

Value = TypeVar("Value")

QUICK_COST = 20_000_000

READING_SETTINGS = tuple(each.name for each in fields(Reading))
# Scaling is applied afterwards, so that all scalings share one design matrix.
DESIGN_SETTINGS = settings_in(Group.MODEL, without=("scaling", "scale_target"))


class Shelves(NamedTuple):
    tables: Recent
    designs: Recent  # each with its own results, which go when it goes
    results_per_design: int


class Upload:
    """A visitor's own data, with all that is made from it. Nothing else refers to any of this."""

    def __init__(self, name: str, content: bytes) -> None:
        self.name, self.content = name, content
        self.shelves = Shelves(Recent(2), Recent(2), 10)


class NeedsUploadError(InputError):
    """The experiment is about a file that this visitor has not supplied."""

    def __str__(self) -> str:
        return "These settings are for a file of your own, which a link never holds. Upload it."


_PUBLIC = Shelves(Recent(32), Recent(16), 24)


class Workspace(NamedTuple):
    """An experiment, with the upload that it may refer to."""

    experiment: Experiment
    upload: Upload | None = None

    def but(self, **changes: Any) -> "Workspace":
        """With changes that are known to be valid."""
        return self._replace(experiment=replace(self.experiment, **changes))

    def pick(self, names: tuple[str, ...]) -> dict[str, Any]:
        return {name: getattr(self.experiment, name) for name in names}

    @property
    def has_data(self) -> bool:
        return self.experiment.data != UPLOAD or self.upload is not None

    @property
    def _shelves(self) -> Shelves:
        if self.experiment.data != UPLOAD:
            return _PUBLIC
        if self.upload is None:
            raise NeedsUploadError
        return self.upload.shelves

    @property
    def table_as_read(self) -> Table:
        e, tables = self.experiment, self._shelves.tables
        reading = Reading(**self.pick(READING_SETTINGS))
        if upload := self.upload if e.data == UPLOAD else None:
            return tables.get(reading, lambda: read_table(upload.content, reading))
        sample = samples().get(e.data)
        if sample is None:
            raise InputError(f"There is no sample named “{e.data}”.")
        if path := sample.path:
            return tables.get(
                (path, path.stat().st_mtime, reading), lambda: read_table(path, reading)
            )
        shape = (e.gen_scale, e.gen_offset, e.gen_correlation, e.gen_noise)
        return tables.get(shape, lambda: generate(*shape))

    @property
    def table(self) -> Table:
        e, table = self.experiment, self.table_as_read
        if not (e.edits or e.removed):
            return table
        key = (table.digest, e.edits, e.removed)
        return self._shelves.tables.get(key, lambda: _edited(table, e))

    @property
    def _design(self) -> tuple[Problem, Recent]:
        table, options, shelves = self.table, self.pick(DESIGN_SETTINGS), self._shelves
        return shelves.designs.get(
            (table.digest, *options.values()),
            lambda: (Problem(table.frame, **options), Recent(shelves.results_per_design)),
        )

    def remember(self, key: Hashable, make: Callable[[], Value]) -> Value:
        """For anything made from these rows and columns; `key` holds what else it depends on."""
        return self._design[1].get(key, make)

    @property
    def problem(self) -> Problem:
        unscaled, results = self._design
        scaling = (self.experiment.scaling, self.experiment.scale_target)
        return results.get(scaling, lambda: unscaled.rescaled(*scaling))

    @property
    def plan(self) -> Plan:
        problem, settings = self.problem, self.pick(RUN_SETTINGS)
        if not RULES[self.experiment.optimizer].takes_batches:
            settings["batch_size"] = None
        if self.experiment.unit == "epochs":
            settings["steps"] *= steps_per_epoch(problem.rows, settings["batch_size"])
        return Plan.of(problem.rows, problem.size, **settings)

    @property
    def is_quick(self) -> bool:
        """Its run can be made, and within a blink."""
        try:
            plan = self.plan
        except InputError:
            return False
        return plan.steps * plan.step_cost <= QUICK_COST

    @property
    def diagnosis(self) -> Diagnosis:
        problem, plan = self.problem, self.plan
        return self.remember((problem, plan), lambda: diagnose(execute(problem, plan)))


def _edited(table: Table, experiment: Experiment) -> Table:
    frame = table.frame.copy(deep=False)
    for line, value, column in experiment.edits:
        if line not in frame.index or column not in table.usable:
            raise InputError(f"There is no number to edit in line {line} of column {column}.")
        frame.loc[line, column] = value
    if absent := set(experiment.removed) - set(frame.index.intersection(list(experiment.removed))):
        raise InputError(f"There is no row to remove in line {min(absent)}.")
    return replace(table, frame=frame.drop(index=list(experiment.removed)))


def saddle_runs_of(experiment: Experiment) -> tuple[SaddleRun, SaddleRun]:
    """The Saddle page's two runs: on the full batch, and on single rows."""
    return saddle_runs(
        experiment.saddle_optimizer,
        experiment.saddle_rate,
        experiment.saddle_steps,
        experiment.saddle_start,
    )
