"""Which rows at a table's edge are summaries, which are asked about, and putting rows back."""

import pytest

from engine import read_table
from engine.table import Reading

SHOPS = "a,10.4,7.1\nb,21.3,9.8\nc,35.2,15.5\nd,48.9,21.0\ne,52.6,26.7\nf,17.7,8.3\n"


def read(rows, **overrides):
    return read_table(f"name,x,y\n{rows}".encode(), Reading(**overrides))


def left_out(table):
    return [line for entry in table.left_out for line in entry.lines]


@pytest.mark.parametrize(
    ("rows", "gone", "asked"),
    [
        (SHOPS + "Yhteensä,186.3,88.2", [8], ()),
        (SHOPS + "Yhteensä,186,88", [8], ()),
        (SHOPS + "Yhteensä,187.3,89.2", [], ()),
        ("Toplam,186.1,88.4\n" + SHOPS, [2], ()),
        (SHOPS + "Razem,31.0,88.4", [8], ()),
        (SHOPS + "Razem,186.1,12.3", [], ()),
        (SHOPS + "Suma celkem,186.1,88.4\nPrůměr,31.0,14.7\nOdchylka,17.3,7.8", [8, 9, 10], ()),
        (SHOPS + "Keskiarvo,31.0,14.7\nMax,52.6,26.7", [8, 9], ()),
        (SHOPS + "Average,40.1,18.2", [], (8,)),
        (SHOPS + "a,31.0,14.7", [], ()),
        (SHOPS + ",186.1,88.4", [], (8,)),
        ("a,1,2\nb,2,4\nc,3,6\nd,4,8\ne,10,20", [], (6,)),
        ("".join(f"p{n},{int(n % 9 == 4)},{int(n % 7 == 3)}\n" for n in range(60)), [], ()),
    ],
    ids=lambda value: repr(value)[-24:],
)
def test_a_summary_needs_a_label_and_arithmetic(rows, gone, asked):
    table = read(rows)
    assert (left_out(table), table.possible_sums) == (gone, asked)


def test_a_point_that_is_the_sum_stays_and_is_asked_about_until_it_is_kept():
    data = b"x,y\n1,2\n2,4\n3,6\n4,8\n10,20"
    assert (len(read_table(data).frame), read_table(data).possible_sums) == (5, (6,))
    assert not read_table(data, Reading(put_back=(6,))).possible_sums


@pytest.mark.parametrize("row", ["Total,186.1,88.4", "Razem,186.1,88.4", "# g,1,2", "g,1,2,3"])
def test_any_line_can_be_put_back(row):
    assert left_out(read(SHOPS + row)) == [8]
    table = read(SHOPS + row, put_back=(1, 8, 99))
    assert (table.frame.index.tolist(), left_out(table)) == ([2, 3, 4, 5, 6, 7, 8], [])
