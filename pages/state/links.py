"""An experiment as the keys and values of a link or a lesson's scene."""

from collections.abc import Mapping
from typing import Any

from engine import InputError
from engine.support import Many

from .settings import SETTINGS, UPLOAD, Experiment, checked

LINK_FORMAT = 1
ALWAYS_WRITTEN = ("data", "target", "features", "rate", "steps")
PARTS_OF_THE_DATA = ("edits", "removed")

_NAMES = {setting.key: name for name, setting in SETTINGS.items()}


def storable(experiment: Experiment) -> dict[str, Any]:
    """Its settings without the defaults, and without anything from the cells of an upload."""
    private = PARTS_OF_THE_DATA if experiment.data == UPLOAD else ()
    return {
        name: value
        for name, value in vars(experiment).items()
        if name not in private and (name in ALWAYS_WRITTEN or value != SETTINGS[name].default)
        if value not in ((), "")
    }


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
            if key not in _NAMES:
                raise InputError(f"There is no setting named “{key[:40]}”.")
            values[_NAMES[key]] = checked(_NAMES[key], value)
        except InputError as error:
            faults.append(str(error))
    return values, faults


def to_link(experiment: Experiment) -> dict[str, str | list[str]]:
    """The query of a link to this experiment."""
    return {"v": str(LINK_FORMAT)} | to_keys(storable(experiment))


def from_link(query: Mapping[str, list[str]]) -> tuple[dict[str, Any], list[str]]:
    """`query` holds all the values of each key, as `urllib.parse.parse_qs` gives them."""
    lists = {setting.key for setting in SETTINGS.values() if isinstance(setting.kind, Many)}
    keys = {key: given if key in lists else given[-1] for key, given in query.items()}
    version = keys.pop("v", str(LINK_FORMAT))
    values, faults = from_keys(keys)
    if version != str(LINK_FORMAT):
        faults.append(f"Its format is {version[:10]}, and this release reads format {LINK_FORMAT}.")
    return values, faults
