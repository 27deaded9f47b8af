"""The Lab's scene: the curve, the path and the fit of one run, and its weights."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from engine import Diagnosis, Run, Verdict
from engine.descent import History, next_updates
from engine.support import format_exact

from ..stage.scene import Figure, Heading, Key, Option, Scene, Timeline
from ..state.settings import Experiment
from .bars import weight_bars
from .fit import NOW, fit_figure
from .inset import crawl_marks
from .lab_curve import EARLIER_COLOR, Earlier, lab_curve
from .measure import Measure
from .plane import Plane, WeightPath, chosen_pair, units_of
from .story import morph_marks, story_figure
from .style import OPTIMUM, RUN, VERDICT_COLORS
from .timeline import FRAMES, frames_of, step_timeline


def run_id(run: Run) -> str:
    """A name that changes whenever the run does."""
    return f"{units_of(run.problem)}:{hash(run.plan)}"


def lab_scene(
    diagnosis: Diagnosis,
    experiment: Experiment,
    cursor: float | None = None,
    pinned: Diagnosis | None = None,
    concealed: bool = False,
    *,
    before_fix: Diagnosis | None = None,
    can_drag: bool = False,
    most_frames: int = FRAMES,
) -> Scene:
    """A `concealed` scene shows only the start, so that a class can guess the rest."""
    run = diagnosis.run
    frames = run.history.take(slice(1)) if concealed else frames_of(run, cursor, most_frames)
    beside = pinned or before_fix
    earlier = Earlier("Pinned" if pinned else "Before Fix", beside) if beside else None
    plane = _plane(diagnosis, frames, experiment, pinned)
    story = _story(plane, diagnosis, frames, experiment, can_drag)
    if before_fix and before_fix.run.problem.scaling != run.problem.scaling:
        story = replace(story, prelude=morph_marks(plane, before_fix.run))
    timeline = step_timeline(
        frames.steps,
        cursor,
        run.plan.steps_per_epoch,
        exact=True,
        settled_at=diagnosis.converged_at,
    )
    bars = weight_bars(diagnosis, frames.weights, Measure.chosen(run, experiment))
    if concealed:  # the losses at the optimum are often the answer
        bars[run.problem.size :] = [[*row[:-1], ""] for row in bars[run.problem.size :]]
    return Scene(
        f"{run_id(run)}?" if concealed else run_id(run),
        [lab_curve(diagnosis, frames, experiment, earlier), story, _fit(run, frames, experiment)],
        replace(timeline, flags=_rate_flags(run, timeline)),
        bars,
        hero=1,
    )


def _rate_flags(run: Run, timeline: Timeline) -> list[tuple[float, str]]:
    """Where on the timeline the rate was changed."""
    flags = []
    for after, rate in run.plan.changes:
        if after < timeline.values[-1]:
            time = float(np.interp(after, timeline.values, timeline.times))
            flags.append((time, f"Rate {format_exact(rate)} after step {after:,}"))
    return flags


def heading_of(diagnosis: Diagnosis) -> Heading:
    """The verdict, what happened, and why."""
    lead, *rest = diagnosis.sentences
    return Heading(
        diagnosis.verdict.capitalize(), VERDICT_COLORS[diagnosis.verdict], lead, " ".join(rest)
    )


def shown_pair(diagnosis: Diagnosis, pair: Sequence[int] | None) -> list[int]:
    """The plane's weights: those chosen, or else the two whose gaps cost most."""
    has_gaps = diagnosis.verdict not in (Verdict.CONVERGED, Verdict.DIVERGED)
    worst = sorted(diagnosis.weight_order[:2]) if has_gaps else None
    return chosen_pair(diagnosis.run.problem, pair or worst)


def _fit(run: Run, frames: History, experiment: Experiment) -> Figure:
    chart = fit_figure(run.problem, frames.weights, experiment.residuals)
    # The plane has just said what these two colours mean.
    legend = [key for key in chart.legend if key.color != OPTIMUM and key.label != NOW]
    return replace(
        chart, legend=legend, options=[Option("residuals", "Residuals", experiment.residuals)]
    )


def path_of(
    diagnosis: Diagnosis, frames: History, name: str = "Path", color: str = RUN
) -> WeightPath:
    """The run's weights in these frames, for the plane."""
    return WeightPath(
        name, color, diagnosis.run.trajectory_through(frames), diagnosis.verdict is Verdict.DIVERGED
    )


def _plane(
    diagnosis: Diagnosis, frames: History, experiment: Experiment, pinned: Diagnosis | None
) -> Plane:
    problem, paths = diagnosis.run.problem, [path_of(diagnosis, frames)]
    if pinned and pinned.run.problem.design.names == problem.design.names:
        path = path_of(pinned, frames_of(pinned.run), "Pinned", EARLIER_COLOR)
        paths.append(replace(path, trajectory=path.trajectory.seen_from(problem), plays=False))
    return Plane(problem, paths, shown_pair(diagnosis, experiment.pair))


def _story(
    plane: Plane, diagnosis: Diagnosis, frames: History, experiment: Experiment, can_drag: bool
) -> Figure:
    run, chart = diagnosis.run, story_figure(plane, diagnosis, can_drag)
    if diagnosis.verdict in (Verdict.STALLED, Verdict.SLOW):
        chart = replace(chart, inset=crawl_marks(plane))
    if experiment.view in ("step", "log"):
        chart = plane.with_arrows(chart, frames, next_updates(run, frames))
    elif run.plan.method.has_velocity and run.plan.method.is_linear:
        chart = plane.with_velocity(chart, frames, run.plan.rates)
    return replace(
        chart,
        legend=[*(Key(path.name, path.color) for path in plane.paths[1:]), *chart.legend],
        options=plane.pair_options(),
        pointer="click",
    )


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
