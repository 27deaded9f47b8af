"""One step opened up: the rows it used, and every number in the rule's formula."""

from dataclasses import dataclass
from inspect import signature
from typing import Any

import numpy as np

from ..support import Floats, Ints, may_overflow
from .history import History
from .kernel import GRADIENT, SQUARES, VELOCITY
from .plan import Plan
from .run import Run
from .shuffling import shuffled_epochs


@dataclass(frozen=True)
class InspectedStep:
    """The update that leads to step `number`. All is in working units."""

    number: int
    epoch: int  # from 1
    rows: Ints  # positions among the training rows
    before: Floats
    after: Floats
    terms: dict[str, Floats]  # by the names in the rule's formula, one value for each weight


def inspect_step(run: Run, number: int) -> InspectedStep:
    """Open up the update that leads to step `number`, from 1."""
    plan = run.plan
    pair = run.replay([number - 1, number])
    epoch, batch = divmod(number - 1, plan.steps_per_epoch)
    rows = np.arange(batch * plan.batch, min((batch + 1) * plan.batch, plan.rows))
    if plan.shuffled:
        rows = shuffled_epochs(plan.seed, plan.rows, epoch, 1)[rows].astype(np.int64)
    terms = _terms(plan, pair.states[0], number)
    return InspectedStep(
        number,
        epoch + 1,
        rows,
        pair.weights[0],
        pair.weights[1],
        {name: np.broadcast_to(value, plan.size) for name, value in terms.items()},
    )


def next_updates(plan: Plan, history: History) -> Floats:
    """What the step after each of these subtracts from the weights."""
    pairs = zip(history.states, history.steps.tolist(), strict=True)
    return np.array([_terms(plan, state, step + 1)["update"] for state, step in pairs])


@may_overflow
def _terms(plan: Plan, state: Floats, t: int) -> dict[str, Any]:
    rate = plan.rates * plan.decay(np.array([t]))
    inputs = (
        state[GRADIENT],
        rate,
        state[VELOCITY],
        state[SQUARES],
        *plan.method.rule.constants(t, plan.hyper_values),
    )
    update, m, v = plan.method.rule.update(*inputs)
    named = dict(zip(signature(plan.method.rule.update).parameters, inputs, strict=True))
    return named | {
        "t": t,
        "m₀": state[VELOCITY],
        "v₀": state[SQUARES],
        "m": m,
        "v": v,
        "update": update,
    }
