"""Feeds the compiled loop, a block of whole epochs at a time."""

from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from ..support import Floats, Ints, report
from . import kernel, sources
from .conventions import LOSSES, Loss
from .history import History
from .plan import Plan
from .shuffling import shuffled_epochs

Ending = Literal["steps", "overflow", "tolerance"]
ENDINGS: dict[int, Ending] = {
    kernel.RUNNING: "steps",
    kernel.OVERFLOW: "overflow",
    kernel.TOLERANCE: "tolerance",
}

BLOCK_WORK = 10_000_000  # about a hundredth of a second, so that a run can be abandoned at once
BLOCK_DRAWS = 2**16  # shuffled rows or decayed rates; few enough to stay in the cache
FILE_ORDER = np.empty(0, np.uint32)
NO_DECAY = np.empty(0)
UNSCALED = Loss("", 1.0, False)  # in Newton's step, a loss's factor cancels


@dataclass(frozen=True)
class Driver:
    plan: Plan
    source: kernel.Source
    rows: Floats
    extra: Floats = field(default_factory=lambda: np.empty((0, 0)))
    mse_unit: float = 1.0  # the MSE in the data's units when that of `rows` is 1

    def run(self, kept: Ints) -> tuple[History, Ending]:
        state = np.zeros((4, self.plan.size))
        state[kernel.WEIGHTS] = self.plan.start_weights
        tolerance = (self.plan.tolerance or 0.0) * self.plan.rows / self.mse_unit
        return self._drive(0, kernel.carry_from(state, np.zeros(4)), kept, tolerance)

    def replay(self, history: History, steps: Ints) -> History:
        """Exactly these steps, taking those that were not kept again from a checkpoint."""
        missing = np.setdiff1d(steps, history.steps)
        if len(missing):
            slot = np.searchsorted(history.steps, missing[0]) - 1
            carry = kernel.carry_from(history.states[slot], history.tallies[slot])
            history = history.merged(self._drive(int(history.steps[slot]), carry, missing, 0.0)[0])
        return history.take(np.searchsorted(history.steps, steps))

    def _drive(
        self, first: int, carry: kernel.Carry, kept: Ints, tolerance: float
    ) -> tuple[History, Ending]:
        plan = self.plan
        loop = kernel.loop_for(plan, self.source)
        slots, last = len(kept), int(kept[-1])
        tape = kernel.Tape(kept.copy(), np.empty((slots, 4, plan.size)), np.empty((slots, 4)))
        loss = UNSCALED if self.source is sources.newton else LOSSES[plan.loss]
        per_epoch, block_epochs = plan.steps_per_epoch, self._block_epochs()
        block = kernel.Block(
            first=first,
            stop=first,
            position=0,
            rows=plan.rows,
            batch=plan.batch,
            factor=loss.factor,
            averaged=loss.averaged,
            rates=plan.rates,
            decay=NO_DECAY,
            hyper=plan.hyper_values,
            smoothing=plan.smoothing,
            tolerance=tolerance,
        )
        slot, ending = 0, kernel.RUNNING
        while slot < slots and ending == kernel.RUNNING:
            report(first / (last + 1))
            epoch, batches_done = divmod(first, per_epoch)
            epochs = min(block_epochs, last // per_epoch - epoch + 1)
            stop = min((epoch + epochs) * per_epoch, last + 1)
            order = FILE_ORDER
            if plan.shuffled:
                order = shuffled_epochs(plan.seed, plan.rows, epoch, epochs)
            block = block._replace(first=first, stop=stop, position=batches_done * plan.batch)
            if plan.schedule != "constant":
                block = block._replace(decay=plan.decay(np.arange(first + 1, stop + 1)))
            data = sources.Data(self.rows, order, self.extra)
            slot, ending = loop(data, block, carry, tape, slot)
            first = stop
        return History(*tape).take(slice(slot)), ENDINGS[ending]

    def _block_epochs(self) -> int:
        plan = self.plan
        epochs = BLOCK_WORK // (plan.steps_per_epoch * plan.step_cost)
        if plan.shuffled:
            epochs = min(epochs, BLOCK_DRAWS // plan.rows)
        if plan.schedule != "constant":
            epochs = min(epochs, BLOCK_DRAWS // plan.steps_per_epoch)
        return max(epochs, 1)
