"""The steps that playback shows, and its pace."""

import numpy as np

from engine import Run
from engine.descent import History

from ..stage.scene import Array, Json, Timeline
from .style import axis

FRAMES = 480
IDLE_SECONDS = 0.8
NEIGHBOURS = 20  # on each side of the cursor, so that stepping rarely waits for the server
LINEAR_FRACTION = 0.3  # of the pace of playback; the rest is logarithmic
SHORTEST_LOG_AXIS = 10  # in steps; a shorter run is drawn on a linear axis
FEW_STEPS = 5  # up to this many, each has a tick


def frames_of(run: Run, cursor: float | None = None, most: int = FRAMES) -> History:
    """The steps to play: a selection from the whole run, and every step near the cursor."""
    frames = run.history.thinned(most)
    if cursor is None or cursor >= run.steps:
        return frames
    first, last = max(int(cursor) - NEIGHBOURS, 0), min(int(cursor) + NEIGHBOURS, run.steps)
    return frames.merged(run.replay(np.arange(first, last + 1)))


def paced(steps: Array) -> Array:
    """Seconds into playback. Mostly logarithmic, so that the first steps are seen."""
    last = max(steps[-1], 1)
    seconds = min(0.5 * last, 5 + 2 * np.log10(last))
    logarithmic = np.log1p(steps / 2) / np.log1p(last / 2)
    return seconds * ((1 - LINEAR_FRACTION) * logarithmic + LINEAR_FRACTION * steps / last)


def step_timeline(
    steps: Array,
    cursor: float | None,
    per_epoch: int = 1,
    exact: bool = False,
    settled_at: int | None = None,
) -> Timeline:
    """A frame for each of these steps. Playback hurries once the run is well past `settled_at`."""
    total = f"{steps[-1]:,}"
    labels = [f"step {step:,} of {total}" for step in steps.tolist()]
    if per_epoch > 1:
        epochs = (steps / per_epoch).tolist()
        labels = [
            f"{label} · epoch {epoch:,.2f}" for label, epoch in zip(labels, epochs, strict=True)
        ]
    times = paced(steps)
    if settled_at is not None and (matter := max(2 * settled_at, 4)) < steps[-1]:
        times = paced(np.minimum(steps, matter)) + IDLE_SECONDS * times / times[-1]
    return Timeline("Step", steps, times, labels, cursor, exact)


def last_reached(own: Array, frames: Array) -> Array:
    """For each frame, the last of a trail's own points that it has reached."""
    return np.searchsorted(own, frames, side="right") - 1


class StepAxis:
    """A horizontal axis of steps. On a log axis, step 0 stands a little left of the first."""

    def __init__(self, last: float, log: bool, title: str = "Step", first: float = 1) -> None:
        self.log, self.last, self.title = log and last > SHORTEST_LOG_AXIS * first, last or 1, title
        self.zero = 0.35 * first if self.log else 0
        self.ends = np.array([self.zero, self.last])

    def place(self, steps: Array) -> Array:
        """Where on this axis to draw these steps."""
        return np.maximum(steps, self.zero) if self.log else steps

    @property
    def settings(self) -> Json:
        """The axis, for Plotly's layout."""
        if not self.log:
            whole: Json = {"dtick": 1} if self.last <= FEW_STEPS else {}
            return axis(self.title, (-0.03 * self.last, 1.04 * self.last), **whole)
        low, high = int(np.ceil(np.log10(self.zero) + 0.4)), int(np.log10(self.last))
        ticks = [10.0**power for power in range(low, high + 1, 1 + (high - low) // 7)]
        names = list(map(_short, ticks))
        room = (self.last / self.zero) ** 0.035
        span = (self.zero / room, self.last * room)
        return axis(
            f"{self.title} (log)", span, True, tickvals=[self.zero, *ticks], ticktext=["0", *names]
        )


def _short(steps: float) -> str:
    if steps >= 1e6:
        return f"{steps / 1e6:g}M"
    return f"{steps / 1e3:g}k" if steps >= 1e3 else f"{steps:g}"
