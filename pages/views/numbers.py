"""The numbers of a table, with one format in each column."""

import math
from collections.abc import Callable, Iterable

from engine.support import Floats, format_number, rounded

SMALLEST_IN_FULL, LARGEST_IN_FULL = 1e-4, 1e7  # for the smallest number of a column
FEWEST_DIGITS = 2  # that the smallest number keeps
# A column that needs more digits than these gets exponents.
LONGEST = 11  # of a whole number
SPARE_DIGITS = 3  # beyond those asked for


def format_column(numbers: Iterable[float], digits: int, missing: str = "") -> list[str]:
    """All with the same decimals, or all with an exponent. `missing` stands for ∞ and NaN."""
    values = [float(number) + 0.0 for number in numbers]  # adding zero drops the sign of −0
    write = _writer([abs(value) for value in values if value and math.isfinite(value)], digits)
    return [
        write(value) if math.isfinite(value) else missing or format_number(value)
        for value in values
    ]


def format_rows(numbers: Floats, digits: int) -> list[tuple[str, ...]]:
    """The rows of a table (rows × columns), formatted column by column."""
    return list(zip(*(format_column(column, digits) for column in numbers.T), strict=True))


def _writer(sizes: list[float], digits: int) -> Callable[[float], str]:
    """Zeros that every number would end in are left out."""
    largest, smallest = max(sizes, default=1), min(sizes, default=1)
    high, low = (math.floor(math.log10(size)) for size in (largest, smallest))
    if SMALLEST_IN_FULL <= smallest < LARGEST_IN_FULL:
        most = max(digits - 1 - high, FEWEST_DIGITS - 1 - low, 0)
        decimals = next(
            n for n in range(most + 1) if all(round(s, n) == round(s, most) for s in sizes)
        )
        if high + 1 + decimals <= (digits + SPARE_DIGITS if decimals else LONGEST):
            return lambda value: f"{value:,.{decimals}f}"
    needed = next(
        n for n in range(1, digits + 1) if all(rounded(s, n) == rounded(s, digits) for s in sizes)
    )
    return lambda value: _with_exponent(value, needed)


def _with_exponent(value: float, digits: int) -> str:
    mantissa, exponent = f"{value:.{digits - 1}e}".split("e")
    return f"{mantissa}e{int(exponent)}" if value else "0"
