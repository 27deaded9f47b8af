"""An experiment's settings in one line."""

from engine.descent import RUN_SETTINGS
from engine.support import Choice, Flag

from ..state.settings import SETTINGS
from ..state.workspace import DESIGN_SETTINGS, Workspace

ALWAYS = ("target", "features", "scaling", "optimizer", "rate", "steps", "loss", "start")


def settings_summary(workspace: Workspace) -> str:
    parts = []
    for name, setting in SETTINGS.items():
        value, kind = getattr(workspace.experiment, name), setting.kind
        of_the_run = name in (*DESIGN_SETTINGS, *RUN_SETTINGS, "scale_target", "unit")
        if name in ALWAYS or (of_the_run and value != setting.default):
            shown = kind.labels[value] if isinstance(kind, Choice) else kind.text(value)
            shown = ("no", "yes")[value] if isinstance(kind, Flag) else shown
            parts.append(f"{setting.label}: {shown}")
    return " · ".join(parts)
