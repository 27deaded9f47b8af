"""The path of the weights over the contours of the loss."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from engine import Problem
from engine.descent import History, Trajectory
from engine.support import Floats, format_numbers, may_overflow

from ..stage.scene import Array, Figure, Key, Mark, MarkKind, Option
from .geometry import FOLLOWED_VIEWS, Track, ellipses, exit_from, holding, view_of
from .measure import objective_name
from .style import (
    GREEN,
    NEUTRAL,
    OPTIMUM,
    RED,
    TEAL,
    VIOLET,
    axis,
    faded,
    layout,
    narrowed,
)

TINT = faded(TEAL, 0.075)
TIP = "Step {n}: {x}, {y}"
OTHERS_HELD = "Contours: the other weights held at their optimum."
ROUNDISH = 3  # columns this close in size are drawn to one scale, so that a bowl looks round
MIN_ASPECT = 0.75  # drawn to one scale, the short side is at least this fraction of the long one
PARABOLA_POINTS = 121
STAR_SIZE, RING_SIZE = 13, 8
STILL = 1e-4  # of the view: a step this short has no direction worth an arrow


@dataclass(frozen=True)
class WeightPath:
    """A trajectory, and how to draw it."""

    name: str
    color: str
    trajectory: Trajectory  # on the plane's problem
    diverges: bool = False
    plays: bool = True  # otherwise it is drawn whole
    upto: Array | None = None  # its last point in each frame, if not the frame's number
    may_leave_view: bool = False  # rather than push the view far out


class Plane:
    """Two weights, the others held at the optimum; or the loss against the only weight."""

    def __init__(
        self,
        problem: Problem,
        paths: Sequence[WeightPath],
        pair: Sequence[int] | None,
        equal: bool = False,
    ) -> None:
        self.problem, self.paths = problem, paths
        self.pair = chosen_pair(problem, pair)
        steady = next((path for path in paths if not path.diverges), None)
        self.optimum = problem.nearest_optimum(
            steady.trajectory.weights[-1] if steady else paths[0].trajectory.weights[0]
        )
        self.columns = problem.root[:, self.pair]
        self.center = self.project(self.optimum)
        tracks = [
            Track(path.trajectory.weights[:, self.pair], path.diverges or path.may_leave_view)
            for path in paths
        ]
        if problem.ridge:
            plain = problem.with_ridge(0).working_optimum
            tracks.append(Track(plain[None, self.pair], may_leave_view=True))
        self.view = view_of(self.columns, self.optimum[self.pair], tracks)
        lengths = np.linalg.norm(self.columns, axis=0)
        self.equal = problem.size > 1 and (equal or lengths.max() < ROUNDISH * lengths.min())
        if problem.size == 1:
            half = abs(np.array(self.view.span(0)) - self.center[0]).max()
            self._parabola = self.project(
                self.optimum + np.linspace(-half, half, PARABOLA_POINTS)[:, None]
            )
            self.view = holding(self._parabola, 0.06)
        elif self.equal:
            self.view = self.view.widened(MIN_ASPECT)

    def project(self, weights: Floats) -> Floats:
        """Weights (… × size) as points (… × 2) of this plane."""
        if self.problem.size > 1:
            return weights[..., self.pair]
        return np.stack([weights[..., 0], self.problem.objective(weights)], axis=-1)

    def points(self, weights: Floats, diverges: bool = False) -> Floats:
        """x and y, ready to draw. A diverging path is not followed once it has left the view."""
        views_away = 0 if diverges else FOLLOWED_VIEWS
        return np.moveaxis(self.view.drawable(self.project(weights), views_away), -1, 0)

    def titles(self) -> list[str]:
        """The titles of the horizontal and the vertical axis."""
        design = self.problem.design
        scaled = not self.problem.scaler.changes_nothing
        names = [design.label(j, scaled) for j in self.pair]
        return names if len(names) == 2 else [*names, objective_name(self.problem)]

    def figure(self, landmarks: Sequence[Mark] | None = None) -> Figure:
        """The contours, the paths, and the start and the optimum, or other `landmarks`."""
        design = self.problem.design
        start, end = self.project(self.paths[0].trajectory.weights[[0, -1]])
        marks = self._contours()
        for path in self.paths:
            marks += self._path_marks(path)
        marks += self.landmarks() if landmarks is None else landmarks
        x_axis, y_axis = (
            axis(title, self.view.span(i), showgrid=False) for i, title in enumerate(self.titles())
        )
        if self.equal:
            y_axis["scaleanchor"] = "x"
        symbols = [design.symbols[j] for j in self.pair]
        return Figure(
            f"Path of {' and '.join(symbols)}",
            f"The path from {format_numbers(start)} to {format_numbers(end)}. "
            f"The optimum is at {format_numbers(self.center)}.",
            [],
            layout(x_axis, y_axis, f"{units_of(self.problem)}{self.pair}"),
            marks,
            note=OTHERS_HELD if self.problem.size > 2 else "",
        )

    def landmarks(self, start: str = "Start", of_the_optimum: Sequence[str] = ()) -> list[Mark]:
        """A ring and a star, with their labels. With a penalty, least squares has its own star."""
        problem, first = self.problem, self.project(self.paths[0].trajectory.weights[0])
        name = "Ridge optimum" if problem.ridge else "Least squares"
        color = self.paths[0].color if len(self.paths) == 1 else NEUTRAL
        marks = [
            mark_at("star", self.center, OPTIMUM, STAR_SIZE),
            mark_at("label", self.center, OPTIMUM, text=[name, *of_the_optimum]),
            mark_at("ring", first, color, RING_SIZE),
            mark_at("label", first, color, text=[start]),
        ]
        if problem.ridge:
            plain = self.project(problem.with_ridge(0).working_optimum)
            marks.append(replace(mark_at("star", plain, OPTIMUM, 0.7 * STAR_SIZE), fill="page"))
            marks.append(mark_at("label", plain, OPTIMUM, text=["Least squares"]))
        return marks

    def _path_marks(self, path: WeightPath) -> list[Mark]:
        steps, weights = path.trajectory.steps, path.trajectory.weights
        x, y = self.points(weights, path.diverges)
        if path.plays:
            marks = [Mark("trail", x, y, path.color, 2.2, path.upto, tip=TIP, numbers=steps)]
        else:
            marks = [Mark("line", x, y, path.color)]
        if path.diverges and (way_out := exit_from(self.view, self.project(weights))):
            x, y = np.transpose(way_out)
            marks.append(Mark("exit", x, y, path.color))
        return marks

    def _contours(self) -> list[Mark]:
        if self.problem.size == 1:
            return [Mark("line", self._parabola[:, 0], self._parabola[:, 1], NEUTRAL)]
        rings = ellipses(
            self.columns, self.center, self.view.widened(1) if self.equal else self.view
        )
        xs, ys = (narrowed(rings[i], self.view.span(i)) for i in (0, 1))
        return [contour_mark(x, y) for x, y in zip(xs, ys, strict=True)]

    def pair_options(self) -> list[Option]:
        """The two lists that choose the plane's weights, if there are more than two."""
        design = self.problem.design
        names = [design.label(j) for j in range(design.size)]
        if len(names) <= 2:
            return []
        across, up = self.pair
        others = [j for j in range(len(names)) if j not in self.pair]
        horizontal = {f"{j}, {up}": f"→ {names[j]}" for j in sorted([across, *others])}
        vertical = {f"{across}, {j}": f"↑ {names[j]}" for j in sorted([up, *others])}
        return [
            Option("pair", "Weight across", f"{across}, {up}", horizontal),
            Option("pair", "Weight up", f"{across}, {up}", vertical),
        ]

    @may_overflow
    def arrow(self, frames: History, change: Floats, color: str, width: float) -> Mark:
        """From the current point, the way that subtracting `change` leads."""
        here = self.points(frames.weights, self.paths[0].diverges).T
        heading = np.zeros_like(here)
        heading[:, : len(self.pair)] = -change[:, self.pair]
        heading /= abs(heading / self.view.size).max(axis=1, keepdims=True)
        x, y = np.stack([here, here + heading]).T
        return Mark("arrow", x, y, color, width)

    def with_arrows(self, chart: Figure, frames: History, updates: Floats) -> Figure:
        """From the current point: straight downhill, and where the next update goes."""
        arrows = [
            self.arrow(frames, frames.gradients, RED, 2.6),
            self.arrow(frames, updates, GREEN, 1.8),
        ]
        keys = [Key("−Gradient", RED), Key("Next update", GREEN)]
        return replace(chart, marks=[*chart.marks, *arrows], legend=[*chart.legend, *keys])

    @may_overflow
    def with_velocity(self, chart: Figure, frames: History, rates: Floats) -> Figure:
        """The way that past gradients carry the weights, for as long as they visibly do."""
        carried = frames.velocities * rates
        in_views = carried[:, self.pair] / self.view.size[: len(self.pair)]
        moving = abs(in_views).max(axis=1, keepdims=True) > STILL
        arrow = self.arrow(frames, np.where(moving, carried, np.nan), VIOLET, 2.2)
        return replace(
            chart, marks=[*chart.marks, arrow], legend=[*chart.legend, Key("Velocity", VIOLET)]
        )


def contour_mark(x: Floats, y: Floats) -> Mark:
    """One filled contour. The fills add up, so the lower the loss, the deeper the tint."""
    return Mark("line", x, y, "page", 0.6, fill=TINT)


def mark_at(kind: MarkKind, point: Floats, color: str, size: float = 2, **more: Any) -> Mark:
    """A mark of one point."""
    return Mark(kind, point[:1], point[1:], color, size, **more)


def chosen_pair(problem: Problem, pair: Sequence[int] | None) -> list[int]:
    """By default, the two weights that most make up the valley's floor, where a stall shows."""
    if problem.size > 2 and pair and max(pair) < problem.size and pair[0] != pair[1]:
        return list(pair)
    return sorted(np.argsort(-abs(problem.spectrum.directions[:, -1]))[:2].tolist())


def units_of(problem: Problem) -> str:
    """Changes whenever the data or the optimizer's units do."""
    return str(hash(problem.triangle.tobytes()))
