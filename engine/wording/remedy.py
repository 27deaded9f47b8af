"""A Fix in words: a button's label, and a sentence."""

from typing import NamedTuple

from ..analysis import Fix
from ..support import count, format_exact, listing


class _Action(NamedTuple):
    brief: str
    full: str


def fix_label(fix: Fix) -> str:
    """The main change, in a word or two."""
    if not fix.changes.keys() & {"scaling", "optimizer"}:
        if fix.longer:
            return "more steps"
        if fix.faster:
            return "larger rate"
    return _actions(fix)[0].brief


def fix_sentence(fix: Fix) -> str:
    """Every change, and what came of them."""
    what = listing([action.full for action in _actions(fix)], most=8)
    sentence = f"{what[0].upper()}{what[1:]}: converges in {count(fix.converged_at, 'step')}."
    if fix.moves_the_optimum:
        return f"{sentence} With a penalty, this also moves the optimum; nothing else worked."
    return sentence


def _actions(fix: Fix) -> list[_Action]:
    plan, design = fix.run.plan, fix.run.problem.design
    columns = listing(design.features, 2)
    batch = "the full batch" if plan.full_batch else f"batches of {plan.batch:,}"
    if plan.decays:
        schedule = _Action("decay the rate", "decay the rate along a cosine")
    else:
        schedule = _Action("keep the rate constant", "keep the rate constant")
    scale = "centre" if fix.run.problem.scaling == "center" else "standardize"
    actions = {
        "scaling": _Action(scale, f"{scale} {columns}"),
        "optimizer": _Action(f"use {plan.method.label}", f"switch to {plan.method.label}"),
        "batch_size": _Action("larger batches", f"take {batch}"),
        "schedule": schedule,
        "tolerance": _Action("don't stop early", "turn off the stop on tolerance"),
        "changes": _Action("one rate", "remove the changes of rate"),
        "rate": _Action("change the rate", f"use rate {format_exact(plan.largest_rate)}"),
        "steps": _Action("more steps", f"run {count(plan.steps, 'step')}"),
    }
    return [action for name, action in actions.items() if name in fix.changes]
