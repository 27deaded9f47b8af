"""Array types, and the one way to silence floating-point warnings."""

from collections.abc import Callable
from functools import wraps
from typing import Any, ParamSpec, TypeVar

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.int64]

P = ParamSpec("P")
R = TypeVar("R")


def may_overflow(function: Callable[P, R]) -> Callable[P, R]:
    """Divergence is an outcome: inside `function`, inf and NaN are values like any other."""

    @wraps(function)
    def quiet(*args: P.args, **kwargs: P.kwargs) -> R:
        with np.errstate(all="ignore"):
            return function(*args, **kwargs)

    return quiet
