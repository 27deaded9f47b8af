"""A scene as one HTML file that needs no network and no Python."""

import json
from html import escape
from string import Template

from .assets import asset, plotly_script, stage_script
from .scene import Scene, to_json


def standalone_html(scene: Scene, verdict: str, headline: str, settings: str) -> str:
    """A whole page: the verdict and its headline, the playable scene, and the settings."""
    return Template(asset("standalone.html")).substitute(
        verdict=escape(verdict),
        headline=escape(headline),
        settings=escape(settings),
        css=asset("stage.css"),
        plotly=plotly_script().decode(),
        script=stage_script(),
        scene=json.dumps(to_json(scene)).replace("<", "\\u003c"),  # so no name can end the script
    )
