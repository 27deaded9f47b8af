"""Puts a scene on the page, and turns the stage's events into changes of the visit."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any
from uuid import uuid4

import numpy as np
import streamlit as st

from engine import InputError
from engine.limits import MAX_MAGNITUDE, MAX_STEPS
from engine.support import Number, Whole, read_typed

from ..stage.component import mount
from ..stage.scene import Json, Scene, Timeline
from ..state.settings import SETTINGS
from .session import current

STEP = Whole(0, MAX_STEPS)
PLACE = Number(0, MAX_MAGNITUDE, "from 0 up")  # on a timeline of rates or passes


@dataclass(frozen=True)
class _Staged(Scene):
    """A scene on a page, which can read what is typed in its "Go to" box."""

    go_to: Json | None = None  # the reply to the latest such text
    receipt: str = ""  # the browser announces it once it has painted the scene


def stage(
    scene: Scene,
    key: str,
    wants_receipt: bool = False,
    **handlers: Callable[[Any], object],
) -> None:
    """Draw a scene. `handlers`, by type of event, add to those for the cursor and options."""
    visit, reply_key = current(), f"{key}_go_to"

    def on_event(event: Json) -> None:
        kind, value = event.get("type"), event.get("value")
        if kind == "cursor" and isinstance(value, int | float):
            visit.move_cursor(value)
        elif kind == "go_to" and scene.timeline:
            reply = _go_to(scene.timeline, str(value))
            st.session_state[reply_key] = reply | {"request": event.get("request")}
        elif kind == "set" and event.get("name") in SETTINGS:
            visit.change(**{event["name"]: value})
        elif kind in handlers:
            handlers[kind](value)

    fields = vars(replace(scene, large=visit.experiment.presenting))
    receipt = uuid4().hex if wants_receipt else ""
    staged = _Staged(**fields, go_to=st.session_state.get(reply_key), receipt=receipt)
    mount(staged, key, on_event)


def _go_to(timeline: Timeline, typed: str) -> Json:
    """The place on the timeline that the text names, or why it names none."""
    kind = STEP if np.issubdtype(timeline.values.dtype, np.integer) else PLACE
    if any("%" in label for label in timeline.labels):  # its values are percentages
        typed = typed.partition("%")[0]
    try:
        place = read_typed(kind, timeline.name, typed)
    except InputError as error:
        return {"refusal": str(error)}
    if timeline.exact:
        current().move_cursor(min(place, int(timeline.values[-1])))
    return {"value": place}
