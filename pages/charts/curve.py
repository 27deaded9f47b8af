"""The MSE curve."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from engine.support import Floats, format_number

from ..stage.scene import Array, Figure, Json, Key, Mark, Option
from ..state.settings import CURVE, Experiment
from .style import LARGEST, OPTIMUM, axis, layout, line, near, padded
from .timeline import StepAxis

DEPTH = 1e-12  # times the starting MSE; lower errors are rounding, and are drawn at it
EXPLODED = 1e4  # times the starting MSE; past this, a linear axis would show only the last step


@dataclass(frozen=True)
class Curve:
    """One line of the MSE chart."""

    name: str
    color: str
    steps: Array
    excess: Floats  # above the floor
    plays: bool = True  # otherwise it is drawn whole
    width: float = 2.5
    upto: Array | None = None
    sets_range: bool = True


class ErrorAxis:
    """The vertical axis for one of the `curve` setting's choices."""

    def __init__(self, mode: str, floor: float, excesses: Sequence[Floats]) -> None:
        self.above = mode == "excess"
        self.floor = 0.0 if self.above else floor
        values = np.concatenate([*excesses, np.zeros(1)]) + self.floor
        start = max(excess[0] for excess in excesses) + floor
        self.log = mode != "mse" or bool(values.max() / EXPLODED > start)
        self.span = padded(values if self.log else np.append(values, 0), self.log)
        self.lowest = self.span[0]
        self.cut = self.log and np.nanmin(np.concatenate(excesses)) + self.floor < DEPTH * start
        if self.cut:
            self.lowest = DEPTH * start
            self.span = padded(np.maximum(values, self.lowest), log=True, margin=0.04)
        self.title = "MSE above the optimum" if self.above else "MSE"

    def place(self, excess: Floats) -> Floats:
        """Where on this axis to draw these errors above the floor."""
        values = np.minimum(excess, LARGEST) + self.floor
        return np.maximum(values, self.lowest) if self.log else near(values, self.span)

    @property
    def settings(self) -> Json:
        """The axis, for Plotly's layout."""
        return axis(f"{self.title} (log)" if self.log else self.title, self.span, self.log)

    def floor_line(self, x: StepAxis) -> tuple[list[Json], list[Key]]:
        """The dashed line of the least possible MSE, and its key, if this axis can show it."""
        if self.above or (self.log and not self.floor):
            return [], []
        key = Key(f"Least squares: {format_number(self.floor)}", OPTIMUM, "dash")
        return [line(x.ends, [self.floor] * 2, OPTIMUM, 2, "dash")], [key]


def curve_options(experiment: Experiment, setting: str = "curve") -> list[Option]:
    """The controls under an MSE chart; `setting` is the one that holds its kind of curve."""
    return [
        Option(setting, "Curve", getattr(experiment, setting), CURVE.labels),
        Option("log_steps", "Log steps", experiment.log_steps),
    ]


def curve_figure(
    curves: Sequence[Curve], floor: float, x: StepAxis, mode: str, units: str = ""
) -> Figure:
    """The MSE against steps. `mode` is one of the `curve` setting's choices."""
    ranged = [curve for curve in curves if curve.sets_range] or curves
    y = ErrorAxis(mode, floor, [curve.excess for curve in ranged])
    data, legend = y.floor_line(x)
    tip = f"{x.title} {{n}}: {{y}}"
    marks = [
        Mark(
            "trail" if curve.plays else "line",
            x.place(curve.steps),
            y.place(curve.excess),
            curve.color,
            curve.width,
            curve.upto,
            tip=tip if curve.plays else "",
            numbers=curve.steps if curve.plays else None,
        )
        for curve in curves
    ]
    first = next(curve for curve in curves if curve.plays)
    start, end = (format_number(floor + excess) for excess in first.excess[[0, -1]])
    return Figure(
        y.title,
        f"MSE against {x.title.lower()}. {first.name} goes from {start} to {end}; "
        f"the least possible is {format_number(floor)}.",
        data,
        layout(x.settings, y.settings, units),
        marks,
        [Key(curve.name, curve.color) for curve in curves] + legend,
        f"Errors under {format_number(y.lowest, 1)} are drawn at that level." if y.cut else "",
    )
