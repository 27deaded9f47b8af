"""What the stage draws, and its form as JSON."""

import json
from base64 import b64encode
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, is_dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

Json = dict[str, Any]
Array = NDArray[Any]
MarkKind = Literal[
    "trail", "line", "dots", "star", "ring", "arrow", "exit", "text", "label", "note"
]


@dataclass(frozen=True)
class Mark:
    """Points, lines or words that the stage paints itself, so a new run rarely troubles Plotly.

    A trail is one path, bold up to the frame's point. For the other kinds, `x` and `y` hold a row
    of points for each frame, or one row for all. A label or a note stands beside its point, where
    there is room; labels are placed first. An arrow shows a direction; an exit, a way out.
    """

    kind: MarkKind
    x: Array
    y: Array
    color: str  # or "page" for the background's, or "ink" for the text's
    width: float = 2
    upto: Array | None = None  # a trail's last point in each frame, if not the frame's number
    fill: str = ""  # a colour, or "page"
    text: Sequence[str] = ()  # a label's lines, with its point's {x}, {y} and number {n}
    tip: str = ""  # the same, under the pointer, for the nearest point
    numbers: Array | None = None  # {n} of each point, or of a label in each frame
    dashed: bool = False
    since: int = 0  # the first frame that shows it

    @property
    def moves(self) -> bool:
        """Whether it is painted anew in each frame, over the marks that are not."""
        on_top = self.kind in ("trail", "star", "ring", "label", "note") or self.since > 0
        return on_top or max(self.x.ndim, self.y.ndim) == 2


@dataclass(frozen=True)
class Key:
    """An entry of the legend."""

    label: str
    color: str
    mark: Literal["line", "dash", "dot", "ring"] = "line"


@dataclass(frozen=True)
class Option:
    """A control in a figure's menu: a list with `choices`, otherwise a tick box."""

    name: str
    label: str
    value: str | bool
    choices: Mapping[str, str] | None = None
    in_view: bool = False  # beside the title, not in the menu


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
    # "click" also lets a ring be dragged. With "scrub", x is the timeline's value.
    pointer: Literal["zoom", "click", "scrub"] = "zoom"
    inset: Sequence[Mark] = ()  # a magnified view, which the menu offers
    prelude: Sequence[Mark] = ()  # with frames of their own, shown alone before a run plays itself


@dataclass(frozen=True)
class Timeline:
    """The frames of a scene: the value, time and label of each."""

    name: str
    values: Array  # ascending
    times: Array  # the second at which each frame is reached in playback
    labels: Sequence[str]
    cursor: float | None = None  # None: the last frame
    exact: bool = False  # the page can supply any whole value in between, and follows the cursor
    tween: bool = True  # marks glide from one frame to the next
    action: str = ""  # the label of a button that sends the current value to the page
    flags: Sequence[tuple[float, str]] = ()  # the time and title of each mark on it


@dataclass(frozen=True)
class Series:
    """A cell of the readout that changes with the frame."""

    values: Array | Sequence[str]
    digits: int = 4


@dataclass(frozen=True)
class Bar:
    """A cell of the readout that shows a weight on its way. All are fractions of the cell."""

    positions: Array  # in each frame
    start: float
    goal: float


@dataclass(frozen=True)
class Heading:
    """A verdict above the figures."""

    word: str
    color: str
    lead: str
    rest: str


@dataclass(frozen=True)
class Dial:
    """The slider for the rate. A `Family` with the same id can answer a drag at once."""

    id: str
    rates: Array  # ascending: the slider's stops
    texts: Sequence[str]
    rate: float
    text: str
    can_change_midway: bool = False
    changes: Sequence[tuple[int, float, str]] = ()  # in mid-run: after which step, to which rate
    previews: bool = True  # whether the family's scenes may stand in for this one


Cell = str | Series | Bar


@dataclass(frozen=True)
class Scene:
    """Figures and a table of numbers that play together on one timeline."""

    id: str  # while it stays the same, so does the place on the timeline
    figures: Sequence[Figure]
    timeline: Timeline | None = None
    readout: Sequence[Sequence[Cell]] = field(default_factory=list)  # headings first, unless bars
    follows: bool = False  # has no transport, and moves with the page's first stage
    turns_pages: bool = False  # arrows and page keys go to the page, not the timeline
    large: bool = False  # for a projector
    hero: int | None = None  # the figure that is drawn large, with the others beside it
    heading: Heading | None = None
    dial: Dial | None = None
    plays_itself: bool = False  # once, unless the visitor prefers reduced motion


@dataclass(frozen=True)
class Family:
    """For each stop of a dial, a finished run's verdict and, if they were wanted, its scene."""

    id: str
    words: Sequence[str]
    colors: Sequence[str]
    scenes: Sequence[Scene] = ()


def to_json(scene: Scene) -> str:
    """The scene as stage.js reads it, with arrays packed in base64."""
    return _dumps(_plain(scene, lambda text: text))


def family_json(family: Family) -> str:
    """The same for a family. What its scenes have in common is written once."""
    shared: dict[str, int] = {}
    scenes = [
        _plain(scene, lambda text: shared.setdefault(text, len(shared))) for scene in family.scenes
    ]
    # Each scene stays text until it is shown, so that a family arrives without a stutter.
    return _dumps(
        {"family": vars(family) | {"scenes": list(map(_dumps, scenes)), "shared": list(shared)}}
    )


def _plain(scene: Scene, keep: Callable[[str], object]) -> Json:
    # What stands still goes as text, so the browser sees at once when it need not be redrawn.
    figures = []
    for figure in scene.figures:
        rest = dict(vars(figure))
        plot = _dumps({"data": rest.pop("data"), "layout": rest.pop("layout")})
        still = _dumps([mark for mark in figure.marks if not mark.moves])
        moving = [mark for mark in figure.marks if mark.moves]
        figures.append(rest | {"plot": keep(plot), "still": keep(still), "marks": moving})
    return vars(scene) | {"figures": figures}


def _dumps(value: Any) -> str:
    return json.dumps(value, default=_encode, separators=(",", ":"))


def _encode(value: Any) -> Any:
    if isinstance(value, Mark):  # there are many, so their empty fields are left out
        return {
            name: each for name, each in vars(value).items() if isinstance(each, np.ndarray) or each
        }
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
