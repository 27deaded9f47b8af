"""X and y, as a notebook holds them, → a table."""

from typing import Any

import numpy as np
import pandas as pd

from ..errors import InputError
from ..support import Floats


def frame_of_arrays(X: Any, y: Any) -> tuple[pd.DataFrame, str]:
    """A table whose last column is the target, and that column's name."""
    inputs, targets = _numbers(X, "X"), _numbers(y, "y")
    if targets.shape[1] != 1 or len(inputs) != len(targets):
        raise InputError(
            f"X has shape {inputs.shape} and y has {targets.shape}. "
            "They need the same rows, and y needs one column."
        )
    frame = pd.DataFrame(inputs)
    is_ones = (inputs == 1).all(axis=0)
    numbered = [f"x{number}" for number in np.where(is_ones, 0, np.cumsum(~is_ones))]
    names = [*(_names(X) or numbered), *(_names(y) or ["y"])]
    if len(set(names)) < len(names):
        names = [*(f"x{j + 1}" for j in range(inputs.shape[1])), "y"]
    frame[len(names) - 1] = targets[:, 0]
    return frame.set_axis(names, axis=1), names[-1]


def _numbers(values: Any, name: str) -> Floats:
    try:
        if hasattr(values, "detach"):  # a tensor, which may have a gradient or be on a GPU
            values = values.detach().cpu()
        array = np.asarray(values, float)
    except (TypeError, ValueError):
        array = np.empty(0)
    if array.ndim not in (1, 2) or not array.size:
        raise InputError(f"{name} must be a list of numbers, or rows of equally many numbers.")
    return array.reshape(len(array), -1)


def _names(values: Any) -> list[str]:
    if isinstance(values, pd.DataFrame):
        names: list[Any] = list(values.columns)
    else:
        names = [values.name] if isinstance(values, pd.Series) else []
    return names if all(isinstance(name, str) for name in names) else []
