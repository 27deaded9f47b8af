"""Terms: the columns of the design matrix X, in the model ŷ = Xw."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

from ..support import Floats

SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


class Term(Protocol):
    """One column of X, and so one weight."""

    @property
    def name(self) -> str:
        """What people call it."""

    @property
    def columns(self) -> tuple[str, ...]:
        """The table's columns that it is made from."""

    def compute(self, columns: Mapping[str, Floats]) -> Floats | float:
        """Its value in each row, from those rows' columns by name."""


@dataclass(frozen=True)
class Intercept:
    """The column of ones."""

    name: str = "intercept"
    columns: tuple[str, ...] = ()

    def compute(self, columns: Mapping[str, Floats]) -> float:
        """One, in every row."""
        return 1.0


@dataclass(frozen=True)
class Power:
    """A column of the table, raised to a whole power."""

    column: str
    exponent: int = 1

    @property
    def name(self) -> str:
        """Such as area or area²."""
        if self.exponent == 1:
            return f"{self.column}"
        return f"{self.column}{str(self.exponent).translate(SUPERSCRIPTS)}"

    @property
    def columns(self) -> tuple[str, ...]:
        """Just the one."""
        return (self.column,)

    def compute(self, columns: Mapping[str, Floats]) -> Floats:
        """The power of each of the column's values."""
        values = columns[self.column]
        return values if self.exponent == 1 else values**self.exponent


def polynomial_terms(features: Sequence[str], degree: int, intercept: bool) -> tuple[Term, ...]:
    """The intercept, then the powers 1 to `degree` of each feature, feature by feature."""
    powers = [Power(name, exponent) for name in features for exponent in range(1, degree + 1)]
    return (Intercept(), *powers) if intercept else tuple(powers)
