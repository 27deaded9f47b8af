"""Terms: the columns of the design matrix X, in the model ŷ = Xw."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
import pandas as pd

from ..support import Floats, format_exact
from .formulas import Formula

SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


class Term(Protocol):
    """One column of X, and so one weight."""

    @property
    def name(self) -> str:
        """What people call it."""

    @property
    def columns(self) -> tuple[str, ...]:
        """The table's columns that it is made from."""

    def compute(self, columns: Mapping[str, Any]) -> Floats | float:
        """Its value in each row, from those rows' columns by name."""


@dataclass(frozen=True)
class Intercept:
    """The column of ones."""

    name: str = "intercept"
    columns: tuple[str, ...] = ()

    def compute(self, columns: Mapping[str, Any]) -> float:
        """One, in every row."""
        return 1.0


@dataclass(frozen=True)
class Power:
    """A column or a formula, raised to a whole power. `fill` first takes the place of a blank."""

    formula: Formula
    exponent: int = 1
    fill: float | None = None

    @property
    def name(self) -> str:
        """Such as area, area² or (a * b)²."""
        text = str(self.formula.text)  # a DataFrame's column can be named by a number
        if self.exponent == 1:
            return text
        base = text if self.formula.is_column else f"({text})"
        return base + str(self.exponent).translate(SUPERSCRIPTS)

    @property
    def columns(self) -> tuple[str, ...]:
        """The formula's."""
        return self.formula.columns

    def compute(self, columns: Mapping[str, Any]) -> Floats:
        """The power of each of the formula's values."""
        values = self.formula.compute(columns)
        if self.fill is not None:
            values = np.where(np.isfinite(values), values, self.fill)
        return values if self.exponent == 1 else values**self.exponent


@dataclass(frozen=True)
class Level:
    """1 where a column has this level, and 0 where it has another. A blank gives `fill`."""

    column: str
    level: str | float
    fill: float = 0.0

    @property
    def name(self) -> str:
        """Such as day = Sat."""
        return f"{self.column} = {level_name(self.level)}"

    @property
    def columns(self) -> tuple[str, ...]:
        """Just the one."""
        return (self.column,)

    def compute(self, columns: Mapping[str, Any]) -> Floats:
        """0 or 1 in each row."""
        values = columns[self.column]
        return np.where(pd.isna(values), self.fill, values == self.level)


def level_name(level: str | float) -> str:
    """A level as it is shown."""
    return level if isinstance(level, str) else format_exact(level)
