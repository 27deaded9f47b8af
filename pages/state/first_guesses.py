"""A sensible first picture: which columns to fit, and at what rate."""

import math
import re

import numpy as np
import pandas as pd

from engine import InputError, Table
from engine.analysis import RateSurvey, Theory, tuned_rate
from engine.support import may_overflow

SAMPLED_ROWS = 5000  # enough to judge a column by
FEW_VALUES = 15  # a column with no more distinct values than this is probably a code
FEW_ROWS = 20  # in a table this short, 1, 2, 3, ... may well be data
UNKNOWN_CORRELATION = 0.01  # stands in where none can be computed
WEAK_CORRELATION = 0.3  # below this a pair is barely related; with few rows, chance gives more
HIGHEST_BY_CHANCE = 0.6
TUNING_COST = 1_000_000  # the most work for each trial of an adaptive rule's rate
# The first rate, as a fraction of plain descent's limit. A velocity adds up about ten steps.
FRACTION_OF_LIMIT = 0.3
FRACTION_WITH_VELOCITY = 0.03

# Most telling first.
TARGET_NAMES = (
    r"^y_?\d*$|^y |target|label|outcome|response",
    r"price|价|價|prix|preis|precio|medv|mpg",
    r"sales|revenue|profit|salary|charges|score|quality|销量|销售[额量]|利润|收入|成绩",
)
EARLIER = re.compile(r"earlier|previous|prior|past|initial|baseline", re.IGNORECASE)  # an input
ID_WORD = r"(?i:id|no|nr|index|idx|row|rownames|order|pid)\.?|[序编編]号"
ID_NAME = re.compile(rf"{ID_WORD}|.*(?:[\W_](?i:id)|[a-z]I[Dd])")
ID_ENDING = re.compile(rf".*(?:{ID_WORD})")  # Fitness Index ends so too: the values must agree


def likely_target(table: Table) -> str:
    """The column to predict, going by its name or else by its place."""
    candidates = _informative(table, table.usable)
    if len(table.usable) < 2:
        raise InputError(f"A fit needs two columns of numbers, but {_only(table)}.")
    outcomes = [name for name in candidates if not EARLIER.match(name)]
    for pattern in TARGET_NAMES:
        if named := [name for name in outcomes if re.search(pattern, name, re.IGNORECASE)]:
            return named[-1]
    # Columns that are well filled and, if there are some, measurements rather than codes.
    rows = some_rows(table.frame[candidates])
    rows = rows.loc[:, rows.count() >= rows.count().max() / 2]
    measured = rows.columns[rows.nunique() > FEW_VALUES]
    *others, last = measured if len(measured) > 1 else rows.columns
    # The target is usually last, or else first.
    enough = np.clip(2 / math.sqrt(len(rows)), WEAK_CORRELATION, HIGHEST_BY_CHANCE)
    places = [last, *others[:1], *others[-1:]]
    return str(next((name for name in places if _strengths(table, name).max() >= enough), last))


def most_related(table: Table, target: str) -> str:
    """The feature that correlates most with the target, among well-filled columns."""
    return str(_strengths(table, target).idxmax())


@may_overflow
def _strengths(table: Table, target: str) -> "pd.Series[float]":
    """How closely each likely feature follows the target, from 0 to 1."""
    others = tuple(name for name in table.usable if name != target)
    if not others:
        raise InputError(f"A fit needs two columns of numbers, but {_only(table)}.")
    rows = some_rows(table.frame[table.frame[target].notna()])
    names = _informative(table, others)
    # Beside the target Y2, Y1 is another target.
    features = rows[[name for name in names if _stem(name) != _stem(target)] or names]
    # A sparse column can correlate by chance, and would leave few rows to fit.
    strength = (
        features.corrwith(rows[target]).abs().fillna(UNKNOWN_CORRELATION) * features.notna().mean()
    )
    return strength.fillna(0)


def _stem(name: str) -> str:
    return re.sub(r"[\W_]*\d+$", "", name).casefold()


def _only(table: Table) -> str:
    reasons = [f"{name}: {reason.rstrip('.')}" for name, reason in table.unusable.items()]
    found = f"only {table.usable[0]} is one" if table.usable else "there is none"
    return ". ".join([found, *reasons[:2], *(each.rstrip(".") for each in table.warnings)])


def some_rows(frame: pd.DataFrame) -> pd.DataFrame:
    """Evenly spaced rows, enough to judge a column by."""
    return frame.iloc[:: len(frame) // SAMPLED_ROWS + 1]


def _informative(table: Table, names: tuple[str, ...]) -> list[str]:
    """Those that are neither constant nor an id, or all of them if none is."""

    def is_informative(name: str) -> bool:
        values = table.frame[name].to_numpy()
        counts_rows = (
            len(values) > FEW_ROWS and values[0] in (0, 1) and (np.diff(values) == 1).all()
        )
        varies = np.fmax.reduce(values) > np.fmin.reduce(values)
        is_id = ID_NAME.fullmatch(name) or (
            ID_ENDING.fullmatch(name) and (np.diff(values) == 1).all()
        )
        return bool(varies and not counts_rows and not is_id)

    return [name for name in names if is_informative(name)] or list(names)


def fitting_rate(survey: RateSurvey) -> float:
    """A stable, round rate whose path is easy to see."""
    setup, theory = survey.setup, survey.theory
    if setup.method.finds_its_own_step:
        return 1.0
    if setup.method.is_adaptive:
        return tuned_rate(Theory(survey.problem, setup.within(TUNING_COST)), thorough=False)
    limit = theory.plain_limit
    if not setup.full_batch:
        limit = min(limit, theory.safe_rate.rate * setup.batch**0.5)
    fraction = FRACTION_WITH_VELOCITY if setup.method.has_velocity else FRACTION_OF_LIMIT
    return _round_down(limit * fraction)


def _round_down(value: float) -> float:
    """To 1, 2 or 5 times a power of ten."""
    exponent = math.floor(math.log10(max(value, 1e-299)))
    digit = max((d for d in (2, 5) if d * 10.0**exponent <= value), default=1)
    return float(f"{digit}e{exponent}")
