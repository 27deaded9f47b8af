"""Whether 1,234 is a little over one or over a thousand."""

import re
from collections import Counter
from collections.abc import Iterable

from .cells import DIGITS, match_number

OTHER_MARK = {".": ",", ",": "."}
AMBIGUOUS = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")

_valid = {mark: re.compile(pattern) for mark, pattern in DIGITS.items()}


def shown_mark(cells: Iterable[str], separator: str | None) -> str | None:
    """The decimal mark that a column's own cells prove, if they do."""
    votes: Counter[str] = Counter()
    ambiguous = []
    has_small_integer = False
    for cell in cells:
        number = None if cell.isdecimal() else match_number(cell)
        digits = number["digits"] if number else cell
        has_small_integer |= digits.isdecimal() and len(digits) <= 3 and digits != "0"
        if number and not AMBIGUOUS.fullmatch(digits):
            votes.update(
                mark for mark in OTHER_MARK if not _valid[OTHER_MARK[mark]].fullmatch(digits)
            )
        elif number and number["exponent"]:
            votes[digits[-4]] += 1
        elif number:
            ambiguous.append(digits)
    if votes:
        return votes.most_common(1)[0][0]
    # Beside 896, 31.770 has thousands: decimals would be padded in both or in neither.
    padded = [digits for digits in ambiguous if digits.endswith("0")]
    if has_small_integer and padded and len(ambiguous) > 2 and separator in (";", "\t"):
        return OTHER_MARK[padded[0][-4]]
    return None


def file_mark(columns: Iterable[Iterable[str]], separator: str | None) -> str | None:
    """The mark that the columns prove, unless they disagree."""
    marks = {shown_mark(cells, separator) for cells in columns} - {None}
    return marks.pop() if len(marks) == 1 else None


def customary_mark(cells: list[str], separator: str | None) -> str | None:
    """The mark that goes with the separator, or None where custom does not settle these cells."""
    numbers = [number for number in map(match_number, cells) if number]
    ambiguous = [n for n in numbers if AMBIGUOUS.fullmatch(n["digits"])]
    marks = {number["digits"][-4] for number in ambiguous}
    if separator == ";":
        return None if "." in marks else ","
    if separator == "," or "," not in marks:
        return "."
    money = all(re.search("[$£¥]", number["before"]) for number in ambiguous)
    round_figures = len(ambiguous) > 2 and all(n["digits"].endswith("00") for n in ambiguous)
    return "." if money or round_figures else None
