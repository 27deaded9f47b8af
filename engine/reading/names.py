"""A unique name for every column."""

import unicodedata
from collections import Counter

from .cells import BLANKS
from .header import Top


def name_columns(top: Top, width: int, unnamed: bool) -> list[str]:
    """One name for each column. If `unnamed`, the header skips the first, as R's does."""
    names = [""] * width
    if top.header:
        names = [_tidy(cell) for cell in top.header.cells]
        if unnamed:
            names.insert(0, "")
        names = names[:width]
        if top.header.is_comment and not names[0].startswith("# of"):
            names[0] = names[0].lstrip("# ") or names[0]
    if top.above and any(top.above.cells[1:]) and not (top.above.is_comment or unnamed):
        names = _with_groups(names, [_tidy(cell) for cell in top.above.cells[:width]])
    return _unique([name or f"Column {number}" for number, name in enumerate(names, 1)])


def _tidy(cell: str) -> str:
    return unicodedata.normalize("NFC", " ".join(cell.split()).strip(BLANKS))


def _with_groups(names: list[str], above: list[str]) -> list[str]:
    """The row above completes names that are missing, repeated or only a bracket."""
    counts = Counter(names)
    completed, group = [], ""
    for name, over in zip(names, above, strict=True):
        group = over or group  # a merged cell leaves blanks to its right
        if not name:
            completed.append(over)
        elif counts[name] > 1 or name.startswith(("(", "（")):
            completed.append(f"{group} {name}".strip())
        else:
            completed.append(name)
    return completed


def _unique(names: list[str]) -> list[str]:
    """Repeats become “x (2)”, “x (3)”, skipping any such name that is already there."""
    taken = set(names)
    copies: Counter[str] = Counter()
    unique = []
    for name in names:
        copies[name] += 1
        while copies[name] > 1 and f"{name} ({copies[name]})" in taken:
            copies[name] += 1
        unique.append(f"{name} ({copies[name]})" if copies[name] > 1 else name)
        taken.add(unique[-1])
    return unique
