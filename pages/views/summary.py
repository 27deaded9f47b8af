"""An experiment's settings in one line."""

from engine.support import Choice, Flag

from ..state.settings import SETTINGS, Group
from ..state.workspace import Workspace

ALWAYS = ("target", "features", "scaling", "optimizer", "rate", "steps", "loss", "start")


def settings_summary(workspace: Workspace) -> str:
    parts = []
    for name, setting in SETTINGS.items():
        value, kind = getattr(workspace.experiment, name), setting.kind
        of_the_run = setting.group in (Group.MODEL, Group.RUN)
        if name in ALWAYS or (of_the_run and value != setting.default):
            shown = kind.labels[value] if isinstance(kind, Choice) else kind.text(value)
            shown = ("no", "yes")[value] if isinstance(kind, Flag) else shown
            parts.append(f"{setting.label}: {shown}")
    return " · ".join(parts)
