"""The checked settings of one run."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..errors import InputError
from ..limits import MAX_ROWS, MAX_STEPS, MAX_WORK
from ..rules import HYPERPARAMETERS, RULES, Rule
from ..support import (
    SEED,
    VALUE,
    Argument,
    Choice,
    Flag,
    Floats,
    Ints,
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
from .conventions import LOSSES, SCHEDULES, decay

RATE = Number(1e-300, 1e300, "above 0, such as 0.01 or 1e-7")
HYPER = Named({name: Number(h.low, h.high) for name, h in HYPERPARAMETERS.items()}, ",")

PLAN_ARGUMENTS = {
    "rate": Argument("Learning rate", NumberList(RATE, lone_is_scalar=True), 0.01),
    "steps": Argument("Steps", Whole(1, MAX_STEPS), 1000),
    "optimizer": Argument("Optimizer", Choice({n: r.label for n, r in RULES.items()}), "gd"),
    "hyper": Argument("Hyperparameters", HYPER, ()),
    "start": Argument("Start", NumberList(VALUE, ("zeros", "random")), "zeros"),
    "batch_size": Argument("Batch size", Maybe(Whole(1, MAX_ROWS)), None),
    "shuffle": Argument("Shuffle each epoch", Flag(), True),
    "seed": Argument("Seed", SEED, 0),
    "loss": Argument("Loss", Choice({n: loss.label for n, loss in LOSSES.items()}), "mse"),
    "schedule": Argument("Rate schedule", Choice(SCHEDULES), "constant"),
    "power": Argument("Power p", Number(0, 2), 0.25),
    "tolerance": Argument("Stop on tolerance", Maybe(Number(0, 1e300)), None),
    "smoothing": Argument("Smoothing", Number(0, 0.9999), 0.9),
}


@dataclass(frozen=True)
class Plan:
    """For a problem of `rows` rows and `size` weights. The other fields are `descend`'s."""

    rows: int
    size: int
    rate: float | tuple[float, ...]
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
    tolerance: float | None
    smoothing: float

    @classmethod
    def of(cls, rows: int, size: int, **settings: Any) -> "Plan":
        defaults = {name: PLAN_ARGUMENTS[name].default for name in RUN_SETTINGS}
        return cls(rows, size, **defaults).but(**settings)

    def but(self, **settings: Any) -> "Plan":
        """With some settings changed. The rule's hyperparameters can be given by name."""
        hyper = {name: settings.pop(name) for name in list(settings) if name not in RUN_SETTINGS}
        plan = replace(
            self, **{name: PLAN_ARGUMENTS[name].checked(value) for name, value in settings.items()}
        )
        if hyper:
            plan = replace(plan, hyper=tuple((dict(plan.hyper) | plan._own(hyper)).items()))
        plan._check()
        return plan

    def _own(self, hyper: Mapping[str, Any]) -> dict[str, float]:
        if foreign := hyper.keys() - self.rule.hyper.keys():
            raise InputError(f"{self.rule.label} has no setting named {min(foreign)}.")
        return {
            name: checked_as(HYPER.kinds[name], HYPERPARAMETERS[name].label, value)
            for name, value in hyper.items()
        }

    def _check(self) -> None:
        for what, values in (("learning rate", self.rate), ("start", self.start)):
            if isinstance(values, tuple) and len(values) != self.size:
                raise InputError(
                    f"The {what} has {count(len(values), 'number')}, "
                    f"but the model has {count(self.size, 'weight')}."
                )
        if not (self.full_batch or self.rule.takes_batches):
            raise InputError(f"{self.rule.label} needs the full batch, not {self.batch} rows.")
        if self.steps * self.step_work > MAX_WORK:
            raise InputError(
                f"{count(self.steps, 'step')} × {count(self.step_work // self.size, 'row')} × "
                f"{count(self.size, 'weight')} is past the budget of {format_number(MAX_WORK)}. "
                f"Up to {count(MAX_WORK // self.step_work, 'step')} are allowed here."
            )

    @property
    def rule(self) -> Rule:
        return RULES[self.optimizer]

    @property
    def hyper_values(self) -> tuple[float, ...]:
        """The rule's own, in its order. Those of other rules are kept but not used."""
        chosen = dict(self.hyper)
        return tuple(chosen.get(name, default) for name, default in self.rule.hyper.items())

    @property
    def limit_factor(self) -> float:
        """The rule's rate limit as a multiple of plain descent's; 1 for a rule that has none."""
        return self.rule.limit(*self.hyper_values) if self.rule.limit else 1

    @property
    def rates(self) -> Floats:
        return np.full(self.size, self.rate, float)

    @property
    def start_weights(self) -> Floats:
        if self.start == "random":
            return np.random.default_rng(self.seed).standard_normal(self.size)
        return np.zeros(self.size) if self.start == "zeros" else np.array(self.start, float)

    @property
    def batch(self) -> int:
        return min(self.batch_size or self.rows, self.rows)

    @property
    def full_batch(self) -> bool:
        return self.batch == self.rows

    @property
    def shuffled(self) -> bool:
        return self.shuffle and not self.full_batch

    @property
    def steps_per_epoch(self) -> int:
        return steps_per_epoch(self.rows, self.batch_size)

    @property
    def step_work(self) -> int:
        """Rows touched × weights. A least-squares full batch touches only its triangle."""
        summarised = self.full_batch and self.rule.source != "waterfall"
        return (self.size if summarised else self.batch) * self.size

    @property
    def step_cost(self) -> int:
        """In proportion to a step's time, of which the smallest step still takes some."""
        return self.step_work + 10

    def within(self, cost: float) -> "Plan":
        """Cut short, if need be, to about this cost."""
        return replace(self, steps=int(max(1, min(self.steps, cost // self.step_cost))))

    @property
    def predictable(self) -> bool:
        """Theory gives every step of such a run in closed form."""
        return self.rule.limit is not None and self.full_batch and self.schedule == "constant"

    @property
    def gradient_scale(self) -> float:
        """The gradient of a batch is, on average, this times the full Xᵀ(Xw − y)."""
        return LOSSES[self.loss].gradient_scale(self.batch) * self.batch / self.rows

    def decay(self, updates: Ints) -> Floats:
        return decay(self.schedule, updates, self.steps, self.power)


RUN_SETTINGS = tuple(PLAN_ARGUMENTS)


def steps_per_epoch(rows: int, batch_size: int | None) -> int:
    return -(-rows // (batch_size or rows))
