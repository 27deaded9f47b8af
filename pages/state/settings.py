"""The table of settings. It drives validation, widgets, links and lessons."""

from dataclasses import dataclass, field, fields
from enum import Enum
from typing import Any, NamedTuple

from engine.descent import METHODS, PLAN_ARGUMENTS, RATE, RateChange
from engine.limits import MAX_ROWS, MAX_WEIGHTS
from engine.model import PROBLEM_ARGUMENTS
from engine.support import (
    VALUE,
    Choice,
    Flag,
    Many,
    Maybe,
    Named,
    Number,
    NumberList,
    Pairs,
    Text,
    UnfitError,
    ValueType,
    Whole,
    checked_as,
)

UPLOAD = "upload"  # the value of `data` that stands for the visitor's own table
MAX_ENTRANTS = 6
MAX_EDITS = 100
MAX_NAME = 60  # characters, of a renamed column

LINE = Whole(0, 100 * MAX_ROWS)
DECIMAL = Choice({".": "Point", ",": "Comma"})
CURVE = Choice({"mse": "MSE", "log": "Log MSE", "excess": "Above optimum"})
MEASURE = Choice({"mse": "MSE", "cost": "Your loss", "rmse": "RMSE"})
ARGUMENTS = PROBLEM_ARGUMENTS | PLAN_ARGUMENTS
ENTRANT = Named(
    {name: ARGUMENTS[name].kind for name in ("optimizer", "scaling", "batch_size", "schedule")}
    | {"rate": RATE, "hyper": ARGUMENTS["hyper"].kind}
)
VIEWS = {
    "why": "Why",
    "step": "Step by step",
    "weights": "Weights",
    "surface": "3D",
    "predict": "Predict",
    "export": "Share",
}
LINKED_VIEWS = {"log": "Log", "check": "Check my loop"}  # no button offers these; stored links do


class Edit(NamedTuple):
    """A number typed over one cell of the table."""

    line: int
    value: float
    column: str


class EditType:
    """Written line:value:column, with the name last because it may hold a colon."""

    def read(self, value: Any) -> Edit:
        """The edit in a link's text, or in a sequence of its three parts."""
        parts = value.split(":", 2) if isinstance(value, str) else value
        if not isinstance(parts, list | tuple) or len(parts) != 3:
            raise UnfitError("written line:value:column")
        return Edit(LINE.read(parts[0]), VALUE.read(parts[1]), Text().read(parts[2]))

    def text(self, value: Edit) -> str:
        """The edit as a link writes it."""
        line, number, column = value
        return f"{line}:{VALUE.text(number)}:{column}"


class Rename(NamedTuple):
    """A column's name in the file, and the name that it is given."""

    old: str
    new: str


class RenameType:
    """Written old=new. A backtick in the new name would end its quoting in a formula."""

    def read(self, value: Any) -> Rename:
        """The pair in a link's text, or in a sequence of its two parts."""
        parts = value.rsplit("=", 1) if isinstance(value, str) else value
        if not isinstance(parts, list | tuple) or len(parts) != 2:
            raise UnfitError("written old=new")
        old, new = map(Text().read, parts)
        if not new.strip() or len(new) > MAX_NAME or "=" in new or "`" in new:
            raise UnfitError(f"names of 1 to {MAX_NAME} characters, without = or `")
        return Rename(old, new)

    def text(self, value: Rename) -> str:
        """The pair as a link writes it."""
        return "=".join(value)


class Group(Enum):
    """What a setting governs."""

    DATA = "data"  # which table, and how it is read
    MODEL = "model"  # the problem that is made of the table
    RUN = "run"  # the descent on that problem
    SCREEN = "screen"  # how a run is shown, not which run it is
    RACE = "race"  # the Race page alone
    SADDLE = "saddle"  # the Saddle page alone


class Setting(NamedTuple):
    """One row of the table of settings."""

    group: Group
    default: Any
    key: str  # in links and lesson files; never renamed
    kind: ValueType
    label: str
    help: str
    since: int  # the first format of links and lessons that has it


def _setting(
    group: Group,
    default: Any,
    key: str,
    kind: ValueType,
    label: str,
    help: str = "",
    since: int = 1,
) -> Any:
    setting = Setting(group, default, key, kind, label, help, since)
    return field(default=default, metadata={"setting": setting})


def _argument(group: Group, name: str, key: str, help: str = "", since: int = 1) -> Any:
    """A setting that is passed to the engine, which owns its label, range and default."""
    label, kind, default = ARGUMENTS[name]
    return _setting(group, default, key, kind, label, help, since)


# fmt: off
@dataclass(frozen=True)
class Experiment:
    """Everything that decides what a page shows. Links leave out defaults, so these are fixed."""

    data: str = _setting(Group.DATA, "ames", "data", Text(), "Data")
    encoding: str | None = _setting(Group.DATA, None, "encoding", Maybe(Text()), "Encoding")
    separator: str | None = _setting(Group.DATA, None, "separator", Maybe(Text()), "Separator")
    decimal: str | None = _setting(Group.DATA, None, "decimal", Maybe(DECIMAL), "Decimal mark")
    header_row: int | None = _setting(
        Group.DATA, None, "header", Maybe(LINE), "Header row",
        "The line that holds the names; 0 for none.")
    sheet: str | None = _setting(Group.DATA, None, "sheet", Maybe(Text()), "Sheet")
    day_first: bool | None = _setting(Group.DATA, None, "day_first", Maybe(Flag()), "Dates")
    sideways: bool = _setting(
        Group.DATA, False, "sideways", Flag(), "Each row is a variable", since=2)
    put_back: tuple[int, ...] = _setting(
        Group.DATA, (), "put_back", Many(LINE, MAX_EDITS), "Lines put back", since=2)
    renames: tuple[Rename, ...] = _setting(
        Group.DATA, (), "rename", Many(RenameType(), MAX_EDITS), "New names", since=2)
    edits: tuple[Edit, ...] = _setting(
        Group.DATA, (), "edit", Many(EditType(), MAX_EDITS), "Edited cells")
    removed: tuple[int, ...] = _setting(
        Group.DATA, (), "remove", Many(LINE, MAX_EDITS), "Removed rows")
    gen_scale: float = _setting(
        Group.DATA, 10.0, "gen_scale", Number(1e-6, 1e6), "Scale", "The standard deviation of x1.")
    gen_offset: float = _setting(
        Group.DATA, 0.0, "gen_offset", Number(-1e6, 1e6), "Offset", "The mean of x1.")
    gen_correlation: float = _setting(
        Group.DATA, 0.0, "gen_correlation", Number(-1, 1), "Correlation", "Between x1 and x2.")
    gen_noise: float = _setting(
        Group.DATA, 1.0, "gen_noise", Number(0, 1e3), "Noise",
        "The standard deviation of the noise in y.")

    target: str = _setting(Group.MODEL, "", "y", Text(), "Target")
    features: tuple[str, ...] = _setting(
        Group.MODEL, (), "x", Many(Text(), MAX_WEIGHTS), "Features")
    intercept: bool = _argument(Group.MODEL, "intercept", "intercept")
    degree: int = _argument(
        Group.MODEL, "degree", "degree", "Fit the powers 1 to k of each feature.")
    scaling: str = _argument(Group.MODEL, "scaling", "scaling")
    scale_target: bool = _argument(Group.MODEL, "scale_target", "scale_y")
    holdout: float = _argument(Group.MODEL, "holdout", "holdout", "Split as by train_test_split.")
    split_seed: int = _argument(Group.MODEL, "split_seed", "split_seed")
    fill: str = _argument(Group.MODEL, "fill", "fill", since=2)
    ridge: float = _argument(
        Group.MODEL, "ridge", "ridge", "Adds λ·Σw² to the MSE, over all weights but the intercept.",
        since=2)

    optimizer: str = _argument(Group.RUN, "optimizer", "optimizer")
    hyper: Pairs = _argument(Group.RUN, "hyper", "hyper")
    rate: float | tuple[float, ...] = _argument(Group.RUN, "rate", "rate")
    steps: int = _argument(Group.RUN, "steps", "steps")
    unit: str = _setting(
        Group.RUN, "steps", "unit", Choice({"steps": "steps", "epochs": "epochs"}), "Counted in")
    start: str | tuple[float, ...] = _argument(Group.RUN, "start", "start")
    batch_size: int | None = _argument(Group.RUN, "batch_size", "batch")
    shuffle: bool = _argument(Group.RUN, "shuffle", "shuffle")
    seed: int = _argument(Group.RUN, "seed", "seed", "For shuffling and for a random start.")
    loss: str = _argument(Group.RUN, "loss", "loss", "The one that your course uses.")
    schedule: str = _argument(Group.RUN, "schedule", "schedule")
    power: float = _argument(Group.RUN, "power", "power")
    half_life: float | None = _argument(
        Group.RUN, "half_life", "half_life",
        "The steps in which the rate halves. Empty is a quarter of the run.", since=2)
    changes: tuple[RateChange, ...] = _argument(Group.RUN, "changes", "change", since=2)
    tolerance: float | None = _argument(
        Group.RUN, "tolerance", "tolerance",
        "Stop once the MSE changes by less than this from one epoch to the next.")
    smoothing: float = _argument(
        Group.RUN, "smoothing", "smoothing",
        "The share of the average batch loss that is carried to the next step.")

    curve: str = _setting(Group.SCREEN, "mse", "curve", CURVE, "Curve")
    measure: str = _setting(Group.SCREEN, "mse", "measure", MEASURE, "Show", since=2)
    by_epoch: bool = _setting(Group.SCREEN, False, "by_epoch", Flag(), "By epoch", since=2)
    compare_curve: str = _setting(
        Group.SCREEN, "excess", "compare_curve", CURVE, "Curve of several runs")
    log_steps: bool = _setting(Group.SCREEN, True, "log_steps", Flag(), "Log steps")
    residuals: bool = _setting(Group.SCREEN, False, "residuals", Flag(), "Residuals")
    pair: tuple[int, ...] | None = _setting(
        Group.SCREEN, None, "pair", Maybe(NumberList(Whole(0, MAX_WEIGHTS - 1), length=2)),
        "Weights in the plane")
    view: str = _setting(Group.SCREEN, "why", "view", Choice(VIEWS | LINKED_VIEWS), "View")
    presenting: bool = _setting(Group.SCREEN, False, "present", Flag(), "Present")
    equal_axes: bool = _setting(
        Group.SCREEN, False, "equal_axes", Flag(), "Both axes to the same scale")

    entrants: tuple[Pairs, ...] = _setting(
        Group.RACE, (), "entrant", Many(ENTRANT, MAX_ENTRANTS), "Entrants")
    race_axis: str = _setting(
        Group.RACE, "steps", "race_axis",
        Choice({"steps": "Steps", "passes": "Passes over the data"}), "Measure work in")

    saddle_optimizer: str = _setting(
        Group.SADDLE, "gd", "saddle_optimizer",
        Choice({name: each.label for name, each in METHODS.items() if each.takes_batches}),
        "Optimizer")
    saddle_rate: float = _setting(
        Group.SADDLE, 0.005, "saddle_rate", Number(1e-6, 10), "Learning rate")
    saddle_steps: int = _setting(Group.SADDLE, 3000, "saddle_steps", Whole(1, 1_000_000), "Steps")
    saddle_start: tuple[float, ...] = _setting(
        Group.SADDLE, (1.5, 0.0), "saddle_start", NumberList(Number(-10, 10), length=2), "Start")

    compared_rates: tuple[float, ...] | None = _setting(
        Group.SCREEN, None, "rates", Maybe(NumberList(RATE)), "Rates to compare", since=2)

    @property
    def has_row_changes(self) -> bool:
        """Whether the visitor has edited a cell or removed a row."""
        return bool(self.edits or self.removed)
# fmt: on


SETTINGS: dict[str, Setting] = {each.name: each.metadata["setting"] for each in fields(Experiment)}


def settings_in(*groups: Group, without: tuple[str, ...] = ()) -> tuple[str, ...]:
    """The names of these groups' settings, in the table's order."""
    return tuple(
        name for name, each in SETTINGS.items() if each.group in groups and name not in without
    )


SCREEN_SETTINGS = settings_in(Group.SCREEN)
SADDLE_SETTINGS = settings_in(Group.SADDLE)


def checked(name: str, value: Any) -> Any:
    """The value in its settled form, whether it was passed, typed, or read from a link."""
    return checked_as(SETTINGS[name].kind, SETTINGS[name].label, value)
