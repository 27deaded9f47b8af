"""A page in two parts, so that a new rate redraws the picture first, and little else after it.

Streamlit's page works through every message that it has before it paints, and a whole rerun sends
many. A fragment's controls wait for its work to end, where others abandon it, so both parts must
be quick.
"""

from collections.abc import Callable
from contextlib import nullcontext
from functools import cache
from typing import Any

import streamlit as st

from ..controls.widgets import refused_key
from . import text
from .session import current, write_link
from .turns import Turns

TURNS = Turns(seconds=0.03)  # of all visitors; a picture usually takes half of that

# A fragment is rerun by its own widgets, so the second part has one that hears of the painting.
LISTENER = """export default function ({ setTriggerValue }) {
  const report = ({ detail }) => setTriggerValue("painted", detail);
  addEventListener("dl-painted", report);
  return () => removeEventListener("dl-painted", report);
}"""


@cache
def _listener() -> Any:
    return st.components.v2.component("listener", js=LISTENER)


def in_two_parts(picture: Callable[[bool], None], rest: Callable[[], None]) -> None:
    """`picture` is told whether it is redrawn alone. If so, its stage must ask for a receipt."""
    before, alone = _all_but_the_rate(), False
    pictured_rate = current().experiment.rate

    def part(draw: Callable[[], None], urgent: bool) -> None:
        if _all_but_the_rate() != before:
            st.rerun()
        with text.refusals(), TURNS.take(urgent) if alone else nullcontext():
            draw()
        if alone:
            write_link(current().to_link())

    def draw_the_picture() -> None:
        nonlocal pictured_rate
        pictured_rate = current().experiment.rate
        picture(alone)

    def listen_and_draw_the_rest() -> None:
        # The browser sends events that coincide as one, which reruns only one of the parts.
        if current().experiment.rate != pictured_rate:
            st.rerun()
        with st.container(key="listening"):
            _listener()(key="listener", on_painted_change=lambda: None)
        rest()

    st.fragment(part)(draw_the_picture, urgent=True)
    st.fragment(part)(listen_and_draw_the_rest, urgent=False)
    alone = True  # from now on, a part runs only as a fragment


def _all_but_the_rate() -> tuple[object, ...]:
    """What the page is drawn from. A change in any of it redraws the whole page."""
    visit = current()
    return (
        visit.workspace.but(rate=None),
        visit.cursor,
        visit.pinned_experiment,
        visit.last_change,
        visit.refusal,
        refused_key(),
        visit.destination,
        visit.draft,
        visit.server_only,
    )
