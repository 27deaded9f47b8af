"""What a target or a feature is made from: columns of numbers, columns of text, and formulas."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from engine import InputError, Table
from engine.model import CATEGORY, Design, Power, parse_formula, read_feature

from .first_guesses import some_rows

Levels = Mapping[str, tuple[str, ...]]  # by column


def text_columns(table: Table) -> Levels:
    """Those that hold words, each with the levels that a sample of its rows shows."""
    rows, found = some_rows(table.frame), {}
    rows.attrs = {}  # pandas would copy them for every column
    for name in table.unusable:
        with suppress(InputError):
            if (feature := read_feature(rows, name)).has_levels:
                found[name] = tuple(sorted(feature.values.categories))
    return found


def source_columns(table: Table, features: Iterable[str]) -> list[str]:
    """The table's columns that these features are made from, each once."""
    names, sources = list(table.frame.columns), list[str]()
    for feature in features:
        category = None if feature in names else CATEGORY.fullmatch(feature)
        sources += parse_formula(category[1] if category else feature, names).columns
    return list(dict.fromkeys(sources))


def check_columns(table: Table, target: str, features: Iterable[str] = ()) -> None:
    """Raise InputError unless the table can give this target and these features."""
    read_feature(table.frame, target, may_have_levels=False)
    for name in features:
        read_feature(table.frame, name)


def undefined_terms(design: Design, columns: Mapping[str, Any]) -> dict[str, NDArray[np.bool_]]:
    """For each numeric feature, the new rows in which it has no value, such as log(0)."""
    formulas = {term.formula for term in design.terms if isinstance(term, Power)}
    return {each.text: ~np.isfinite(each.compute(columns)) for each in formulas}


def level_positions(design: Design, column: str, values: Any) -> NDArray[np.intp]:
    """The place of each value among its column's levels; -1 for a blank."""
    return pd.Index(design.levels[column]).get_indexer(pd.Index(np.asarray(values)))
