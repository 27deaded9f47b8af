"""Gradient descent on a table: read, pose, run, diagnose. See docs/api.md."""

from .diagnosis import Diagnosis, diagnose
from .errors import InputError
from .problem import Problem
from .progress import watching
from .reading import read_table
from .run import Run, descend
from .sweeping import Trial, sweep, tune
from .table import Reading, Table
from .verdict import Verdict

__all__ = [
    "Diagnosis",
    "InputError",
    "Problem",
    "Reading",
    "Run",
    "Table",
    "Trial",
    "Verdict",
    "descend",
    "diagnose",
    "read_table",
    "sweep",
    "tune",
    "watching",
]
