"""The map of rate against momentum's β, coloured by the steps to converge."""

import numpy as np

from engine.analysis import MomentumMap
from engine.support import Floats, format_number, rounded

from ..stage.scene import Figure, Json, Key, Scene
from .style import OPTIMUM, RED, axis, layout, line, markers

COLOR_TICKS = 5


def map_scene(found: MomentumMap, rate: float, beta: float) -> Scene:
    """Theory's boundary, the quickest cell, and a ring at the Lab's `rate` and `beta`."""
    x, y = np.exp(_edges(np.log(found.rates))), _edges(found.betas)
    ring = markers([rate], [beta], RED, 13, "circle-open")
    ring["marker"]["line"] = {"width": 2.5}
    data = [line(found.limits, found.betas, RED, 2.5, "dash"), ring]
    legend = [Key("Theory's limit", RED, "dash")]
    if x[0] <= rate <= x[-1]:
        legend.append(Key("The Lab's rate and β", RED, "ring"))
    if quickest := found.quickest:
        best_rate, best_beta, _ = quickest
        star = markers([best_rate], [best_beta], OPTIMUM, 17, "star")
        star["marker"]["line"] = {"width": 1, "color": "black"}  # it lies on the brightest colour
        data = [_heatmap(x, y, found.steps), *data, star]
        legend.append(Key("Quickest", OPTIMUM, "star"))
    figure = Figure(
        "Steps to converge, by rate and β (forecast)",
        f"The steps that {found.setup.method.label} is forecast to need at each rate and β.",
        data,
        layout(
            axis("Learning rate (log)", (x[0], x[-1]), True, showgrid=False),
            axis("Momentum β", (y[0], y[-1]), showgrid=False),
        ),
        legend=legend,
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
        **{"type": "heatmap", "x": x, "y": y, "z": powers.astype(np.float32)},
        **{"colorscale": "Viridis", "reversescale": True, "showscale": True},
        "colorbar": {
            "tickvals": np.log10(ticks).tolist(),
            "ticktext": [format_number(tick) for tick in ticks],
            "thickness": 12,
            "outlinewidth": 0,
        },
    }
