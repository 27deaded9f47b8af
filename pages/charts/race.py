"""The Race page's scene: all entrants on one timeline."""

from collections.abc import Sequence
from dataclasses import replace

from engine import Verdict
from engine.descent import milestones
from engine.support import format_number

from ..stage.scene import Scene, Timeline
from ..state.entrants import Standing
from ..state.settings import Experiment
from .curve import Curve, band_of, curve_figure, curve_options
from .lab import run_id
from .plane import Plane, WeightPath
from .style import SERIES
from .timeline import FRAMES, StepAxis, last_reached, paced, step_timeline


def race_scene(results: Sequence[Standing], experiment: Experiment, cursor: float | None) -> Scene:
    """The entrants' paths and MSE curves. At least one entrant must have run."""
    ran = [(r.name, r.trial, color) for r, color in zip(results, SERIES, strict=False) if r.trial]
    runs = [trial.run for _, trial, _ in ran]
    passes = experiment.race_axis == "passes"
    units = [1 / run.plan.steps_per_epoch if passes else 1 for run in runs]
    finest = min(units)
    last = max(run.steps * unit for run, unit in zip(runs, units, strict=True))
    ticks = milestones(max(round(last / finest), 1), FRAMES)
    frames = ticks * finest

    # Entrants with different scalings can only share a plane in the data's own units.
    shared = all(run.problem.scaling == runs[0].problem.scaling for run in runs)
    problem = runs[0].problem if shared else runs[0].problem.rescaled("none")
    paths, curves = [], []
    for (name, trial, color), run, unit in zip(ran, runs, units, strict=True):
        history, diverges = run.history, trial.verdict is Verdict.DIVERGED
        upto = last_reached(history.steps * unit, frames * (1 + 1e-12))
        paths.append(
            WeightPath(
                name,
                color,
                run.trajectory.seen_from(problem),
                diverges,
                upto=upto,
                may_leave_view=True,
            )
        )
        work, band = history.steps * unit, band_of(run, FRAMES // 2)
        band = band._replace(steps=band.steps * unit)
        curves.append(
            Curve(
                name,
                color,
                work,
                run.excess,
                width=2,
                upto=upto,
                sets_range=not diverges,
                band=band,
            )
        )

    plane = Plane(problem, paths, experiment.pair)
    x = StepAxis(last, experiment.log_steps, "Passes" if passes else "Step", finest)
    curve = curve_figure(curves, problem.floor, x, experiment.compare_curve)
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
        [
            replace(plane.figure(), options=plane.pair_options()),
            replace(curve, options=curve_options(experiment, "compare_curve")),
        ],
        timeline,
    )
