"""An experiment as the keys and values of a link or a lesson's scene."""

import re
from collections.abc import Mapping
from typing import Any

from engine import InputError
from engine.support import Many

from .settings import SETTINGS, UPLOAD, Experiment, checked
from .workspace import Upload, Workspace

FORMATS = (1, 2)  # of links and of lessons
ALWAYS_WRITTEN = ("data", "target", "features", "rate", "steps")
PARTS_OF_THE_DATA = ("edits", "removed")
# Values that format 2 added to settings of format 1.
CHOICES_SINCE_2 = {"optimizer": ("line_search", "cg"), "schedule": ("exponential", "harmonic")}
LOOKS_LIKE_A_FORMULA = re.compile(r"[\^*`]| [/+] |\b(?:log|log10|exp|sqrt|abs|sin|cos|category)\(")

_NAMES = {setting.key: name for name, setting in SETTINGS.items()}


def storable(experiment: Experiment, with_edits: bool = False) -> dict[str, Any]:
    """Its settings without the defaults. Changes to an upload's rows are left out unless asked."""
    private = PARTS_OF_THE_DATA if experiment.data == UPLOAD and not with_edits else ()
    return {
        name: value
        for name, value in vars(experiment).items()
        if name not in private and (name in ALWAYS_WRITTEN or value != SETTINGS[name].default)
        if value not in ((), "")
    }


def format_for(values: Mapping[str, Any], upload: Upload | None = None) -> int:
    """The oldest format that holds these settings. `upload` is the file that they may refer to."""
    runs = [values, *map(dict, values.get("entrants", ()))]
    has_new_choice = any(
        run.get(name) in new for run in runs for name, new in CHOICES_SINCE_2.items()
    )
    since = max((SETTINGS[name].since for name in values), default=1)
    return max(since, 2) if has_new_choice or _has_new_columns(values, upload) else since


def _has_new_columns(values: Mapping[str, Any], upload: Upload | None) -> bool:
    """Whether the target or a feature is anything but a column of numbers."""
    names = [name for name in (values.get("target"), *values.get("features", ())) if name]
    try:
        table = Workspace(Experiment(**values), upload).table_as_read
    except InputError:
        # Without the table, only the look of a name can tell.
        return any(LOOKS_LIKE_A_FORMULA.search(name) for name in names)
    return not set(names) <= set(table.usable)


def to_keys(values: Mapping[str, Any]) -> dict[str, str | list[str]]:
    """Values by setting name, as text by link key."""
    keys: dict[str, str | list[str]] = {}
    for name, value in values.items():
        key, kind = SETTINGS[name].key, SETTINGS[name].kind
        keys[key] = list(map(kind.kind.text, value)) if isinstance(kind, Many) else kind.text(value)
    return keys


def from_keys(keys: Mapping[str, Any]) -> tuple[dict[str, Any], list[str]]:
    """The values that pass the checks, by setting name, and a message for each that does not."""
    values, faults = {}, []
    for key, value in keys.items():
        try:
            values[_NAMES[key]] = checked(_NAMES[key], value)
        except InputError as error:
            faults.append(str(error))
    return values, faults


def to_link(experiment: Experiment, upload: Upload | None = None) -> dict[str, str | list[str]]:
    """The query of a link to this experiment."""
    values = storable(experiment)
    return {"v": str(format_for(values, upload))} | to_keys(values)


def from_link(query: Mapping[str, list[str]]) -> tuple[dict[str, Any], list[str]]:
    """`query` holds all the values of each key, as `urllib.parse.parse_qs` gives them."""
    lists = {setting.key for setting in SETTINGS.values() if isinstance(setting.kind, Many)}
    # Mail and chat programs add keys of their own, such as utm_source.
    keys = {key: query[key] if key in lists else query[key][-1] for key in query if key in _NAMES}
    values, faults = from_keys(keys)
    version = query.get("v", ["1"])[-1]
    if version not in map(str, FORMATS):
        faults.append(f"Its format is {version[:10]}, and this release reads up to {FORMATS[-1]}.")
    return values, faults
