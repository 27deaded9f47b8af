"""Whether 1,234 is a little over one or over a thousand."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from .cells import DIGITS, match_number, simplified
from .memory import remembered

OTHER_MARK = {".": ",", ",": "."}
AMBIGUOUS = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
MAX_UNGROUPED_DIGITS = 3  # a whole number this short needs no thousands separator
MIN_AMBIGUOUS_CELLS = 3  # before their trailing zeros count as evidence

_valid = {mark: re.compile(pattern) for mark, pattern in DIGITS.items()}


def shown_mark(cells: Sequence[str], separator: str | None) -> str | None:
    """The decimal mark that a column's own cells prove, if they do."""
    forms = simplified(cells)
    if votes := Counter(filter(None, map(_proved_mark, forms))):
        return max(votes, key=lambda mark: votes[mark])
    if separator not in (";", "\t"):
        return None
    numbers = [match_number(form) for form in forms]
    ambiguous = [n["digits"] for n in numbers if n and AMBIGUOUS.fullmatch(n["digits"])]
    has_small_integer = any(
        digits.isdecimal() and len(digits) <= MAX_UNGROUPED_DIGITS and digits != "0"
        for digits in (n["digits"] if n else form for n, form in zip(numbers, forms, strict=True))
    )
    # Beside 896, 31.770 has thousands: decimals would be padded in both or in neither.
    padded = [digits for digits in ambiguous if digits.endswith("0")]
    enough = len(ambiguous) >= MIN_AMBIGUOUS_CELLS
    if has_small_integer and padded and enough:
        return OTHER_MARK[_mark_in(padded[0])]
    return None


@remembered
def _proved_mark(cell: str) -> str | None:
    number = None if cell.isdecimal() else match_number(cell)
    if not number:
        return None
    digits = number["digits"]
    if AMBIGUOUS.fullmatch(digits):
        return _mark_in(digits) if number["exponent"] else None
    return next((OTHER_MARK[mark] for mark in _valid if not _valid[mark].fullmatch(digits)), None)


def file_mark(columns: Iterable[Sequence[str]], separator: str | None) -> str | None:
    """The mark that the columns prove, unless they disagree."""
    marks = {shown_mark(cells, separator) for cells in columns} - {None}
    return marks.pop() if len(marks) == 1 else None


def customary_mark(cells: list[str], separator: str | None) -> str | None:
    """The mark that goes with the separator, or None where custom does not settle these cells."""
    numbers = [number for number in map(match_number, cells) if number]
    ambiguous = [n for n in numbers if AMBIGUOUS.fullmatch(n["digits"])]
    marks = {_mark_in(number["digits"]) for number in ambiguous}
    if separator == ";":
        return None if "." in marks else ","
    if separator == "," or "," not in marks:
        return "."
    money = all(re.search("[$£¥]", number["before"]) for number in ambiguous)
    enough = len(ambiguous) >= MIN_AMBIGUOUS_CELLS
    round_figures = enough and all(n["digits"].endswith("00") for n in ambiguous)
    return "." if money or round_figures else None


def _mark_in(ambiguous: str) -> str:
    """The one mark in digits such as 1,234."""
    return "," if "," in ambiguous else "."
