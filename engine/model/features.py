"""From what a user names as a feature to its values, and then to its terms."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..errors import InputError
from ..limits import MAX_LEVELS
from ..reading import MISSING
from ..support import Ints, lazy, listing
from .formulas import Formula, parse_formula
from .terms import Level, Power, Term

FILLS = {"drop": "Drop those rows", "mean": "Fill with the mean", "median": "Fill with the median"}
CATEGORY = re.compile(r"\s*category\s*\(\s*`?(.+?)`?\s*\)\s*")
FEWEST_ROWS_TO_SUSPECT = 4  # from here, a level for every row marks a name, not a category

# Numbers as floats, with NaN for a blank; text as a Categorical.
Column = Any


@dataclass(frozen=True, eq=False)
class Feature:
    """One of a model's features, or its target, over all rows of the table."""

    name: str
    formula: Formula
    columns: Mapping[str, Column]  # those of the table that it uses
    has_levels: bool

    @lazy
    def values(self) -> Column:
        """In each row."""
        return self.formula.compute(self.columns)

    @lazy
    def blank(self) -> NDArray[np.bool_]:
        """Where it has no value."""
        return np.asarray(pd.isna(self.values)) if self.has_levels else ~np.isfinite(self.values)

    def levels(self, rows: Ints) -> list[Any]:
        """Those in these rows: text in code-point order, and numbers from the smallest."""
        present = self.values[rows[~self.blank[rows]]]
        levels = sorted(np.asarray(pd.unique(present)).tolist())
        if len(levels) > MAX_LEVELS:
            raise InputError(f"{self.name} has {len(levels):,} levels; the limit is {MAX_LEVELS}.")
        if len(levels) == len(present) >= FEWEST_ROWS_TO_SUSPECT:
            raise InputError(
                f"{self.name} has another level in every row, so it cannot explain anything."
            )
        return levels

    def terms(self, levels: Sequence[Any], degree: int, fill: str, train: Ints) -> list[Term]:
        """A 0/1 term for each of `levels`, or the powers 1 to `degree`."""
        known = self.values[train[~self.blank[train]]] if fill != "drop" else None
        if known is not None and not len(known):
            raise InputError(f"{self.name} is blank in every training row, so it has no {fill}.")
        middle = np.mean if fill == "mean" else np.median
        if self.has_levels:
            (column,) = self.formula.columns
            return [
                Level(column, each, 0.0 if known is None else float(middle(1.0 * (known == each))))
                for each in levels
            ]
        filler = None if known is None else float(middle(known))
        return [Power(self.formula, exponent, filler) for exponent in range(1, degree + 1)]


def read_feature(frame: pd.DataFrame, name: str, may_have_levels: bool = True) -> Feature:
    """`name` is a column, a formula, or category(column)."""
    names = list(frame.columns)
    category = CATEGORY.fullmatch(name) if isinstance(name, str) and name not in names else None
    if category and not may_have_levels:
        raise InputError(f"The target must be a number, and {name} is not.")
    if category and category[1] not in names:
        raise InputError(f"{name} needs the name of a column. There are {listing(names, 8)}.")
    formula = parse_formula(category[1] if category else name, names)
    takes_text = may_have_levels and formula.is_column
    columns = {each: _column(frame, each, takes_text, bool(category)) for each in formula.columns}
    is_text = any(isinstance(each, pd.Categorical) for each in columns.values())
    return Feature(name, formula, columns, has_levels=is_text or bool(category))


def _column(frame: pd.DataFrame, name: str, takes_text: bool, insists: bool) -> Column:
    column = frame[name]
    if column.ndim > 1:
        raise InputError(f"More than one column is named {name}.")
    if column.dtype.kind in "biuf":
        return column.to_numpy(float, na_value=np.nan)
    reason = frame.attrs.get("unusable", {}).get(name, "it does not hold numbers")
    if takes_text and column.dtype.kind == "O":
        text = pd.Categorical(column.astype("str").str.strip())
        text = text.remove_categories(
            text.categories[text.categories.str.fullmatch(MISSING, case=False)]
        )
        if insists or _is_words(text):
            return text
    raise InputError(f"Column {name} cannot be used: {reason.rstrip('.')}.")


def _is_words(text: Column) -> bool:
    """Not numbers or dates that failed to be read, which would be silently misused as levels."""
    levels = text.categories
    starts_as_a_number = levels.str.match(r"\W*\d").sum() > len(levels) / 2
    repeats = len(levels) <= pd.notna(text).sum() / 2
    has_letters = levels.str.contains(r"[A-Za-z]").sum() > len(levels) / 2
    return bool(len(levels)) and (not starts_as_a_number or bool(repeats and has_letters))
