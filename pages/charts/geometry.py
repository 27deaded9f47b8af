"""Where the plane of two weights looks, and its exact contours."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from engine.support import Floats, may_overflow

from .style import padded

CONTOURS = 11
ELLIPSE_POINTS = 97
FOLLOWED_DISTANCES = 2  # how far a diverging path is followed, in distances from start to optimum
FOLLOWED_VIEWS = 100  # how far outside the view any other path is drawn, in widths of the view
LONGEST_STEP = 1000  # in widths of the view; a canvas cannot draw much longer lines
NEGLIGIBLE = 1e-9  # a distance this small beside the optimum is rounding
# Past this ratio of its axes, an ellipse's sides are parallel to within a pixel, even zoomed in.
THINNEST_ELLIPSE = 1e-4


class Track(NamedTuple):
    """Points (steps × weights) that a view should hold."""

    points: Floats
    may_leave_view: bool


class Viewport(NamedTuple):
    """The rectangle that a chart shows, by its lowest and highest corner."""

    low: Floats
    high: Floats

    @property
    def size(self) -> Floats:
        """Its width and height."""
        return self.high - self.low

    def span(self, axis: int) -> tuple[float, float]:
        """The ends of one axis: 0 is across, 1 is up."""
        return float(self.low[axis]), float(self.high[axis])

    @may_overflow
    def fractions(self, points: Floats) -> Floats:
        """The points as fractions of the width and height: from 0 to 1 inside the view."""
        return (points - self.low) / self.size

    @may_overflow
    def drawable(self, path: Floats, views_away: float = FOLLOWED_VIEWS) -> Floats:
        """Ends with the first step that lands more than `views_away` out, shortened if huge."""
        far = ~(abs(self.fractions(path) - 0.5).max(axis=-1, keepdims=True) <= views_away + 0.5)
        before = np.concatenate([path[..., :1, :], path[..., :-1, :]], axis=-2)
        length = abs((path - before) / self.size).max(axis=-1, keepdims=True)
        shortened = before + (path - before) * (LONGEST_STEP / length)
        path = np.where(far & (length > LONGEST_STEP), shortened, path)
        return np.where(far.cumsum(axis=-2) - far > 0, np.nan, path)

    def widened(self, ratio: float) -> "Viewport":
        """So that the short side is at least this fraction of the long one."""
        middle = (self.low + self.high) / 2
        half = np.maximum(self.size, ratio * self.size.max()) / 2
        return Viewport(middle - half, middle + half)


def holding(points: Floats, margin: float = 0.1) -> Viewport:
    """The view that holds these points, with a fraction of their range as a margin."""
    return Viewport(*np.array([padded(column, margin=margin) for column in points.T]).T)


@may_overflow
def view_of(columns: Floats, optimum: Floats, tracks: Sequence[Track]) -> Viewport:
    """Holds the optimum and each track. `columns` are R's, for these weights."""
    offset = tracks[0].points[0] - optimum
    lengths = np.linalg.norm(columns, axis=0)
    # Along an axis on which the start is already right, the contours say how far to look.
    reach = np.nan_to_num(np.linalg.norm(columns @ offset) / lengths, posinf=0)
    size = np.maximum(abs(offset), 0.03 * reach)
    size = np.where(size > NEGLIGIBLE * abs(optimum), size, np.maximum(abs(optimum), 1))
    held = [optimum + np.outer([-0.25, 0.25], size)]
    for path, may_leave_view in tracks:
        close = np.logical_and.accumulate(
            (abs(path - optimum) <= FOLLOWED_DISTANCES * size).all(axis=1)
        )
        held.append(path[close] if may_leave_view else path)
    return _rounded_out(holding(np.concatenate(held), 0.07))


def _rounded_out(view: Viewport) -> Viewport:
    """So that the axes stand still while a setting changes by a little."""
    grain = 2 ** np.floor(np.log2(view.size / 16))
    return Viewport(np.floor(view.low / grain) * grain, np.ceil(view.high / grain) * grain)


@may_overflow
def ellipses(columns: Floats, center: Floats, view: Viewport) -> Floats:
    """x and y of each contour of |columns · (w − center)|² in the view, innermost first."""
    in_view = columns * view.size
    _, strengths, directions = np.linalg.svd(in_view / (abs(in_view).max() or 1))
    strengths = np.maximum(strengths, THINNEST_ELLIPSE * (strengths[0] or 1))
    corners = np.array([[0, 0], [0, 1], [1, 0], [1, 1]]) - view.fractions(center)
    farthest = np.linalg.norm(corners @ directions.T * strengths, axis=1).max()
    radii = 1.3 * farthest * (np.arange(1, CONTOURS + 1) / CONTOURS) ** 2.1
    angles = np.linspace(0, 2 * np.pi, ELLIPSE_POINTS)
    unit = (np.column_stack([np.cos(angles), np.sin(angles)]) / strengths) @ directions
    points = center + radii[:, None, None] * unit * view.size
    return points.transpose(2, 0, 1)


def exit_from(view: Viewport, path: Floats) -> tuple[Floats, Floats] | None:
    """The last point inside the view, and where the path then crosses the view's edge."""
    fractions = view.fractions(view.drawable(path))
    outside = np.flatnonzero(~(abs(fractions - 0.5) <= 0.5).all(axis=1))
    first_out = outside[0] if len(outside) else 0
    if not first_out or not np.isfinite(fractions[first_out]).all():
        return None
    inside = fractions[first_out - 1]
    heading = fractions[first_out] - inside
    moving = heading != 0
    travel = (((heading > 0) - inside)[moving] / heading[moving]).min()
    return view.low + inside * view.size, view.low + (inside + 0.995 * travel * heading) * view.size
