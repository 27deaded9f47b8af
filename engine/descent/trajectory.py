"""A path through a problem's weights, whoever walked it."""

from dataclasses import dataclass

from ..model import Problem
from ..support import Floats, Ints, lazy


@dataclass(frozen=True, eq=False)
class Trajectory:
    """Some steps of a descent, in order. `weights` has a row for each, in working units."""

    problem: Problem
    steps: Ints
    weights: Floats

    @property
    def original_weights(self) -> Floats:
        """The weights in the data's units."""
        return self.problem.scaler.to_original(self.weights)

    @lazy
    def excess(self) -> Floats:
        """The MSE above the optimum's, at each step."""
        return self.problem.excess(self.weights)

    @lazy
    def working_optimum(self) -> Floats:
        """The optimum that is nearest to where the path ends."""
        return self.problem.nearest_optimum(self.weights[-1])

    def seen_from(self, other: Problem) -> "Trajectory":
        """The same path, in the working units of another scaling of the same terms."""
        if other is self.problem:
            return self
        return Trajectory(other, self.steps, other.scaler.to_working(self.original_weights))

    @property
    def start(self) -> "Trajectory":
        """Only the first point."""
        return Trajectory(self.problem, self.steps[:1], self.weights[:1])
