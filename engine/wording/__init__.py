"""Findings → whole sentences."""

from .comparison import Answer, comparison_answer
from .headline import headline_of
from .loops import glance_sentences, loop_details, loop_lead, settings_lead, words_for
from .overfitting import Offer, fix_overfits_sentence, offer_of, overfit_sentence
from .rates import (
    forecast_paragraph,
    guard_paragraph,
    map_summary,
    race_summary,
    rate_paragraph,
    sweep_summary,
)
from .remedy import fix_label, fix_sentence
from .valley import cause_sentence, many_optima_paragraph, shape_paragraph

__all__ = [
    "Answer",
    "Offer",
    "cause_sentence",
    "comparison_answer",
    "fix_label",
    "fix_overfits_sentence",
    "fix_sentence",
    "forecast_paragraph",
    "glance_sentences",
    "guard_paragraph",
    "headline_of",
    "loop_details",
    "loop_lead",
    "many_optima_paragraph",
    "map_summary",
    "offer_of",
    "overfit_sentence",
    "race_summary",
    "rate_paragraph",
    "settings_lead",
    "shape_paragraph",
    "sweep_summary",
    "words_for",
]
