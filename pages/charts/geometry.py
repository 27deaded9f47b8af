"""Where the plane of two weights looks, and its exact contours."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from engine.support import Floats, may_overflow

from .style import padded

CONTOURS = 11
ELLIPSE_POINTS = 97
LEASH = 2  # how far a diverging path is followed, in distances from start to optimum


class View(NamedTuple):
    low: Floats
    high: Floats

    @property
    def size(self) -> Floats:
        return self.high - self.low

    def span(self, axis: int) -> tuple[float, float]:
        return float(self.low[axis]), float(self.high[axis])

    @may_overflow
    def shares(self, points: Floats) -> Floats:
        """From 0 to 1 inside the view."""
        return (points - self.low) / self.size

    @may_overflow
    def drawable(self, path: Floats, leash: float = 100) -> Floats:
        """Ends with the first step that lands over `leash` views away, shortened if it is huge."""
        far = ~(abs(self.shares(path) - 0.5).max(axis=-1, keepdims=True) <= leash + 0.5)
        before = np.concatenate([path[..., :1, :], path[..., :-1, :]], axis=-2)
        length = abs((path - before) / self.size).max(axis=-1, keepdims=True)
        path = np.where(far & (length > 1000), before + (path - before) * (1000 / length), path)
        return np.where(far.cumsum(axis=-2) - far > 0, np.nan, path)

    def widened(self, ratio: float) -> "View":
        """So that the short side is at least this share of the long one."""
        middle, half = (
            (self.low + self.high) / 2,
            np.maximum(self.size, ratio * self.size.max()) / 2,
        )
        return View(middle - half, middle + half)


def holding(points: Floats, share: float = 0.1) -> View:
    return View(*np.array([padded(column, share=share) for column in points.T]).T)


@may_overflow
def view_of(columns: Floats, optimum: Floats, paths: Sequence[tuple[Floats, bool]]) -> View:
    """Holds the optimum and each (path, diverges). `columns` are R's, for these weights."""
    offset = paths[0][0][0] - optimum
    lengths = np.linalg.norm(columns, axis=0)
    # Along an axis on which the start is already right, the contours say how far to look.
    reach = np.nan_to_num(np.linalg.norm(columns @ offset) / lengths, posinf=0)
    size = np.maximum(abs(offset), 0.03 * reach)
    size = np.where(size > 1e-9 * abs(optimum), size, np.maximum(abs(optimum), 1))
    held = [optimum + np.outer([-0.12, 0.12], size)]
    for path, diverges in paths:
        close = np.logical_and.accumulate((abs(path - optimum) <= LEASH * size).all(axis=1))
        held.append(path[close] if diverges else path)
    return _rounded_out(holding(np.concatenate(held), 0.07))


def _rounded_out(view: View) -> View:
    """So that the axes stand still while a setting changes by a little."""
    grain = 2 ** np.floor(np.log2(view.size / 16))
    return View(np.floor(view.low / grain) * grain, np.ceil(view.high / grain) * grain)


@may_overflow
def ellipses(columns: Floats, center: Floats, view: View) -> Floats:
    """x and y of each contour of |columns · (w − center)|² in the view, innermost first."""
    in_view = columns * view.size
    _, strengths, directions = np.linalg.svd(in_view / (abs(in_view).max() or 1))
    # Past this ratio the ellipses' sides are parallel to within a pixel, even when zoomed in.
    strengths = np.maximum(strengths, 1e-4 * (strengths[0] or 1))
    corners = np.array([[0, 0], [0, 1], [1, 0], [1, 1]]) - view.shares(center)
    farthest = np.linalg.norm(corners @ directions.T * strengths, axis=1).max()
    radii = 1.3 * farthest * (np.arange(1, CONTOURS + 1) / CONTOURS) ** 1.7
    angles = np.linspace(0, 2 * np.pi, ELLIPSE_POINTS)
    unit = (np.column_stack([np.cos(angles), np.sin(angles)]) / strengths) @ directions
    points = center + radii[:, None, None] * unit * view.size
    return points.transpose(2, 0, 1)


def exit_from(view: View, path: Floats) -> tuple[Floats, Floats] | None:
    """The last point inside the view, and where the path then crosses the view's edge."""
    shares = view.shares(view.drawable(path))
    outside = np.flatnonzero(~(abs(shares - 0.5) <= 0.5).all(axis=1))
    if not len(outside) or not outside[0] or not np.isfinite(shares[outside[0]]).all():
        return None
    inside, heading = shares[outside[0] - 1], shares[outside[0]] - shares[outside[0] - 1]
    moving = heading != 0
    travel = (((heading > 0) - inside)[moving] / heading[moving]).min()
    return view.low + inside * view.size, view.low + (inside + 0.995 * travel * heading) * view.size
