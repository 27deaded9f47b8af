"""Numbers and lists as they appear in sentences."""

import math
from collections.abc import Iterable, Sequence


def format_number(value: float, digits: int = 4) -> str:
    """13,290 or 116.4 or 2.2e8: `digits` significant digits, but whole numbers stay whole."""
    if not math.isfinite(value):
        return "∞" if value > 0 else "−∞" if value < 0 else "NaN"
    if 10 ** (digits - 1) <= abs(rounded(value, digits)) and abs(value) < 1e7:
        return f"{value:,.0f}"
    return _short_exponent(f"{value + 0.0:.{digits}g}")


def format_exact(value: float) -> str:
    """The shortest text that reads back as the same number."""
    return _short_exponent(repr(float(value)).removesuffix(".0"))


def _short_exponent(text: str) -> str:
    mantissa, _, exponent = text.partition("e")
    return f"{mantissa}e{int(exponent)}" if exponent else mantissa


def rounded(value: float, digits: int) -> float:
    return float(f"{value:.{digits}g}")


def count(number: float, noun: str) -> str:
    shown = f"{number:,.0f}" if number <= 1e7 else format_number(number, 2)
    return f"{shown} {noun}{'' if number == 1 else 's'}"


def listing(items: Sequence[object], most: int = 3) -> str:
    names = [str(item) for item in items[:most]]
    if len(items) > most:
        names.append(f"{len(items) - most:,} more")
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def format_numbers(values: Iterable[float], digits: int = 4) -> str:
    return "(" + ", ".join(format_number(value, digits) for value in values) + ")"


def format_distinct(first: float, second: float) -> tuple[str, str]:
    """With as many digits as it takes to tell them apart."""
    digits = next(
        (n for n in range(3, 12) if format_number(first, n) != format_number(second, n)), 3
    )
    return format_number(first, digits), format_number(second, digits)
