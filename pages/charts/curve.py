"""The curve of the error against steps, for one run or several."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from engine import Run
from engine.support import Floats, format_number, may_overflow

from ..stage.scene import Array, Figure, Json, Key, Mark, Option
from ..state.settings import CURVE, Experiment
from .style import LARGEST, OPTIMUM, axis, faded, layout, line, near, padded
from .timeline import FRAMES, StepAxis

DEPTH = 1e-12  # times the starting MSE; lower errors are rounding, and are drawn at it
EXPLODED = 1e4  # times the starting MSE; past this, a linear axis would show only the last step
TALL_BURST = 10  # times the starting MSE; the same for a burst
BURST = 1.05  # times the error at both ends of a stretch
BAND_NOTE = "Shaded: the range of the steps in between."


class Band(NamedTuple):
    """The outline of the error's range between the steps that are drawn: there and back."""

    steps: Array
    excess: Floats
    shows: bool  # whether it leaves the line anywhere


@may_overflow
def band_of(run: Run, most: int = FRAMES) -> Band:
    """Over about `most` stretches. Where the error only passes from end to end, it is the line."""
    kept = run.history.thinned(most)
    excess = run.problem.excess(kept.weights)
    if not run.steps:
        return Band(kept.steps, excess, False)
    lowest, highest = run.ledger.error_range(kept.steps)
    ends = np.column_stack([excess[:-1], excess[1:]])
    bursts = highest > BURST * ends.max(axis=1) + DEPTH * excess[0]
    top, bottom = (np.where(bursts[:, None], edge[:, None], ends) for edge in (highest, lowest))
    steps = np.repeat(kept.steps, 2)[1:-1]
    outline = np.concatenate([top.ravel(), bottom.ravel()[::-1]])
    return Band(np.concatenate([steps, steps[::-1]]), outline, bool(bursts.any()))


def band_mark(x: Floats, y: Floats, color: str) -> Mark:
    """A band's outline, in a faint form of its curve's colour."""
    return Mark("line", x, y, faded(color, 0.3), 0.7, fill=faded(color, 0.16))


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
    band: Band | None = None


class ErrorAxis:
    """The vertical axis for one of the `curve` setting's choices."""

    def __init__(
        self,
        mode: str,
        floor: float,
        excesses: Sequence[Floats],
        bands: Sequence[Band] = (),
        name: str = "MSE",
    ) -> None:
        self.above = mode == "excess"
        self.floor = 0.0 if self.above else floor
        peaks = np.array([band.excess.max() for band in bands])
        values = np.concatenate([*excesses, peaks, np.zeros(1)]) + self.floor
        start = max(excess[0] for excess in excesses) + floor
        dwarfed = values.max() / EXPLODED > start or (peaks / TALL_BURST > start).any()
        self.log = mode != "mse" or bool(dwarfed)
        self.span = padded(values if self.log else np.append(values, 0), self.log)
        self.lowest = self.span[0]
        self.cut = self.log and np.nanmin(np.concatenate(excesses)) + self.floor < DEPTH * start
        if self.cut:
            self.lowest = DEPTH * start
            self.span = padded(np.maximum(values, self.lowest), log=True, margin=0.04)
        self.title = f"{name} above the optimum" if self.above else name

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
        key = Key(f"Optimum: {format_number(self.floor)}", OPTIMUM, "dash")
        return [line(x.ends, [self.floor] * 2, OPTIMUM, 2, "dash")], [key]


def curve_options(experiment: Experiment, setting: str = "curve") -> list[Option]:
    """The controls under an MSE chart; `setting` is the one that holds its kind of curve."""
    return [
        Option(setting, "Curve", getattr(experiment, setting), CURVE.labels),
        Option("log_steps", "Log steps", experiment.log_steps),
    ]


def error_axis(curves: Sequence[Curve], floor: float, mode: str, name: str = "MSE") -> ErrorAxis:
    """The axis that holds these curves and their bursts."""
    ranged = [curve for curve in curves if curve.sets_range] or curves
    bands = [curve.band for curve in ranged if curve.band and curve.band.shows]
    return ErrorAxis(mode, floor, [curve.excess for curve in ranged], bands, name)


def curve_figure(
    curves: Sequence[Curve],
    floor: float,
    x: StepAxis,
    mode: str,
    units: str = "",
    name: str = "MSE",
) -> Figure:
    """The MSE against steps. `mode` is one of the `curve` setting's choices."""
    bands = [
        (each, each.band) for each in curves if each.sets_range and each.band and each.band.shows
    ]
    y = error_axis(curves, floor, mode, name)
    data, legend = y.floor_line(x)
    tip = f"{x.title} {{n}}: {{y}}"
    marks = [band_mark(x.place(b.steps), y.place(b.excess), curve.color) for curve, b in bands]
    marks += [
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
    notes = [BAND_NOTE] if bands else []
    if y.cut:
        notes.append(f"Errors under {format_number(y.lowest, 1)} are drawn at that level.")
    return Figure(
        y.title,
        f"{name} against {x.title.lower()}. {first.name} goes from {start} to {end}; "
        f"the least possible is {format_number(floor)}.",
        data,
        layout(x.settings, y.settings, units),
        marks,
        [Key(curve.name, curve.color) for curve in curves] + legend,
        " ".join(notes),
    )
