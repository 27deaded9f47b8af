"""Scenes as one HTML file that needs no network and no Python. standalone.js shows them."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from html import escape
from string import Template

from .assets import asset, packed, packed_plotly, stage_script
from .scene import Scene, to_json

PLOTLY_SLOT = "/* Plotly goes here */"


@dataclass(frozen=True)
class Stop:
    """What the page says beside one run, and where its Fix leads."""

    settings: str
    fix_label: str = ""
    fix_sentence: str = ""  # with no label, why there is no Fix
    fixed: int | None = None  # a place in its variant's `fixes`


@dataclass(frozen=True)
class Fixed:
    """The run after a Fix."""

    settings: str
    scaling: str
    optimizer: str
    family: str  # the id of the family that it lies in, which the page may not hold


@dataclass(frozen=True)
class Variant:
    """One scaling with one optimizer: the run that it opens with, and those at other rates."""

    scaling: str
    optimizer: str
    scenes: str  # from `family_json`: the opening run, then one for each of `fixes`
    opening: Stop
    family: str  # from `family_json`; empty if there is no slider
    stops: Sequence[Stop]
    fixes: Sequence[Fixed]

    @property
    def size(self) -> int:
        """The bytes that it adds to a page."""
        return len(_packed_json(asdict(self)))


@dataclass(frozen=True)
class Explorable:
    """A Lab to explore. It opens with its first variant."""

    variants: Sequence[Variant]
    note: str  # on what the page holds, and what was left out


@dataclass(frozen=True)
class Slide:
    """A lesson's question, before or after its answer is revealed."""

    scene: str  # from `to_json`
    question: str
    answer: str = ""
    word: str = ""  # the verdict before the answer, and its colour
    color: str = ""
    listings: Sequence[tuple[str, str]] = ()  # code or output, each under its title


@dataclass(frozen=True)
class Deck:
    """A lesson, with two slides for each of its scenes."""

    title: str
    slides: Sequence[Slide]


def standalone_html(content: Explorable | Deck) -> str:
    """A whole page. All but the title is packed, and is only ever shown as text."""
    scripts = stage_script() + asset("unpack.js") + asset("standalone.js")
    return _page(
        content.title if isinstance(content, Deck) else "Descent Lab",
        asset("standalone.css"),
        "<noscript>This page needs JavaScript.</noscript>",
        f'{scripts}\nbegin("{packed_plotly()}", "{_packed_json(asdict(content))}");',
    )


def bare_html(scene: Scene) -> str:
    """A page with only the scene, and with `PLOTLY_SLOT` in place of Plotly's script."""
    written = json.dumps(to_json(scene)).replace("<", "\\u003c")  # so no name can end the script
    script = f"""{stage_script()}
const stage = new Stage(document.querySelector("main"));
stage.show(parseScene({written}));
matchMedia("(prefers-color-scheme: dark)").onchange = () => stage.show(stage.scene);"""
    return _page("Descent Lab", "", f"<script>{PLOTLY_SLOT}</script>", script)


def _packed_json(value: object) -> str:
    return packed(json.dumps(value, separators=(",", ":")).encode())


def _page(title: str, css: str, before: str, script: str) -> str:
    return Template(asset("standalone.html")).substitute(
        title=escape(title), css=asset("stage.css") + css, before=before, script=script
    )
