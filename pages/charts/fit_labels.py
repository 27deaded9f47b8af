"""Words and arrows on the fit's chart: which line is which, and where one has gone."""

from collections.abc import Sequence

import numpy as np

from engine.support import Floats

from ..stage.scene import Mark
from .style import NEUTRAL

Span = tuple[float, float]

# In shares of the chart's height or width
ARROW_INSET, WORDS_INSET = 0.15, 0.19
LABEL_LIFT = 0.035
FIRST_LABEL, LAST_LABEL = 0.15, 0.88
ARROW_WIDTH = 1.5
LABEL_LETTERS = 16
MOST_LABELS = 10  # more would cover each other


def edge_marks(
    lines: Floats, x_span: Span, y_span: Span, color: str, across: float = 0.5
) -> list[Mark]:
    """An arrow at the edge, in each frame where a line is wholly beyond it.

    `lines` holds heights by frame, line and point. `across` is the arrow's share of the width.
    """
    low, high = y_span
    x, marks = x_span[0] + across * (x_span[1] - x_span[0]), []
    for side, edge, inward, beyond in (
        ("above", high, low - high, np.fmin.reduce(lines, axis=-1) > high),
        ("below", low, high - low, np.fmax.reduce(lines, axis=-1) < low),
    ):
        if not beyond.any():
            continue
        when = np.where(beyond.any(axis=1, keepdims=True), 1, np.nan)
        arrow = when * [edge + ARROW_INSET * inward, edge]
        words = when * (edge + WORDS_INSET * inward)
        marks += [
            Mark("arrow", np.array([x, x]), arrow, color, ARROW_WIDTH),
            Mark("text", np.array([x]), words, color, text=[f"line {side}"]),
        ]
    return marks


def level_labels(names: Sequence[str], x: Floats, lines: Floats, y_span: Span) -> Mark:
    """Each level's name on its line or, of many, the highest's and the lowest's.

    They are staggered, since the lines may lie close.
    """
    low, high = y_span
    if len(names) > MOST_LABELS:
        ends = np.argsort(np.fmax.reduce(lines, axis=-1))[[-1, 0]]
        names, lines = [names[i] for i in ends], lines[ends]
    places = x[0, 0] + np.linspace(FIRST_LABEL, LAST_LABEL, len(names)) * np.ptp(x[0])
    heights = np.array([np.interp(at, x[0], line) for at, line in zip(places, lines, strict=True)])
    lift = LABEL_LIFT * (high - low)
    y = np.clip(np.nan_to_num(heights + lift, nan=low), low + lift, high - lift)
    return Mark("text", places, y, NEUTRAL, text=[name[:LABEL_LETTERS] for name in names])
