"""Who runs in the race."""

from functools import partial
from typing import Any

import streamlit as st

from engine.descent import METHODS
from engine.support import Maybe

from ..shell.session import current
from ..state.entrants import DEFAULT_ENTRANTS, PRESETS
from ..state.settings import ENTRANT, MAX_ENTRANTS, SETTINGS
from .optimizer import hyperparameter_controls
from .widgets import bound, labels_of, number_box

OWN = "Your own"
AS_IN_THE_LAB = "lab"
WHEN_EMPTY = {"batch_size": "all rows", "rate": "tuned"}


def preset_control() -> None:
    """The list of ready-made races."""
    visit = current()
    entrants = visit.experiment.entrants or DEFAULT_ENTRANTS
    name = next((name for name, preset in PRESETS.items() if preset == entrants), OWN)

    def pick(picked: str) -> None:
        chosen = PRESETS.get(picked, entrants)
        batches = any("batch_size" in dict(entrant) for entrant in chosen)
        visit.change(entrants=chosen, race_axis="passes" if batches else "steps")

    options = [*PRESETS, OWN] if name == OWN else list(PRESETS)
    bound(st.selectbox, "preset", name, pick, "Race", options=options, label_visibility="collapsed")


def entrant_controls() -> None:
    """A row of controls for each entrant, and a button to add one."""
    visit = current()
    entrants = visit.experiment.entrants or DEFAULT_ENTRANTS
    for i in range(len(entrants)):
        with st.container(border=True):
            _entrant(i, [{"optimizer": "gd"} | dict(entrant) for entrant in entrants])
    st.button(
        "Add an entrant",
        on_click=lambda: visit.change(entrants=(*entrants, {"optimizer": "rmsprop"})),
        disabled=len(entrants) >= MAX_ENTRANTS,
    )


def _entrant(i: int, entrants: list[dict[str, Any]]) -> None:
    visit, entrant = current(), entrants[i]

    def put(name: str, value: Any) -> None:
        changed = {
            key: v for key, v in (entrant | {name: value}).items() if v not in (None, AS_IN_THE_LAB)
        }
        visit.change(entrants=[*entrants[:i], changed, *entrants[i + 1 :]])

    *columns, last = st.columns([3, 3, 2, 3, 2, 2], vertical_alignment="bottom")
    below = st.container()
    names = ("optimizer", "scaling", "batch_size", "schedule", "rate")
    for column, name in zip(columns, names, strict=True):
        key, enter = f"entrant{i}_{name}", partial(put, name)
        options: dict[str, Any] = {
            "label": "Rate" if name == "rate" else SETTINGS[name].label,
            "refusal_in": below,
        }
        with column:
            if name in WHEN_EMPTY:
                options["placeholder"] = WHEN_EMPTY[name]
                takes_batches = METHODS[entrant["optimizer"]].takes_batches
                options["disabled"] = name == "batch_size" and not takes_batches
                number_box(key, Maybe(ENTRANT.kinds[name]), entrant.get(name), enter, **options)
            else:
                labels = dict(labels_of(name))
                if name == "scaling":
                    labels = {AS_IN_THE_LAB: "As in the Lab"} | labels
                value = entrant.get(name, next(iter(labels)))
                options |= {"options": list(labels), "format_func": labels.get}
                bound(st.selectbox, key, value, enter, **options)
    last.button(
        "Remove",
        key=f"remove{i}",
        on_click=lambda: visit.change(entrants=entrants[:i] + entrants[i + 1 :]),
        disabled=len(entrants) == 1,
    )
    optimizer, hyper = entrant.get("optimizer", "gd"), entrant.get("hyper", ())
    hyperparameter_controls(optimizer, hyper, lambda new: put("hyper", new), f"entrant{i}_")
