"""The Lab's scene: the curve, the path and the fit of one run, and its weights."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from engine import Diagnosis, Run, Verdict
from engine.descent import History, next_updates
from engine.support import Floats, may_overflow

from ..stage.scene import Figure, Key, Option, Scene, Series, Timeline
from ..state.settings import Experiment
from .curve import Curve, band_of, curve_figure, curve_options
from .fit import fit_figure
from .inset import crawl_marks
from .plane import Plane, WeightPath, units_of
from .style import HELD_OUT, NEUTRAL, RUN, SKY, faded
from .timeline import StepAxis, frames_of, step_timeline

PINNED_COLOR = faded(NEUTRAL, 0.8)
LARGEST_GAP = 1e7  # percent; past this the run has exploded, and the gap is left blank
SMALLEST_GAP = 1e-4  # percent; under this it is shown as 0


def run_id(run: Run) -> str:
    """A name that changes whenever the run does."""
    return f"{units_of(run.problem)}:{hash(run.plan)}"


def lab_scene(
    diagnosis: Diagnosis,
    experiment: Experiment,
    cursor: float | None = None,
    pinned: Diagnosis | None = None,
    concealed: bool = False,
) -> Scene:
    """A `concealed` scene shows only the start, so that a class can guess the rest."""
    run = diagnosis.run
    frames = run.history.take(slice(1)) if concealed else frames_of(run, cursor)
    fit = fit_figure(run.problem, frames.weights, experiment.residuals)
    return Scene(
        f"{run_id(run)}?" if concealed else run_id(run),
        [
            _curve(run, frames, experiment, pinned),
            _plane(diagnosis, frames, experiment, pinned),
            replace(fit, options=[Option("residuals", "Residuals", experiment.residuals)]),
        ],
        step_timeline(frames.steps, cursor, run.plan.steps_per_epoch, exact=True),
        readout(run, frames.weights),
    )


def path_of(
    diagnosis: Diagnosis, frames: History, name: str = "Path", color: str = RUN
) -> WeightPath:
    """The run's weights in these frames, for the plane."""
    return WeightPath(
        name, color, diagnosis.run.trajectory_through(frames), diagnosis.verdict is Verdict.DIVERGED
    )


@may_overflow
def _curve(run: Run, frames: History, experiment: Experiment, pinned: Diagnosis | None) -> Figure:
    problem, steps, floor = run.problem, frames.steps, run.problem.floor
    curves, last = [], run.steps
    if not run.plan.full_batch and experiment.curve != "excess":
        raw, smoothed = run.batch_losses(frames)
        curves += [
            Curve(
                "Batch loss",
                faded(SKY, 0.35),
                steps,
                raw - floor,
                plays=False,
                width=1,
                sets_range=False,
            ),
            Curve("Its average", SKY, steps, smoothed - floor, plays=False, width=1.5),
        ]
    if pinned and pinned.run.problem.design.target == problem.design.target:
        before = frames_of(pinned.run)
        excess = pinned.run.problem.excess(before.weights) + (pinned.run.problem.floor - floor)
        steady = pinned.verdict is not Verdict.DIVERGED
        curves.append(
            Curve(
                "Pinned",
                PINNED_COLOR,
                before.steps,
                excess,
                plays=False,
                width=2,
                sets_range=steady,
            )
        )
        last = max(last, pinned.run.steps)
    if len(problem.design.held) and experiment.curve != "excess":
        curves.append(
            Curve(
                "Held out",
                HELD_OUT,
                steps,
                problem.held_mse(frames.weights) - floor,
                plays=False,
                width=2,
            )
        )
    band = band_of(run) if steps[-1] else None  # none while only the start is shown
    curves.append(Curve("Training", RUN, steps, problem.excess(frames.weights), band=band))
    x = StepAxis(last, experiment.log_steps)
    chart = curve_figure(curves, floor, x, experiment.curve, units_of(problem))
    return replace(chart, options=curve_options(experiment))


def _plane(
    diagnosis: Diagnosis, frames: History, experiment: Experiment, pinned: Diagnosis | None
) -> Figure:
    run, paths = diagnosis.run, [path_of(diagnosis, frames)]
    if pinned and pinned.run.problem.design.names == run.problem.design.names:
        path = path_of(pinned, frames_of(pinned.run), "Pinned", PINNED_COLOR)
        paths.append(replace(path, trajectory=path.trajectory.seen_from(run.problem), plays=False))
    plane = Plane(run.problem, paths, experiment.pair)
    chart = plane.figure()
    if diagnosis.verdict in (Verdict.STALLED, Verdict.SLOW):
        chart = replace(chart, marks=[*chart.marks, *crawl_marks(plane)])
    if experiment.view == "step":
        chart = plane.with_arrows(chart, frames, next_updates(run, frames))
    return replace(
        chart,
        legend=[*(Key(path.name, path.color) for path in paths), *chart.legend],
        options=plane.pair_options(),
        pointer="click",
    )


class ReadoutRow(NamedTuple):
    """The cells that begin each row of `readout`."""

    name: str | Series
    now: str | Series
    optimum: str | Series
    gap: str | Series


def short_readout(run: Run, working: Floats) -> list[ReadoutRow]:
    """`readout` in the data's units only."""
    return [
        ReadoutRow(name, now, optimum, gap) for name, now, optimum, gap, *_ in readout(run, working)
    ]


@may_overflow
def readout(run: Run, working: Floats) -> list[list[str | Series]]:
    """Each weight beside its optimum, then the MSE beside its floor, for each frame."""
    problem, design = run.problem, run.problem.design
    scaled = not problem.scaler.changes_nothing

    def fixed(value: float) -> Series:
        return Series(np.array([value]))

    def gap(difference: Floats, reference: float) -> Series:
        percent = 100 * difference / abs(reference) if reference else difference * np.nan
        percent = np.where(abs(percent) < LARGEST_GAP, percent, np.nan)
        return Series(np.where(abs(percent) < SMALLEST_GAP, 0, percent).astype(np.float32), 3, "%")

    rows: list[list[str | Series]] = [["", "Now", "Least squares", "Gap"]]
    if scaled:
        rows[0] += ["Now, scaled", "Least squares, scaled"]
    original = problem.denoised(problem.scaler.to_original(working))
    optimum = problem.denoised(run.optimum)
    for j in range(design.size):
        now, best = original[:, j], optimum[j]
        rows.append([design.label(j), Series(now), fixed(best), gap(now - best, best)])
        if scaled:
            rows[-1] += [Series(working[:, j]), fixed(run.working_optimum[j])]
    excess, floor = problem.excess(working), problem.floor
    rows.append(["MSE", Series(floor + excess), fixed(floor), gap(excess, floor)])
    if scaled:
        rows[-1] += ["", ""]
    return rows


def follower(
    diagnosis: Diagnosis, cursor: float | None, draw: Callable[[History], Sequence[Figure]]
) -> Scene:
    """More figures of the same run, which move with the Lab's timeline."""
    frames = frames_of(diagnosis.run, cursor)
    timeline = Timeline("Step", frames.steps, np.zeros(1), [], cursor)
    return Scene(run_id(diagnosis.run), draw(frames), timeline, follows=True)


def step_at(run: Run, cursor: float | None) -> int:
    """The step that the timeline's cursor is on. Without a cursor, the last."""
    return run.steps if cursor is None else min(int(cursor), run.steps)
