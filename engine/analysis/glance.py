"""What can be said of a log that shows no path: final weights alone, or losses alone."""

import math
from dataclasses import dataclass

from ..descent import LOSSES
from ..errors import InputError
from ..model import Problem
from ..support import count, listing
from .blow_up import BlowUp, find_blow_up
from .layouts import LOSS, Layout, Log
from .loop_search import ranked_layouts

AT_THE_FLOOR = 1e-3  # relative
LEVEL = 1e-4  # relative change between the last two losses


@dataclass(frozen=True)
class FinalWeights:
    """`optimum_in` is the reading under which they are close to least squares, if any."""

    mse: float
    optimum_in: Layout | None


@dataclass(frozen=True)
class Losses:
    """`floor_of` is a convention under which the last one is the least possible."""

    first: float
    last: float
    rises: bool
    level: bool
    floor_of: str | None


@dataclass(frozen=True)
class NoNumbers:
    """It is NaN or has overflowed from the first line."""


Glance = FinalWeights | Losses | NoNumbers | BlowUp


def glance_at(problem: Problem, log: Log, rate: float | None) -> Glance:
    """Raises InputError if the numbers are neither."""
    if not log.finite:
        return NoNumbers()
    layouts = [each for each in ranked_layouts(problem, log) if len(each.columns) == problem.size]
    if layouts and (blow_up := find_blow_up(problem, log, rate)):
        return blow_up
    if layouts:
        at_optimum = (each for each in layouts if each.problem.is_close(each.weights[-1]))
        return FinalWeights(float(problem.mse(layouts[0].weights[-1])), next(at_optimum, None))
    named = [j for j in log.varying if LOSS.search(log.column(j).label)]
    if log.finite < 2 or not (named or len(log.varying) == 1):
        raise InputError(
            f"Each line has {count(len(log.varying), 'number')} to follow, but the model has "
            f"{count(problem.size, 'weight')}: {listing(problem.design.names, 6)}. "
            "Choose the columns that your loop uses, or print every weight."
        )
    values = log.column((named or log.varying)[0]).values[: log.finite]
    floors = {name: problem.floor * each.value_scale(problem.rows) for name, each in LOSSES.items()}
    at_floor = (
        name
        for name, floor in floors.items()
        if math.isclose(values[-1], floor, rel_tol=AT_THE_FLOOR)
    )
    return Losses(
        values[0],
        values[-1],
        rises=bool(values[-1] > values[0] or log.finite < len(log.counts)),
        level=math.isclose(values[-1], values[-2], rel_tol=LEVEL),
        floor_of=next(at_floor, None),
    )
