"""The path of the weights over the contours of the loss."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from engine import Problem
from engine.arrays import Floats, may_overflow
from engine.history import History
from engine.words import figure, figures

from ..stage.scene import Figure, Json, Key, Mover, Numbers, Option
from .geometry import View, ellipses, emptiest_corner, exit_from, holding, view_of
from .style import GREEN, NEUTRAL, OPTIMUM, RED, RUN, SKY, axis, faded, hover, layout, line, markers

CONTOUR = faded(NEUTRAL, 0.45)
CRAWL = 0.04  # of the view; a run that spends nearly all its steps within this gets an inset
ROUNDISH = 3  # columns this close in size are drawn to one scale, so that a bowl looks round


@dataclass(frozen=True)
class Path:
    name: str
    color: str
    steps: Numbers
    weights: Floats  # in the working units of the plane's problem
    diverges: bool = False
    plays: bool = True
    upto: Numbers | None = None


class Plane:
    """Two weights, the others held at the optimum; or the loss against the only weight."""

    def __init__(
        self, problem: Problem, paths: Sequence[Path], pair: Sequence[int], equal: bool = False
    ) -> None:
        self.problem, self.paths = problem, paths
        self.pair = chosen_pair(problem, pair)
        steady = next((path for path in paths if not path.diverges), None)
        self.optimum = problem.nearest_optimum(
            steady.weights[-1] if steady else paths[0].weights[0]
        )
        self.columns = problem.root[:, self.pair]
        self.center = self.project(self.optimum)
        tracks = [(path.weights[:, self.pair], path.diverges) for path in paths]
        self.view = view_of(self.columns, self.optimum[self.pair], tracks)
        lengths = np.linalg.norm(self.columns, axis=0)
        self.equal = problem.size > 1 and (equal or lengths.max() < ROUNDISH * lengths.min())
        if problem.size == 1:
            half = abs(np.array(self.view.span(0)) - self.center[0]).max()
            self._parabola = self.project(self.optimum + np.linspace(-half, half, 121)[:, None])
            self.view = holding(self._parabola, 0.06)
        elif self.equal:
            middle, half = (self.view.low + self.view.high) / 2, self.view.size.max() / 2
            self.view = View(middle - half, middle + half)

    def project(self, weights: Floats) -> Floats:
        if self.problem.size > 1:
            return weights[..., self.pair]
        return np.stack([weights[..., 0], self.problem.mse(weights)], axis=-1)

    def points(self, weights: Floats) -> Floats:
        """x and y, ready to draw."""
        return np.moveaxis(self.view.drawable(self.project(weights)), -1, 0)

    def titles(self) -> list[str]:
        design = self.problem.design
        scaled = "" if self.problem.scaler.changes_nothing else ", scaled"
        names = [f"{design.symbols[j]} ({design.names[j]}{scaled})" for j in self.pair]
        return names if len(names) == 2 else [*names, "MSE"]

    def figure(self) -> Figure:
        design, (start, end) = self.problem.design, self.project(self.paths[0].weights[[0, -1]])
        if self.problem.size == 1:
            data = [line(self._parabola[:, 0], self._parabola[:, 1], NEUTRAL, 2)]
        else:
            # The fills add up, so the lower the loss, the deeper the tint.
            data = [
                line(x, y, CONTOUR, 0.8, fill="toself", fillcolor=faded(SKY, 0.03))
                for x, y in zip(*ellipses(self.columns, self.center, self.view), strict=True)
            ]
        movers, arrows = [], []
        for path in self.paths:
            x, y = self.points(path.weights)
            if path.plays:
                data.append(line(x, y, faded(path.color, 0.25), **hover("Step", path.steps)))
                movers.append(Mover("trail", x, y, path.color, 2, path.upto))
            else:
                data.append(line(x, y, path.color, 2))
            if path.diverges and (way_out := exit_from(self.view, self.project(path.weights))):
                arrows.append(_arrow(*way_out, path.color))
        x_axis, y_axis = (
            axis(title, self.view.span(i), showgrid=False) for i, title in enumerate(self.titles())
        )
        if self.equal:
            y_axis["scaleanchor"] = "x"
        symbols = [design.symbols[j] for j in self.pair]
        return Figure(
            f"Path of {' and '.join(symbols)}",
            f"The path from {figures(start)} to {figures(end)}. "
            f"The optimum is at {figures(self.center)}.",
            data + landmarks(start, self.center[None]),
            layout(x_axis, y_axis, units_of(self.problem), annotations=arrows),
            movers,
            LANDMARK_KEYS,
            "Contours: the other weights held at their optimum." * (self.problem.size > 2),
        )

    def pair_options(self) -> list[Option]:
        design = self.problem.design
        names = [f"{s} ({name})" for s, name in zip(design.symbols, design.names, strict=True)]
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
    def with_inset(self, chart: Figure) -> Figure:
        """Magnify the first path's crawl, if it has one."""
        path = self.paths[0]
        points, late = self.project(path.weights), path.steps >= path.steps[-1] / 50
        extent = np.ptp(points[late], axis=0) / self.view.size
        far = abs((points[-1] - self.center) / self.view.size).max() > CRAWL
        if not (far and late.sum() > 1 and 1e-11 < extent.max() < CRAWL):
            return chart
        zoomed = holding(points[late], 0.15)
        corner = emptiest_corner(self.view, np.concatenate([points, self.center[None]]))
        inset = {
            f"{name}axis2": axis("", zoomed.span(i), nticks=3, domain=[corner[i], corner[i] + size])
            | {"anchor": other, "tickfont": {"size": 10}, "fixedrange": True, "showgrid": False}
            | {"showline": True, "mirror": True, "linecolor": NEUTRAL}
            for i, (name, other, size) in enumerate([("x", "y2", 0.42), ("y", "x2", 0.3)])
        }
        caption = {
            "text": f"the crawl, ×{figure(0.42 / 1.3 / extent.max(), 2)}",
            **{"xref": "x2 domain", "yref": "y2 domain", "x": 0.5, "y": 1, "yanchor": "bottom"},
            "showarrow": False,
        }
        x, y = np.where(late, points.T, np.nan)
        return replace(
            chart,
            data=[*chart.data, line(x, y, faded(RUN, 0.25), xaxis="x2", yaxis="y2")],
            layout=chart.layout | inset | {"annotations": [caption]},
            movers=[*chart.movers, Mover("trail", x, y, RUN, 2, inset=True)],
        )

    @may_overflow
    def with_arrows(self, chart: Figure, frames: History, updates: Floats) -> Figure:
        """From the current point: straight downhill, and where the next update goes."""
        here, movers = self.points(frames.weights).T, list(chart.movers)
        for change, color, width in ((frames.gradients, RED, 2.6), (updates, GREEN, 1.8)):
            heading = np.zeros_like(here)
            heading[:, : len(self.pair)] = -change[:, self.pair]
            heading /= abs(heading / self.view.size).max(axis=1, keepdims=True)
            x, y = np.stack([here, here + heading]).T
            movers.append(Mover("arrow", x, y, color, width))
        arrow_keys = [Key("−Gradient", RED), Key("Next update", GREEN)]
        return replace(chart, movers=movers, legend=[*chart.legend, *arrow_keys])


LANDMARK_KEYS = (Key("Start", NEUTRAL, "ring"), Key("Optimum", OPTIMUM, "star"))


def landmarks(start: Floats, optima: Floats) -> list[Json]:
    ring = markers(start[:1], start[1:], NEUTRAL, 13, "circle-open")
    ring["marker"]["line"] = {"width": 2}
    return [ring, markers(optima[:, 0], optima[:, 1], OPTIMUM, 19, "star")]


def chosen_pair(problem: Problem, pair: Sequence[int]) -> list[int]:
    fits = problem.size > 2 and max(pair) < problem.size and pair[0] != pair[1]
    return list(pair) if fits else [0, 1][: problem.size]


def units_of(problem: Problem) -> str:
    """Changes whenever the data or the optimizer's units do."""
    return str(hash(problem.triangle.tobytes()))


def _arrow(tail: Floats, head: Floats, color: str) -> Json:
    return {
        **{"x": head[0], "y": head[1], "ax": tail[0], "ay": tail[1], "axref": "x", "ayref": "y"},
        **{"text": "", "arrowhead": 2, "arrowsize": 1.6, "arrowwidth": 2, "arrowcolor": color},
    }
