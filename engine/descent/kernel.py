"""The one compiled loop. It takes every step of every run:

    g = the source's gradient over the step's rows
    w = w − update(g, rate × decay, m, v)

It is compiled once for each pair of a rule and a source.
"""

import math
from collections.abc import Callable
from functools import cache
from inspect import getmodule, getsource
from threading import Lock
from typing import Any, NamedTuple

import numpy as np

from ..limits import MAX_WEIGHTS
from ..model import Goal, allowed_gap
from ..rules import Update
from ..support import Compiled, Floats, Ints, inlined
from ..support.compiling import pasted
from . import intrinsics, lanes
from .intrinsics import stack_floats
from .lanes import LANES, groups_in, in_lanes
from .plan import Plan
from .shuffling import Order
from .sources import Batch, Feed, row_at
from .tally import EMPTY_TALLY, counted, load_tally, restarted, store_tally

# Rows of a state. The gradient is the one at these weights, which the next step will use.
WEIGHTS, VELOCITY, SQUARES, GRADIENT = range(4)
STATE_ROWS = 4
# Columns of the batch losses: their decaying sum before this step, and this step's own.
SMOOTHED, OWN = range(2)
# How a block ended.
RUNNING, OVERFLOW, TOLERANCE = range(3)

# A known size lets the weights live in registers, but each size takes a second to compile once.
USUAL_SIZE = 2
WORTH_COMPILING_FROM_STEPS = 100_000
WORTH_COMPILING_UP_TO_SIZE = 32
ANY_SIZE = 0


class Block(NamedTuple):
    """The steps from `first` up to `stop`, and all that is constant through them."""

    first: int
    stop: int
    order: Order  # the shuffled row numbers of the block's epochs; empty for file order
    position: int  # of the first batch within its epoch
    rows: int
    batch: int
    factor: float  # the loss's
    averaged: bool
    rates: Floats
    decay: Floats  # a multiplier for each step; empty when the rate is constant
    hyper: tuple[float, ...]
    smoothing: float
    tolerance: float  # on the change in an epoch's sum of squared errors


class Carry(NamedTuple):
    """What one block hands to the next. The loop changes these in place."""

    state: Floats
    smoothed: Floats  # one number
    this_epoch: Floats  # one number: the sum of squared errors so far
    last_epoch: Floats  # the same of the epoch before
    tally: Floats


class Tape(NamedTuple):
    """The steps to record, and room for them. An early end takes the next free slot."""

    steps: Ints
    states: Floats
    batch_losses: Floats
    tallies: Floats


def carry_from(state: Floats, smoothed: float) -> Carry:
    """To resume from a checkpoint. No epoch is known yet, so none can meet the tolerance."""
    this_epoch, last_epoch = np.full((2, 1), np.nan)
    return Carry(state.copy(), np.full(1, smoothed), this_epoch, last_epoch, np.array(EMPTY_TALLY))


_building = Lock()


def loop_for(plan: Plan, feed: Feed) -> Compiled:
    """The loop for this plan's rule and this feed: loop(inputs, goal, block, carry, tape, slot).

    It returns the tape's next free slot, and how the block ended.
    """
    long_and_narrow = (
        not plan.full_batch
        and plan.steps >= WORTH_COMPILING_FROM_STEPS
        and plan.size <= WORTH_COMPILING_UP_TO_SIZE
    )
    known_size = plan.size if plan.size == USUAL_SIZE or long_and_narrow else ANY_SIZE
    rule = plan.method.rule
    # Lanes know only + − × ÷, so that is all that a linear rule may use.
    use_lanes = rule.is_linear and not plan.full_batch
    with _building:
        return _specialised(
            rule.update,
            rule.constants,
            feed.sums,
            feed.steer,
            known_size,
            plan.full_batch,
            use_lanes,
        )


@inlined
def _save(state: Floats, w: Floats, m: Floats, v: Floats, size: int) -> None:
    for j in range(size):
        state[WEIGHTS, j], state[VELOCITY, j], state[SQUARES, j] = w[j], m[j], v[j]


@pasted
def _move(
    update: Callable[..., Update],
    vectors: tuple[Floats, ...],
    decay: float,
    constants: tuple[float, ...],
    first: int,
    stop: int,
) -> None:
    w, m, v, g, rates = vectors
    for j in range(first, stop):
        change, m[j], v[j] = update(g[j], rates[j] * decay, m[j], v[j], *constants)
        w[j] -= change


@cache
def _specialised(
    update: Callable[..., Update],
    constants: Callable[..., tuple[float, ...]],
    sums: Callable[..., float],
    steer: Callable[..., float],
    known_size: int,
    full_batch: bool,
    use_lanes: bool,
) -> Compiled:
    def loop(
        inputs: Any, goal: Goal, block: Block, carry: Carry, tape: Tape, slot: int
    ) -> tuple[int, int]:
        size = known_size if known_size else len(block.rates)
        w, m, v, g = stack_floats(), stack_floats(), stack_floats(), stack_floats()
        copy = stack_floats()
        for j in range(size):
            w[j] = carry.state[WEIGHTS, j]
            m[j] = carry.state[VELOCITY, j]
            v[j] = carry.state[SQUARES, j]
        smoothed = carry.smoothed[0]
        this_epoch, last_epoch = carry.this_epoch[0], carry.last_epoch[0]
        tally = load_tally(carry.tally)
        epoch_start, position = 0, block.position
        next_kept = tape.steps[slot]
        ending = RUNNING

        for step in range(block.first, block.stop):
            # Between epochs, stop if the last two had nearly the same loss.
            if full_batch or position == 0:
                if abs(this_epoch - last_epoch) < block.tolerance:
                    ending = TOLERANCE
                this_epoch, last_epoch = 0.0, this_epoch

            # The gradient at these weights.
            length = block.rows if full_batch else min(block.batch, block.rows - position)
            for j in range(size):
                g[j] = -0.0  # unlike +0.0, adding it changes nothing, so the addition is dropped
            per_row = 1 / length
            factor = block.factor * per_row if block.averaged else block.factor
            batch = Batch(block.order, epoch_start + position, length, factor)
            squares = sums(inputs, batch, w, g, size)
            if not squares < math.inf:
                ending = OVERFLOW
            if len(goal.optimum):
                # From a copy, since its nested loops would keep w itself out of the registers.
                for j in range(size):
                    copy[j] = w[j]
                tally = counted(tally, step, goal, copy, size)

            # A checkpoint, if this step is wanted or is the last.
            if step == next_kept or ending != RUNNING:
                tape.steps[slot] = step
                _save(tape.states[slot], w, m, v, size)
                for j in range(size):
                    tape.states[slot, GRADIENT, j] = g[j]
                tape.batch_losses[slot, SMOOTHED] = smoothed
                tape.batch_losses[slot, OWN] = squares * per_row
                store_tally(tally, tape.tallies[slot])
                tally = restarted(tally)
                slot += 1
                if ending != RUNNING or slot == len(tape.steps):
                    break
                next_kept = tape.steps[slot]

            # The update.
            steer(inputs, factor, g, m, v, size)
            decay = block.decay[step - block.first] if len(block.decay) else 1.0
            now = constants(step + 1, block.hyper)
            groups = groups_in(size) if use_lanes else 0
            if use_lanes:
                wide = in_lanes(w), in_lanes(m), in_lanes(v), in_lanes(g), in_lanes(block.rates)
                _move(update, wide, decay, now, 0, groups)
            _move(update, (w, m, v, g, block.rates), decay, now, groups * LANES, size)

            # On to the next batch.
            smoothed = block.smoothing * smoothed + squares * per_row
            this_epoch += squares
            position += length
            if full_batch or position == block.rows:
                position = 0
                epoch_start += block.rows if len(block.order) else 0

        _save(carry.state, w, m, v, size)
        carry.smoothed[0] = smoothed
        carry.this_epoch[0], carry.last_epoch[0] = this_epoch, last_epoch
        store_tally(tally, carry.tally)
        return slot, ending

    parts = [inlined(function) for function in (update, constants, sums, steer)]
    modules = [*map(getmodule, [*parts, row_at, counted, allowed_gap]), intrinsics, lanes]
    texts = [getsource(module) for module in modules if module]
    return Compiled(
        loop, [*(part.__name__ for part in parts), *texts, known_size, full_batch, MAX_WEIGHTS]
    )
