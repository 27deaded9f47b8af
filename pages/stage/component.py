"""The stage as a Streamlit component."""

from collections.abc import Callable
from functools import cache
from typing import Any

import streamlit as st

from .assets import asset, module_file
from .scene import Json, Scene, to_json


@cache
def _component() -> Any:
    # Streamlit sends a component's script with every scene, so this one only names ours.
    script = f"export default (await import(new URL('{module_file()}', location.href))).default;"
    # Plotly styles itself through the document, which a shadow root would shut out.
    return st.components.v2.component(
        "stage", js=script, css=asset("stage.css"), isolate_styles=False
    )


def mount_family(text: str, key: str) -> None:
    """Hand a family, as `family_json` writes it, to the page's first stage."""
    _component()(key=key, data=text.encode())


def mount(scene: Scene, key: str, on_event: Callable[[Json], None]) -> None:
    """Draw the scene. `on_event` gets each click, key or choice that the browser reports."""

    def report() -> None:
        if isinstance(event := st.session_state[key].event, dict):
            on_event(event)

    _component()(key=key, data=to_json(scene).encode(), on_event_change=report)
