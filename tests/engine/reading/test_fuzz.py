"""Damaged files give a well-formed table or an InputError, and nothing else."""

import random

import numpy as np
import pytest
from pandas.api.types import is_numeric_dtype

from engine import read_table
from engine.errors import InputError
from engine.reading.decoding import ENCODINGS
from engine.reading.separators import SEPARATORS
from engine.table import Reading

FILES = [
    'Title\n\nname,x,y\nm,kg,s\n"a\nb",1.5,"1,200"\nc,2,$3\nd,4,5%\nTotal,7.5,9\n\nSource: me\n',
    "Tag;Fläche;Preis\r\n01.02.2020;1.234,5;7 €\r\n13.02.2020;2,5;(8)\r\n14.02.2020;;9\r\n",
    '# x y\n 1  2.5 "a b"\n 3  4.5 "c"\n 5  ? "d"\n',
    "地区\t2019\t2020\n北京\t1\t2\n天津\t3\t4\n上海\t5\t7\n",
    "1/2/2020 10:30,1\n1/13/2020 11:00 PM,2\n",
    "1,2\n3,4\n",
    "x = np.array([1, 2, 3])  # m\ny = [[2, 1], [4, 0], [7, 5]]\n",
    "x, y\n(1, 2), (2, 4)\n(3, 7)\n",
    '[{"x": 1, "y": 2.5}, {"x": 2, "y": null}, {"x": 3, "y": "7"}]',
]
PIECES = [
    *'\n\r\t ,;|"#.-%$()e019\0，−１²٣∞',
    *["\n\n", '""', "1e999", "inf", "NA", "Total", "2020", "0000-00-00", "31/12/9999", "9" * 400],
]
OVERRIDES = {
    "encoding": list(ENCODINGS),
    "separator": list(SEPARATORS),
    "decimal": [".", ","],
    "header_row": range(8),
    "day_first": [True, False],
    "sideways": [True],
    "put_back": [(1, 2), (3, 4, 5), (9, 11, 99)],
}


def damaged(dice):
    text = dice.choice(FILES)
    for _ in range(dice.randint(1, 8)):
        start = dice.randint(0, len(text))
        piece = dice.choice([*PIECES, "", text[dice.randint(0, start) : start]])
        text = text[:start] + piece + text[start + dice.choice([0, 0, 1, 3, 20]) :]
    return text.encode(dice.choice(["utf_8"] * 20 + list(ENCODINGS)), "replace")


def check(table):
    frame = table.frame
    assert len(frame) and table.usable
    assert frame.columns.is_unique and all(name and name == name.strip() for name in frame)
    assert frame.index.is_unique and frame.index.is_monotonic_increasing
    for name, column in frame.items():
        if name in table.unusable:
            assert not is_numeric_dtype(column)
        else:
            assert (
                column.dtype == np.float64 and column.notna().any() and not np.isinf(column).any()
            )
    lines = [line for entry in table.left_out for line in entry.lines] + frame.index.tolist()
    assert len(lines) == len(set(lines))


@pytest.mark.parametrize("seed", range(4))
def test_only_tables_and_refusals(seed):
    dice = random.Random(seed)
    tables = 0
    for _ in range(100):
        chosen = {
            key: dice.choice(among) for key, among in OVERRIDES.items() if dice.random() < 0.1
        }
        try:
            table = read_table(damaged(dice), Reading(**chosen))
        except InputError:
            continue
        check(table)
        tables += 1
    assert tables > 40
