"""Run → findings: theory, verdict, fix and rate search. Findings are values, never sentences."""

from .blow_up import BlowUp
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
from .directions import error_by_direction
from .evidence import (
    AtRest,
    Bouncing,
    Converged,
    Diverged,
    Evidence,
    FurtherOff,
    Hovering,
    OnItsWay,
    Overshot,
    RateRanOut,
    Stalled,
    find_evidence,
)
from .final_weights import Comparison, Matches, NotFinite, Slipped, Unexplained, compare_weights
from .fix import Fix, find_fix
from .glance import FinalWeights, Glance, Losses, NoNumbers, glance_at
from .layouts import log_of
from .loop_findings import Departure, LoopFindings, examine
from .loop_search import is_sharp
from .overfitting import WORSE, Alternative, Overfit, best_held_out, find_overfit
from .races import rank, run_entrant, work_until
from .rate_map import MomentumMap, beta_name, momentum_map, rough_steps
from .rate_search import best_trial, sweep, sweep_rates, tune, tuned_rate
from .saddle_rate import fitting_saddle_rate
from .scalings import FAIR_FRACTION, compare_scalings, fair_run, morph_runs
from .stalling import Stall
from .survey import RateSurvey
from .theory import ILL_CONDITIONED, SafeRate, Theory
from .verdict import Trial, Verdict, judge
from .weight_order import weights_by_cost

__all__ = [
    "FAIR_FRACTION",
    "ILL_CONDITIONED",
    "WORSE",
    "Alternative",
    "AtRest",
    "BlowUp",
    "Bouncing",
    "Cause",
    "ColumnSize",
    "Comparison",
    "Converged",
    "Departure",
    "Diverged",
    "Evidence",
    "FarFromZero",
    "FinalWeights",
    "Fix",
    "FurtherOff",
    "Glance",
    "Hovering",
    "LoopFindings",
    "Losses",
    "Matches",
    "MomentumMap",
    "NearCopy",
    "NearSum",
    "NoNumbers",
    "NotFinite",
    "OnItsWay",
    "Overfit",
    "Overshot",
    "RateRanOut",
    "RateSurvey",
    "SafeRate",
    "Slipped",
    "Stall",
    "Stalled",
    "Theory",
    "Trial",
    "UnequalSizes",
    "Unexplained",
    "Verdict",
    "best_held_out",
    "best_trial",
    "beta_name",
    "compare_scalings",
    "compare_weights",
    "dependent_columns",
    "error_by_direction",
    "examine",
    "fair_run",
    "find_causes",
    "find_evidence",
    "find_fix",
    "find_overfit",
    "fitting_saddle_rate",
    "glance_at",
    "is_sharp",
    "judge",
    "log_of",
    "momentum_map",
    "morph_runs",
    "rank",
    "rough_steps",
    "run_entrant",
    "sweep",
    "sweep_rates",
    "tune",
    "tuned_rate",
    "weights_by_cost",
    "work_until",
]
