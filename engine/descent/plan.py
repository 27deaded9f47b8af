"""The checked settings of a run: a Setup holds all but the rate, and a Plan adds that."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from typing import Any, Self

import numpy as np

from ..errors import InputError
from ..limits import MAX_RATE_CHANGES, MAX_ROWS, MAX_STEPS, MAX_WORK
from ..rules import HYPERPARAMETERS
from ..support import (
    SEED,
    VALUE,
    Argument,
    Choice,
    Flag,
    Floats,
    Ints,
    Many,
    Maybe,
    Named,
    Number,
    NumberList,
    Pairs,
    Whole,
    checked_as,
    count,
    format_number,
)
from .losses import LOSSES, Loss
from .methods import METHODS, Method
from .rate_changes import RATE, RateChange, RateChangeType, rates_in_force
from .schedules import SCHEDULES, Schedule

STEP_OVERHEAD = 10  # the smallest step takes about as long as this many multiplications

HYPER = Named({name: Number(h.low, h.high) for name, h in HYPERPARAMETERS.items()}, ",")


def _one_of(choices: Mapping[str, Method | Loss | Schedule]) -> Choice:
    return Choice({name: choice.label for name, choice in choices.items()})


PLAN_ARGUMENTS = {
    "rate": Argument("Learning rate", NumberList(RATE, lone_is_scalar=True), 0.01),
    "steps": Argument("Steps", Whole(1, MAX_STEPS), 1000),
    "optimizer": Argument("Optimizer", _one_of(METHODS), "gd"),
    "hyper": Argument("Hyperparameters", HYPER, ()),
    "start": Argument("Start", NumberList(VALUE, ("zeros", "random")), "zeros"),
    "batch_size": Argument("Batch size", Maybe(Whole(1, MAX_ROWS)), None),
    "shuffle": Argument("Shuffle each epoch", Flag(), True),
    "seed": Argument("Seed", SEED, 0),
    "loss": Argument("Loss", _one_of(LOSSES), "mse"),
    "schedule": Argument("Rate schedule", _one_of(SCHEDULES), "constant"),
    "power": Argument("Power p", Number(0, 2), 0.25),
    "half_life": Argument("Half-life", Maybe(Number(1e-3, 1e12, "of steps above 0")), None),
    "changes": Argument("Changes of rate", Many(RateChangeType(), MAX_RATE_CHANGES), ()),
    "tolerance": Argument("Stop on tolerance", Maybe(Number(0, 1e300)), None),
    "smoothing": Argument("Smoothing", Number(0, 0.9999), 0.9),
}
RUN_SETTINGS = tuple(PLAN_ARGUMENTS)


@dataclass(frozen=True)
class Setup:
    """A run at any rate, for `rows` rows and `size` weights. The other fields are `descend`'s."""

    rows: int
    size: int
    steps: int
    optimizer: str
    hyper: Pairs
    start: str | tuple[float, ...]
    batch_size: int | None
    shuffle: bool
    seed: int
    loss: str
    schedule: str
    power: float
    half_life: float | None  # None: a quarter of the run
    changes: tuple[RateChange, ...]
    tolerance: float | None
    smoothing: float

    @classmethod
    def of(cls, rows: int, size: int, **settings: Any) -> Self:
        """From `descend`'s keywords, which are checked. Those left out have their defaults."""
        own = PLAN_ARGUMENTS.keys() & {each.name for each in fields(cls)}
        defaults = {name: PLAN_ARGUMENTS[name].default for name in own}
        return cls(rows, size, **defaults).but(**settings)

    def but(self, **settings: Any) -> Self:
        """With some settings changed and checked. The rule's hyperparameters go by name."""
        if settings.get("start", "") is None:
            settings["start"] = "zeros"
        hyper = {name: settings.pop(name) for name in list(settings) if name not in PLAN_ARGUMENTS}
        values = {name: PLAN_ARGUMENTS[name].checked(value) for name, value in settings.items()}
        changed = replace(self, **values)
        if hyper:
            merged = dict(changed.hyper) | changed._checked_hyper(hyper)
            changed = replace(changed, hyper=tuple(merged.items()))
        changed._check()
        return changed

    def at(self, rate: float | tuple[float, ...]) -> "Plan":
        """The run at a rate that is known to be valid."""
        return Plan(**self._without_rate(), rate=rate)

    def checked_at(self, rate: Any) -> "Plan":
        """The run at a rate that a user gave."""
        return self.at(()).but(rate=rate)

    def _without_rate(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "rate"}

    def _checked_hyper(self, hyper: Mapping[str, Any]) -> dict[str, float]:
        if foreign := hyper.keys() - self.method.rule.hyper.keys():
            raise InputError(f"{self.method.label} has no setting named {min(foreign)}.")
        return {
            name: checked_as(HYPER.kinds[name], HYPERPARAMETERS[name].label, value)
            for name, value in hyper.items()
        }

    def _check(self) -> None:
        self._check_length("start", self.start)
        if not (self.full_batch or self.method.takes_batches):
            raise InputError(f"{self.method.label} needs the full batch, not {self.batch} rows.")
        if self.steps * self.step_work > MAX_WORK:
            raise InputError(
                f"{count(self.steps, 'step')} × {count(self.step_work // self.size, 'row')} × "
                f"{count(self.size, 'weight')} is past the budget of {format_number(MAX_WORK)}. "
                f"Up to {count(MAX_WORK // self.step_work, 'step')} are allowed here."
            )

    def _check_length(self, what: str, values: object) -> None:
        if isinstance(values, tuple) and len(values) != self.size:
            raise InputError(
                f"The {what} has {count(len(values), 'number')}, "
                f"but the model has {count(self.size, 'weight')}."
            )

    @property
    def method(self) -> Method:
        """The optimizer."""
        return METHODS[self.optimizer]

    @property
    def hyper_values(self) -> tuple[float, ...]:
        """The rule's own, in its order. Those of other rules are kept but not used."""
        chosen = dict(self.hyper)
        return tuple(chosen.get(name, default) for name, default in self.method.rule.hyper.items())

    @property
    def limit_factor(self) -> float:
        """A linear rule's largest stable rate, as a multiple of plain descent's."""
        limit = self.method.rule.limit
        return limit(*self.hyper_values) if limit else 1.0

    @property
    def start_weights(self) -> Floats:
        """The weights at step 0, in working units."""
        if self.start == "random":
            return np.random.default_rng(self.seed).standard_normal(self.size)
        return np.zeros(self.size) if self.start == "zeros" else np.array(self.start, float)

    @property
    def batch(self) -> int:
        """The rows in a batch, but for an epoch's short last one."""
        return min(self.batch_size or self.rows, self.rows)

    @property
    def full_batch(self) -> bool:
        """Whether each step uses all rows."""
        return self.batch == self.rows

    @property
    def shuffled(self) -> bool:
        """Whether the rows are taken in a new order in each epoch."""
        return self.shuffle and not self.full_batch

    @property
    def steps_per_epoch(self) -> int:
        """The batches in one pass over the rows."""
        return steps_per_epoch(self.rows, self.batch_size)

    @property
    def step_work(self) -> int:
        """The rows that a step reads × the weights."""
        return self.method.source.rows_per_step(self.rows, self.batch, self.size) * self.size

    @property
    def step_cost(self) -> int:
        """In proportion to a step's time: a cost of a million takes about a millisecond."""
        accounting = self.size**2 // 2
        return self.step_work + accounting + STEP_OVERHEAD

    @property
    def cost(self) -> int:
        """Of all the steps."""
        return self.steps * self.step_cost

    def within(self, cost: float) -> Self:
        """Cut short, if need be, to about this cost."""
        return replace(self, steps=int(max(1, min(self.steps, cost // self.step_cost))))

    @property
    def gradient_scale(self) -> float:
        """The gradient of a batch is, on average, this times the full Xᵀ(Xw − y)."""
        return LOSSES[self.loss].gradient_scale(self.batch) * self.batch / self.rows

    @property
    def decays(self) -> bool:
        """Whether a schedule lowers the rate through the run."""
        return SCHEDULES[self.schedule].multiplier is not None

    @property
    def rate_varies(self) -> bool:
        """Whether the rate decays, or is changed in mid-run."""
        return self.decays or bool(self.changes)

    def lengthened(self, steps: int) -> Self:
        """The same run with more steps, and so with the half-life that it had."""
        return replace(self, steps=steps, half_life=self.half_life or self.steps / 4)

    @property
    def can_carry_on(self) -> bool:
        """Whether the schedule goes on past the last step. A cosine ends there."""
        return "steps" not in SCHEDULES[self.schedule].settings

    @property
    def schedule_settings(self) -> dict[str, float]:
        """What the schedule's function takes, besides the update's number."""
        settled = self.lengthened(self.steps)
        return {name: getattr(settled, name) for name in SCHEDULES[self.schedule].settings}

    def decay(self, updates: Ints) -> Floats:
        """The rate's multiplier in each of these updates, counted from 1."""
        if multiplier := SCHEDULES[self.schedule].multiplier:
            return multiplier(updates, **self.schedule_settings)
        return np.ones(len(updates))

    @property
    def predictable(self) -> bool:
        """Whether theory gives every step of such a run in closed form."""
        return self.method.is_linear and self.full_batch and not self.rate_varies


@dataclass(frozen=True)
class Plan(Setup):
    """One run: a setup and its rate, which is one number or one for each weight."""

    rate: float | tuple[float, ...]

    def _check(self) -> None:
        self._check_length("learning rate", self.rate)
        if self.changes and isinstance(self.rate, tuple):
            raise InputError("A change of rate needs one rate for all weights, not one for each.")
        super()._check()

    def decay(self, updates: Ints) -> Floats:
        """With any changes of rate too, as multiples of the first rate."""
        if not self.changes:
            return super().decay(updates)
        in_force = rates_in_force(self.largest_rate, self.changes, updates)
        return super().decay(updates) * in_force / self.largest_rate

    @property
    def setup(self) -> Setup:
        """All but the rate."""
        return Setup(**self._without_rate())

    @property
    def rates(self) -> Floats:
        """Each weight's rate."""
        return np.full(self.size, self.rate, float)

    @property
    def largest_rate(self) -> float:
        """The rate or, if each weight has its own, the largest."""
        return max(self.rate) if isinstance(self.rate, tuple) else self.rate

    def mean_rate(self, steps: int) -> float:
        """The largest rate, averaged over the first `steps` updates."""
        if not self.rate_varies:
            return self.largest_rate
        updates = np.linspace(1, max(steps, 1), 200).round().astype(np.int64)
        return self.largest_rate * float(self.decay(updates).mean())

    def on_full_batch(self) -> "Plan":
        """The same run without its batches' noise. A summed loss gets a rate to match."""
        full = replace(self, batch_size=None)
        ratio = 1.0 if self.method.is_adaptive else self.gradient_scale / full.gradient_scale
        return full.with_rates_times(ratio)

    def with_rates_times(self, factor: float) -> "Plan":
        """With every rate multiplied: each weight's, and each later one."""
        rate = tuple(factor * self.rates) if isinstance(self.rate, tuple) else factor * self.rate
        changes = tuple(RateChange(after, factor * later) for after, later in self.changes)
        return replace(self, rate=rate, changes=changes)


def steps_per_epoch(rows: int, batch_size: int | None) -> int:
    """The batches in one pass over the rows, of which the last may be short."""
    return math.ceil(rows / (batch_size or rows))
