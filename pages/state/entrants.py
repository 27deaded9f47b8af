"""A fair race: the same rows, start and length for all, and the same budget to tune each rate."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from engine import InputError, Trial
from engine.analysis import rank, run_entrant, work_until
from engine.descent import METHODS, SCHEDULES, steps_per_epoch
from engine.model import SCALINGS
from engine.support import Pairs, format_exact

from .settings import ENTRANT, SETTINGS
from .workspace import Workspace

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
class Standing:
    """An entrant and its run, or why it could not run."""

    name: str
    workspace: Workspace  # the entrant as an experiment of its own, at the rate that it ran at
    trial: Trial | None
    refusal: str = ""

    def work(self, axis: str) -> float:
        """To converge, in steps or in passes over the data."""
        if self.trial is None:
            return math.inf
        return work_until(self.trial, self.trial.converged_at, axis == "passes")


def race(workspace: Workspace) -> list[Standing]:
    """Run every entrant. They stay in the order of entry."""
    entrants = workspace.experiment.entrants or DEFAULT_ENTRANTS
    sizes = [dict(entrant).get("batch_size") for entrant in entrants]
    if workspace.experiment.race_axis == "passes" and workspace.experiment.unit == "steps":
        # The same passes for all: as many as the smallest batch makes in these steps.
        slowest = max(steps_per_epoch(workspace.problem.rows, size) for size in sizes)
        workspace = workspace.but(
            unit="epochs", steps=max(workspace.experiment.steps // slowest, 1)
        )
    return [_enter(workspace, dict(entrant), any(sizes)) for entrant in entrants]


def ranked(results: Sequence[Standing], axis: str) -> list[Standing]:
    """The winner first."""
    refused = (math.inf,) * 4
    return sorted(
        results, key=lambda each: rank(each.trial, axis == "passes") if each.trial else refused
    )


def _enter(lab: Workspace, entrant: Mapping[str, Any], batches_differ: bool) -> Standing:
    own = {name: SETTINGS[name].default for name in ENTRANT.kinds if name != "scaling"}
    workspace, name = lab.but(**(own | dict(entrant))), _name(entrant, batches_differ)
    try:
        problem = workspace.problem
        if not problem.scaler.changes_nothing or not lab.problem.scaler.changes_nothing:
            start = lab.problem.scaler.to_original(lab.plan.start_weights)
            working = problem.scaler.to_working(start)
            workspace = workspace.but(start=tuple(working.tolist()) if working.any() else "zeros")
        survey, rate = workspace.survey, entrant.get("rate")
        key = ("entrant", problem, survey.setup, rate)
        trial = workspace.remember(key, lambda: run_entrant(survey, rate))
    except InputError as error:
        return Standing(name, workspace, None, str(error))
    return Standing(name, workspace.but(rate=trial.rate), trial)


def _name(entrant: Mapping[str, Any], batches_differ: bool) -> str:
    method = METHODS[entrant.get("optimizer", "gd")]
    batch = entrant.get("batch_size") if method.takes_batches else None
    hyper: Pairs = entrant.get("hyper", ())
    parts = [
        method.label,
        *(f"{key} {format_exact(value)}" for key, value in hyper if key in method.rule.hyper),
    ]
    if batch:
        parts.append("one row (SGD)" if batch == 1 else f"mini-batch of {batch:,}")
    elif batches_differ:
        parts.append("full batch")
    if "scaling" in entrant:
        parts.append(
            "raw" if entrant["scaling"] == "none" else SCALINGS[entrant["scaling"]].lower()
        )
    if entrant.get("schedule", "constant") != "constant":
        parts.append(f"{SCHEDULES[entrant['schedule']].label.lower()} decay")
    return ", ".join(parts)
