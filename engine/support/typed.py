"""Numbers as people type them into a box: 1,200 or 4,5 or 1e3 or "step 20 of 300".

Text that is written as the app writes it means what the app means by it, so 1,200 is twelve
hundred. Other text is read in every usual way, and if two readings suit the box, it is asked about.
Links, lessons and the Python API never come here: their text must keep the meaning it had.
"""

import re
from collections.abc import Sequence
from typing import Any

from ..errors import InputError
from .checks import Maybe, Number, NumberList, UnfitError, ValueType, Whole, checked_as, quoted
from .formats import format_exact

OTHER_KEYBOARDS = str.maketrans("−–－，．；’０１２３４５６７８９", "---,.;'0123456789")
SWAPPED_MARKS = str.maketrans(",.", ".,")
AXIS_SUFFIXES = {"k": "e3", "M": "e6"}  # as on the ticks of a step axis
GROUPED = r"[1-9]\d{0,2}(?P<mark>[, '])\d{3}(?:(?P=mark)\d{3})*(?:\.\d*)?"
UNGROUPED = r"(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?"
WITH_DECIMAL_POINT = re.compile(f"[-+]?(?:{GROUPED}|{UNGROUPED})")
# Where text can be read in two ways: the app groups thousands with commas, and never ends three
# decimals in a zero.
AS_THE_APP_WRITES = re.compile(r"-?[1-9]\d{0,2}(?:(?:,\d{3})+|\.\d\d[1-9])")
BETWEEN_ITEMS = re.compile(r" ?; ?| ?, | ,?")
PADDED = re.compile(r"[-+]?0\d")  # the 01 of 0,01 is no item of a list


def read_typed(kind: ValueType, label: str, text: str, length: int | None = None) -> Any:
    """The checked value of what was typed in the box called `label`, or an InputError.

    `length` is how many numbers a list should have, where `kind` does not say.
    """
    text = " ".join(text.translate(OTHER_KEYBOARDS).split())
    if isinstance(kind, Maybe):
        return read_typed(kind.kind, label, text, length) if text else None
    if isinstance(kind, Number | Whole):
        return _number(kind, label, text)
    if isinstance(kind, NumberList) and text.lower() not in kind.words:
        return checked_as(kind, label, _numbers(kind, label, text, kind.length or length))
    return checked_as(kind, label, text.lower() if isinstance(kind, NumberList) else text)


def _number(kind: Number | Whole, label: str, text: str) -> float:
    digits = _without_words(text, label)
    readings = _readings(digits)
    # 1.234 is no whole number, so in a box for one its point can only group thousands.
    if AS_THE_APP_WRITES.fullmatch(digits) and (isinstance(kind, Number) or "," in digits):
        readings = readings[:1]
    suitable = [number for number in readings if _suits(kind, number)]
    if not readings and isinstance(kind, Number) and not kind.described:
        raise InputError(f"{label} must be a number, not {quoted(text)}.")  # its range is no help
    if len(suitable) > 1:
        raise _question(label, text, [[number] for number in suitable])
    try:
        return kind.read(suitable[0] if suitable else None)
    except UnfitError as unfit:
        raise InputError(f"{label} must be {unfit}, not {quoted(text)}.") from None


def _numbers(kind: NumberList, label: str, text: str, length: int | None) -> list[float]:
    """A comma or a space may be inside a number or between two. The length often tells which."""
    text = _without_words(text, label).strip("()[] ").rstrip(",;")
    items = BETWEEN_ITEMS.split(text)
    # With no other separator, the commas may be separators. With spaces, they may group thousands.
    other = text.split(",") if len(items) == 1 else [text]
    splits = [items]
    if other != items and not any(map(PADDED.match, other)):
        splits.append(other)
    readable = [each for each in splits if all(_readings(item) for item in each)] or [items]
    lengths = {length, 1} if kind.lone_is_scalar else {length}
    likely = [each for each in readable if length is None or len(each) in lengths] or readable[:1]
    if AS_THE_APP_WRITES.fullmatch(text):
        likely = likely[:1]

    lists, refusals = [], []
    for each in likely:
        try:
            lists.append([_number(kind.kind, label, item) for item in each])
        except InputError as refusal:
            refusals.append(refusal)
    if not lists:
        raise refusals[0]
    if len(lists) > 1:
        raise _question(label, text, lists)
    return lists[0]


def _without_words(text: str, label: str) -> str:
    """The number in "300 steps" or "step 20 of 300", if the box's label ends in that noun."""
    noun = re.escape(label.rpartition(" ")[2].removesuffix("s")) + "(?:s|ses)?"
    named = re.fullmatch(rf"{noun} (\S+?)(?:(?::| of) .*)?|(.+) {noun}", text, re.IGNORECASE)
    return (named[1] or named[2]) if named else text


def _readings(text: str) -> list[float]:
    """What the text means with a decimal point, and then with a decimal comma, without repeats."""
    exponent = "" if "e" in text.lower() else AXIS_SUFFIXES.get(text[-1:], "")
    text = text[:-1] if exponent else text
    spellings = filter(WITH_DECIMAL_POINT.fullmatch, (text, text.translate(SWAPPED_MARKS)))
    return list(dict.fromkeys(float(re.sub("[, ']", "", each) + exponent) for each in spellings))


def _suits(kind: ValueType, number: float) -> bool:
    try:
        kind.read(number)
    except UnfitError:
        return False
    return True


def _question(label: str, text: str, readings: Sequence[Sequence[float]]) -> InputError:
    """Each reading is spelled so that typing it raises no question."""
    first, second = ("; ".join(map(format_exact, numbers)) for numbers in readings)
    return InputError(
        f"{label}: does {quoted(text)} mean “{first}” or “{second}”? Type the one that you mean."
    )
