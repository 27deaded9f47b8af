"""Problem → Run: the plan, schedules, gradient sources, the compiled loop and its history."""

from .history import History, milestones
from .inspection import InspectedStep, inspect_step, next_updates
from .ledger import PARTS
from .losses import LOSSES
from .methods import METHODS, Method
from .plan import PLAN_ARGUMENTS, RUN_SETTINGS, Plan, Setup, steps_per_epoch
from .precompiling import precompile
from .rate_changes import RATE, RateChange
from .run import Run, descend, execute, weights_after
from .saddle import OUTCOMES, SaddleRun, saddle_runs
from .schedules import SCHEDULES
from .sequential import run_sequentially
from .shuffling import shuffle
from .trajectory import Trajectory
from .waterfall import SHRUNK, rows_shrunk_at

__all__ = [
    "LOSSES",
    "METHODS",
    "OUTCOMES",
    "PARTS",
    "PLAN_ARGUMENTS",
    "RATE",
    "RUN_SETTINGS",
    "SCHEDULES",
    "SHRUNK",
    "History",
    "InspectedStep",
    "Method",
    "Plan",
    "RateChange",
    "Run",
    "SaddleRun",
    "Setup",
    "Trajectory",
    "descend",
    "execute",
    "inspect_step",
    "milestones",
    "next_updates",
    "precompile",
    "rows_shrunk_at",
    "run_sequentially",
    "saddle_runs",
    "shuffle",
    "steps_per_epoch",
    "weights_after",
]
