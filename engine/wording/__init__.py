"""Findings → whole sentences."""

from .final_weights import check_run
from .headline import guard_shrinks, headline_of

__all__ = ["check_run", "guard_shrinks", "headline_of"]
