"""Run → findings: theory, verdict, fix and rate search. Findings are values, never sentences."""

from .causes import dependent_columns, find_causes
from .convergence import converged_at, weight_misses
from .fix import Remedy, find_remedy
from .forecast import Forecast, at_best
from .rate_search import COARSE_TRIALS, FINE_TRIALS, Trial, sweep, sweep_plan, tune, tuned_rate
from .scalings import FAIR_SHARE, compare_scalings, fair_run, morph_runs
from .stability import (
    SafeRate,
    felt_condition_number,
    plain_limit,
    rate_limit,
    rate_range,
    safe_rate,
)
from .verdict import ILL_CONDITIONED, Verdict, at_rest, judge, no_rate_gets_there

__all__ = [
    "COARSE_TRIALS",
    "FAIR_SHARE",
    "FINE_TRIALS",
    "ILL_CONDITIONED",
    "Forecast",
    "Remedy",
    "SafeRate",
    "Trial",
    "Verdict",
    "at_best",
    "at_rest",
    "compare_scalings",
    "converged_at",
    "dependent_columns",
    "fair_run",
    "felt_condition_number",
    "find_causes",
    "find_remedy",
    "judge",
    "morph_runs",
    "no_rate_gets_there",
    "plain_limit",
    "rate_limit",
    "rate_range",
    "safe_rate",
    "sweep",
    "sweep_plan",
    "tune",
    "tuned_rate",
    "weight_misses",
]
