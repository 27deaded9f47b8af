"""Other names for a table's columns, and what must follow them."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from engine import InputError, Table
from engine.model import CATEGORY, FORMULA_TOKEN

from .settings import Experiment, Rename

PLAIN_NAME = re.compile(r"[^\W\d]\w*")  # a formula needs no backticks around it


def new_names(columns: Iterable[str], renames: Sequence[Rename]) -> dict[str, str]:
    """Each column's name on the page, by its name in the file. Raises InputError for a clash."""
    names = {name: name for name in columns}
    for old, new in renames:
        if old not in names:
            raise InputError(f"There is no column {old} to rename.")
        names[old] = new
    shown = list(names.values())
    if clash := next((new for _, new in renames if shown.count(new) > 1), None):
        raise InputError(f"There is already a column named {clash}.")
    return names


def with_name(renames: Sequence[Rename], old: str, new: str) -> list[Rename]:
    """The renames once the file's column `old` is called `new`. No name gives the file's back."""
    others = [each for each in renames if each.old != old]
    return others if new.strip() in ("", old) else [*others, Rename(old, new.strip())]


def renamed_table(table: Table, renames: Sequence[Rename]) -> Table:
    """The same rows under the new names."""
    names = new_names(table.frame.columns, renames)
    frame = table.frame.rename(columns=names)
    unusable = {names[name]: reason for name, reason in table.unusable.items()}
    notes = {names.get(name, name): note for name, note in table.notes.items()}
    frame.attrs = {"unusable": unusable}
    return replace(table, frame=frame, unusable=unusable, notes=notes)


def following(table: Table, before: Experiment, renames: Sequence[Rename]) -> dict[str, Any]:
    """The target, features and edits of `before` under other renames of the table as read."""
    old, new = (new_names(table.frame.columns, each) for each in (before.renames, renames))
    names = {old[column]: new[column] for column in old}
    return {
        "target": _rewritten(before.target, names),
        "features": tuple(_rewritten(feature, names) for feature in before.features),
        "edits": tuple(edit._replace(column=names[edit.column]) for edit in before.edits),
    }


def _rewritten(feature: str, names: Mapping[str, str]) -> str:
    if feature in names:
        return names[feature]
    if category := CATEGORY.fullmatch(feature):
        return f"category({_quoted(names[category[1]])})"

    def token(match: re.Match[str]) -> str:
        name = match["name"] or match["quoted"]
        return match[0] if names.get(name, name) == name else _quoted(names[name])

    return FORMULA_TOKEN.sub(token, feature)


def _quoted(name: str) -> str:
    return name if PLAIN_NAME.fullmatch(name) else f"`{name}`"
