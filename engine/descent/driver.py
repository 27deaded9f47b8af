"""Feeds the compiled loop, a block of whole epochs at a time.

Between blocks Python shuffles the rows, works out the schedule, and reports progress.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from ..support import Ints, report
from . import kernel
from .history import History
from .plan import Plan
from .shuffling import shuffled_epochs
from .sources import Feed

Ending = Literal["steps", "overflow", "tolerance"]
ENDINGS: dict[int, Ending] = {
    kernel.RUNNING: "steps",
    kernel.OVERFLOW: "overflow",
    kernel.TOLERANCE: "tolerance",
}

BLOCK_COST = 10_000_000  # about a hundredth of a second, so that a run can be abandoned at once
BLOCK_DRAWS = 2**16  # shuffled rows or decayed rates; few enough to stay in the cache
FILE_ORDER = np.empty(0, np.uint32)
NO_DECAY = np.empty(0)


@dataclass(frozen=True)
class Driver:
    """Runs a plan on a feed of gradients."""

    plan: Plan
    feed: Feed
    mse_unit: float = 1.0  # the MSE in the data's units when the feed's is 1

    def run(self, kept: Ints) -> tuple[History, Ending]:
        """From the start to the last of the `kept` steps, unless the run ends before."""
        state = np.zeros((kernel.STATE_ROWS, self.plan.size))
        state[kernel.WEIGHTS] = self.plan.start_weights
        tolerance = (self.plan.tolerance or 0.0) * self.plan.rows / self.mse_unit
        return self._drive(0, kernel.carry_from(state, 0.0), kept, tolerance)

    def replay(self, history: History, steps: Ints) -> History:
        """Exactly these steps, taking those that were not kept again from a checkpoint."""
        missing = np.setdiff1d(steps, history.steps)
        if len(missing):
            slot = np.searchsorted(history.steps, missing[0]) - 1
            smoothed = history.batch_losses[slot, kernel.SMOOTHED]
            carry = kernel.carry_from(history.states[slot], smoothed)
            again, _ = self._drive(int(history.steps[slot]), carry, missing, tolerance=0.0)
            history = history.merged(again)
        return history.take(np.searchsorted(history.steps, steps))

    def _drive(
        self, first: int, carry: kernel.Carry, kept: Ints, tolerance: float
    ) -> tuple[History, Ending]:
        loop = kernel.loop_for(self.plan, self.feed.sums)
        states = np.empty((len(kept), kernel.STATE_ROWS, self.plan.size))
        tape = kernel.Tape(kept.copy(), states, np.empty((len(kept), 2)))
        slot, ending, stop = 0, kernel.RUNNING, int(kept[-1]) + 1
        for block in self._blocks(first, stop, tolerance):
            report(block.first / stop)
            slot, ending = loop(self.feed.inputs, block, carry, tape, slot)
            if ending != kernel.RUNNING:
                break
        return History(*tape).take(slice(slot)), ENDINGS[ending]

    def _blocks(self, first: int, stop: int, tolerance: float) -> Iterator[kernel.Block]:
        plan = self.plan
        per_epoch, most_epochs = plan.steps_per_epoch, self._epochs_per_block()
        block = kernel.Block(
            first=first,
            stop=first,
            order=FILE_ORDER,
            position=0,
            rows=plan.rows,
            batch=plan.batch,
            factor=self.feed.loss.factor,
            averaged=self.feed.loss.averaged,
            rates=plan.rates,
            decay=NO_DECAY,
            hyper=plan.hyper_values,
            smoothing=plan.smoothing,
            tolerance=tolerance,
        )
        while first < stop:
            epoch, batches_done = divmod(first, per_epoch)
            epochs = min(most_epochs, (stop - 1) // per_epoch - epoch + 1)
            end = min((epoch + epochs) * per_epoch, stop)
            block = block._replace(first=first, stop=end, position=batches_done * plan.batch)
            if plan.shuffled:
                block = block._replace(order=shuffled_epochs(plan.seed, plan.rows, epoch, epochs))
            if plan.decays:
                block = block._replace(decay=plan.decay(np.arange(first + 1, end + 1)))
            yield block
            first = end

    def _epochs_per_block(self) -> int:
        plan = self.plan
        epochs = BLOCK_COST // (plan.steps_per_epoch * plan.step_cost)
        if plan.shuffled:
            epochs = min(epochs, BLOCK_DRAWS // plan.rows)
        if plan.decays:
            epochs = min(epochs, BLOCK_DRAWS // plan.steps_per_epoch)
        return max(epochs, 1)
