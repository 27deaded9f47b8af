"""Feeds the compiled loop, a block of whole epochs at a time.

Between blocks Python shuffles the rows, works out the schedule, and reports progress.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from ..model import Goal
from ..support import Ints, report
from . import kernel
from .history import History
from .ledger import Ledger
from .plan import Plan
from .shuffling import shuffled_epochs
from .sources import Feed
from .tally import EMPTY_TALLY, NO_GOAL

Ending = Literal["steps", "overflow", "tolerance"]
ENDINGS: dict[int, Ending] = {
    kernel.RUNNING: "steps",
    kernel.OVERFLOW: "overflow",
    kernel.TOLERANCE: "tolerance",
}

BLOCK_COST = 10_000_000  # about a hundredth of a second, so that a run can be abandoned at once
BLOCK_DRAWS = 2**17  # shuffled rows or decayed rates; few enough to stay in the cache
FILE_ORDER = np.empty(0, np.uint32)
NO_DECAY = np.empty(0)


class Outcome(NamedTuple):
    """What the loop recorded, and why it stopped."""

    history: History
    ledger: Ledger  # of no use unless the driver had a goal
    ending: Ending


@dataclass(frozen=True)
class Driver:
    """Runs a plan on a feed of gradients. With a goal, it accounts for every step."""

    plan: Plan
    feed: Feed
    mse_unit: float = 1.0  # the MSE in the data's units when the feed's is 1
    goal: Goal = NO_GOAL

    def run(self, kept: Ints) -> Outcome:
        """From the start to the last of the `kept` steps, unless the run ends before."""
        state = np.zeros((kernel.STATE_ROWS, self.plan.size))
        state[kernel.WEIGHTS] = self.plan.start_weights
        tolerance = (self.plan.tolerance or 0.0) * self.plan.rows / self.mse_unit
        return self._drive(0, kernel.carry_from(state, 0.0), kept, tolerance)

    def resume(self, history: History, kept: Ints) -> Outcome:
        """From the last checkpoint that is not after the first of the `kept` steps."""
        slot = np.searchsorted(history.steps, kept[0], side="right") - 1
        carry = kernel.carry_from(history.states[slot], history.batch_losses[slot, kernel.SMOOTHED])
        return self._drive(int(history.steps[slot]), carry, kept, tolerance=0.0)

    def replay(self, history: History, steps: Ints) -> History:
        """Exactly these steps, taking those that were not kept again from a checkpoint."""
        missing = np.setdiff1d(steps, history.steps)
        if len(missing):
            history = history.merged(self.resume(history, missing).history)
        return history.take(np.searchsorted(history.steps, steps))

    def _drive(self, first: int, carry: kernel.Carry, kept: Ints, tolerance: float) -> Outcome:
        loop = kernel.loop_for(self.plan, self.feed)
        tape = kernel.Tape(
            steps=kept.copy(),
            states=np.empty((len(kept), kernel.STATE_ROWS, self.plan.size)),
            batch_losses=np.empty((len(kept), 2)),
            tallies=np.empty((len(kept), len(EMPTY_TALLY))),
        )
        slot, ending, stop = 0, kernel.RUNNING, int(kept[-1]) + 1
        for block in self._blocks(first, stop, tolerance):
            report(block.first / stop)
            slot, ending = loop(self.feed.inputs, self.goal, block, carry, tape, slot)
            if ending != kernel.RUNNING:
                break
        history = History(tape.steps, tape.states, tape.batch_losses).take(slice(slot))
        return Outcome(history, Ledger(history.steps, tape.tallies[:slot]), ENDINGS[ending])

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
            if plan.rate_varies:
                block = block._replace(decay=plan.decay(np.arange(first + 1, end + 1)))
            yield from self._pieces(block)
            first = end

    def _pieces(self, block: kernel.Block) -> Iterator[kernel.Block]:
        """One epoch of a large table can itself be too long to wait for."""
        plan = self.plan
        longest = max(BLOCK_COST // plan.step_cost, 1)
        for first in range(block.first, block.stop, longest):
            done = first - block.first
            yield block._replace(
                first=first,
                stop=min(first + longest, block.stop),
                position=block.position + done * plan.batch,
                decay=block.decay[done:],
            )

    def _epochs_per_block(self) -> int:
        plan = self.plan
        epochs = BLOCK_COST // (plan.steps_per_epoch * plan.step_cost)
        if plan.shuffled:
            epochs = min(epochs, BLOCK_DRAWS // plan.rows)
        if plan.rate_varies:
            epochs = min(epochs, BLOCK_DRAWS // plan.steps_per_epoch)
        return max(epochs, 1)
