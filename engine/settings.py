"""The table of settings. It drives validation, widgets, links and lessons."""

from dataclasses import dataclass, field, fields
from typing import Any, NamedTuple

from .conventions import LOSSES, SCHEDULES
from .errors import InputError
from .kinds import Choice, Flag, Kind, Many, Maybe, Named, Number, Numbers, Text, UnfitError, Whole
from .limits import MAX_DEGREE, MAX_MAGNITUDE, MAX_ROWS, MAX_STEPS, MAX_WEIGHTS
from .rules import HYPERPARAMETERS, RULES
from .scaling import SCALINGS

Pairs = tuple[tuple[str, Any], ...]

UPLOAD = "upload"  # the value of `data` that stands for the visitor's own table
MAX_ENTRANTS = 6
MAX_EDITS = 100

SEED = Whole(0, 2**32 - 1)
RATE = Number(1e-300, 1e300, "above 0, such as 0.01 or 1e-7")
VALUE = Number(-MAX_MAGNITUDE, MAX_MAGNITUDE)
LINE = Whole(0, 100 * MAX_ROWS)
BATCH = Maybe(Whole(1, MAX_ROWS))
SCALING = Choice(SCALINGS)
CURVE = Choice({"mse": "MSE", "log": "Log MSE", "excess": "Above optimum"})
SCHEDULE = Choice(SCHEDULES)
OPTIMIZER = Choice({name: rule.label for name, rule in RULES.items()})
HYPER = Named({name: Number(h.low, h.high) for name, h in HYPERPARAMETERS.items()}, ",")
ENTRANT = Named(
    {
        "optimizer": OPTIMIZER,
        "scaling": SCALING,
        "batch_size": BATCH,
        "schedule": SCHEDULE,
        "rate": RATE,
        "hyper": HYPER,
    }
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


class EditKind:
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
    kind: Kind
    label: str
    help: str


def _setting(default: Any, key: str, kind: Kind, label: str, help: str = "") -> Any:
    return field(default=default, metadata={"setting": Setting(default, key, kind, label, help)})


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
    edits: tuple[Edit, ...] = _setting((), "edit", Many(EditKind(), MAX_EDITS), "Edited cells")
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
    intercept: bool = _setting(True, "intercept", Flag(), "Intercept")
    degree: int = _setting(
        1, "degree", Whole(1, MAX_DEGREE), "Degree", "Fit the powers 1 to k of each feature.")
    scaling: str = _setting("none", "scaling", SCALING, "Scaling")
    scale_target: bool = _setting(False, "scale_y", Flag(), "Scale the target too")
    holdout: float = _setting(
        0.0, "holdout", Number(0, 0.99), "Hold-out share", "Split as by train_test_split.")
    split_seed: int = _setting(42, "split_seed", SEED, "Split seed")

    optimizer: str = _setting("gd", "optimizer", OPTIMIZER, "Optimizer")
    hyper: Pairs = _setting((), "hyper", HYPER, "Hyperparameters")
    rate: float | tuple[float, ...] = _setting(
        0.01, "rate", Numbers(RATE, lone_is_scalar=True), "Learning rate")
    steps: int = _setting(1000, "steps", Whole(1, MAX_STEPS), "Steps")
    unit: str = _setting(
        "steps", "unit", Choice({"steps": "steps", "epochs": "epochs"}), "Counted in")
    start: str | tuple[float, ...] = _setting(
        "zeros", "start", Numbers(VALUE, ("zeros", "random")), "Start")
    batch_size: int | None = _setting(None, "batch", BATCH, "Batch size")
    shuffle: bool = _setting(True, "shuffle", Flag(), "Shuffle each epoch")
    seed: int = _setting(0, "seed", SEED, "Seed", "For shuffling and for a random start.")
    loss: str = _setting(
        "mse", "loss", Choice({name: loss.label for name, loss in LOSSES.items()}), "Loss",
        "The one that your course differentiates. The curve is always the plain MSE.")
    schedule: str = _setting("constant", "schedule", SCHEDULE, "Rate schedule")
    power: float = _setting(0.25, "power", Number(0, 2), "Power p")
    tolerance: float | None = _setting(
        None, "tolerance", Maybe(Number(0, 1e300)), "Stop on tolerance",
        "Stop once the MSE changes by less than this from one epoch to the next.")
    smoothing: float = _setting(
        0.9, "smoothing", Number(0, 0.9999), "Smoothing",
        "The share of the average batch loss that is carried to the next step.")

    curve: str = _setting("mse", "curve", CURVE, "Curve")
    compare_curve: str = _setting("excess", "compare_curve", CURVE, "Curve of several runs")
    log_steps: bool = _setting(True, "log_steps", Flag(), "Log steps")
    residuals: bool = _setting(False, "residuals", Flag(), "Residuals")
    pair: tuple[int, ...] | None = _setting(
        None, "pair", Maybe(Numbers(Whole(0, MAX_WEIGHTS - 1), length=2)), "Weights in the plane")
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
        (1.5, 0.0), "saddle_start", Numbers(Number(-10, 10), length=2), "Start")
# fmt: on


SETTINGS: dict[str, Setting] = {each.name: each.metadata["setting"] for each in fields(Experiment)}
SADDLE_SETTINGS = tuple(name for name in SETTINGS if name.startswith("saddle_"))


def checked(name: str, value: Any) -> Any:
    """The value in its settled form, whether it was passed, typed, or read from a link."""
    return checked_as(SETTINGS[name].kind, SETTINGS[name].label, value)


def checked_as(kind: Kind, label: str, value: Any) -> Any:
    try:
        return kind.read(value)
    except UnfitError as unfit:
        given = f"“{value}”" if isinstance(value, str) else str(value)
        shortened = given if len(given) <= 60 else given[:60] + "…"
        raise InputError(f"{label} must be {unfit}, not {shortened}.") from None
