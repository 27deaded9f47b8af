"""The learning rate: a box, a slider with theory's marks, and "keep mine"."""

import math
from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st

from engine import Diagnosis
from engine.support import format_number, rounded

from ..charts.style import GREEN, RED
from ..shell import text
from ..shell.session import current
from ..state.settings import SETTINGS

KEY = "rate_slider"
HTML = '<input type="range" step="0.01" aria-label="Rate slider, logarithmic">\n<p></p>'
# The slider is logarithmic, so these are in powers of ten.
ROOM_PAST_THE_LIMIT = 1.6
LARGEST_POWER = 300  # just short of overflow
CROWDED_GAP = 0.1  # a best rate this near the limit has no room for its number
FAR_PAST_THE_LIMIT = 4  # nor has it once the slider is stretched by this much


@cache
def _component() -> Any:
    css, js = (
        Path(__file__).with_name(f"{KEY}.{kind}").read_text("utf-8") for kind in ("css", "js")
    )
    return st.components.v2.component(KEY, html=HTML, css=css, js=js)


def is_dragged() -> bool:
    """Whether this rerun comes from the slider being moved."""
    return st.session_state.get(KEY, {}).get("power") is not None


def rate_slider(diagnosis: Diagnosis) -> None:
    """Draw it after the stage: it takes being redrawn as the sign that the picture is done."""
    visit, plan = current(), diagnosis.run.plan
    largest = plan.largest_rate

    def dragged() -> None:
        if isinstance(power := st.session_state[KEY].power, int | float):
            rates = [
                rounded(10.0 ** min(power, LARGEST_POWER) * rate / largest, 2)
                for rate in plan.rates
            ]
            visit.change(rate=rates if isinstance(plan.rate, tuple) else rates[0])

    low, high = map(math.log10, diagnosis.survey.theory.rate_range)
    safe = diagnosis.safe_rate
    marks = [
        ("limit", "Largest stable rate", diagnosis.stable_rate, RED, "right"),
        ("best", "Best rate for these steps", diagnosis.best_rate, GREEN, "left"),
        ("safe", "Guaranteed safe for these batches", safe and safe.rate, GREEN, "left"),
    ]
    power = math.log10(largest)
    best = diagnosis.best_rate
    crowded = best and (math.log10(best) > high - CROWDED_GAP or power > high + FAR_PAST_THE_LIMIT)
    data = {
        "low": round(min(low, power), 2),
        "high": round(max(high + ROOM_PAST_THE_LIMIT, power), 2),
        "power": power,
        "text": format_number(largest),
        "marks": [
            {
                "power": math.log10(rate),
                "label": label
                if crowded and label == "best"
                else f"{label} {format_number(rate, 3)}",
                "title": f"{title}: {format_number(rate, 6)}",
                "color": color,
                "side": side,
            }
            for label, title, rate, color, side in marks
            if rate and math.log10(rate) >= low
        ],
    }
    _component()(key=KEY, data=data, on_power_change=dragged)


def replaced_rate_notice() -> None:
    """Say that the rate was changed to fit, if it was, and offer the old one back."""
    visit = current()
    if (mine := visit.last_change.replaced_rate) is None:
        return
    shown = SETTINGS["rate"].kind.text
    text.notice(f"The rate is now {shown(visit.experiment.rate)}, to fit. It was {shown(mine)}.")
    st.button("Keep mine", on_click=lambda: visit.change(rate=mine), width="stretch")
