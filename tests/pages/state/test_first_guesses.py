"""The columns of the first picture."""

import numpy as np
import pandas as pd
import pytest

from engine.table import Table
from pages.state.first_guesses import likely_target, most_related

A, B, NOISE = np.random.default_rng(1).normal(50, 10, (3, 80)).round()
OUTCOME = 3 * A + B


@pytest.mark.parametrize(
    ("columns", "pair"),
    [
        (
            {"Hours": B, "Previous score": A, "Skill Index": OUTCOME},
            ("Skill Index", "Previous score"),
        ),
        ({"x": A, "v": OUTCOME, "customer_id": OUTCOME + 1}, ("v", "x")),
        ({"X1": A, "X2": B, "Y1": OUTCOME + 1, "Y2": OUTCOME}, ("Y2", "X1")),
        ({"Visitors": OUTCOME, "Warmth": A, "Wind": NOISE}, ("Visitors", "Warmth")),
        ({"投入": A, "营销费用": B, "利润": OUTCOME}, ("利润", "投入")),
    ],
)
def test_the_first_pair(columns, pair):
    table = Table(pd.DataFrame(columns))
    target = likely_target(table)
    assert (target, most_related(table, target)) == pair
