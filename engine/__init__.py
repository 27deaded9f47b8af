"""Gradient descent on a table: read, pose, run, diagnose. See docs/api.md."""

from .analysis import Trial, Verdict, sweep, tune
from .descent import Run, descend
from .diagnosis import Diagnosis, diagnose
from .errors import InputError
from .loop_review import Review, review
from .model import Problem
from .reading import read_table
from .support import watching
from .table import Reading, Table

__all__ = [
    "Diagnosis",
    "InputError",
    "Problem",
    "Reading",
    "Review",
    "Run",
    "Table",
    "Trial",
    "Verdict",
    "descend",
    "diagnose",
    "read_table",
    "review",
    "sweep",
    "tune",
    "watching",
]
