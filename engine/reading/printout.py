"""What a training loop printed → columns of numbers, each with its label and its rounding.

The words do not matter. A loop prints the same thing again and again, so its lines are found by
their repeating shape, and a record may take several lines. The text is never run.
"""

import re
from collections import Counter
from collections.abc import Sequence
from decimal import Decimal
from typing import Any, NamedTuple

import numpy as np

from ..errors import InputError
from ..limits import MAX_LOG_CHARACTERS, MAX_LOG_LINES
from ..support import Floats, Ints

# Digits that follow a letter belong to a name, as in w0 or float64.
NUMBER = re.compile(
    r"([-+]?(?<![A-Za-z_θβ\d.])(?:(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d{1,3})?|(?:nan|inf(?:inity)?)\b))",
    re.IGNORECASE | re.ASCII,
)
INDEX = re.compile(r"(?<=\w)[\[(](\d)[\])](?= ?[=:])")  # theta[0] = …
DECORATION = re.compile(
    r"^ *\[\d+,?\](?= )|\bdevice=\S+"  # R's and PyTorch's
    r"|\b\d{4}[-/]\d\d[-/]\d\d\b|\b\d+:\d\d:\d\d(?:[.,]\d+)?"  # dates and times
    r"|\d+%\|[^|\n]*\||\b\d\d:\d\d<[\d:?]+|[\d.?]+ ?(?:it/s|s/it)",  # a progress bar's
    re.MULTILINE,
)
R_HEADING = re.compile(r"\[,\d+\]")
COMMON_FACTOR = re.compile(r"1\.0e([-+]\d+) \*((?:\s+-?\d+(?:\.\d+)?(?!\S))+)")  # MATLAB's
GROUPED_COUNT = re.compile(r"(?<=[^\d.,]\d),(?=\d00\b[^.,])|(?<=[^\d.,]\d\d),(?=\d00\b[^.,])")
DECIMAL_COMMA = re.compile(r"(?<![\d,])(\d+),(\d+)(?!,?\d)")
WHOLE = re.compile(r"[-+]?\d+(\.0?)?")  # as integers, NumPy and Python print an exact whole number
WORD = re.compile(r"[^\W\d]\w*")
WRAPPER = re.compile("tensor|array|np|float32|float64|requires_grad|true|dtype|torch")  # no label
LONGEST_RECORD = 64  # lines
SHAPED_LINES = 2000  # the first so many decide how many lines make a record
AS_REGULAR = 0.05  # of the lines: a shorter period wins if it repeats within this of the best
RARE = 4  # a shape this many times rarer than the commonest is a heading or a warning


class PrintedColumn(NamedTuple):
    """One number of each record."""

    label: str  # the word before it or above it, in lower case
    values: Floats
    texts: Sequence[str]

    def rounding(self, records: Ints) -> Floats:
        """How far each of these records' values may be from the true one.

        Formats drop trailing zeros, so the longest numbers show how many digits were printed.
        """
        texts = [self.texts[k].lower() for k in records]
        if all(WHOLE.fullmatch(text) for text in texts):
            return np.zeros(len(texts))
        numbers = [Decimal(text) for text in texts]
        last_place = np.array(
            [each.as_tuple().exponent if each.is_finite() else 0 for each in numbers], float
        )
        first_place = np.array([each.adjusted() if each else -np.inf for each in numbers])
        rounding, scientific = np.empty(len(texts)), np.array(["e" in text for text in texts])
        for alike in filter(np.any, (scientific, ~scientific)):
            digits = max((first_place - last_place)[alike].max(), 0)
            rounding[alike] = np.maximum(last_place[alike].min(), first_place[alike] - digits)
        return 0.5 * 10**rounding


Printout = tuple[PrintedColumn, ...]  # each has a value for every time that the loop printed


class _Line(NamedTuple):
    shape: tuple[str, int]  # its first word, and how many numbers it has
    parts: list[str]  # text and numbers in turn

    @property
    def numbers(self) -> list[str]:
        return self.parts[1::2]


def read_printout(log: Any, weights: int) -> Printout:
    """From printed text, or from rows of numbers in a list, an array, a DataFrame or a tensor."""
    if isinstance(log, str):
        return _from_text(log, weights)
    if len(log) > MAX_LOG_LINES:
        raise InputError(f"The log has {len(log):,} rows; the limit is {MAX_LOG_LINES:,}.")
    labels = [str(name).lower() for name in getattr(log, "columns", ())]
    try:
        rows = np.array([_flat(row) for row in (log.to_numpy() if labels else log)], float)
    except (TypeError, ValueError):
        rows = np.empty(0)
    if not rows.size:
        raise InputError("The log must be printed text, or rows that each hold the same numbers.")
    return _printout(labels, [list(map(repr, row)) for row in rows.tolist()], weights)


def _flat(row: Any) -> list[float]:
    if hasattr(row, "tolist"):  # an array, or a tensor even if it has a gradient
        return np.ravel(row.tolist()).tolist()
    if isinstance(row, list | tuple):
        return [number for part in row for number in _flat(part)]
    return [float(row)]


def _from_text(text: str, weights: int) -> Printout:
    if len(text) > MAX_LOG_CHARACTERS or text.count("\n") > MAX_LOG_LINES:
        raise InputError(
            f"The log is past the limit of {MAX_LOG_LINES:,} lines or {MAX_LOG_CHARACTERS:,} "
            "characters. Its first lines say the most, so paste those."
        )
    lines = [_line(each) for each in _tidied(text, weights).splitlines() if each.strip()]
    shapes = Counter(line.shape for line in lines)
    commonest = max((times for (_, numbers), times in shapes.items() if numbers), default=0)
    if not commonest:
        raise InputError("There are no numbers in the log. Paste what your loop printed.")
    often_enough = min(max(commonest / RARE, 2), commonest)
    usual = [line for line in lines if shapes[line.shape] >= often_enough]
    records = _records(usual)
    labels = _labels(records[0])
    if not any(labels):  # then a line of names may stand above them
        above = lines[: lines.index(records[0][0])]
        labels = WORD.findall("".join(above[-1].parts).lower()) if above else []
    rows = [[number for line in record for number in line.numbers] for record in records]
    return _printout(labels, rows, weights)


def _tidied(text: str, weights: int) -> str:
    """With no digits but those of its numbers, and those written as Python reads them."""
    text = DECORATION.sub(" ", INDEX.sub(r"\1", text.replace("−", "-")))
    text = COMMON_FACTOR.sub(_multiplied_out, R_HEADING.sub("column", text))
    if re.search(r"\d\.\d", text):
        text = GROUPED_COUNT.sub("", text)
    else:
        text = DECIMAL_COMMA.sub(r"\1.\2", text)
    if text.count("\n") < weights:  # a list of lists on one line
        text = re.sub(r"[\])],\s*(?=(?:array\(|tensor\()?[\[(])", "\n", text)
    return text


def _multiplied_out(block: re.Match[str]) -> str:
    return re.sub(r"\S+", rf"\g<0>e{block[1]}", block[2])


def _line(text: str) -> _Line:
    parts = NUMBER.split(text)
    words = WORD.findall(" ".join(parts[::2]))
    return _Line((words[0] if words else "", len(parts) // 2), parts)


def _records(lines: list[_Line]) -> list[list[_Line]]:
    """Group the lines by the shortest period in which their shapes repeat."""
    shapes = [line.shape for line in lines[:SHAPED_LINES]]

    def repeats(period: int) -> float:
        pairs = list(zip(shapes, shapes[period:], strict=False))
        return sum(a == b for a, b in pairs) / len(pairs)

    periods = range(1, min(len(shapes) // 2, LONGEST_RECORD) + 1)
    best = max(map(repeats, periods), default=0)
    period = next((each for each in periods if repeats(each) >= best - AS_REGULAR), 1)
    windows = [tuple(shapes[first : first + period]) for first in range(len(shapes) - period + 1)]
    seen = Counter(window for window in windows if any(numbers for _, numbers in window))
    pattern = seen.most_common(1)[0][0]  # of equals, the one that comes first
    records, first = [], 0
    while first + period <= len(lines):
        if tuple(line.shape for line in lines[first : first + period]) == pattern:
            records.append(lines[first : first + period])
            first += period
        else:
            first += 1
    return records


def _labels(record: list[_Line]) -> list[str]:
    """For each number, the last word before it. The numbers of an array share its word."""
    labels, word = [], ""
    for line in record:
        for position, part in enumerate(line.parts):
            if position % 2:
                labels.append(word)
            elif words := [w for w in WORD.findall(part.lower()) if not WRAPPER.fullmatch(w)]:
                word = " ".join(words[-2:])
    return labels


def _printout(labels: list[str], rows: list[list[str]], weights: int) -> Printout:
    final_weights = len(rows[0]) == 1 and len(rows) == weights
    list_of_losses = len(rows) == 1 and len(rows[0]) > 2 * weights + 2
    if final_weights or list_of_losses:
        rows, labels = [list(each) for each in zip(*rows, strict=True)], labels[:1]
    columns = list(zip(*rows, strict=True))
    if len(labels) != len(columns):
        labels = [""] * len(columns)
    pairs = zip(labels, columns, strict=True)
    return tuple(PrintedColumn(name, np.array(texts, float), texts) for name, texts in pairs)
