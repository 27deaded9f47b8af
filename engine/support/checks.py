"""The types of value that an argument or a setting can have.

Each has `read`, which takes a value or its text and gives the checked value, and `text`, which
writes a value so that `read` gives it back. That text is the stored kind, of links and lessons;
what people type into a box is read by typed.py.
"""

import math
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from numbers import Real
from typing import Any, NamedTuple, Protocol

from ..errors import InputError
from ..limits import MAX_MAGNITUDE
from .formats import format_exact, format_number

MAX_TEXT = 2_000
MAX_QUOTED = 60  # characters of a refused value


class UnfitError(Exception):
    """Its message completes the sentence "<setting> must be …"."""


class ValueType(Protocol):
    """What all the types below offer."""

    def read(self, value: Any) -> Any:
        """The checked value, or an UnfitError."""

    def text(self, value: Any) -> str:
        """As a link or a box shows it."""


@dataclass(frozen=True)
class Number:
    """A number from `low` to `high`."""

    low: float
    high: float
    described: str = ""  # in place of the range, where that is too wide to help

    def read(self, value: Any) -> float:
        """From a number or its text, with either kind of minus sign."""
        try:
            number = float(value.replace("−", "-") if isinstance(value, str) else value)
        except (TypeError, ValueError, OverflowError):
            number = math.nan
        if isinstance(value, bool) or not self.low <= number <= self.high:
            span = f"from {format_number(self.low, 6)} to {format_number(self.high, 6)}"
            raise UnfitError(f"a number {self.described or span}")
        return number

    def text(self, value: float) -> str:
        """With every digit that it needs."""
        return format_exact(value)


@dataclass(frozen=True)
class Whole:
    """A whole number from `low` to `high`."""

    low: int
    high: int

    def read(self, value: Any) -> int:
        """Its text may group the thousands."""
        if isinstance(value, str):
            value = re.sub(r"[, ](?=\d{3}\b)", "", value)  # 300,000
        try:
            if (number := Number(self.low, self.high).read(value)).is_integer():
                return int(number)
        except UnfitError:
            pass
        raise UnfitError(f"a whole number from {self.low:,} to {self.high:,}")

    def text(self, value: int) -> str:
        """Without grouping."""
        return str(value)


class Flag:
    """True or false."""

    def read(self, value: Any) -> bool:
        """From true, false, 1 or 0."""
        try:
            return {"1": True, "true": True, "0": False, "false": False}[str(value).lower()]
        except KeyError:
            raise UnfitError("true or false") from None

    def text(self, value: bool) -> str:
        """1 or 0."""
        return str(int(value))


@dataclass(frozen=True)
class Choice:
    """One of some names, each of which has a label for people."""

    labels: Mapping[str, str]

    def read(self, value: Any) -> str:
        """Only a name, never a label."""
        if not isinstance(value, str) or value not in self.labels:
            raise UnfitError(f"one of {', '.join(map(repr, self.labels))}")
        return value

    def text(self, value: str) -> str:
        """The name."""
        return value


class Text:
    """Any short text."""

    def read(self, value: Any) -> str:
        """Unchanged, if it is short enough."""
        if not isinstance(value, str) or len(value) > MAX_TEXT:
            raise UnfitError(f"text of at most {MAX_TEXT:,} characters")
        return value

    def text(self, value: str) -> str:
        """Unchanged."""
        return value


@dataclass(frozen=True)
class Maybe:
    """A value of another type, or None."""

    kind: ValueType

    def read(self, value: Any) -> Any:
        """Empty text stands for None."""
        return None if value is None or value == "" else self.kind.read(value)

    def text(self, value: Any) -> str:
        """Empty for None."""
        return "" if value is None else self.kind.text(value)


@dataclass(frozen=True)
class Many:
    """A list. In a link its key is repeated, since an item may hold any character."""

    kind: ValueType
    most: int

    def read(self, value: Any) -> tuple[Any, ...]:
        """A lone text is a list of one."""
        items = [value] if isinstance(value, str) else value
        if not isinstance(items, list | tuple) or len(items) > self.most:
            raise UnfitError(f"a list of at most {self.most}")
        return tuple(self.kind.read(item) for item in items)

    def text(self, value: tuple[Any, ...]) -> str:
        """The items, set apart by commas."""
        return ", ".join(map(self.kind.text, value))


@dataclass(frozen=True)
class NumberList:
    """Numbers set apart by commas or spaces, or one of a few words that stand for them."""

    kind: Number | Whole
    words: tuple[str, ...] = ()
    lone_is_scalar: bool = False
    length: int | None = None

    def read(self, value: Any) -> Any:
        """A tuple, one of the words, or a lone number where that is asked for."""
        if isinstance(value, str) and value.strip() in self.words:
            return value.strip()
        items = _split_numbers(value) if isinstance(value, str) else value
        if isinstance(items, Real) or not isinstance(items, Iterable):
            items = [items]
        numbers = tuple(map(self.kind.read, list(items) or [None]))
        if self.length not in (None, len(numbers)):
            raise UnfitError(f"{self.length} numbers")
        return numbers[0] if self.lone_is_scalar and len(numbers) == 1 else numbers

    def text(self, value: Any) -> str:
        """The word, or the numbers set apart by commas."""
        if isinstance(value, str):
            return value
        return ", ".join(map(self.kind.text, value if isinstance(value, tuple) else [value]))


@dataclass(frozen=True)
class Named:
    """Values by name, each of its own kind: "beta1=0.8;eps=1e-6". Held as sorted pairs."""

    kinds: Mapping[str, ValueType]
    separator: str = ";"

    def read(self, value: Any) -> tuple[tuple[str, Any], ...]:
        """From text, a mapping or pairs."""
        try:
            if isinstance(value, str):
                value = [part.split("=", 1) for part in value.split(self.separator) if part]
            return tuple(sorted(self._pair(*item) for item in dict(value).items()))
        except (TypeError, ValueError, KeyError):
            raise UnfitError(f"name=value pairs of {', '.join(self.kinds)}") from None

    def _pair(self, name: str, value: Any) -> tuple[str, Any]:
        try:
            return name, self.kinds[name].read(value)
        except UnfitError as unfit:
            raise UnfitError(f"such that {name} is {unfit}") from None

    def text(self, value: tuple[tuple[str, Any], ...]) -> str:
        """name=value, joined by the separator."""
        return self.separator.join(f"{name}={self.kinds[name].text(item)}" for name, item in value)


def _split_numbers(text: str) -> list[str]:
    """The items of a stored list, without its brackets."""
    return re.findall(r"[^\s,;()\[\]，]+", text)


def checked_as(kind: ValueType, label: str, value: Any) -> Any:
    """The checked value, or an InputError that names it by its `label`."""
    try:
        return kind.read(value)
    except UnfitError as unfit:
        raise InputError(f"{label} must be {unfit}, not {quoted(value)}.") from None


def quoted(value: Any) -> str:
    """A refused value as a message shows it: short, and without Python's punctuation."""
    given = f"“{_plain(value)}”" if isinstance(value, str | Mapping | list | tuple) else str(value)
    return given if len(given) <= MAX_QUOTED else given[:MAX_QUOTED] + "…"


def _plain(value: Any) -> str:
    if isinstance(value, Mapping):
        return "; ".join(f"{name}={_plain(item)}" for name, item in value.items())
    return ", ".join(map(_plain, value)) if isinstance(value, list | tuple) else str(value)


class Argument(NamedTuple):
    """One of the engine's arguments: its name for people, its range and its default."""

    label: str
    kind: ValueType
    default: Any

    def checked(self, value: Any) -> Any:
        """The value in its settled form, or an InputError that names this argument."""
        return checked_as(self.kind, self.label, value)


Pairs = tuple[tuple[str, Any], ...]
SEED = Whole(0, 2**32 - 1)
VALUE = Number(-MAX_MAGNITUDE, MAX_MAGNITUDE)
