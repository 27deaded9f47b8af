"""Colours and the plain Plotly parts that every chart is built from.

Figures are plain dictionaries: Plotly's own classes take longer to check one than a run takes.
"""

from html import escape
from typing import Any

import numpy as np

from engine import Verdict
from engine.support import Floats

from ..stage.scene import Json

# After Okabe and Ito's palette for colour-blind readers, in tones that suit light and dark.
RUN = "#2b83e0"
OPTIMUM = "#e08a00"
HELD_OUT = "#cc79a7"
GREEN = "#009e73"
RED = "#d5451b"
SKY = "#56b4e9"
NEUTRAL = "#8892a0"
VIOLET = "#8f7ad8"
TEAL = "#2a9aa3"  # the depth of the loss
SERIES = (RUN, GREEN, HELD_OUT, RED, SKY, VIOLET)  # never the optimum's colour
VERDICT_COLORS = {
    Verdict.DIVERGED: RED,
    Verdict.CONVERGED: GREEN,
    Verdict.OSCILLATING: HELD_OUT,
    Verdict.NOISY: VIOLET,
    Verdict.STALLED: "#a6761d",
    Verdict.SLOW: SKY,
}
LARGEST = 1e300  # that Plotly's axes can handle
CANVAS_REACH = 1000  # how far outside an axis a canvas can draw, in lengths of that axis
SI_FROM, SI_BELOW = 1e4, 1e9  # ticks of this size read better as 20k or 3M
WIDE_LOG_RATIO = 30  # a log axis that spans more than this has ticks only at powers of ten
TICKS = 6


def faded(color: str, opacity: float) -> str:
    """A #rrggbb colour, made partly transparent."""
    return f"rgba({','.join(str(int(color[i : i + 2], 16)) for i in (1, 3, 5))},{opacity})"


def plain(text: str, most: int = 44) -> str:
    """For Plotly, which would otherwise read a column's name as markup or mathematics."""
    short = text if len(text) <= most else text[: most - 1] + "…"
    return escape(short, quote=False).replace("$", "&#36;")


def axis(title: str, span: tuple[float, float], log: bool = False, **more: Any) -> Json:
    """An axis for Plotly's layout. `span` is in the data's units, also on a log axis."""
    settings: Json = {
        "title": {"text": plain(title), "standoff": 6},
        "type": "log" if log else "linear",
        "gridcolor": faded(NEUTRAL, 0.16),
        "zeroline": False,
        "exponentformat": "e",
        "nticks": TICKS,
        "tickangle": 0,
    }
    low, high = span
    settings["range"] = [float(end) for end in (np.log10(span) if log else span)]
    if not log and SI_FROM <= max(abs(low), abs(high)) < SI_BELOW:
        settings["exponentformat"] = "SI"
    if log and high > WIDE_LOG_RATIO * low:
        settings["dtick"] = int(np.ceil(np.ptp(np.log10(span)) / TICKS))
    return settings | more


def layout(x: Json, y: Json, units: str = "") -> Json:
    """A zoom lasts for as long as `units` and the axes' titles and types stay the same."""
    same_view = [units, *(str(each[key]) for each in (x, y) for key in ("title", "type"))]
    return {
        "xaxis": x,
        "yaxis": y,
        "margin": {"l": 56, "r": 6, "t": 4, "b": 38},
        "hovermode": False,
        "meta": "|".join(same_view),
    }


def line(x: Any, y: Any, color: str, width: float = 1.5, dash: str = "solid") -> Json:
    """A Plotly trace that joins the points."""
    style = {"color": color, "width": width, "dash": dash}
    return {"x": x, "y": y, "mode": "lines", "line": style}


def markers(x: Any, y: Any, color: str, size: float, symbol: str = "circle") -> Json:
    """A Plotly trace with a symbol at each point."""
    style = {"color": color, "size": size, "symbol": symbol}
    return {"x": x, "y": y, "mode": "markers", "marker": style}


def padded(values: Floats, log: bool = False, margin: float = 0.07) -> tuple[float, float]:
    """A span that holds all the values that can be drawn, with some room at each end."""
    values = values[np.isfinite(values) & ((values > 0) | (not log))]
    values = np.clip(values, -LARGEST, LARGEST) if len(values) else np.ones(1)
    low, high = (np.log10(end) if log else end for end in (values.min(), values.max()))
    room = max(margin * (high - low), 1e-12 * abs(high)) if high > low else abs(high) / 10 or 1
    if log:
        return 10.0 ** max(low - room, -305), 10.0 ** min(high + room, 305)
    return float(low - room), float(high + room)


def near(values: Floats, span: tuple[float, float]) -> Floats:
    """Values far outside a linear axis, brought to where a canvas can still draw towards them."""
    low, high = span
    reach = CANVAS_REACH * (high - low)
    return np.clip(values, low - reach, high + reach)


def narrowed(values: Floats, span: tuple[float, float]) -> Floats:
    """In single precision, which halves the download, wherever that is far finer than a pixel."""
    low, high = span
    fine = 1e-25 < high - low < 1e25 and max(abs(low), abs(high)) < 100 * (high - low)
    return values.astype(np.float32 if fine else float)


def with_gaps(rows: Floats) -> Floats:
    """The last two axes' rows end to end, with a NaN to lift the pen after each."""
    gaps = np.full((*rows.shape[:-1], 1), np.nan)
    return np.concatenate([rows, gaps], axis=-1).reshape(*rows.shape[:-2], -1)
