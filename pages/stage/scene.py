"""What the stage draws, and its form as JSON."""

import json
from base64 import b64encode
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, is_dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

Json = dict[str, Any]
Array = NDArray[Any]


@dataclass(frozen=True)
class Mark:
    """Points or lines that the stage paints itself, so that a new run rarely troubles Plotly.

    A trail is one path, bold up to the frame's point. For the other kinds, `x` and `y` hold a row
    of points for each frame, or one row for all.
    """

    kind: Literal["trail", "line", "dots", "arrow", "text"]
    x: Array
    y: Array
    color: str
    width: float = 2
    upto: Array | None = None  # a trail's last point in each frame, if not the frame's number
    fill: str = ""  # a colour, or "page" for the background's
    text: Sequence[str] = ()
    tip: str = ""  # under the pointer, with the nearest point's {x}, {y} and number {n}
    numbers: Array | None = None

    @property
    def moves(self) -> bool:
        """Whether it differs from one frame to the next."""
        return self.kind == "trail" or max(self.x.ndim, self.y.ndim) == 2


@dataclass(frozen=True)
class Key:
    """An entry of the legend."""

    label: str
    color: str
    mark: Literal["line", "dash", "dot", "star", "ring", "cross"] = "line"


@dataclass(frozen=True)
class Option:
    """A small control under a figure: a list with `choices`, otherwise a tick box."""

    name: str
    label: str
    value: str | bool
    choices: Mapping[str, str] | None = None


@dataclass(frozen=True)
class Figure:
    """`data` and `layout` are Plotly's. All the other text is plain."""

    title: str
    alt: str
    data: Sequence[Json]
    layout: Json
    marks: Sequence[Mark] = ()
    legend: Sequence[Key] = ()
    note: str = ""
    options: Sequence[Option] = ()
    pointer: Literal["zoom", "click", "scrub"] = "zoom"  # "scrub": x is the timeline's value


@dataclass(frozen=True)
class Timeline:
    """The frames of a scene: the value, time and label of each."""

    name: str
    values: Array  # ascending
    times: Array  # the second at which each frame is reached in playback
    labels: Sequence[str]
    cursor: float | None = None  # None: the last frame
    exact: bool = False  # the page can supply any whole value in between, and follows the cursor
    tween: bool = True
    action: str = ""  # the label of a button that sends the current value to the page


@dataclass(frozen=True)
class Series:
    """A cell of the readout that changes with the frame."""

    values: Array | Sequence[str]
    digits: int = 4
    suffix: str = ""


@dataclass(frozen=True)
class Scene:
    """Figures and a table of numbers that play together on one timeline."""

    id: str  # while it stays the same, so does the place on the timeline
    figures: Sequence[Figure]
    timeline: Timeline | None = None
    readout: Sequence[Sequence[str | Series]] = field(default_factory=list)  # first row: headings
    follows: bool = False  # has no transport, and moves with the page's first stage
    turns_pages: bool = False  # arrows and page keys go to the page, not the timeline
    large: bool = False


def to_json(scene: Scene) -> str:
    """The scene as stage.js reads it, with arrays packed in base64."""
    # What stands still goes as text, so the browser sees at once when it need not be redrawn.
    figures = []
    for figure in scene.figures:
        rest = dict(vars(figure))
        plot = _dumps({"data": rest.pop("data"), "layout": rest.pop("layout")})
        still = _dumps([mark for mark in figure.marks if not mark.moves])
        moving = [mark for mark in figure.marks if mark.moves]
        figures.append(rest | {"plot": plot, "still": still, "marks": moving})
    return _dumps(vars(scene) | {"figures": figures})


def _dumps(value: Any) -> str:
    return json.dumps(value, default=_encode, separators=(",", ":"))


def _encode(value: Any) -> Any:
    if is_dataclass(value):
        return vars(value)
    if isinstance(value, np.generic):
        return value.item()
    with np.errstate(over="ignore"):
        single = value.astype("<f4")
    packed = single if np.array_equal(single, value, equal_nan=True) else value.astype("<f8")
    columns = value.shape[1] if value.ndim == 2 else 0
    return {
        "floats": b64encode(packed.tobytes()).decode(),
        "size": packed.itemsize,
        "columns": columns,
    }
