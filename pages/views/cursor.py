"""The step that the Lab's text views describe."""

from engine import Run

from ..charts.lab import step_at
from ..shell import text


def paused_step(run: Run, cursor: float | None) -> int:
    """The timeline's step, and a line that says so: only the charts move during playback."""
    step = step_at(run, cursor)
    text.caption(f"At step {step:,}. While the run plays this view waits, and it follows on pause.")
    return step
