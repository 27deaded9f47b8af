"""Where a model's rows and lines lie, if it can be drawn over one of the table's columns."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from engine.model import Design, level_name
from engine.support import Floats

from ..stage.scene import Array, Json
from ..state.columns import level_positions, undefined_terms
from .style import axis, padded, plain

CURVE_POINTS = 80
ALL_CURVES_POINTS, FEWEST_CURVE_POINTS = 400, 12  # every frame carries every level's curve
LEVEL_REACH = 0.4  # of a level's line to each side, where levels are 1 apart
SCATTER = 0.25  # the same for its rows
GOLDEN = (5**0.5 - 1) / 2  # its multiples spread evenly
UPRIGHT_LEVELS = 6  # more names than this along the axis are slanted
TICK_LETTERS = 14


@dataclass(frozen=True)
class FitPlane:
    """The target over a column of numbers, over a column's levels, or over the one by the other."""

    design: Design
    number: str | None
    category: str | None

    @classmethod
    def of(cls, design: Design) -> "FitPlane | None":
        """None if the model has more columns than that."""
        numbers = [name for name in design.train_columns if name not in design.levels]
        if len(numbers) > 1 or len(design.levels) > 1:
            return None
        return cls(design, next(iter(numbers), None), next(iter(design.levels), None))

    @property
    def name(self) -> str:
        """The column along the x axis."""
        return self.number or self.category or ""

    @property
    def labels(self) -> list[str]:
        """The name of each line's level; none without a category."""
        return list(map(level_name, self.design.levels[self.category])) if self.category else []

    def levels_of(self, columns: Mapping[str, Any], rows: Array) -> Array:
        """Which line each of these rows belongs to; -1 for none."""
        if self.category is None:
            return np.full(len(rows), -1)
        return level_positions(self.design, self.category, columns[self.category][rows])

    def x_of(self, columns: Mapping[str, Any], rows: Array) -> Floats:
        """Where these rows lie along the axis; NaN for a blank."""
        if self.number is not None:
            return np.asarray(columns[self.number][rows])
        levels = self.levels_of(columns, rows)
        return np.where(levels < 0, np.nan, levels + SCATTER * (2 * (rows * GOLDEN % 1) - 1))

    def span(self, x: Floats) -> tuple[float, float]:
        """Of the axis, for rows at these places."""
        return padded(x) if self.number is not None else (-0.5, len(self.labels) - 0.5)

    def axis(self, span: tuple[float, float]) -> Json:
        """The x axis, for Plotly."""
        if self.number is not None:
            return axis(self.name, span)
        names = [plain(label, TICK_LETTERS) for label in self.labels]
        ticks: Json = {"tickvals": list(range(len(names))), "ticktext": names, "showgrid": False}
        if len(names) > UPRIGHT_LEVELS:
            ticks |= {"tickangle": -60, "automargin": True}
        return axis(self.name, span) | ticks

    def grid(self, span: tuple[float, float]) -> tuple[Floats, Floats]:
        """The lines' x, a row for each line, and the design's rows at all those points in turn."""
        lines, columns = max(len(self.labels), 1), dict[str, Any]()
        if self.number is None:
            x = np.arange(lines)[:, None] + np.array([-LEVEL_REACH, LEVEL_REACH])
        else:
            points = np.clip(ALL_CURVES_POINTS // lines, FEWEST_CURVE_POINTS, CURVE_POINTS)
            x = np.tile(np.linspace(*span, 2 if self.design.is_straight else points), (lines, 1))
            columns[self.number] = x.ravel()
        if self.category is not None:
            columns[self.category] = np.repeat(self.design.levels[self.category], x.shape[1])
        rows = self.design.new_rows(columns)
        # Filling would otherwise draw a line where a formula has no value.
        for undefined in undefined_terms(self.design, columns).values():
            rows[undefined] = np.nan
        return x, rows
