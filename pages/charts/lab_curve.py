"""The Lab's curve: the run's loss, with its batches, its held-out rows and an earlier run."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from engine import Diagnosis, Run, Verdict
from engine.analysis import best_held_out
from engine.descent import History
from engine.support import Floats, format_number, may_overflow

from ..stage.scene import Figure, Option
from ..state.settings import MEASURE, Experiment
from .curve import Curve, band_of, curve_figure, curve_options, error_axis
from .measure import Measure
from .plane import mark_at, units_of
from .style import HELD_OUT, NEUTRAL, RUN, SKY, faded
from .timeline import StepAxis, frames_of

EARLIER_COLOR = faded(NEUTRAL, 0.9)
LOOKS_FLAT = 0.02  # of the first error


class Earlier(NamedTuple):
    """A run that is drawn beside the current one."""

    name: str
    diagnosis: Diagnosis


@may_overflow
def lab_curve(
    diagnosis: Diagnosis, frames: History, experiment: Experiment, earlier: Earlier | None
) -> Figure:
    """In the chosen measure, by step or by epoch."""
    run, problem, mode = diagnosis.run, diagnosis.run.problem, experiment.curve
    measure = Measure.chosen(run, experiment)
    if mode == "excess" and not measure.follows_the_objective:
        measure = Measure(run, "cost")  # the MSE can be under its value at a penalised optimum
    curves = [*_companions(measure, frames, mode), _own(measure, frames)]
    last = run.steps
    if earlier and earlier.diagnosis.run.problem.design.target == problem.design.target:
        curves.insert(0, _earlier(measure, earlier))
        last = max(last, earlier.diagnosis.run.steps)
    per_unit = run.plan.steps_per_epoch if experiment.by_epoch else 1
    x = StepAxis(
        last / per_unit, experiment.log_steps, "Epoch" if per_unit > 1 else "Step", 1 / per_unit
    )
    if per_unit > 1:
        curves = [_in_epochs(curve, per_unit) for curve in curves]
    chart = curve_figure(curves, measure.floor, x, mode, units_of(problem), measure.name)
    y = error_axis(curves, measure.floor, mode)

    def point(step: int, excess: float) -> Floats:
        return np.append(x.place(np.array([step / per_unit])), y.place(np.array([excess])))

    marks, last_frame = list(chart.marks), len(frames.steps) - 1
    if last_frame and (words := _ending(diagnosis, measure, curves[-1])):
        end = point(run.steps, curves[-1].excess[-1])
        marks.append(mark_at("note", end, "ink", text=[words], since=last_frame))
    if last_frame and len(problem.design.held) and mode != "excess":
        best = best_held_out(run.trajectory)
        at = point(best.step, float(measure.of(np.array(best.mse))) - measure.floor)
        marks += [
            mark_at("ring", at, HELD_OUT, 5),
            mark_at("note", at, HELD_OUT, text=[f"best: step {best.step:,}"]),
        ]
    y_axis = chart.layout["yaxis"] | {"title": {"text": "log scale" if y.log else ""}}
    return replace(
        chart,
        title=f"{chart.title} by {x.title.lower()}",
        layout=chart.layout | {"yaxis": y_axis},
        marks=marks,
        legend=chart.legend if len(curves) > 1 else [],
        options=_options(run, experiment),
    )


def _own(measure: Measure, frames: History) -> Curve:
    band = None
    if frames.steps[-1] and measure.follows_the_objective:  # none while only the start is shown
        band = band_of(measure.run, len(frames.steps))
        band = band._replace(excess=measure.above_floor(band.excess))
    return Curve("Training", RUN, frames.steps, measure.excess_at(frames.weights), band=band)


def _companions(measure: Measure, frames: History, mode: str) -> list[Curve]:
    run, steps, curves = measure.run, frames.steps, list[Curve]()
    if mode == "excess":
        return curves
    if not run.plan.full_batch and measure.follows_the_objective:
        raw, smoothed = (measure.of(each) - measure.floor for each in run.batch_losses(frames))
        curves.append(
            Curve(
                "Batch loss", faded(SKY, 0.35), steps, raw, plays=False, width=1, sets_range=False
            )
        )
        curves.append(Curve("Its average", SKY, steps, smoothed, plays=False, width=1.5))
    if len(run.problem.design.held):
        held = measure.of(run.problem.held_mse(frames.weights)) - measure.floor
        curves.append(Curve("Held out", HELD_OUT, steps, held, plays=False, width=2))
    return curves


def _earlier(measure: Measure, earlier: Earlier) -> Curve:
    run = earlier.diagnosis.run
    frames, own = frames_of(run), Measure(run, measure.choice)
    excess = own.excess_at(frames.weights) + (own.floor - measure.floor)
    steady = earlier.diagnosis.verdict is not Verdict.DIVERGED
    return Curve(
        earlier.name, EARLIER_COLOR, frames.steps, excess, plays=False, width=2, sets_range=steady
    )


def _in_epochs(curve: Curve, per_epoch: int) -> Curve:
    band = curve.band and curve.band._replace(steps=curve.band.steps / per_epoch)
    return replace(curve, steps=curve.steps / per_epoch, band=band)


def _ending(diagnosis: Diagnosis, measure: Measure, own: Curve) -> str:
    """A curve that looks finished and is not is the trap, so that is named on it."""
    left, floor = own.excess[-1], measure.floor
    looks_flat = 0 < left < LOOKS_FLAT * own.excess[0]
    if not (diagnosis.verdict is Verdict.STALLED and looks_flat and floor):
        return ""
    return f"flat, yet {format_number(100 * left / floor, 2)}% above its lowest"


def _options(run: Run, experiment: Experiment) -> list[Option]:
    labels = {name: Measure(run, name).name for name in MEASURE.labels}
    has_own_cost = run.cost_unit != 1 or run.problem.ridge > 0
    if not (has_own_cost or experiment.measure == "cost"):
        del labels["cost"]
    options = [
        Option("measure", "Show", experiment.measure, labels, has_own_cost),
        *curve_options(experiment),
    ]
    if not run.plan.full_batch:
        options.append(Option("by_epoch", "By epoch", experiment.by_epoch))
    return options
