import math

import pytest

from engine.descent.methods import METHODS
from pages.views.numbers import format_column
from pages.views.typeset import typeset


@pytest.mark.parametrize(
    ("numbers", "expected"),
    [
        ([1, 1.28, -0.0], ["1.00", "1.28", "0.00"]),
        ([8, 16239, math.inf], ["8", "16,239", "–"]),
        ([3.21e9, 3.1928e9], ["3.210e9", "3.193e9"]),
        ([260, 7.2e-7, 0], ["2.6e2", "7.2e-7", "0"]),
        ([5e-324, 1e308], ["5e-324", "1e308"]),
    ],
)
def test_a_column_has_one_format(numbers, expected):
    assert format_column(numbers, 4, "–") == expected


@pytest.mark.parametrize("method", METHODS.values(), ids=list(METHODS))
def test_every_formula_becomes_plain_latex(method):
    latex = typeset(method.formula)
    assert latex.isascii()
    assert "/" not in latex
    assert latex.count("{") == latex.count("}")


def test_fractions_and_roots_take_their_whole_operands():
    assert r"\dfrac{g}{\sqrt{v} + \varepsilon}" in typeset(["u = {g} / (√{v} + {eps})"])
    assert r"\dfrac{g^{\top}g}{g^{\top}Hg}" in typeset(["step = gᵀg / gᵀHg"])
