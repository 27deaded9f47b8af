"""A fair race: the same rows, start and length for all, and the same budget to tune each rate."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from engine import InputError, Trial
from engine.analysis import rank, run_entrant, work_until
from engine.descent import steps_per_epoch
from engine.support import format_exact

from .entrant_names import names_of, traits_of
from .settings import ENTRANT, MAX_ENTRANTS, SETTINGS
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
    "Line search vs conjugate gradients": ["optimizer=line_search;rate=1", "optimizer=cg;rate=1"],
}
PRESETS = {label: tuple(map(ENTRANT.read, entrants)) for label, entrants in _PRESETS.items()}
DEFAULT_ENTRANTS = next(iter(PRESETS.values()))
TOO_MANY_RATES = f"Up to {MAX_ENTRANTS} rates can be compared."
QUICK_STEPS = 20_000  # in a race in passes, the smallest batch may take this many in any case
# These are never taken from the Lab, where they belong to another optimizer and rate.
OWN_SETTINGS = (*(name for name in ENTRANT.kinds if name != "scaling"), "changes", "half_life")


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
        # The same passes for all: as many as the smallest batch makes in these steps. Where that
        # is next to none, each step counts as a pass, for as long as the race stays quick.
        steps = workspace.experiment.steps
        slowest = max(steps_per_epoch(workspace.problem.rows, size) for size in sizes)
        passes = max(steps // slowest, min(steps, QUICK_STEPS // slowest), 1)
        workspace = workspace.but(unit="epochs", steps=passes)
    defaults = {name: SETTINGS[name].default for name in OWN_SETTINGS}
    field = [(workspace.but(**defaults | dict(each)), dict(each).get("rate")) for each in entrants]
    names = names_of([traits_of(own.experiment, rate) for own, rate in field])
    return [
        _enter(name, workspace, own, rate) for name, (own, rate) in zip(names, field, strict=True)
    ]


def at_each_rate(workspace: Workspace, rates: Sequence[float]) -> list[Standing]:
    """The Lab's run at each of these rates, named by its rate."""
    if len(set(rates)) > MAX_ENTRANTS:
        raise InputError(TOO_MANY_RATES)
    return [_run(f"Rate {format_exact(rate)}", workspace, rate) for rate in dict.fromkeys(rates)]


def ranked(results: Sequence[Standing], axis: str) -> list[Standing]:
    """The winner first."""
    refused = (math.inf,) * 4
    return sorted(
        results, key=lambda each: rank(each.trial, axis == "passes") if each.trial else refused
    )


def _enter(name: str, lab: Workspace, workspace: Workspace, rate: float | None) -> Standing:
    try:
        problem = workspace.problem
        if not problem.scaler.changes_nothing or not lab.problem.scaler.changes_nothing:
            start = lab.problem.scaler.to_original(lab.plan.start_weights)
            working = problem.scaler.to_working(start)
            workspace = workspace.but(start=tuple(working.tolist()) if working.any() else "zeros")
        return _run(name, workspace, rate)
    except InputError as error:
        return Standing(name, workspace, None, str(error))


def _run(name: str, workspace: Workspace, rate: float | None) -> Standing:
    survey = workspace.survey
    key = ("entrant", workspace.problem, survey.setup, rate)
    trial = workspace.remember(key, lambda: run_entrant(survey, rate))
    return Standing(name, workspace.but(rate=trial.rate), trial)
