"""What runs at many rates show of a setup. It serves every rate that a user then tries."""

from collections.abc import Hashable
from dataclasses import dataclass, field, replace

from ..descent import Run, Setup
from ..model import Problem
from ..support import lazy
from .divergence import stable_rate_by_running
from .stalling import Stall, find_stall
from .theory import Theory


@dataclass(frozen=True, eq=False)
class RateSurvey:
    """Each of its lazy properties may run many descents, on first use."""

    problem: Problem
    setup: Setup
    # Most of Fix's candidates find their own rate, so they too are tried once for all rates.
    tried_fixes: dict[Hashable, tuple[Run, int] | None] = field(default_factory=dict)

    @lazy
    def theory(self) -> Theory:
        """What is known without running."""
        return Theory(self.problem, self.setup)

    @lazy
    def stall(self) -> Stall | None:
        """The evidence that no rate gets there in these steps, if there is any."""
        if self.setup.changes:  # any rate may take the place of those
            return find_stall(Theory(self.problem, replace(self.setup, changes=())))
        return find_stall(self.theory)

    @lazy
    def stable_rate(self) -> float | None:
        """The largest stable constant rate with these batches, for a method that has one."""
        if self.setup.full_batch or not self.setup.method.is_linear:
            return self.theory.full_batch_limit
        return stable_rate_by_running(self.theory)
