"""The runs that an exported Lab picks among, within a budget of work and bytes."""

import math
from dataclasses import replace

import numpy as np

from engine import Diagnosis, InputError, Verdict
from engine.descent import METHODS
from engine.support import count, format_exact

from ..charts.family import (
    FAMILY_COST,
    MOST_WEIGHTS,
    dial_of,
    family_from,
    family_id,
    runs_at,
    stops,
)
from ..charts.lab import heading_of, lab_scene
from ..stage.scene import Family, Scene, family_json
from ..stage.standalone import Explorable, Fixed, Stop, Variant
from ..state.changes import revise
from ..state.settings import SETTINGS
from ..state.visit import Visit
from ..state.workspace import Workspace
from .summary import settings_summary, shown_value
from .verdict import NO_FIX

SCALINGS = ("none", "standard")  # offered besides the chosen one
OPTIMIZERS = ("gd", "momentum", "adam")  # the same
MOST_STOPS, FEWEST_STOPS = 20, 6
FRAMES = 40  # of each run at a stop
PAGE_COST = 2 * FAMILY_COST  # of all the runs at stops; the search for each one's Fix is extra
PAGE_BYTES = 1_980_000  # of runs; with Plotly, the page stays under 4 MB


def explorable(
    workspace: Workspace, cursor: float | None = None, pinned: Diagnosis | None = None
) -> Explorable:
    """This run at `cursor`, and as many other rates, scalings and optimizers as fit the budget."""
    cost, experiment = workspace.setup.cost, workspace.experiment
    pairs = [
        (scaling, optimizer)
        for optimizer in dict.fromkeys([experiment.optimizer, *OPTIMIZERS])
        for scaling in dict.fromkeys([experiment.scaling, *SCALINGS])
    ]
    runs = int(PAGE_COST // cost)
    most_stops = min(MOST_STOPS, runs // len(SCALINGS))  # another scaling matters more than stops
    if most_stops < FEWEST_STOPS or workspace.setup.size > MOST_WEIGHTS:
        most_stops = 1
    variants = [_variant(workspace, most_stops, cursor, pinned)]
    if most_stops > 1 and variants[0].size > PAGE_BYTES:
        most_stops, variants = 1, [_variant(workspace, 1, cursor, pinned)]
    room = PAGE_BYTES - variants[0].size
    for scaling, optimizer in pairs[1 : runs // most_stops]:
        try:
            changes: dict[str, object] = {"scaling": scaling, "optimizer": optimizer}
            if optimizer != experiment.optimizer:
                changes["hyper"] = ()
            other = _variant(revise(workspace, changes, rate_is_mine=False).workspace, most_stops)
        except InputError:
            continue  # such as a scaling that these columns do not allow
        if (room := room - other.size) < 0:
            break
        variants.append(other)
    return Explorable(variants, _note(variants, pairs))


def _variant(
    workspace: Workspace,
    most_stops: int,
    cursor: float | None = None,
    pinned: Diagnosis | None = None,
) -> Variant:
    diagnosis, experiment = workspace.diagnosis, workspace.experiment
    fixes = _Fixes()
    opening = fixes.stop(workspace, diagnosis, is_opening=True)
    scene = _scene(workspace, lab_scene(diagnosis, experiment, cursor, pinned))
    scene = replace(scene, plays_itself=cursor is None)
    family, at_stops = "", []
    if most_stops > 1 and scene.dial and scene.dial.id:  # a rate for each weight has no family
        rates = _rates(workspace, most_stops)
        runs = runs_at(workspace.survey, rates)
        family = family_json(family_from(runs, experiment, FRAMES, can_drag=False))
        at_stops = [fixes.stop(workspace.but(rate=run.run.plan.rate), run) for run in runs]
        dial = replace(scene.dial, rates=np.array(rates), texts=list(map(format_exact, rates)))
        scene = replace(scene, dial=dial)
    else:
        scene = replace(scene, dial=None)
    scaling, optimizer = _names(experiment.scaling, experiment.optimizer)
    # Written as a family, so that they share the data points.
    scenes = family_json(Family("", (), (), [scene, *fixes.scenes]))
    return Variant(scaling, optimizer, scenes, opening, family, at_stops, fixes.runs)


def _rates(workspace: Workspace, most: int) -> list[float]:
    """Every so many of the Lab's stops, and the chosen rate."""
    rates = stops(workspace.survey)
    return sorted({*rates[:: math.ceil(len(rates) / (most - 1))], workspace.plan.largest_rate})


def _scene(workspace: Workspace, picture: Scene) -> Scene:
    diagnosis, experiment = workspace.diagnosis, workspace.experiment
    dial = dial_of(diagnosis, experiment)
    return replace(picture, heading=heading_of(diagnosis), dial=dial, large=experiment.presenting)


class _Fixes:
    """The runs that Fix leads to. Many stops lead to the same one, which is kept once."""

    def __init__(self) -> None:
        self.runs: list[Fixed] = []
        self.scenes: list[Scene] = []
        self._places: dict[object, int] = {}

    def stop(self, workspace: Workspace, diagnosis: Diagnosis, is_opening: bool = False) -> Stop:
        """What is said of this run. Only an opening run is drawn beside its Fix."""
        settings, remedy = settings_summary(workspace), diagnosis.remedy
        if remedy is None:
            converged = diagnosis.verdict is Verdict.CONVERGED
            return Stop(settings, fix_sentence="" if converged else NO_FIX)
        visit = Visit(workspace)
        if is_opening:
            visit.apply_fix()
        else:  # `apply_fix` would repeat the run and the search
            visit.apply_remedy(remedy)
        key = (visit.experiment, is_opening)
        if key not in self._places:
            self._places[key] = len(self.runs)
            self.runs.append(_fixed(visit.workspace))
            self.scenes.append(_fixed_scene(visit, diagnosis if is_opening else None))
        return Stop(settings, remedy.label, remedy.sentence, self._places[key])


def _fixed_scene(visit: Visit, before: Diagnosis | None) -> Scene:
    workspace = visit.workspace
    picture = lab_scene(workspace.diagnosis, visit.as_drawn, before_fix=before, most_frames=FRAMES)
    # The morph of the contours would weigh as much as two families.
    picture = replace(picture, figures=[replace(each, prelude=()) for each in picture.figures])
    return replace(_scene(workspace, picture), plays_itself=True)


def _fixed(workspace: Workspace) -> Fixed:
    experiment = workspace.experiment
    return Fixed(
        settings_summary(workspace),
        *_names(experiment.scaling, experiment.optimizer),
        family_id(workspace.survey, experiment),
    )


def _names(scaling: str, optimizer: str) -> tuple[str, str]:
    return shown_value(SETTINGS["scaling"].kind, scaling), METHODS[optimizer].label


def _note(variants: list[Variant], wanted: list[tuple[str, str]]) -> str:
    runs = sum(max(len(each.stops), 1) for each in variants)
    note = f"This page holds {count(runs, 'real run')}, made when it was exported, and their fixes."
    held = {(each.scaling, each.optimizer) for each in variants}
    left_out = [
        f"{optimizer} with scaling “{scaling}”"
        for scaling, optimizer in (_names(*pair) for pair in wanted)
        if (scaling, optimizer) not in held
    ]
    if not variants[0].family:
        left_out.insert(0, "other rates")
    if left_out:
        note += f" Left out, to keep it small and quick to make: {'; '.join(left_out)}."
    return f"{note} Descent Lab itself has every rate, optimizer and step."
