"""What outlasts a lost connection: saved scenes in the browser, and word of what did not."""

from functools import cache
from pathlib import Path
from typing import Any
from uuid import uuid4

import streamlit as st

from ..state.visit import Visit

KEY = "keeper"
LONGEST_NAME = 200


@cache
def _component() -> Any:
    script = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")
    return st.components.v2.component(KEY, js=script)


def keep_in_browser(visit: Visit) -> None:
    """Send the draft's scenes to the browser, and take back those of an earlier visit."""

    def report() -> None:
        if not isinstance(event := st.session_state[KEY].event, dict):
            return
        if isinstance(scenes := event.get("scenes"), str):
            visit.restore_draft(scenes)
        if isinstance(lost := event.get("lost"), list):
            visit.note_renewal([str(name)[:LONGEST_NAME] for name in lost])

    data = {
        "visit": st.session_state.setdefault("visit_id", uuid4().hex),
        "scenes": visit.draft.for_browser(),
        "serverOnly": visit.server_only,
    }
    _component()(key=KEY, data=data, on_event_change=report)
