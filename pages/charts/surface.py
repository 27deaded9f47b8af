"""The loss over two weights as a surface, projected to a flat picture.

Places are fractions of the plane's view, and heights are fractions of the highest corner's.
"""

import numpy as np

from engine.support import Floats, may_overflow

from ..stage.scene import Mark
from .geometry import THINNEST_ELLIPSE
from .plane import Plane
from .style import NEUTRAL, faded, with_gaps

CORNERS = np.array([[0.0, 0], [1, 0], [1, 1], [0, 1]])
TILT = 0.6  # how much of the floor's depth shows as height in the picture
TALL = 0.55  # the highest corner, in widths of the floor
# From the lowest band to the highest. The first ones are near the plane's teal.
BAND_COLORS = (
    *("#13808c", "#2a9aa3", "#3fada6", "#5bbda5", "#7dcaa2"),
    *("#a2d5a0", "#c6dd9f", "#e3df9f", "#f2d896"),
)
OPACITY = 0.62  # so that a near wall does not hide what is behind it
RAYS = 120
MESH_LINES, MESH_POINTS = 9, 33


class Surface:
    """A plane's loss, seen from above after turning it by `turn` degrees."""

    @may_overflow
    def __init__(self, plane: Plane, turn: float) -> None:
        self.center = plane.view.fractions(plane.center)
        columns = plane.columns * plane.view.size
        columns = np.nan_to_num(columns / abs(columns).max())
        highest = np.linalg.norm((CORNERS - self.center) @ columns.T, axis=1).max()
        self._columns = columns / (highest or 1)
        cos, sin = np.cos(np.radians(turn)), np.sin(np.radians(turn))
        self._turning = np.array([[cos, sin], [-sin, cos]])

    def height(self, places: Floats) -> Floats:
        """The loss above the optimum at these places (… × 2)."""
        return (((places - self.center) @ self._columns.T) ** 2).sum(axis=-1)

    def seen(self, places: Floats, height: float | Floats | None = None) -> Floats:
        """x and y in the picture, on the surface or at another `height`."""
        across, depth = np.moveaxis((places - 0.5) @ self._turning, -1, 0)
        height = self.height(places) if height is None else height
        return np.array([across, TILT * depth + TALL * height], np.float32)

    def marks(self) -> list[Mark]:
        """The floor with a post at each corner, the bands between contours, and a mesh."""
        posts = np.stack([self.seen(CORNERS, 0), self.seen(CORNERS)], axis=-1)
        x, y = self.seen(CORNERS[[0, 1, 2, 3, 0]], 0)
        marks = [Mark("line", x, y, NEUTRAL, 1, fill=faded(NEUTRAL, 0.08))]
        x, y = with_gaps(posts)
        marks.append(Mark("line", x, y, NEUTRAL, 1, dashed=True))
        rings = self._rings()
        for inner, outer, color in zip(rings[:-1], rings[1:], BAND_COLORS, strict=True):
            x, y = self.seen(np.concatenate([outer, inner[::-1]]))
            marks.append(Mark("line", x, y, faded(color, 0), fill=faded(color, OPACITY)))
        lines = np.stack(
            np.meshgrid(np.linspace(0, 1, MESH_POINTS), np.linspace(0, 1, MESH_LINES)), axis=-1
        )
        x, y = with_gaps(self.seen(np.concatenate([lines, lines[..., ::-1]])))
        return [*marks, Mark("line", x, y, "page", 0.5)]

    @may_overflow
    def _rings(self) -> Floats:
        """The contours, from the optimum outwards. They are cut at the floor's edge."""
        rays = self._rays()
        to_edge = (np.where(rays > 0, 1 - self.center, self.center) / abs(rays)).min(axis=1)
        slopes = np.maximum(np.sqrt(self.height(self.center + rays)), THINNEST_ELLIPSE**2)
        levels = np.linspace(0, 1, len(BAND_COLORS) + 1)[:, None]
        return self.center + np.minimum(levels / slopes, to_edge)[..., None] * rays

    def _rays(self) -> Floats:
        """Directions from the optimum, in order: to the floor's edge, and closer along a valley."""
        angles = np.linspace(0, 2 * np.pi, RAYS, endpoint=False)
        circle = np.column_stack([np.cos(angles), np.sin(angles)])
        _, strengths, directions = np.linalg.svd(self._columns)
        strengths = np.maximum(strengths, THINNEST_ELLIPSE * (strengths[0] or 1))
        along = np.linspace(0, 1, RAYS // 2, endpoint=False)[:, None, None]
        edge = (CORNERS + along * (np.roll(CORNERS, 1, axis=0) - CORNERS)).reshape(-1, 2)
        rays = np.concatenate([edge - self.center, circle / strengths @ directions])
        order = np.argsort(np.arctan2(rays[:, 1], rays[:, 0]))
        return (rays / np.linalg.norm(rays, axis=1, keepdims=True))[[*order, order[0]]]
