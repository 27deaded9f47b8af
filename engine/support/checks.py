"""The kinds of value that a setting can have. Each reads a value, or its text, and checks it."""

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


class UnfitError(Exception):
    """Its message completes the sentence "<setting> must be …"."""


class ValueType(Protocol):
    def read(self, value: Any) -> Any: ...
    def text(self, value: Any) -> str: ...


@dataclass(frozen=True)
class Number:
    low: float
    high: float
    described: str = ""  # in place of the range, where that is too wide to help

    def read(self, value: Any) -> float:
        try:
            number = float(value.replace("−", "-") if isinstance(value, str) else value)
        except (TypeError, ValueError, OverflowError):
            number = math.nan
        if isinstance(value, bool) or not self.low <= number <= self.high:
            span = f"from {format_number(self.low, 6)} to {format_number(self.high, 6)}"
            raise UnfitError(f"a number {self.described or span}")
        return number

    def text(self, value: float) -> str:
        return format_exact(value)


@dataclass(frozen=True)
class Whole:
    low: int
    high: int

    def read(self, value: Any) -> int:
        if isinstance(value, str):
            value = re.sub(r"[, ](?=\d{3}\b)", "", value)  # 300,000
        try:
            if (number := Number(self.low, self.high).read(value)).is_integer():
                return int(number)
        except UnfitError:
            pass
        raise UnfitError(f"a whole number from {self.low:,} to {self.high:,}")

    def text(self, value: int) -> str:
        return str(value)


class Flag:
    def read(self, value: Any) -> bool:
        try:
            return {"1": True, "true": True, "0": False, "false": False}[str(value).lower()]
        except KeyError:
            raise UnfitError("true or false") from None

    def text(self, value: bool) -> str:
        return str(int(value))


@dataclass(frozen=True)
class Choice:
    labels: Mapping[str, str]

    def read(self, value: Any) -> str:
        if not isinstance(value, str) or value not in self.labels:
            raise UnfitError(f"one of {', '.join(map(repr, self.labels))}")
        return value

    def text(self, value: str) -> str:
        return value


class Text:
    def read(self, value: Any) -> str:
        if not isinstance(value, str) or len(value) > MAX_TEXT:
            raise UnfitError(f"text of at most {MAX_TEXT:,} characters")
        return value

    def text(self, value: str) -> str:
        return value


@dataclass(frozen=True)
class Maybe:
    kind: ValueType

    def read(self, value: Any) -> Any:
        return None if value is None or value == "" else self.kind.read(value)

    def text(self, value: Any) -> str:
        return "" if value is None else self.kind.text(value)


@dataclass(frozen=True)
class Many:
    """A list. In a link its key is repeated, since an item may hold any character."""

    kind: ValueType
    most: int

    def read(self, value: Any) -> tuple[Any, ...]:
        items = [value] if isinstance(value, str) else value
        if not isinstance(items, list | tuple) or len(items) > self.most:
            raise UnfitError(f"a list of at most {self.most}")
        return tuple(self.kind.read(item) for item in items)

    def text(self, value: tuple[Any, ...]) -> str:
        return ", ".join(map(self.kind.text, value))


@dataclass(frozen=True)
class NumberList:
    """Numbers set apart by commas or spaces, or one of a few words that stand for them."""

    kind: Number | Whole
    words: tuple[str, ...] = ()
    lone_is_scalar: bool = False
    length: int | None = None

    def read(self, value: Any) -> Any:
        if isinstance(value, str) and value.strip() in self.words:
            return value.strip()
        items = split_numbers(value) if isinstance(value, str) else value
        if isinstance(items, Real) or not isinstance(items, Iterable):
            items = [items]
        numbers = tuple(map(self.kind.read, list(items) or [None]))
        if self.length not in (None, len(numbers)):
            raise UnfitError(f"{self.length} numbers")
        return numbers[0] if self.lone_is_scalar and len(numbers) == 1 else numbers

    def text(self, value: Any) -> str:
        if isinstance(value, str):
            return value
        return ", ".join(map(self.kind.text, value if isinstance(value, tuple) else [value]))


@dataclass(frozen=True)
class Named:
    """Values by name, each of its own kind: "beta1=0.8;eps=1e-6". Held as sorted pairs."""

    kinds: Mapping[str, ValueType]
    separator: str = ";"

    def read(self, value: Any) -> tuple[tuple[str, Any], ...]:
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
        return self.separator.join(f"{name}={self.kinds[name].text(item)}" for name, item in value)


def split_numbers(text: str) -> list[str]:
    return re.findall(r"[^\s,;()\[\]，]+", text)


def checked_as(kind: ValueType, label: str, value: Any) -> Any:
    try:
        return kind.read(value)
    except UnfitError as unfit:
        given = f"“{value}”" if isinstance(value, str) else str(value)
        shortened = given if len(given) <= 60 else given[:60] + "…"
        raise InputError(f"{label} must be {unfit}, not {shortened}.") from None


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
