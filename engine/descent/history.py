"""The steps of a run that are kept, and which those are."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from ..support import Floats, Ints
from .kernel import GRADIENT, VELOCITY, WEIGHTS

KEPT_STEPS = 2400


@dataclass(frozen=True)
class History:
    """Each step is a checkpoint that the loop can resume from. All is in working units."""

    steps: Ints
    states: Floats  # (steps, 4, size); kernel.py names the rows
    batch_losses: Floats  # (steps, 2); kernel.py names the columns

    @property
    def weights(self) -> Floats:
        """A row for each step."""
        return self.states[:, WEIGHTS]

    @property
    def velocities(self) -> Floats:
        """The rule's memory of past gradients, at each step."""
        return self.states[:, VELOCITY]

    @property
    def gradients(self) -> Floats:
        """At each step's weights, over the rows of the step that follows."""
        return self.states[:, GRADIENT]

    def take(self, slots: Ints | slice) -> "History":
        """Only the steps at these positions."""
        return History(self.steps[slots], self.states[slots], self.batch_losses[slots])

    def merged(self, other: "History") -> "History":
        """The steps of both, in order."""
        steps, slots = np.unique(np.concatenate([self.steps, other.steps]), return_index=True)
        states = np.concatenate([self.states, other.states])
        batch_losses = np.concatenate([self.batch_losses, other.batch_losses])
        return History(steps, states[slots], batch_losses[slots])

    def thinned(self, most: int) -> "History":
        """About `most` of the steps, chosen in the way that these were."""
        if len(self.steps) <= most:
            return self
        wanted = milestones(int(self.steps[-1]), most)
        has_next = np.flatnonzero(np.diff(self.steps) == 1)
        pairs = has_next[np.searchsorted(self.steps[has_next], wanted[::2], side="right") - 1]
        return self.take(np.unique(np.concatenate([pairs, pairs + 1, [len(self.steps) - 1]])))


@lru_cache(maxsize=64)
def milestones(steps: int, most: int = KEPT_STEPS) -> Ints:
    """About `most` steps: all the first ones, then pairs of neighbours, which show a zig-zag."""
    if steps < most:
        kept = np.arange(steps + 1)
    else:
        dense = most // 6  # a sixth of the slots; then half go on a log scale, and a third evenly
        spread = [
            np.geomspace(max(dense, 1), steps - 1, most // 4),
            np.linspace(0, steps - 1, most // 6),
        ]
        places = np.concatenate([np.arange(dense), *spread, [0, steps - 1]])
        anchors = places.round().astype(np.int64)
        kept = np.unique(np.concatenate([anchors, anchors + 1]))
    kept.flags.writeable = False
    return kept
