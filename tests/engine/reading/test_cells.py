"""Turning a column's cells into numbers, or saying why not."""

import numpy as np
import pytest
from numpy import nan
from pandas.api.types import is_numeric_dtype

from engine import read_table
from engine.table import Reading


def read(cells, separator=",", **overrides):
    rows = [f'{2 * row + 5}{separator}"{cell}"' for row, cell in enumerate(cells)]
    return read_table("\n".join([f"n{separator}v", *rows]).encode(), Reading(**overrides))


@pytest.mark.parametrize(
    ("cells", "separator", "values", "note"),
    [
        (["+1", " 2. ", ".5", "1E-3"], ",", [1, 2, 0.5, 0.001], ""),
        (["4,2", "5", "-0,125"], ",", [4.2, 5, -0.125], ""),
        (["1,234", "12,345,678.5", "1,23,456"], ",", [1234, 12345678.5, 123456], "Thousands"),
        (["1,234", "2,345"], ",", [1234, 2345], "Thousands"),
        (["1,234", "2,345"], ";", [1.234, 2.345], ""),
        (["1.234", "2.345"], "\t", [1.234, 2.345], ""),
        (["1.234,5", "2.000"], ";", [1234.5, 2000], "Thousands"),
        (["1.656", "896", "31.770", "1.329"], ";", [1656, 896, 31770, 1329], "Thousands"),
        (["1,400", "1,600", "245,000"], "\t", [1400, 1600, 245000], "Thousands"),
        (["1\u00a0234,5", "2 345", "1’000"], ";", [1234.5, 2345, 1000], "Thousands"),
        (["$1,250", "-$3", "$-4", "($2.50)", "0"], "\t", [1250, -3, -4, -2.5, 0], "$"),
        (["5 €", "6,5 €"], ";", [5, 6.5], "sign €"),
        (["(5)", "4-", "−7", "△2"], ",", [-5, -4, -7, -2], "negative"),
        (["0.39%", "-2 %", "0"], ",", [0.39, -2, 0], "percent"),
        (["12 kg", "3.5kg"], ",", [12, 3.5], "kg"),
        (["１２．５", "3*", "4[1]"], ",", [12.5, 3, 4], ""),
        (["1.5 p", "2", "3 e", ":"], "\t", [1.5, 2, 3, nan], "Flags"),
        (["1", "NA", "n/a", "?", "-", "..", "#DIV/0!", "null", "2"], ",", [1, *[nan] * 7, 2], ""),
        (["2020 (r)", "2021 (est.)", "2022"], ",", [2020, 2021, 2022], ""),
        (["1.5E", "2", "3"], ",", [1.5, 2, 3], "Flags"),
        (["x", "12", "X", "19"], ";", [nan, 12, nan, 19], ""),
        (["1", "-inf", "3"], ",", [1, nan, 3], "1 infinite cell read as missing (line 3)"),
        (["1", "about 2", "3"], ",", [1, nan, 3], "1 unreadable cell read as missing (line 3)"),
        (["500", "2k", "700"], ",", [500, nan, 700], "“2k”"),
        (["1", "10²", "3"], ",", [1, nan, 3], "“10²”"),
        (["2020-02-28", "2020-03-01", ""], ",", [0, 2, nan], "Days since 2020-02-28"),
        (["13/01/2020", "01/02/2020"], ",", [0, 19], "day before month"),
        (["1/13/20", "1/2/20"], ",", [11, 0], "month before day"),
        (["01.02.2020", "03.04.2020"], ";", [0, 62], "day before month"),
        (["Jan 5, 2020", "15-Mar-2020"], ",", [0, 70], "2020-01-05"),
        (["2020年1月2日", "2020年1月5日"], ",", [0, 3], "2020-01-02"),
        (["2020-01-01 6:00", "2020-01-01 24:00"], ",", [0, 0.75], "2020-01-01 06:00"),
        (["2020-01", "2020M02", "2020 Q2"], ",", [0, 31, 91], "2020-01-01"),
        (["2020-01-01 12:00 AM", "2020-01-01T20:00:00+02:00"], ",", [0, 0.75], "2020-01-01"),
    ],
)
def test_conversions(cells, separator, values, note):
    table = read(cells, separator)
    assert table.frame["v"].dtype == np.float64
    np.testing.assert_array_equal(table.frame["v"], values)
    assert note in table.notes["v"] if note else "v" not in table.notes


@pytest.mark.parametrize(
    ("cells", "separator", "reason"),
    [
        (["Oslo", "Lima"], ",", "text, such as “Oslo” on line 2"),
        (["1", "2", "3", "a", "b"], ",", "“a” on line 5"),
        (["5K", "3M", "4K"], ",", "mixes units or currencies, as in “3M” on line 3"),
        (["$5", "€3", "$4"], ",", "mixes units or currencies"),
        (["1", "1e200"], ",", "too large to square, such as “1e200” on line 3"),
        (["1", "1e999"], ",", "too large to square"),
        (["NA", "NA"], ",", "missing"),
        (["1.234", "2.345"], ";", "Choose the decimal mark"),
        (["1,234", "2,345"], "\t", "Choose the decimal mark"),
        (["01/02/2020", "03/04/2020"], ",", "Day and month cannot be told apart"),
        (["21/03/15", "21/03/16"], ",", "Day and month cannot be told apart"),
        (["2010-11", "2011-12", "2012-13", "2013-14"], ",", "“2012-13” on line 4"),
    ],
)
def test_unusable_columns_stay_text_and_say_why(cells, separator, reason):
    table = read(cells, separator)
    assert reason in table.unusable["v"]
    assert table.frame.attrs["unusable"] == table.unusable
    assert table.frame["v"].tolist() == cells
    assert not is_numeric_dtype(table.frame["v"])


@pytest.mark.parametrize(
    ("cells", "override", "values"),
    [
        (["1.234", "2.345"], {"decimal": "."}, [1.234, 2.345]),
        (["1.234", "2.345"], {"decimal": ","}, [1234, 2345]),
        (["01/02/2020", "03/02/2020"], {"day_first": True}, [0, 2]),
        (["01/02/2020", "03/02/2020"], {"day_first": False}, [0, 60]),
    ],
)
def test_a_choice_settles_what_is_ambiguous(cells, override, values):
    assert read(cells, ";", **override).frame["v"].tolist() == values


def test_another_column_settles_the_decimal_mark():
    assert read_table(b"a;b\n1.234;0,5\n2.345;7").frame["a"].tolist() == [1234, 2345]
    assert read_table(b"a;b\n1.234;0.5\n2.345;7").frame["a"].tolist() == [1.234, 2.345]


@pytest.mark.parametrize("dress", ["{}", "${}"])
@pytest.mark.parametrize("mark", ".,")
def test_floats_are_correctly_rounded(dress, mark):
    random = np.random.default_rng(0)
    values = (random.normal(size=500) * 10.0 ** random.integers(-30, 30, 500)).tolist()
    table = read([dress.format(value).replace(".", mark) for value in values], ";")
    assert table.frame["v"].tolist() == values


def test_a_point_can_be_edited():
    frame = read(["1", "2"]).frame
    frame.loc[2, "v"] = 9
    assert frame["v"].tolist() == [9, 2]
