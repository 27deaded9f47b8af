"""An experiment's settings in one line."""

from typing import Any

from engine.support import Choice, Flag, ValueType

from ..state.settings import SETTINGS, Group
from ..state.workspace import Workspace

ALWAYS = ("target", "features", "scaling", "optimizer", "rate", "steps", "loss", "start")


def settings_summary(workspace: Workspace) -> str:
    """The main settings, and any others of the model or run that are not at their default."""
    parts = []
    for name, setting in SETTINGS.items():
        value, kind = getattr(workspace.experiment, name), setting.kind
        of_the_run = setting.group in (Group.MODEL, Group.RUN)
        if name in ALWAYS or (of_the_run and value != setting.default):
            parts.append(f"{setting.label}: {_shown(kind, value)}")
    return " · ".join(parts)


def _shown(kind: ValueType, value: Any) -> str:
    if isinstance(kind, Flag):
        return "yes" if value else "no"
    return kind.labels[value] if isinstance(kind, Choice) else kind.text(value)
