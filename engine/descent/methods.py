"""The optimizers that a run can use. Each is an update rule, joined to a gradient source.

Other code asks a method for its traits, and never looks at its name or its displayed formula.
"""

from dataclasses import dataclass

from ..rules import RULES, Rule
from .least_squares import LeastSquares
from .line_search import ConjugateGradients, LineSearch
from .newton import Newton
from .sources import GradientSource
from .waterfall import Waterfall


@dataclass(frozen=True)
class Method:
    """An optimizer."""

    label: str
    rule: Rule
    source: GradientSource

    @property
    def takes_batches(self) -> bool:
        """Whether it can step on part of the rows."""
        return self.source.takes_batches

    @property
    def is_linear(self) -> bool:
        """Whether a step is linear in the weights and the velocity, so that theory applies."""
        return self.rule.is_linear and self.source.is_linear

    @property
    def is_adaptive(self) -> bool:
        """Whether a step is about as long as the rate, whatever the gradient's size."""
        return not self.rule.is_linear

    @property
    def is_plain(self) -> bool:
        """Whether each step is just the rate times the gradient."""
        return self.is_linear and not (self.has_velocity or self.divides_by_curvature)

    @property
    def has_velocity(self) -> bool:
        """Whether past gradients keep moving the weights."""
        return self.rule.has_velocity

    @property
    def divides_by_curvature(self) -> bool:
        """Whether every direction is equally steep to it."""
        return self.source.divides_by_curvature

    @property
    def finds_its_own_step(self) -> bool:
        """Whether rate 1 is the exact step, whatever the data, and 2 is the limit."""
        return self.source.divides_by_curvature or self.source.searches_line

    @property
    def follows_the_forecast(self) -> bool:
        """Whether theory gives its average path, or at least one that it cannot outrun."""
        return self.is_linear or self.has_guard

    @property
    def formula(self) -> tuple[str, ...]:
        """The update, for display."""
        return self.source.update_formula or self.rule.formula

    @property
    def has_guard(self) -> bool:
        """Whether it shrinks some rows' gradients, so that it can rest away from the optimum."""
        return self.source.has_guard


METHODS = {name: Method(rule.label, rule, LeastSquares()) for name, rule in RULES.items()} | {
    "newton": Method("Newton", RULES["gd"], Newton()),
    "waterfall": Method("Waterfall (瀑布下降法)", RULES["gd"], Waterfall()),
    "line_search": Method("Line search", RULES["gd"], LineSearch()),
    "cg": Method("Conjugate gradients", RULES["gd"], ConjugateGradients()),
}
