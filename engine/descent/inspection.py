"""One step opened up: the rows it used, and every number in the rule's formula."""

from dataclasses import dataclass
from inspect import signature
from typing import Any

import numpy as np

from ..support import Floats, Ints, may_overflow
from .history import History
from .kernel import GRADIENT, SQUARES, VELOCITY
from .losses import LOSSES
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
    terms = _terms(run, pair.states[0], number)
    return InspectedStep(
        number,
        epoch + 1,
        rows,
        pair.weights[0],
        pair.weights[1],
        {name: np.broadcast_to(value, plan.size) for name, value in terms.items()},
    )


def next_updates(run: Run, history: History) -> Floats:
    """What the step after each of these subtracts from the weights."""
    pairs = zip(history.states, history.steps.tolist(), strict=True)
    return np.array([_terms(run, state, step + 1)["update"] for state, step in pairs])


@may_overflow
def _terms(run: Run, state: Floats, t: int) -> dict[str, Any]:
    plan, rule = run.plan, run.plan.method.rule
    g, m, v = state[[GRADIENT, VELOCITY, SQUARES]]  # copies, which steering may change
    feed = plan.method.source.feed(run.problem, LOSSES[plan.loss], plan.full_batch)
    step = feed.steer(feed.inputs, feed.loss.gradient_scale(plan.rows), g, m, v, plan.size)
    inputs = (
        g,
        plan.rates * plan.decay(np.array([t])),
        m,
        v,
        *rule.constants(t, plan.hyper_values),
    )
    update, m, v = rule.update(*inputs)
    named = dict(zip(signature(rule.update).parameters, inputs, strict=True))
    before = {"g": state[GRADIENT], "m₀": state[VELOCITY], "v₀": state[SQUARES]}
    return named | before | {"t": t, "step": step, "m": m, "v": v, "update": update}
