"""A magnified box in the plane, for a run that moves too little to be seen."""

import numpy as np

from engine.support import Floats, format_distinct, format_number, may_overflow

from ..stage.scene import Mark
from .plane import Plane
from .style import NEUTRAL, RUN

# All in fractions of the view.
CRAWL = 0.04  # a run that spends nearly all its steps within this gets an inset
SIZE = np.array([0.62, 0.44])
CORNERS = np.array([[0.36, 0.03], [0.36, 0.53], [0.02, 0.03], [0.02, 0.53]])
PICTURE = np.array([[0.1, 0.4], [0.9, 0.75]])  # of the box; the rest is for words
STANDSTILL = 1e-11  # movement under this is rounding

EARLY_DIVISOR = 50  # the first fiftieth of the steps, while a run still moves fast, is left out


@may_overflow
def crawl_marks(plane: Plane) -> list[Mark]:
    """The inset, or nothing if the path is visible without one or is already at the optimum."""
    path, view = plane.paths[0], plane.view
    points = plane.project(path.trajectory.weights)
    late = path.trajectory.steps >= path.trajectory.steps[-1] / EARLY_DIVISOR
    extent = np.ptp(points[late], axis=0)
    largest = (extent / view.size).max()
    far = abs((points[-1] - plane.center) / view.size).max() > CRAWL
    if not (far and STANDSTILL < largest < CRAWL):
        return []
    corner = _emptiest_corner(view.fractions(np.concatenate([points, plane.center[None]])))

    def in_box(fractions: Floats) -> Floats:
        return (view.low + (corner + fractions * SIZE) * view.size).T

    crawl = np.where(extent > 0, (points - points[late].min(axis=0)) / extent, 0.5)
    x, y = np.where(late, in_box(PICTURE[0] + crawl * np.ptp(PICTURE, axis=0)), np.nan)
    box_x, box_y = in_box(np.array([[0.0, 0], [1, 0], [1, 1], [0, 1], [0, 0]]))
    ends = zip(plane.titles(), points[late][0], points[-1], strict=True)
    words = [f"Magnified ×{format_number(np.ptp(PICTURE[:, 0]) * SIZE[0] / largest, 2)}"]
    words += [f"{title.split()[0]}: {' → '.join(format_distinct(a, b))}" for title, a, b in ends]
    words_x, words_y = in_box(np.array([[0.5, 0.89], [0.5, 0.24], [0.5, 0.1]]))
    return [
        Mark("line", box_x, box_y, NEUTRAL, 1, fill="page"),
        Mark("text", words_x, words_y, NEUTRAL, text=words),
        Mark("trail", x, y, RUN),
    ]


def _emptiest_corner(fractions: Floats) -> Floats:
    between = np.linspace(fractions[:-1], fractions[1:], 5).reshape(-1, 1, 2)
    distances = abs((between - CORNERS) / SIZE - 0.5).max(axis=2)
    return CORNERS[distances.min(axis=0).argmax()]
