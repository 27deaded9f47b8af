"""A scene as one HTML file that needs no network and no Python."""

import json
from html import escape
from string import Template

from .assets import asset, plotly_script, stage_script
from .scene import Scene, to_json

PLOTLY_SLOT = "/* Plotly goes here */"


def standalone_html(scene: Scene, verdict: str, headline: str, settings: str) -> str:
    """A whole page: the verdict and its headline, the playable scene, and the settings."""
    heading = f"<h1><b>{escape(verdict)}.</b> {escape(headline)}</h1>"
    return _page(scene, plotly_script().decode(), heading, f"<footer>{escape(settings)}</footer>")


def bare_html(scene: Scene) -> str:
    """A page with only the scene, and with `PLOTLY_SLOT` in place of Plotly's script."""
    return _page(scene, PLOTLY_SLOT)


def _page(scene: Scene, plotly: str, heading: str = "", footer: str = "") -> str:
    return Template(asset("standalone.html")).substitute(
        heading=heading,
        footer=footer,
        css=asset("stage.css"),
        plotly=plotly,
        script=stage_script(),
        scene=json.dumps(to_json(scene)).replace("<", "\\u003c"),  # so no name can end the script
    )
