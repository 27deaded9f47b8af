"""What every other folder leans on: arrays, caches, progress, checks and formats of values."""

from .arrays import Floats, Ints, may_overflow
from .caches import Recent, lazy
from .checks import (
    SEED,
    VALUE,
    Argument,
    Choice,
    Flag,
    Many,
    Maybe,
    Named,
    Number,
    NumberList,
    Pairs,
    Text,
    UnfitError,
    ValueType,
    Whole,
    checked_as,
)
from .compiling import Compiled, inlined
from .formats import (
    count,
    count_in_words,
    format_distinct,
    format_exact,
    format_number,
    format_numbers,
    listing,
    rounded,
)
from .progress import on_all_cores, report, watching
from .typed import read_typed

__all__ = [
    "SEED",
    "VALUE",
    "Argument",
    "Choice",
    "Compiled",
    "Flag",
    "Floats",
    "Ints",
    "Many",
    "Maybe",
    "Named",
    "Number",
    "NumberList",
    "Pairs",
    "Recent",
    "Text",
    "UnfitError",
    "ValueType",
    "Whole",
    "checked_as",
    "count",
    "count_in_words",
    "format_distinct",
    "format_exact",
    "format_number",
    "format_numbers",
    "inlined",
    "lazy",
    "listing",
    "may_overflow",
    "on_all_cores",
    "read_typed",
    "report",
    "rounded",
    "watching",
]
