"""The rates at which a run stops being stable."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..descent import Plan
from ..model import Problem, column_norms, spectrum_of
from ..support import may_overflow


class SafeRate(NamedTuple):
    rate: float
    line: int  # of the row that sets it


@may_overflow
def plain_limit(problem: Problem, plan: Plan) -> float:
    """2/λmax: the limit of plain descent along the average gradient of this plan's batches."""
    if plan.rule.source == "newton":
        return 2.0
    return float(min(2 / np.float64(plan.gradient_scale * problem.spectrum.steepest), 1e290))


def rate_limit(problem: Problem, plan: Plan) -> float | None:
    """The largest stable full-batch rate, for a rule that has one."""
    if plan.rule.limit is None:
        return None
    full = replace(plan, batch_size=None)
    return plain_limit(problem, full) * plan.limit_factor


@may_overflow
def safe_rate(problem: Problem, plan: Plan) -> SafeRate:
    """Up to this rate, no batch's plain step can take the weights further from that batch's fit."""
    inputs = problem.working_rows[:, :-1]
    lengths = np.einsum("ij,ij->i", inputs, inputs)
    row = int(lengths.argmax())
    rate = 2 / (plan.gradient_scale * plan.rows * lengths[row])
    return SafeRate(float(min(rate, 1e290)), problem.design.lines[row])


def felt_condition_number(problem: Problem, plan: Plan) -> float:
    """As the rule feels it: adaptive rules undo the columns' sizes, and Newton's undoes it all."""
    if plan.rule.source == "newton":
        return 1.0
    if plan.rule.adaptive:
        unit_columns = problem.root / column_norms(problem.root)
        return spectrum_of(unit_columns, problem.design.rank).condition_number
    return problem.spectrum.condition_number


def rate_range(problem: Problem, plan: Plan) -> tuple[float, float]:
    """From a rate that is far too small to the largest that can be of use."""
    if plan.rule.adaptive:
        distance = float(abs(problem.offset(plan.start_weights)).max())
        top = 30 * min(max(distance, 1e-200) if distance else 1.0, 1e200)
        return top * 1e-7, top
    top = plain_limit(problem, plan) * plan.limit_factor
    return top * 1e-5, top
