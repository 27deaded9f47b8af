"""Data as people type or paste it: points in brackets, and lists in code, which is never run."""

import re

from ..errors import InputError
from .grid import Grid

LONGEST_TYPED = 2**18  # bytes; longer text is a file
MAX_ASSIGNMENTS = 2  # to each name; a name on every line is a label in a table

_NUMBER = r"[-+]?[.\d]++(?:[eE][-+]?\d+)?"
_POINT = rf"[(\[] *({_NUMBER}(?: *[,;] *{_NUMBER})++) *[)\]][ \t,;\r]*+"
_PAIR = rf"({_NUMBER}, ?{_NUMBER})(?:[ \t;]++|(?=\r?\n))"
_BRACKETED = re.compile(rf"\s*+(.*\n)??\s*+\[??((?:\s*+{_POINT})++)\s*+\]?\s*+")
_ONE_LINE = re.compile(rf"\s*+([^,\n]*,[^,\n]*\n)??\s*+((?:{_PAIR}){{2,}}+)\s*+")

_LIST = re.compile(
    r"""(?P<name>"[^"\n]{1,80}"|'[^'\n]{1,80}'|\b[^\W\d]\w*+)(?: *: *\w[\w.\[\]]*+)?"""
    r" *+(?:=|<-|:)\s*+(?P<calls>(?:[\w.]++\(\s*+)*)"  # such as np.array(
    r"(?P<items>\[(?:[^\[\]]|\[[^\[\]]*+\])*+\]|c?\([^()\[\]]*+\)"
    rf"|{_NUMBER}(?:[, \t]++{_NUMBER})++(?=[ ;\r]*$))"
    r"(?P<arithmetic>\)*+ *[-+*/])?",
    re.MULTILINE,
)
_INNER = re.compile(r"[(\[]([^()\[\]]*)[)\]]")
_ITEM = re.compile(r""""[^"]*"|'[^']*'|[^\s,;]+""")
_ROW_OF_NUMBERS = re.compile(rf'^[ \t]*+{_NUMBER}.*|[,;|\t] *+"?[$€£]?{_NUMBER}.*', re.MULTILINE)
_COMMENT = re.compile(r"(?:^|\s)(?:#|//).*", re.MULTILINE)


def points_as_rows(text: bytes) -> bytes:
    """`(1, 2), (3, 4)` or `1,2 3,4`, perhaps under names, with a line for each point.

    Any other text is returned as it is.
    """
    typed = text.decode() + "\n" if len(text) <= LONGEST_TYPED else ""
    for whole, point in ((_BRACKETED, _POINT), (_ONE_LINE, _PAIR)):
        if (found := whole.fullmatch(typed)) and not re.match(r"\s*[-+.\d]", found[1] or ""):
            names = (found[1] or "").strip()
            names = names[1:-1] if _INNER.fullmatch(names) else names
            header = [names if "," in names else ",".join(_ITEM.findall(names))] if names else []
            rows = [row.replace(";", ",") for row in re.findall(point, found[2] + "\n")]
            return "\n".join(header + rows).encode()
    return text


def named_lists(text: bytes) -> Grid | None:
    """Lists such as `x = [1, 2, 3]` as columns; None if the text is something else."""
    code = _COMMENT.sub("", text.decode()) if len(text) <= LONGEST_TYPED else ""
    if not re.search("[=:]|<-", code):
        return None
    written = [found for found in _LIST.finditer(code) if _is_data(found)]
    lists = {found["name"].strip("\"'"): found for found in written}
    if len(written) > MAX_ASSIGNMENTS * len(lists):
        return None
    # A table's title or cells may hold lists too, but then it has rows of numbers outside them.
    rows = _ROW_OF_NUMBERS.findall(_INNER.sub("", _LIST.sub("", code)))
    if len(rows) > 1 or not any(re.search(r"\d", found["items"]) for found in lists.values()):
        return None
    columns: dict[str, list[str | None]] = {}
    for name, found in lists.items():
        if found["arithmetic"]:
            raise InputError(f"The list {name} is part of a calculation. Paste its results.")
        columns |= _columns_of(name, re.sub(r"^c?[(\[]|[)\]]$", "", found["items"]))
    if len({len(cells) for cells in columns.values()}) > 1:
        lengths = ", ".join(f"{name} has {len(cells):,}" for name, cells in columns.items())
        raise InputError(f"The lists differ in length: {lengths}. Paste only those of the data.")
    return Grid.of([[name, *cells] for name, cells in columns.items()], ",")


def _is_data(found: re.Match[str]) -> bool:
    """Not a single value, nor a shape as in `np.zeros((2, 1))` or `figure(figsize=(8, 6))`."""
    before = found.string[max(0, found.start() - 2) : found.start()].rstrip(" ")
    is_argument = before.endswith(("(", ",")) or (found["calls"] and "array" not in found["calls"])
    is_shape = is_argument and not found["items"].startswith(("[", "c"))
    return not is_shape and bool(re.search(r"[,;\s]", found["items"]))


def _columns_of(name: str, items: str) -> dict[str, list[str | None]]:
    """A list of lists, or a matrix such as [1 2; 3 4], holds rows."""
    inner = _INNER.findall(items) or items.split(";")
    rows = [[item.strip("\"'") for item in _ITEM.findall(row)] for row in inner]
    if len({len(row) for row in rows}) > 1:
        raise InputError(f"The rows of {name} differ in length.")
    columns = rows if len(rows) == 1 else list(zip(*rows, strict=True))
    return {
        f"{name} {number}" if len(columns) > 1 else name: [cell or None for cell in column]
        for number, column in enumerate(columns, 1)
    }
