"""Who runs in the race."""

from collections.abc import Mapping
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

    def number(name: str, label: str, **options: Any) -> None:
        key, kind = f"entrant{i}_{name}", Maybe(ENTRANT.kinds[name])
        number_box(
            key, kind, entrant.get(name), partial(put, name), label, refusal_in=below, **options
        )

    def pick(name: str, labels: Mapping[str, str]) -> None:
        """Where the entrant has no value of its own, the first label shows."""
        bound(
            st.selectbox,
            f"entrant{i}_{name}",
            entrant.get(name, next(iter(labels))),
            partial(put, name),
            SETTINGS[name].label,
            refusal_in=below,
            options=list(labels),
            format_func=labels.get,
        )

    columns = st.columns([3, 3, 2, 3, 2, 2], vertical_alignment="bottom")
    below, optimizer = st.container(), entrant["optimizer"]
    with columns[0]:
        pick("optimizer", labels_of("optimizer"))
    with columns[1]:
        pick("scaling", {AS_IN_THE_LAB: "As in the Lab", **labels_of("scaling")})
    with columns[2]:
        label, disabled = SETTINGS["batch_size"].label, not METHODS[optimizer].takes_batches
        number("batch_size", label, placeholder="all rows", disabled=disabled)
    with columns[3]:
        pick("schedule", labels_of("schedule"))
    with columns[4]:
        number("rate", "Rate", placeholder="tuned")
    columns[5].button(
        "Remove",
        key=f"remove{i}",
        on_click=lambda: visit.change(entrants=entrants[:i] + entrants[i + 1 :]),
        disabled=len(entrants) == 1,
    )
    hyper = entrant.get("hyper", ())
    hyperparameter_controls(optimizer, hyper, partial(put, "hyper"), f"entrant{i}_")
