"""The search for the loops that give a log's digits, from the likeliest reading to the rarest."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

import numpy as np

from ..model import Problem
from ..support import report
from .fits import Fit
from .layouts import Layout, Log, rarer_scalings, usual_scalings
from .linear_loops import fit_linear_loops
from .printed_loss import has_matching_loss
from .simulated_loops import USUAL_BATCHES, fit_adaptive, fit_integers, fit_rows_in_order
from .slips import PLAIN, RIGHT_LOOPS, Loop, faulty_loops, penalised_loops

DOUBLE, SINGLE = 2e-14, 3e-8  # a step's relative rounding
FULLY_SEARCHED = 8  # layouts in which every slip is tried
SHARP = 300  # roundings
STRIDES = (10, 100, 1000, 5, 20, 50)  # steps between lines that have no counter
FEWEST_RECORDS = 3


def find_fits(problem: Problem, log: Log, rate: float | None) -> list[Fit]:
    """Every loop that fits under the first reading that any does. Empty if none."""
    layouts = ranked_layouts(problem, log)
    if len(log.checked) < FEWEST_RECORDS or not layouts:
        return []
    fits = _search([layout.in_precision(DOUBLE) for layout in layouts], rate)
    if log.counter is None and not any(_keeps_to_the_rate(fit, rate) for fit in fits):
        for stride in STRIDES:  # the lines may be many steps apart
            spaced = [
                replace(each, counts=each.counts * stride).in_precision(DOUBLE) for each in layouts
            ]
            found = _plain(spaced, rate)
            if not (found or fits):
                found = fit_linear_loops(_faulty(problem), spaced[0], rate)
            if any(_keeps_to_the_rate(fit, rate) for fit in found):
                return found
    if rate and fits and fits[0].layout.moves and not any(_settles_it(fit, rate) for fit in fits):
        fits = _mini_batches(fits[0].layout, rate) + fits  # with few digits, these mimic a mistake
    return fits or _last_resorts(problem, log, layouts, rate)


def ranked_layouts(problem: Problem, log: Log) -> list[Layout]:
    """Each order of the weights in each usual scaling. First come those that a loss confirms."""
    orders, scalings = log.orders(problem), usual_scalings(problem)
    likely = [log.layout(each, order) for each in scalings for order in orders[:2]]
    others = [log.layout(each, order) for each in scalings for order in orders[2:]]
    return sorted(likely + others, key=lambda layout: not has_matching_loss(layout))


def _faulty(problem: Problem) -> list[Loop]:
    return faulty_loops(problem.size, problem.design.intercept)


def _keeps_to_the_rate(fit: Fit, rate: float | None) -> bool:
    if not rate or fit.slip != "none":
        return True
    rows = fit.batch_size or fit.layout.problem.rows
    return any(fit.at_rate(times * rate) for times in (1, 2, rows, 2 * rows))


def _plain(layouts: Sequence[Layout], rate: float | None) -> list[Fit]:
    return [fit for layout in layouts for fit in fit_linear_loops([PLAIN], layout, rate)]


def _search(layouts: Sequence[Layout], rate: float | None) -> list[Fit]:
    fits = _plain(layouts, rate)
    searched = layouts[:FULLY_SEARCHED]
    if fits:
        searched = [fits[0].layout]
    elif confirmed := [layout for layout in searched if has_matching_loss(layout)]:
        searched = confirmed
    for done, layout in enumerate(searched):
        report(done / len(searched))
        fits += fit_linear_loops(_faulty(layout.problem), layout, rate)
        fits += filter(None, [fit_integers(layout, rate)])
        if not any(_settles_it(fit, rate) for fit in fits):
            fits += fit_linear_loops(RIGHT_LOOPS[1:], layout, rate)
        for fit_one in (fit_rows_in_order, fit_adaptive):
            if not any(_settles_it(fit, rate) for fit in fits):
                fits += filter(None, [fit_one(layout, rate)])
        if any(_settles_it(fit, rate) for fit in fits):
            break
    if fits and fits[0].layout.has_still_weight:
        # A weight that never moves says nothing of its column's units.
        found = fits[0].layout
        for layout in searched:
            if layout.columns == found.columns and layout is not found:
                fits += fit_linear_loops(_faulty(layout.problem), layout, rate)
    return fits


def _settles_it(fit: Fit, rate: float | None) -> bool:
    """Whether to stop looking for a right loop: it is one, or the digits leave no room for one."""
    is_right = fit.slip == "none" and _keeps_to_the_rate(fit, rate)
    return is_right or not fit.layout.moves or is_sharp(fit.layout)


def is_sharp(layout: Layout) -> bool:
    """Whether the path bends by so many roundings that it will not fit two unrelated loops."""
    speeds = np.diff(layout.weights, axis=0) / np.diff(layout.counts)[:, None]
    bends = abs(np.diff(speeds, axis=0)) * np.diff(layout.counts)[1:, None] / layout.tolerance[2:]
    return bool(len(bends) > 2 and np.sort(bends.max(axis=1))[-3] > SHARP)


def _mini_batches(layout: Layout, rate: float | None) -> list[Fit]:
    sizes = (size for size in USUAL_BATCHES if size < layout.problem.rows)
    fits = filter(None, (fit_rows_in_order(layout, rate, size) for size in sizes))
    return list(islice((fit for fit in fits if _keeps_to_the_rate(fit, rate)), 1))


def _last_resorts(
    problem: Problem, log: Log, layouts: Sequence[Layout], rate: float | None
) -> list[Fit]:
    """Rarer scalings, single precision, mini-batches in file order, and a penalty."""
    rarer = [
        log.layout(each, order)
        for each in rarer_scalings(problem)
        for order in log.orders(problem)[:2]
    ]
    if fits := _plain([layout.in_precision(DOUBLE) for layout in rarer], rate):
        return fits
    single = [layout.in_precision(SINGLE) for layout in layouts]
    if (single[0].tolerance > 1.5 * layouts[0].tolerance).any() and (fits := _search(single, rate)):
        return fits
    if fits := _mini_batches(single[0], rate):
        return fits
    for layout in filter(is_sharp, single[:2]):  # with few digits, a penalty explains too much
        if fits := fit_linear_loops(penalised_loops(problem.size), layout, rate):
            return fits
    return []
