"""The step that the Lab's text views describe."""

from engine import Run

from ..charts.lab import step_at
from ..shell import text


def paused_step(run: Run, cursor: float | None) -> int:
    """The timeline's step, with a caption: only the charts move during playback."""
    step = step_at(run, cursor)
    text.caption("This view changes when you pause the run or move its slider.")
    return step
