"""An experiment's settings in one line."""

from collections.abc import Sequence
from typing import Any

from engine.support import Choice, Flag, ValueType

from ..state.settings import SETTINGS, Experiment, Group, settings_in
from ..state.workspace import Workspace

ALWAYS = ("target", "features", "scaling", "optimizer", "rate", "steps", "loss", "start")


def settings_summary(workspace: Workspace) -> str:
    """The main settings, and any others of the model or run that are not at their default."""
    names = settings_in(Group.MODEL, Group.RUN)
    return changed_settings(workspace.experiment, names, always=ALWAYS)


def changed_settings(
    experiment: Experiment, names: Sequence[str], always: Sequence[str] = ()
) -> str:
    """Those of these settings that are not at their default."""
    parts = []
    for name in names:
        setting, value = SETTINGS[name], getattr(experiment, name)
        if name in always or value != setting.default:
            parts.append(f"{setting.label}: {shown_value(setting.kind, value)}")
    return " · ".join(parts)


def shown_value(kind: ValueType, value: Any) -> str:
    """A setting's value, as the controls name it."""
    if isinstance(kind, Flag):
        return "yes" if value else "no"
    return kind.labels[value] if isinstance(kind, Choice) else kind.text(value)
