"""A fair race: the same rows, start and length for all, and the same budget to tune each rate."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from .bench import Bench
from .conventions import SCHEDULES
from .errors import InputError
from .plan import steps_per_epoch
from .rules import RULES
from .run import execute
from .scaling import SCALINGS
from .settings import ENTRANT, SETTINGS, Pairs
from .sweeping import Trial, tuned_rate
from .words import exact

KEPT_STEPS = 600

_PRESETS = {
    "Four optimizers": [f"optimizer={name}" for name in ("gd", "momentum", "adam", "adagrad")],
    "Batch vs mini-batch vs SGD": [
        "scaling=standard",
        "scaling=standard;batch_size=32;schedule=cosine",
        "scaling=standard;batch_size=1;schedule=cosine",
    ],
    "Adam on raw data vs plain descent on scaled data": [
        "optimizer=adam;scaling=none",
        "scaling=standard",
    ],
}
PRESETS = {label: tuple(map(ENTRANT.read, entrants)) for label, entrants in _PRESETS.items()}
DEFAULT_ENTRANTS = next(iter(PRESETS.values()))


@dataclass(frozen=True)
class Result:
    name: str
    bench: Bench  # the entrant as an experiment of its own, at the rate that it ran at
    trial: Trial | None
    refusal: str = ""

    def work(self, axis: str) -> float:
        """To converge, in steps or in passes over the data."""
        if self.trial is None or self.trial.converged_at is None:
            return math.inf
        per_unit = self.trial.run.plan.steps_per_epoch if axis == "passes" else 1
        return self.trial.converged_at / per_unit


def race(bench: Bench) -> list[Result]:
    entrants = bench.experiment.entrants or DEFAULT_ENTRANTS
    sizes = [dict(entrant).get("batch_size") for entrant in entrants]
    if bench.experiment.race_axis == "passes" and bench.experiment.unit == "steps":
        # The same passes for all: as many as the smallest batch makes in these steps.
        slowest = max(steps_per_epoch(bench.problem.rows, size) for size in sizes)
        bench = bench.but(unit="epochs", steps=max(bench.experiment.steps // slowest, 1))
    return [_enter(bench, dict(entrant), any(sizes)) for entrant in entrants]


def ranked(results: Sequence[Result], axis: str) -> list[Result]:
    """By work to converge; those that do not, by their final error."""
    return sorted(results, key=lambda r: (r.work(axis), r.trial.run.mse if r.trial else math.inf))


def _enter(lab: Bench, entrant: Mapping[str, Any], batches_differ: bool) -> Result:
    own = {name: SETTINGS[name].default for name in ENTRANT.kinds if name != "scaling"}
    bench, name = lab.but(**(own | dict(entrant))), _name(entrant, batches_differ)
    try:
        problem = bench.problem
        if not problem.scaler.changes_nothing or not lab.problem.scaler.changes_nothing:
            start = lab.problem.scaler.to_original(lab.plan.start_weights)
            working = problem.scaler.to_working(start)
            bench = bench.but(start=tuple(working.tolist()) if working.any() else "zeros")
        plan, tunes = bench.plan, "rate" not in entrant
        trial = bench.remember(
            ("entrant", problem, plan, tunes),
            lambda: Trial.of(
                execute(
                    problem, plan.but(rate=tuned_rate(problem, plan)) if tunes else plan, KEPT_STEPS
                )
            ),
        )
    except InputError as error:
        return Result(name, bench, None, str(error))
    return Result(name, bench.but(rate=trial.rate), trial)


def _name(entrant: Mapping[str, Any], batches_differ: bool) -> str:
    rule = RULES[entrant.get("optimizer", "gd")]
    batch = entrant.get("batch_size") if rule.takes_batches else None
    hyper: Pairs = entrant.get("hyper", ())
    parts = [rule.label, *(f"{key} {exact(value)}" for key, value in hyper if key in rule.hyper)]
    if batch:
        parts.append("one row (SGD)" if batch == 1 else f"mini-batch of {batch:,}")
    elif batches_differ:
        parts.append("full batch")
    if "scaling" in entrant:
        parts.append(
            "raw" if entrant["scaling"] == "none" else SCALINGS[entrant["scaling"]].lower()
        )
    if entrant.get("schedule", "constant") != "constant":
        parts.append(f"{SCHEDULES[entrant['schedule']].lower()} decay")
    return ", ".join(parts)
