"""Problem → Run: the plan, schedules, gradient sources, the compiled loop and its history."""

from .conventions import LOSSES, SCHEDULES
from .driver import Driver
from .history import History, milestones
from .inspection import Step, inspect_step, next_updates
from .kernel import SHRUNK_SO_FAR
from .plan import PLAN_ARGUMENTS, RATE, RUN_SETTINGS, Plan, steps_per_epoch
from .run import Run, descend, execute
from .saddle import OUTCOMES, SaddleRun, saddle_runs
from .shuffling import shuffle

__all__ = [
    "LOSSES",
    "OUTCOMES",
    "PLAN_ARGUMENTS",
    "RATE",
    "RUN_SETTINGS",
    "SCHEDULES",
    "SHRUNK_SO_FAR",
    "Driver",
    "History",
    "Plan",
    "Run",
    "SaddleRun",
    "Step",
    "descend",
    "execute",
    "inspect_step",
    "milestones",
    "next_updates",
    "saddle_runs",
    "shuffle",
    "steps_per_epoch",
]
