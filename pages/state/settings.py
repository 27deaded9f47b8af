"""The table of settings. It drives validation, widgets, links and lessons."""

from dataclasses import dataclass, field, fields
from typing import Any, NamedTuple

from engine.descent import PLAN_ARGUMENTS, RATE
from engine.limits import MAX_ROWS, MAX_WEIGHTS
from engine.model import PROBLEM_ARGUMENTS
from engine.rules import RULES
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

LINE = Whole(0, 100 * MAX_ROWS)
CURVE = Choice({"mse": "MSE", "log": "Log MSE", "excess": "Above optimum"})
ARGUMENTS = PROBLEM_ARGUMENTS | PLAN_ARGUMENTS
ENTRANT = Named(
    {name: ARGUMENTS[name].kind for name in ("optimizer", "scaling", "batch_size", "schedule")}
    | {"rate": RATE, "hyper": ARGUMENTS["hyper"].kind}
)
VIEWS = {
    "why": "Why",
    "step": "This step",
    "log": "Log",
    "weights": "Each weight",
    "surface": "3D",
    "predict": "Predict",
    "check": "Check my run",
    "export": "Export",
}


class Edit(NamedTuple):
    line: int
    value: float
    column: str


class EditType:
    """Written line:value:column, with the name last because it may hold a colon."""

    def read(self, value: Any) -> Edit:
        parts = value.split(":", 2) if isinstance(value, str) else value
        if not isinstance(parts, list | tuple) or len(parts) != 3:
            raise UnfitError("written line:value:column")
        return Edit(LINE.read(parts[0]), VALUE.read(parts[1]), Text().read(parts[2]))

    def text(self, value: Edit) -> str:
        line, number, column = value
        return f"{line}:{VALUE.text(number)}:{column}"


class Setting(NamedTuple):
    default: Any
    key: str  # in links and lesson files; never renamed
    kind: ValueType
    label: str
    help: str


def _setting(default: Any, key: str, kind: ValueType, label: str, help: str = "") -> Any:
    return field(default=default, metadata={"setting": Setting(default, key, kind, label, help)})


def _argument(name: str, key: str, help: str = "") -> Any:
    """A setting that is passed to the engine, which owns its label, range and default."""
    label, kind, default = ARGUMENTS[name]
    return _setting(default, key, kind, label, help)


# fmt: off
@dataclass(frozen=True)
class Experiment:
    """Everything that decides what a page shows. Links leave out defaults, so these are fixed."""

    data: str = _setting("ames", "data", Text(), "Data")
    encoding: str | None = _setting(None, "encoding", Maybe(Text()), "Encoding")
    separator: str | None = _setting(None, "separator", Maybe(Text()), "Separator")
    decimal: str | None = _setting(
        None, "decimal", Maybe(Choice({".": "Point", ",": "Comma"})), "Decimal mark")
    header_row: int | None = _setting(
        None, "header", Maybe(LINE), "Header row", "The line that holds the names; 0 for none.")
    sheet: str | None = _setting(None, "sheet", Maybe(Text()), "Sheet")
    day_first: bool | None = _setting(None, "day_first", Maybe(Flag()), "Dates")
    edits: tuple[Edit, ...] = _setting((), "edit", Many(EditType(), MAX_EDITS), "Edited cells")
    removed: tuple[int, ...] = _setting((), "remove", Many(LINE, MAX_EDITS), "Removed rows")
    gen_scale: float = _setting(
        10.0, "gen_scale", Number(1e-6, 1e6), "Scale", "The standard deviation of x1.")
    gen_offset: float = _setting(0.0, "gen_offset", Number(-1e6, 1e6), "Offset", "The mean of x1.")
    gen_correlation: float = _setting(
        0.0, "gen_correlation", Number(-1, 1), "Correlation", "Between x1 and x2.")
    gen_noise: float = _setting(
        1.0, "gen_noise", Number(0, 1e3), "Noise", "The standard deviation of the noise in y.")

    target: str = _setting("", "y", Text(), "Target")
    features: tuple[str, ...] = _setting((), "x", Many(Text(), MAX_WEIGHTS), "Features")
    intercept: bool = _argument("intercept", "intercept")
    degree: int = _argument("degree", "degree", "Fit the powers 1 to k of each feature.")
    scaling: str = _argument("scaling", "scaling")
    scale_target: bool = _argument("scale_target", "scale_y")
    holdout: float = _argument("holdout", "holdout", "Split as by train_test_split.")
    split_seed: int = _argument("split_seed", "split_seed")

    optimizer: str = _argument("optimizer", "optimizer")
    hyper: Pairs = _argument("hyper", "hyper")
    rate: float | tuple[float, ...] = _argument("rate", "rate")
    steps: int = _argument("steps", "steps")
    unit: str = _setting(
        "steps", "unit", Choice({"steps": "steps", "epochs": "epochs"}), "Counted in")
    start: str | tuple[float, ...] = _argument("start", "start")
    batch_size: int | None = _argument("batch_size", "batch")
    shuffle: bool = _argument("shuffle", "shuffle")
    seed: int = _argument("seed", "seed", "For shuffling and for a random start.")
    loss: str = _argument(
        "loss", "loss",
        "The one that your course differentiates. The curve is always the plain MSE.")
    schedule: str = _argument("schedule", "schedule")
    power: float = _argument("power", "power")
    tolerance: float | None = _argument(
        "tolerance", "tolerance",
        "Stop once the MSE changes by less than this from one epoch to the next.")
    smoothing: float = _argument(
        "smoothing", "smoothing",
        "The share of the average batch loss that is carried to the next step.")

    curve: str = _setting("mse", "curve", CURVE, "Curve")
    compare_curve: str = _setting("excess", "compare_curve", CURVE, "Curve of several runs")
    log_steps: bool = _setting(True, "log_steps", Flag(), "Log steps")
    residuals: bool = _setting(False, "residuals", Flag(), "Residuals")
    pair: tuple[int, ...] | None = _setting(
        None, "pair", Maybe(NumberList(Whole(0, MAX_WEIGHTS - 1), length=2)),
        "Weights in the plane")
    view: str = _setting("why", "view", Choice(VIEWS), "View")
    presenting: bool = _setting(False, "present", Flag(), "Present")
    equal_axes: bool = _setting(False, "equal_axes", Flag(), "Both axes to the same scale")
    entrants: tuple[Pairs, ...] = _setting((), "entrant", Many(ENTRANT, MAX_ENTRANTS), "Entrants")
    race_axis: str = _setting(
        "steps", "race_axis", Choice({"steps": "Steps", "passes": "Passes over the data"}),
        "Measure work in")
    saddle_optimizer: str = _setting(
        "gd", "saddle_optimizer",
        Choice({name: rule.label for name, rule in RULES.items() if rule.takes_batches}),
        "Optimizer")
    saddle_rate: float = _setting(0.005, "saddle_rate", Number(1e-6, 10), "Learning rate")
    saddle_steps: int = _setting(3000, "saddle_steps", Whole(1, 1_000_000), "Steps")
    saddle_start: tuple[float, ...] = _setting(
        (1.5, 0.0), "saddle_start", NumberList(Number(-10, 10), length=2), "Start")
# fmt: on


SETTINGS: dict[str, Setting] = {each.name: each.metadata["setting"] for each in fields(Experiment)}
SADDLE_SETTINGS = tuple(name for name in SETTINGS if name.startswith("saddle_"))


def checked(name: str, value: Any) -> Any:
    """The value in its settled form, whether it was passed, typed, or read from a link."""
    return checked_as(SETTINGS[name].kind, SETTINGS[name].label, value)
