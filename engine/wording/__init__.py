"""Findings → whole sentences."""

from .comparison import Answer, comparison_answer
from .headline import headline_of
from .rates import forecast_paragraph, guard_paragraph, rate_paragraph, sweep_summary
from .remedy import fix_label, fix_sentence
from .valley import cause_sentence, many_optima_paragraph, shape_paragraph

__all__ = [
    "Answer",
    "cause_sentence",
    "comparison_answer",
    "fix_label",
    "fix_sentence",
    "forecast_paragraph",
    "guard_paragraph",
    "headline_of",
    "many_optima_paragraph",
    "rate_paragraph",
    "shape_paragraph",
    "sweep_summary",
]
