"""The Race page's scene: all entrants on one timeline."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from engine import Problem, Trial, Verdict
from engine.descent import Trajectory, milestones
from engine.support import format_number, may_overflow

from ..stage.scene import Figure, Scene, Timeline
from ..state.entrants import Standing
from ..state.settings import Experiment
from .curve import Band, Curve, band_of
from .lab import run_id
from .naming import with_names
from .plane import Plane, WeightPath
from .several_curves import several_curves
from .style import SERIES
from .timeline import FRAMES, StepAxis, last_reached, paced, step_timeline

HELD_VIEWS = 4  # a path that strays no farther, in widths of the view, widens it to stay inside
FINISH_NOTE = "A line ends once its run has converged."


def race_scene(
    results: Sequence[Standing], experiment: Experiment, cursor: float | None, whole: bool = False
) -> Scene:
    """All the curves, then a plane for each, `whole` or up to the finish. One must have run."""
    ran = [(r.name, r.trial, color) for r, color in zip(results, SERIES, strict=False) if r.trial]
    runs = [trial.run for _, trial, _ in ran]
    passes = experiment.race_axis == "passes"
    units = [1 / run.plan.steps_per_epoch if passes else 1 for run in runs]
    drawn = [trial.run.trajectory if whole else _to_the_finish(trial) for _, trial, _ in ran]
    finest = min(units)
    last = max(max(int(each.steps[-1]), 1) * unit for each, unit in zip(drawn, units, strict=True))
    ticks = milestones(max(round(last / finest), 1), FRAMES)
    frames = ticks * finest

    # Entrants with different scalings can only share a plane in the data's own units.
    shared = all(run.problem.scaling == runs[0].problem.scaling for run in runs)
    problem = runs[0].problem if shared else runs[0].problem.rescaled("none")
    paths, curves = [], []
    for (name, trial, color), path, unit in zip(ran, drawn, units, strict=True):
        diverges, work = trial.verdict is Verdict.DIVERGED, path.steps * unit
        upto = last_reached(work, frames * (1 + 1e-12))
        paths.append(
            WeightPath(
                name, color, path.seen_from(problem), diverges, upto=upto, may_leave_view=True
            )
        )
        band = band_of(trial.run, FRAMES // 2)
        within = band.steps <= path.steps[-1]
        band = Band(
            band.steps[within] * unit, band.excess[within], band.shows and bool(within.any())
        )
        excess = trial.run.excess[: len(work)]
        curves.append(
            Curve(name, color, work, excess, width=2, upto=upto, sets_range=not diverges, band=band)
        )

    x = StepAxis(last, experiment.log_steps, "Passes" if passes else "Step", finest)
    curve = several_curves(curves, problem, x, experiment)
    if not whole and any(trial.converged_at is not None for _, trial, _ in ran):
        curve = replace(curve, note=f"{FINISH_NOTE} {curve.note}")
    curve = with_names(curve, {color: name for name, _, color in ran})
    if passes:
        labels = [
            f"pass {format_number(value, 3)} of {format_number(last, 3)}"
            for value in frames.tolist()
        ]
        timeline = Timeline("Pass", frames, paced(ticks), labels, cursor)
    else:
        timeline = step_timeline(ticks, cursor)
    return Scene(
        "".join(map(run_id, runs)) + experiment.race_axis,
        [curve, *_planes(problem, paths, experiment.pair)],
        timeline,
        hero=0,
    )


def _to_the_finish(trial: Trial) -> Trajectory:
    """Up to the first kept step at which it has converged. What follows is only jitter."""
    path = trial.run.trajectory
    if trial.converged_at is None:
        return path
    kept = int(np.searchsorted(path.steps, max(trial.converged_at, 1))) + 1
    return Trajectory(path.problem, path.steps[:kept], path.weights[:kept])


@may_overflow
def _planes(
    problem: Problem, paths: Sequence[WeightPath], pair: Sequence[int] | None
) -> list[Figure]:
    """One for each path, all with the same view. In one plane, they would hide each other."""
    close = Plane(problem, paths, pair)

    def strays(path: WeightPath) -> bool:
        places = close.view.fractions(close.project(path.trajectory.weights))
        return not abs(places - 0.5).max() <= HELD_VIEWS

    plane = Plane(problem, [replace(path, may_leave_view=strays(path)) for path in paths], pair)
    figures: list[Figure] = []
    for path in paths:
        plane.paths = [path]
        unlabelled = [mark for mark in plane.landmarks() if mark.kind != "label"]
        chart = plane.figure(unlabelled if figures else None)
        note = "" if figures else chart.note
        figures.append(replace(chart, title=path.name, note=note, options=plane.pair_options()))
    return figures
