"""Puts a scene on the page, and turns the stage's events into changes of the visit."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from ..stage.component import mount
from ..stage.scene import Json, Scene
from ..state.settings import SETTINGS
from .session import current


def stage(scene: Scene, key: str, **handlers: Callable[[Any], object]) -> None:
    """Draw a scene. `handlers`, by type of event, add to those for the cursor and options."""
    visit = current()

    def on_event(event: Json) -> None:
        kind, value = event.get("type"), event.get("value")
        if kind == "cursor" and isinstance(value, int | float):
            visit.move_cursor(value)
        elif kind == "set" and event.get("name") in SETTINGS:
            visit.change(**{event["name"]: value})
        elif kind in handlers:
            handlers[kind](value)

    mount(replace(scene, large=visit.experiment.presenting), key, on_event)
