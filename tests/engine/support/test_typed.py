"""What people type into a box, and that stored text is not read that way."""

import re

import numpy as np
import pytest

from engine.descent.plan import PLAN_ARGUMENTS
from engine.errors import InputError
from engine.support.checks import VALUE, checked_as
from engine.support.formats import count, format_exact, format_number, format_numbers
from engine.support.typed import read_typed
from pages.charts.timeline import step_timeline
from pages.state.settings import checked


def typed(name, text, weights=2):
    label, kind, _ = PLAN_ARGUMENTS[name]
    return read_typed(kind, label, text, weights)


@pytest.mark.parametrize("seed", range(3))
def test_whatever_the_app_prints_reads_back(seed):
    random = np.random.default_rng(seed)
    for value in (random.normal(size=500) * 10.0 ** random.integers(-9, 10, 500)).tolist():
        assert read_typed(VALUE, "x", format_exact(value)) == value
        for digits in range(2, 8):
            shown = format_number(value, digits)
            meant = float(shown.replace(",", ""))
            assert read_typed(VALUE, "x", shown) == meant
            assert typed("rate", shown.lstrip("-")) == abs(meant)
            assert typed("start", format_numbers([value, -value], digits)) == (meant, -meant)
    steps = np.unique((10 ** random.uniform(0, 7, 300)).astype(int))
    for step, label in zip(steps, step_timeline(steps, None, 7).labels, strict=True):
        assert typed("steps", label) == typed("steps", count(step, "step")) == step


@pytest.mark.parametrize(
    ("name", "text", "value"),
    [
        ("rate", "1,200", 1200),
        ("rate", "0,01", 0.01),
        ("rate", "0,5", 0.5),
        ("power", "2,5e−7", 2.5e-7),
        ("rate", "rate 0.01: converged in 1,200 steps", 0.01),
        ("rate", "0.04,0.02", (0.04, 0.02)),
        ("rate", "0,04; 0,02", (0.04, 0.02)),
        ("start", "1,5", (1, 5)),
        ("start", "1,500 1990", (1500, 1990)),
        ("start", "[ 1.234,5 , -2 ]", (1234.5, -2)),
        ("start", " Zeros", "zeros"),
        ("steps", "1.500", 1500),
        ("steps", "1.234", 1234),
        ("steps", "1.000.000", 10**6),
        ("steps", "300\u202f000", 300_000),
        ("steps", "10k", 10_000),
        ("batch_size", " ", None),
    ],
)
def test_text_with_one_suitable_reading(name, text, value):
    assert typed(name, text) == value


@pytest.mark.parametrize(
    ("name", "text", "readings"),
    [
        ("steps", "300.000", [300, 300_000]),
        ("rate", "1.500", [1.5, 1500]),
        ("rate", "1,5", [1.5, (1, 5)]),
    ],
)
def test_a_question_names_both_readings_in_a_form_that_can_be_typed(name, text, readings):
    with pytest.raises(InputError, match="mean") as question:
        typed(name, text)
    _, *offered = re.findall("“(.*?)”", str(question.value))
    assert [typed(name, each) for each in offered] == readings


@pytest.mark.parametrize("text", ["", "0,523", "3 million", "5 epochs", "1,2,3", "nan", "1e999"])
def test_other_text_is_refused_as_it_was_typed(text):
    with pytest.raises(InputError, match=f"Steps must be a whole number .* not “{text}”"):
        typed("steps", text)


def test_stored_text_keeps_its_commas_as_separators():
    assert checked_as(PLAN_ARGUMENTS["rate"].kind, "Rate", "1,200") == (1, 200)


def test_a_bad_entrant_is_refused_without_pythons_punctuation():
    with pytest.raises(InputError, match="not “optimizer=gd; rate=-1”"):
        checked("entrants", [{"optimizer": "gd", "rate": -1}])
