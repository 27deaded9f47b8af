"""Overfitting, and what avoids it, in sentences."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from ..analysis import Alternative, Overfit
from ..descent import PLAN_ARGUMENTS
from ..model import PROBLEM_ARGUMENTS
from ..support import format_distinct, format_exact, format_number, listing


class Offer(NamedTuple):
    """An alternative as a page offers it."""

    changes: Mapping[str, Any]
    label: str
    sentence: str


def overfit_sentence(overfit: Overfit) -> str:
    """What converging costs on rows that it has not seen."""
    at_optimum, best = format_distinct(overfit.at_optimum, overfit.alternatives[0].held_out_mse)
    return (
        f"Converging overfits: the held-out MSE is {at_optimum} at the optimum, and can be {best}."
    )


def offer_of(alternative: Alternative) -> Offer:
    """A button's label, and a sentence."""
    changes, mse = alternative.changes, format_number(alternative.held_out_mse, 3)
    if "ridge" not in changes:
        stop = f"Stop at step {changes['steps']:,}"
        return Offer(changes, stop, f"{stop}: held-out MSE {mse}.")
    ridge = f"Use ridge λ = {format_exact(changes['ridge'])}"
    others = [
        (PROBLEM_ARGUMENTS | PLAN_ARGUMENTS)[name].label.lower()
        for name in changes
        if name not in ("ridge", "rate")
    ]
    converging = listing(["rate", *others], most=8)
    return Offer(
        changes, ridge, f"{ridge}, with the {converging} set to converge: held-out MSE {mse}."
    )


def fix_overfits_sentence(before: float, after: float) -> str:
    """For a Fix whose held-out MSE is worse."""
    now, then = format_distinct(before, after)
    return f"But it overfits: the held-out MSE rises from {now} to {then}."
