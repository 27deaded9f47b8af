"""An experiment's settings in one line."""

from engine.bench import DESIGN_SETTINGS, Bench
from engine.kinds import Choice, Flag
from engine.plan import RUN_SETTINGS
from engine.settings import SETTINGS

ALWAYS = ("target", "features", "scaling", "optimizer", "rate", "steps", "loss", "start")


def settings_summary(bench: Bench) -> str:
    parts = []
    for name, setting in SETTINGS.items():
        value, kind = getattr(bench.experiment, name), setting.kind
        of_the_run = name in (*DESIGN_SETTINGS, *RUN_SETTINGS, "scale_target", "unit")
        if name in ALWAYS or (of_the_run and value != setting.default):
            shown = kind.labels[value] if isinstance(kind, Choice) else kind.text(value)
            shown = ("no", "yes")[value] if isinstance(kind, Flag) else shown
            parts.append(f"{setting.label}: {shown}")
    return " · ".join(parts)
