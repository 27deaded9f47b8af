"""Table → Problem: terms, the design matrix, its scaling and spectrum, and the exact solution."""

from .design import RANK_TOLERANCE, column_norms
from .goal import NEGLIGIBLE, Goal, allowed_gap
from .problem import PROBLEM_ARGUMENTS, Problem
from .saddle import SADDLE_MODEL
from .scaling import SCALINGS, Scaler
from .spectrum import spectrum_of
from .terms import Intercept, Term

__all__ = [
    "NEGLIGIBLE",
    "PROBLEM_ARGUMENTS",
    "RANK_TOLERANCE",
    "SADDLE_MODEL",
    "SCALINGS",
    "Goal",
    "Intercept",
    "Problem",
    "Scaler",
    "Term",
    "allowed_gap",
    "column_norms",
    "spectrum_of",
]
