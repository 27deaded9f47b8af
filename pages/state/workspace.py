"""From an Experiment to its table, problem and run, each made once."""

from collections.abc import Callable, Hashable
from dataclasses import fields, replace
from typing import Any, NamedTuple, TypeVar

from engine import Diagnosis, InputError, Problem, Reading, Table, diagnose, read_table
from engine.analysis import RateSurvey
from engine.descent import (
    METHODS,
    RUN_SETTINGS,
    Plan,
    SaddleRun,
    Setup,
    execute,
    saddle_runs,
    steps_per_epoch,
)
from engine.support import Recent

from .columns import Levels, text_columns
from .renaming import renamed_table
from .samples import generate, samples
from .settings import UPLOAD, Experiment, Group, settings_in

Value = TypeVar("Value")

QUICK_COST = 20_000_000  # steps × the cost of a step, for a run that ends within a blink

IN_USE = 4  # values kept at any size: a table as read and as edited, its design, and one result
SAMPLE_CACHE_BYTES = 256_000_000  # for earlier values, of all visitors together
UPLOAD_CACHE_BYTES = 128_000_000  # the same for each upload
UPLOAD_CACHE_PER_BYTE = 5  # and this much more for each byte of it, to hold copies of its rows

READING_SETTINGS = tuple(each.name for each in fields(Reading))
# Scaling and ridge are applied afterwards, so that all of them share one design matrix.
DESIGN_SETTINGS = settings_in(Group.MODEL, without=("scaling", "scale_target", "ridge"))
SETUP_SETTINGS = tuple(name for name in RUN_SETTINGS if name != "rate")


class Upload:
    """A visitor's own data, with all that is made from it. Nothing else refers to any of this."""

    def __init__(self, name: str, content: bytes) -> None:
        self.name, self.content = name, content
        room = UPLOAD_CACHE_BYTES + UPLOAD_CACHE_PER_BYTE * len(content)
        self.caches = Recent(most_bytes=room, always=IN_USE)


class NeedsUploadError(InputError):
    """The experiment is about a file that this visitor has not supplied."""

    def __str__(self) -> str:
        return (
            "These settings are for a table of your own. A link never holds it, or your edits to "
            "it. Upload it, or type it on the Data page."
        )


SAMPLE_CACHES = Recent(most_bytes=SAMPLE_CACHE_BYTES, always=IN_USE)


class Workspace(NamedTuple):
    """An experiment, with the upload that it may refer to."""

    experiment: Experiment
    upload: Upload | None = None

    def but(self, **changes: Any) -> "Workspace":
        """A copy with changes that are known to be valid. Others go through `revise`."""
        return self._replace(experiment=replace(self.experiment, **changes))

    def pick(self, names: tuple[str, ...]) -> dict[str, Any]:
        """The values of these settings, by name."""
        return {name: getattr(self.experiment, name) for name in names}

    @property
    def has_data(self) -> bool:
        """False while the experiment waits for an upload."""
        return self.experiment.data != UPLOAD or self.upload is not None

    @property
    def _caches(self) -> Recent:
        if self.experiment.data != UPLOAD:
            return SAMPLE_CACHES
        if self.upload is None:
            raise NeedsUploadError
        return self.upload.caches

    def _table(self, key: Hashable, make: Callable[[], Table]) -> Table:
        return self._caches.get(("table", key), make, grows=False)

    @property
    def table_as_read(self) -> Table:
        """The table before any edits. The first use reads the file."""
        if not self.has_data:
            raise NeedsUploadError
        experiment = self.experiment
        reading = Reading(**self.pick(READING_SETTINGS))
        if upload := self.upload if experiment.data == UPLOAD else None:
            return self._table(reading, lambda: read_table(upload.content, reading))
        sample = samples().get(experiment.data)
        if sample is None:
            raise InputError(f"There is no sample named “{experiment.data}”.")
        if path := sample.path:
            return self._table(
                (path, path.stat().st_mtime, reading), lambda: read_table(path, reading)
            )
        shape = (
            experiment.gen_scale,
            experiment.gen_offset,
            experiment.gen_correlation,
            experiment.gen_noise,
        )
        return self._table(shape, lambda: generate(*shape))

    @property
    def table(self) -> Table:
        """The table with the visitor's names, edits and removals."""
        experiment, table = self.experiment, self.table_as_read
        if not (experiment.renames or experiment.has_row_changes):
            return table
        key = (table.digest, experiment.renames, experiment.edits, experiment.removed)
        return self._table(key, lambda: _edited(table, experiment))

    @property
    def text_columns(self) -> Levels:
        """The table's columns of words, which can be features."""
        table = self.table_as_read
        found = self._caches.get(("text", table.digest), lambda: text_columns(table))
        names = dict(self.experiment.renames)
        return {names.get(name, name): levels for name, levels in found.items()}

    @property
    def _design(self) -> tuple[Hashable, Problem]:
        table, options = self.table, self.pick(DESIGN_SETTINGS)
        key = ("design", table.digest, *options.values())
        return key, self._caches.get(key, lambda: Problem(table.frame, **options))

    def remember(self, key: Hashable, make: Callable[[], Value]) -> Value:
        """For anything made from these rows and columns; `key` holds what else it depends on."""
        design, _ = self._design
        return self._caches.get((design, key), make)

    @property
    def problem(self) -> Problem:
        """The least-squares problem of the chosen columns, scaled as chosen."""
        design, unscaled = self._design
        scaling = (self.experiment.scaling, self.experiment.scale_target)
        ridge = self.experiment.ridge
        return self._caches.get(
            (design, scaling, ridge), lambda: unscaled.rescaled(*scaling).with_ridge(ridge)
        )

    @property
    def setup(self) -> Setup:
        """The run's settings but the rate, checked against the problem. Epochs become steps."""
        problem, settings = self.problem, self.pick(SETUP_SETTINGS)
        if not METHODS[self.experiment.optimizer].takes_batches:
            settings["batch_size"] = None
        if self.experiment.unit == "epochs":
            settings["steps"] *= steps_per_epoch(problem.rows, settings["batch_size"])
        return Setup.of(problem.rows, problem.size, **settings)

    @property
    def plan(self) -> Plan:
        """The same with the rate."""
        return self.setup.checked_at(self.experiment.rate)

    @property
    def survey(self) -> RateSurvey:
        """What is known of this setup at every rate, which a new rate need not work out again."""
        problem, setup = self.problem, self.setup
        return self.remember((problem, setup), lambda: RateSurvey(problem, setup))

    @property
    def is_quick(self) -> bool:
        """Its run can be made, and within a blink."""
        try:
            plan = self.plan
        except InputError:
            return False
        return plan.cost <= QUICK_COST

    @property
    def diagnosis(self) -> Diagnosis:
        """The run and its verdict. The first use runs the descent."""
        problem, plan = self.problem, self.plan
        return self.remember((problem, plan), lambda: diagnose(execute(problem, plan), self.survey))


def _edited(table: Table, experiment: Experiment) -> Table:
    table = renamed_table(table, experiment.renames)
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
