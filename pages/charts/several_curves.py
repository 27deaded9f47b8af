"""The curves of several runs, which under a ridge need not share an optimum."""

from collections.abc import Sequence
from dataclasses import replace

from engine import Problem

from ..stage.scene import Figure
from ..state.settings import Experiment
from .curve import Curve, curve_figure, curve_options
from .timeline import StepAxis

PENALISED = "MSE + penalty, above each run's optimum"


def several_curves(
    curves: Sequence[Curve], problem: Problem, x: StepAxis, experiment: Experiment
) -> Figure:
    """With a ridge each scaling has a floor of its own, so only the height above it is drawn."""
    options = curve_options(experiment, "compare_curve")
    if not problem.ridge:
        figure = curve_figure(curves, problem.floor, x, experiment.compare_curve)
        return replace(figure, options=options)
    figure = curve_figure(curves, 0.0, x, "excess")
    y = figure.layout["yaxis"]
    return replace(
        figure,
        title=PENALISED,
        alt=f"{PENALISED}, against {x.title.lower()}.",
        layout=figure.layout | {"yaxis": y | {"title": y["title"] | {"text": "Excess (log)"}}},
        options=[option for option in options if option.name != "compare_curve"],
    )
