"""Whether 1,234 is a little over one or over a thousand."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from .cells import DIGITS, match_number

OTHER_MARK = {".": ",", ",": "."}
AMBIGUOUS = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
MAX_UNGROUPED_DIGITS = 3  # a whole number this short needs no thousands separator
MIN_AMBIGUOUS_CELLS = 3  # before their trailing zeros count as evidence

_valid = {mark: re.compile(pattern) for mark, pattern in DIGITS.items()}


def shown_mark(cells: Sequence[str], separator: str | None) -> str | None:
    """The decimal mark that a column's own cells prove, if they do."""
    votes: Counter[str] = Counter()
    ambiguous = []
    has_small_integer = False
    for cell in cells:
        number = None if cell.isdecimal() else match_number(cell)
        digits = number["digits"] if number else cell
        if digits.isdecimal() and len(digits) <= MAX_UNGROUPED_DIGITS and digits != "0":
            has_small_integer = True
        if number and not AMBIGUOUS.fullmatch(digits):
            for mark, other in OTHER_MARK.items():
                if not _valid[other].fullmatch(digits):
                    votes[mark] += 1
                    if votes[mark] > len(cells) / 2:  # the rest cannot outvote it
                        return mark
        elif number and number["exponent"]:
            votes[_mark_in(digits)] += 1
        elif number:
            ambiguous.append(digits)
    if votes:
        return max(votes, key=lambda mark: votes[mark])
    # Beside 896, 31.770 has thousands: decimals would be padded in both or in neither.
    padded = [digits for digits in ambiguous if digits.endswith("0")]
    enough = len(ambiguous) >= MIN_AMBIGUOUS_CELLS
    if has_small_integer and padded and enough and separator in (";", "\t"):
        return OTHER_MARK[_mark_in(padded[0])]
    return None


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
