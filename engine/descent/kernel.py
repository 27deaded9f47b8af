"""The one compiled loop. It takes every step of every run."""

import math
from collections.abc import Callable
from functools import cache
from inspect import getsource
from threading import Lock
from typing import NamedTuple

import numpy as np
from numba import njit

from ..support import Floats, Ints
from . import intrinsics, sources
from .intrinsics import stack_floats
from .plan import Plan
from .sources import Data, Sums, inlined

# Rows of a state. The gradient is the one at these weights, which the next step will use.
WEIGHTS, M, V, GRADIENT = range(4)
# Tallies. The first two add up the steps before this one; the last two are this step's own.
SMOOTHED, SHRUNK_SO_FAR, BATCH_LOSS, SHRUNK = range(4)
# How a block ended.
RUNNING, OVERFLOW, TOLERANCE = range(3)


class Block(NamedTuple):
    """A stretch of steps, and all that is constant through it."""

    first: int
    stop: int
    position: int  # of the first batch within its epoch
    rows: int
    batch: int
    factor: float  # from a source's sums to the loss's gradient
    averaged: bool
    rates: Floats
    decay: Floats  # a multiplier for each step; empty when the rate is constant
    hyper: tuple[float, ...]
    smoothing: float
    tolerance: float


class Carry(NamedTuple):
    """What one block hands to the next. Changed in place."""

    state: Floats
    tallies: Floats
    epoch_squares: Floats  # of this epoch so far, and of the one before


class Tape(NamedTuple):
    """The steps to record, and room for them. An early end takes the next free slot."""

    steps: Ints
    states: Floats
    tallies: Floats


Loop = Callable[[Data, Block, Carry, Tape, int], tuple[int, int]]
Source = Callable[..., Sums]

_building = Lock()
_inline_once = cache(inlined)


def loop_for(plan: Plan, source: Source) -> Loop:
    # A known size lets the weights live in registers, but each size takes a second to compile once.
    long_and_narrow = not plan.full_batch and plan.steps >= 100_000 and plan.size <= 32
    known_size = plan.size if plan.size == 2 or long_and_narrow else 0
    with _building:
        return _specialised(plan.rule.update, plan.rule.constants, source, known_size)


@cache
def _specialised(
    update: Callable[..., tuple[float, float, float]],
    constants: Callable[..., tuple[float, ...]],
    source: Source,
    known_size: int,
) -> Loop:
    for function in (update, constants, source):
        _inline_once(function)
    # Numba's disk cache is keyed on the closure, so an edit to any of these must change it.
    parts_text = (
        getsource(update) + getsource(constants) + getsource(sources) + getsource(intrinsics)
    )

    def loop(data: Data, block: Block, carry: Carry, tape: Tape, slot: int) -> tuple[int, int]:
        _ = parts_text
        size = known_size if known_size else len(block.rates)
        w, m, v, g = stack_floats(), stack_floats(), stack_floats(), stack_floats()
        for j in range(size):
            w[j], m[j], v[j] = carry.state[WEIGHTS, j], carry.state[M, j], carry.state[V, j]
        smoothed, shrunk_so_far = carry.tallies[SMOOTHED], carry.tallies[SHRUNK_SO_FAR]
        this_epoch, last_epoch = carry.epoch_squares[0], carry.epoch_squares[1]
        epoch_start, position = 0, block.position
        next_kept = tape.steps[slot]
        ending = RUNNING

        for step in range(block.first, block.stop):
            if position == 0:
                if abs(this_epoch - last_epoch) < block.tolerance:
                    ending = TOLERANCE
                this_epoch, last_epoch = 0.0, this_epoch

            count = min(block.batch, block.rows - position)
            for j in range(size):
                g[j] = -0.0  # unlike +0.0, adding it changes nothing, so the addition is dropped
            squares, shrunk = source(data, epoch_start + position, count, w, g, size)
            per_row = 1 / count
            factor = block.factor * per_row if block.averaged else block.factor
            if not squares < math.inf:
                ending = OVERFLOW

            if step == next_kept or ending != RUNNING:
                tape.steps[slot] = step
                for j in range(size):
                    tape.states[slot, WEIGHTS, j], tape.states[slot, M, j] = w[j], m[j]
                    tape.states[slot, V, j], tape.states[slot, GRADIENT, j] = v[j], factor * g[j]
                tape.tallies[slot, SMOOTHED] = smoothed
                tape.tallies[slot, SHRUNK_SO_FAR] = shrunk_so_far
                tape.tallies[slot, BATCH_LOSS] = squares * per_row
                tape.tallies[slot, SHRUNK] = shrunk
                slot += 1
                if ending != RUNNING or slot == len(tape.steps):
                    break
                next_kept = tape.steps[slot]

            decay = block.decay[step - block.first] if len(block.decay) else 1.0
            now = constants(step + 1, block.hyper)
            for j in range(size):
                change, m[j], v[j] = update(factor * g[j], block.rates[j] * decay, m[j], v[j], *now)
                w[j] -= change

            smoothed = block.smoothing * smoothed + squares * per_row
            shrunk_so_far += shrunk
            this_epoch += squares
            position += count
            if position == block.rows:
                position = 0
                epoch_start += block.rows if len(data.order) else 0

        for j in range(size):
            carry.state[WEIGHTS, j], carry.state[M, j], carry.state[V, j] = w[j], m[j], v[j]
        carry.tallies[SMOOTHED], carry.tallies[SHRUNK_SO_FAR] = smoothed, shrunk_so_far
        carry.epoch_squares[0], carry.epoch_squares[1] = this_epoch, last_epoch
        return slot, ending

    # The name picks the cache file, which `engine` and `descent_lab.engine` must not share.
    name = f"{__name__}.{update.__name__}.{source.__name__}.{known_size}"
    loop.__qualname__ = name.replace(".", "_")
    return njit(loop, cache=True, nogil=True, error_model="numpy", _nrt=False)


def carry_from(state: Floats, tallies: Floats) -> Carry:
    return Carry(state.copy(), tallies.copy(), np.full(2, np.nan))
