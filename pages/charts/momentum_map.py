"""The map of rate against momentum's β, coloured by the steps to converge."""

import numpy as np

from engine.analysis import MomentumMap
from engine.support import Floats, format_number, rounded

from ..stage.scene import Figure, Json, Scene
from .plane import STAR_SIZE, mark_at
from .style import OPTIMUM, RED, RUN, axis, layout, line, markers

COLOR_TICKS = 5


def map_scene(found: MomentumMap, rate: float, beta: float) -> Scene:
    """Theory's boundary, the quickest cell, and a dot at the Lab's `rate` and `beta`."""
    x, y = np.exp(_edges(np.log(found.rates))), _edges(found.betas)
    data = [line(found.limits, found.betas, RED, 2.5, "dash")]
    middle, here = len(found.betas) // 2, np.array([rate, beta])
    limit = np.array([found.limits[middle], found.betas[middle]])
    marks = [
        mark_at("label", limit, RED, text=["Theory's limit"]),
        mark_at("label", here, "ink", text=["The Lab's rate and β"]),
    ]
    dot = markers([rate], [beta], RUN, 13)
    dot["marker"]["line"] = {"width": 2, "color": "white"}
    data.append(dot)
    if quickest := found.quickest:
        data.insert(0, _heatmap(x, y, found.steps))
        best = np.array(quickest[:2])
        marks.append(mark_at("star", best, OPTIMUM, STAR_SIZE))
        marks.append(mark_at("label", best, "ink", text=["Quickest"]))
    figure = Figure(
        "Steps to converge, by rate and β (forecast)",
        f"The steps that {found.setup.method.label} is forecast to need at each rate and β.",
        data,
        layout(
            axis("Learning rate (log)", (x[0], x[-1]), True, showgrid=False),
            axis("Momentum β", (y[0], y[-1]), showgrid=False),
        ),
        marks,
        note="Blank: it never converges. Click a place to run it in the Lab.",
        pointer="click",
    )
    return Scene(f"map{hash(found.steps.tobytes())}", [figure])


def _edges(centres: Floats) -> Floats:
    """Of evenly spaced cells."""
    half = (centres[-1] - centres[0]) / (len(centres) - 1) / 2
    return np.linspace(centres[0] - half, centres[-1] + half, len(centres) + 1)


def _heatmap(x: Floats, y: Floats, steps: Floats) -> Json:
    powers = np.log10(np.maximum(steps, 1))
    spread = np.logspace(np.nanmin(powers), np.nanmax(powers), COLOR_TICKS)
    ticks = sorted({rounded(round(tick), 1) for tick in spread.tolist()})
    return {
        "type": "heatmap",
        "x": x,
        "y": y,
        "z": powers.astype(np.float32),
        "colorscale": "Viridis",
        "reversescale": True,
        "showscale": True,
        "colorbar": {
            "tickvals": np.log10(ticks).tolist(),
            "ticktext": [format_number(tick) for tick in ticks],
            "thickness": 12,
            "outlinewidth": 0,
        },
    }
