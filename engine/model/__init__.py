"""Table → Problem: terms, the design matrix, its scaling and spectrum, and the exact solution."""

from .design import RANK_TOLERANCE, Design, column_norms
from .features import CATEGORY, read_feature
from .formulas import FORMULA_TOKEN, parse_formula
from .goal import NEGLIGIBLE, Goal, allowed_gap
from .problem import PROBLEM_ARGUMENTS, Problem
from .saddle import SADDLE_MODEL
from .scaling import SCALINGS, Scaler
from .spectrum import spectrum_of
from .terms import Intercept, Power, Term, level_name

__all__ = [
    "CATEGORY",
    "FORMULA_TOKEN",
    "NEGLIGIBLE",
    "PROBLEM_ARGUMENTS",
    "RANK_TOLERANCE",
    "SADDLE_MODEL",
    "SCALINGS",
    "Design",
    "Goal",
    "Intercept",
    "Power",
    "Problem",
    "Scaler",
    "Term",
    "allowed_gap",
    "column_norms",
    "level_name",
    "parse_formula",
    "read_feature",
    "spectrum_of",
]
