"""What runs at many rates show of a setup. It serves every rate that a user then tries."""

from collections.abc import Hashable
from dataclasses import dataclass, field, replace

import numpy as np

from ..descent import Run, Setup, execute
from ..model import Problem
from ..support import lazy
from .convergence import is_close
from .theory import ILL_CONDITIONED, Theory

PROBE_COST = 1_000_000  # each probe takes about a millisecond, so the verdict never waits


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
    def stalls(self) -> bool:
        """Whether the valley is narrow, and no rate gets there in these steps."""
        problem, setup = self.problem, self.setup
        if self.theory.felt_condition_number < ILL_CONDITIONED:
            return False
        if not setup.method.is_adaptive:  # a guard can only slow plain descent
            return not self.theory.some_rate_converges
        probe = replace(setup, batch_size=None, tolerance=None).within(PROBE_COST)
        return not any(
            is_close(problem, execute(problem, probe.at(rate), 60).history.weights).any()
            for rate in np.geomspace(*self.theory.rate_range, 12)[4:]
        )
