"""Run → findings: theory, verdict, fix and rate search. Findings are values, never sentences."""

from .causes import (
    Cause,
    ColumnSize,
    FarFromZero,
    NearCopy,
    NearSum,
    UnequalSizes,
    dependent_columns,
    find_causes,
)
from .convergence import converged_at, weight_misses
from .directions import error_by_direction
from .final_weights import Comparison, Matches, NotFinite, Slipped, Unexplained, compare_weights
from .fix import Fix, find_fix
from .races import rank, run_entrant, work_until
from .rate_search import COARSE_TRIALS, FINE_TRIALS, Trial, sweep, sweep_rates, tune, tuned_rate
from .scalings import FAIR_FRACTION, compare_scalings, fair_run, morph_runs
from .survey import RateSurvey
from .theory import ILL_CONDITIONED, SafeRate, Theory
from .verdict import Verdict, at_rest, judge

__all__ = [
    "COARSE_TRIALS",
    "FAIR_FRACTION",
    "FINE_TRIALS",
    "ILL_CONDITIONED",
    "Cause",
    "ColumnSize",
    "Comparison",
    "FarFromZero",
    "Fix",
    "Matches",
    "NearCopy",
    "NearSum",
    "NotFinite",
    "RateSurvey",
    "SafeRate",
    "Slipped",
    "Theory",
    "Trial",
    "UnequalSizes",
    "Unexplained",
    "Verdict",
    "at_rest",
    "compare_scalings",
    "compare_weights",
    "converged_at",
    "dependent_columns",
    "error_by_direction",
    "fair_run",
    "find_causes",
    "find_fix",
    "judge",
    "morph_runs",
    "rank",
    "run_entrant",
    "sweep",
    "sweep_rates",
    "tune",
    "tuned_rate",
    "weight_misses",
    "work_until",
]
