"""The update rules. To add one, write its update and give it an entry in RULES.

An update takes one weight's gradient `g`, its `rate`, its memories of past gradients `m` and past
squared gradients `v`, then the rule's constants. It returns the amount to subtract from the weight,
and the new memories. The loop calls it on scalars; forecasts and exported scripts, on arrays.
A rule with a `limit` may use only + − × ÷: on batches, the loop gives it four weights at once.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from .support import lazy

Update = tuple[float, float, float]  # the amount to subtract, the new m, and the new v


def gd(g: float, rate: float, m: float, v: float) -> Update:
    """Plain descent: w ← w − η·g."""
    return rate * g, m, v


def momentum(g: float, rate: float, m: float, v: float, beta: float) -> Update:
    """The heavy ball. The velocity m ← β·m + g, and w ← w − η·m."""
    m = beta * m + g
    return rate * m, m, v


def nesterov(g: float, rate: float, m: float, v: float, beta: float) -> Update:
    """Momentum that looks one step ahead: m ← β·m + g, and w ← w − η·(g + β·m)."""
    m = beta * m + g
    return rate * (g + beta * m), m, v


def adagrad(g: float, rate: float, m: float, v: float, eps: float) -> Update:
    """v ← v + g² sums all squared gradients, and w ← w − η·g / (√v + ε)."""
    v = v + g * g
    return rate * g / (np.sqrt(v) + eps), m, v


def rmsprop(g: float, rate: float, m: float, v: float, alpha: float, eps: float) -> Update:
    """v ← α·v + (1 − α)·g² averages the recent ones, and w ← w − η·g / (√v + ε)."""
    v = alpha * v + (1 - alpha) * g * g
    return rate * g / (np.sqrt(v) + eps), m, v


def adam(
    g: float,
    rate: float,
    m: float,
    v: float,
    beta1: float,
    beta2: float,
    eps: float,
    c1: float,
    c2: float,
) -> Update:
    """m and v average g and g², and w ← w − η·c1·m / (√(c2·v) + ε)."""
    m = beta1 * m + (1 - beta1) * g
    v = beta2 * v + (1 - beta2) * g * g
    return rate * c1 * m / (np.sqrt(c2 * v) + eps), m, v


def adam_constants(t: int, hyper: tuple[float, ...]) -> tuple[float, ...]:
    """c1 and c2 are 1 / (1 − βᵗ). They make up for m and v having started at zero."""
    beta1, beta2, eps = hyper
    # Once t·(1 − β) passes 40, βᵗ < e⁻⁴⁰ is too small to change 1 − βᵗ.
    c1 = 1 / (1 - beta1**t) if t * (1 - beta1) < 40 else 1.0
    c2 = 1 / (1 - beta2**t) if t * (1 - beta2) < 40 else 1.0
    return beta1, beta2, eps, c1, c2


def unchanging(t: int, hyper: tuple[float, ...]) -> tuple[float, ...]:
    """The constants of a rule that does not depend on the step's number t."""
    return hyper


class Hyperparameter(NamedTuple):
    """A constant of a rule that users can set, and its range."""

    label: str
    low: float
    high: float
    help: str


HYPERPARAMETERS = {
    "momentum": Hyperparameter("Momentum β", 0, 0.9999, "The share of the velocity that is kept."),
    "alpha": Hyperparameter("Decay α", 0, 0.999999, "How long squared gradients are remembered."),
    "beta1": Hyperparameter("β1", 0, 0.9999, "How long gradients are remembered."),
    "beta2": Hyperparameter("β2", 0, 0.999999, "How long squared gradients are remembered."),
    "eps": Hyperparameter("ε", 1e-100, 1, "Keeps the division away from zero."),
}


@dataclass(frozen=True)
class Rule:
    """An update, with what pages and theory need to know of it."""

    label: str
    update: Callable[..., Update]
    # Lines "name = expression". A name in braces is a number of the step; m₀ and v₀ are the old
    # memories, and the constants go by their names in `update`.
    formula: tuple[str, ...]
    hyper: Mapping[str, float] = field(default_factory=dict)  # defaults, as in torch.optim
    # The rate limit as a multiple of 2/λmax. Only a rule that is linear in g and m has one.
    limit: Callable[..., float] | None = None
    constants: Callable[..., tuple[float, ...]] = unchanging  # computed once a step

    @property
    def is_linear(self) -> bool:
        """Whether the update is linear in g and m, which giving it a `limit` declares."""
        return self.limit is not None

    @lazy
    def has_velocity(self) -> bool:
        """Whether m moves a weight whose gradient is zero. The update itself is asked."""
        constants = self.constants(1, tuple(self.hyper.values()))
        with np.errstate(all="ignore"):
            change, _, _ = self.update(np.float64(0), 1.0, 1.0, 1.0, *constants)
        return bool(abs(change) > 0)


_VELOCITY = "m = {beta} × {m₀} + {g}"

RULES = {
    "gd": Rule("Gradient descent", gd, ("update = {rate} × {g}",), limit=lambda: 1),
    "momentum": Rule(
        "Momentum",
        momentum,
        (_VELOCITY, "update = {rate} × {m}"),
        {"momentum": 0.9},
        limit=lambda beta: 1 + beta,
    ),
    "nesterov": Rule(
        "Nesterov",
        nesterov,
        (_VELOCITY, "update = {rate} × ({g} + {beta} × {m})"),
        {"momentum": 0.9},
        limit=lambda beta: (1 + beta) / (1 + 2 * beta),
    ),
    "adagrad": Rule(
        "AdaGrad",
        adagrad,
        ("v = {v₀} + {g}²", "update = {rate} × {g} / (√{v} + {eps})"),
        {"eps": 1e-10},
    ),
    "rmsprop": Rule(
        "RMSprop",
        rmsprop,
        ("v = {alpha} × {v₀} + (1 − {alpha}) × {g}²", "update = {rate} × {g} / (√{v} + {eps})"),
        {"alpha": 0.99, "eps": 1e-8},
    ),
    "adam": Rule(
        "Adam",
        adam,
        (
            "m = {beta1} × {m₀} + (1 − {beta1}) × {g}",
            "v = {beta2} × {v₀} + (1 − {beta2}) × {g}²",
            "c1 = 1 / (1 − {beta1}^{t})",
            "c2 = 1 / (1 − {beta2}^{t})",
            "update = {rate} × {c1} × {m} / (√({c2} × {v}) + {eps})",
        ),
        {"beta1": 0.9, "beta2": 0.999, "eps": 1e-8},
        constants=adam_constants,
    ),
}
