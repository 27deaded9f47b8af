"""Numbers and lists as text. Sentences use these, and so do the refusals of every folder."""

import math
from collections.abc import Iterable, Sequence

LARGEST_IN_FULL = 1e7  # larger numbers get an exponent


def format_number(value: float, digits: int = 4) -> str:
    """13,290 or 116.4 or 2.2e8: `digits` significant digits, but whole numbers stay whole."""
    if math.isnan(value):
        return "NaN"
    if math.isinf(value):
        return "∞" if value > 0 else "−∞"
    if 10 ** (digits - 1) <= abs(rounded(value, digits)) and abs(value) < LARGEST_IN_FULL:
        return f"{value:,.0f}"
    return _short_exponent(f"{value + 0.0:.{digits}g}")  # adding zero drops the sign of −0


def format_exact(value: float) -> str:
    """The shortest text that reads back as the same number."""
    return _short_exponent(repr(float(value)).removesuffix(".0"))


def format_numbers(values: Iterable[float], digits: int = 4) -> str:
    """Several numbers in brackets: (81.2, 119.6)."""
    return "(" + ", ".join(format_number(value, digits) for value in values) + ")"


def format_distinct(first: float, second: float) -> tuple[str, str]:
    """Two numbers, with as many digits as it takes to tell them apart."""
    for digits in range(3, 12):
        if format_number(first, digits) != format_number(second, digits):
            return format_number(first, digits), format_number(second, digits)
    return format_number(first, 3), format_number(second, 3)


def _short_exponent(text: str) -> str:
    mantissa, _, exponent = text.partition("e")
    return f"{mantissa}e{int(exponent)}" if exponent else mantissa


def rounded(value: float, digits: int) -> float:
    """To this many significant digits."""
    return float(f"{value:.{digits}g}")


def count(number: float, noun: str) -> str:
    """A number and its noun: 1 step, 300,000 steps."""
    shown = f"{number:,.0f}" if number <= LARGEST_IN_FULL else format_number(number, 2)
    return f"{shown} {noun}" if number == 1 else f"{shown} {noun}s"


def listing(items: Sequence[object], most: int = 3) -> str:
    """The first few items as words: a, b, c and 4 more."""
    names = [str(item) for item in items[:most]]
    if len(items) > most:
        names.append(f"{len(items) - most:,} more")
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def in_words(number: float) -> str:
    """A whole number as people say it: 1,703, or roughly 230 million."""
    for size, word in ((1e12, "trillion"), (1e9, "billion"), (1e6, "million")):
        if size <= (rough := rounded(number, 2)) < 1000 * size:
            return f"{format_number(rough / size)} {word}"
    return f"{number:,.0f}" if number <= LARGEST_IN_FULL else format_number(number, 2)


def count_in_words(number: float, noun: str) -> str:
    """The same with its noun: 230 million steps."""
    return count(number, noun) if number == 1 else f"{in_words(number)} {noun}s"
