"""Which character divides the cells, judged from a sample of the lines."""

import csv
import re
from collections import Counter
from itertools import islice
from typing import NamedTuple

from .arrays import spread
from .cells import BLANKS, VALUES, CellKind, kind_of
from .grid import commonest_width

# From the least to the most likely to turn up inside a cell.
SEPARATORS = {
    "\t": "Tab",
    ";": "Semicolon",
    "|": "Vertical bar",
    ",": "Comma",
    "，": "Full-width comma",
    " ": "Spaces",
}
SAMPLED_LINES = 30
JUDGED_CELLS = 30  # at each end of a line
GOOD_SHARE = 0.6  # of the best separator's regular rows, for another to stay in the running
LONGEST_LINE = 100_000  # within the csv module's limit on a cell

_uncommented_line = re.compile(rb"^(?!# )[ \t]*\S[^\r\n]*", re.MULTILINE)
_run_together = re.compile(r"[-+.\d]+[ \t,;，][-+.\d \t,;，]*")


class Split(NamedTuple):
    """How well a separator divides the sampled lines."""

    usual_width: int
    greatest_width: int
    regular_rows: int  # of the usual width, and holding a value
    clean: bool  # it leaves no numbers run together, or a line of names agrees with it


def sample_lines(text: bytes) -> list[str]:
    """The first lines, and others from all over the file."""
    found = list(islice(_uncommented_line.finditer(text), SAMPLED_LINES))
    for offset in spread(len(text), SAMPLED_LINES).tolist():
        if found and offset >= found[-1].end():
            line = _uncommented_line.search(text, offset)
            if not line:
                break
            found.append(line)
    return [line.group()[:LONGEST_LINE].decode(errors="ignore") for line in found]


def find_separator(lines: list[str]) -> str:
    """The separator that splits the lines most regularly; a comma if none splits them."""
    present = [mark for mark in SEPARATORS if any(mark in line for line in lines)]
    if "\t" in present and " " not in present:
        present.append(" ")
    splits = {mark: split for mark in present if (split := try_split(lines, mark)).usual_width > 1}
    if not splits:
        return ","
    best = max(split.regular_rows for split in splits.values())
    good = [mark for mark, split in splits.items() if split.regular_rows >= GOOD_SHARE * best]
    choice = max(good, key=lambda mark: splits[mark].clean)
    # Tabs doubled for alignment, or two kinds of comma: the looser reading is the more regular.
    looser = {"\t": " ", ",": "，"}.get(choice, choice)
    if looser in good and splits[looser].regular_rows > splits[choice].regular_rows:
        return looser if splits[looser].usual_width == splits[choice].usual_width else choice
    return choice


def try_split(lines: list[str], separator: str) -> Split:
    """Split the lines at `separator`, and measure how much the result looks like a table."""
    with_values: Counter[int] = Counter()
    without: Counter[int] = Counter()
    run_together = 0
    for line in lines:
        cells = _split_line(line, separator)
        ends = cells[:JUDGED_CELLS] + cells[JUDGED_CELLS:][-JUDGED_CELLS:]
        judged = [cell.strip(BLANKS) for cell in ends]
        if any(kind_of(cell) in VALUES for cell in judged):
            with_values[len(cells)] += 1
        else:
            without[len(cells)] += 1
        run_together += any(map(_is_run_together, judged))
    widths = with_values or without or Counter([1])
    usual = commonest_width(widths)
    clean = usual in without or run_together < len(lines) / 2
    return Split(usual, max(widths + without), with_values[usual], clean)


def _is_run_together(cell: str) -> bool:
    """Several numbers that another separator would have split, such as 1.5;2.5."""
    return kind_of(cell) is CellKind.WORD and bool(_run_together.fullmatch(cell))


def _split_line(line: str, separator: str) -> list[str]:
    if separator == " ":
        line = line.replace("\t", " ").strip(" ")
    elif separator == "，":
        line, separator = line.replace("，", ","), ","
    return next(csv.reader([line], delimiter=separator, skipinitialspace=True), [""])
