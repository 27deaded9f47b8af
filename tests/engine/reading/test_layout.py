"""Finding the table in a text file: separators, header, footers and line numbers."""

import numpy as np
import pytest

from engine import read_table
from engine.table import LeftOut, Reading

X, Y = [1.5, 2.0, 4.0], [20.0, 35.0, 31.0]
ROWS = "1.5,20\n2,35\n4,31\n"


def read(text, **overrides):
    return read_table(text.encode(), Reading(**overrides))


def numbers(table):
    return {name: table.frame[name].tolist() for name in table.usable}


def left_out(table):
    return sorted(line for entry in table.left_out for line in entry.lines)


@pytest.mark.parametrize(
    ("text", "separator"),
    [
        ("x,y\n" + ROWS, ","),
        ("x, y\n1.5, 20\n2, 35\n4, 31", ","),
        ('"x","y"\n"1.5","20"\n"2","35"\n"4","31"\n', ","),
        ("x,y\r\n1.5,20\r\n2,35\r\n4,31\r\n", ","),
        ("x,y\r1.5,20\r2,35\n4,31\r\n", ","),
        ("x,y,\n1.5,20,\n2,35,\n4,31,\n,,\n,,\n", ","),
        ("x,y\n1.5,20,,\n2,35\n4,31,\n", ","),
        (" x ,y\0\n1.5,20\n2,35\n4,31\n", ","),
        ("x;y\n1,5;20\n2;35\n4;31\n", ";"),
        ("x\ty\n1,5\t20\n2\t35\n4\t31\n", "\t"),
        ("x\ty\n1.5\t\t20\n2\t35\n4\t31\n", " "),
        ("  x   y\r\n 1.5  20 \r\n   2 \t35\r\n   4  31\r\n", " "),
        ("x y\n1,5 20\n2,0 35\n4,0 31\n", " "),
        ("# x y\n1.5 20\n2 35\n4 31\n", " "),
        ("x，y\n1.5，20\n2,35\n4，31\n", "，"),
        ("| x | y |\n|---|---|\n| 1.5 | 20 |\n| 2 | 35 |\n| 4 | 31 |\n", "|"),
    ],
)
def test_separators_and_line_ends(text, separator):
    table = read(text)
    assert numbers(table) == {"x": X, "y": Y}
    assert table.reading.separator == separator


@pytest.mark.parametrize(
    "text", [ROWS, "1.5 20\n2 35\n4 31", "(1.5, 20), (2, 35)\n(4, 31)", "Title\n\n" + ROWS]
)
def test_typed_rows_without_names(text):
    table = read(text)
    assert numbers(table) == {"Column 1": X, "Column 2": Y}
    assert table.reading.header_row == 0


@pytest.mark.parametrize(
    ("above", "below", "after", "lines"),
    [
        ("Sales, by year\n\n", "", "", [1]),
        ("Sales report, 2020\n", "", "", [1]),
        ("sep=,\n", "", "", [1]),
        ("Exported,2024-01-01\nRows,3\n\n", "", "", [1, 2]),
        ("# a, b, c, d\n" * 300, "", "", list(range(1, 301))),
        ("Input,Output\n", "", "", [1]),
        ("", "m,kg\n", "", [2]),
        ("", "(s),(m/s)\n", "", [2]),
        ("", "seconds,metres\n", "", [2]),
        ("", "in s,in V\n", "", [2]),
        ("", "厘米,千克\n", "", [2]),
        ("", "(1),(2)\n", "", [2]),
        ("", "-,-\n", "", [2]),
        ("", "Source: a lab (Oslo), and its friends, too\n", "", [2]),
        ("", "", "Total,86\n", [5]),
        ("", "", "合计,86\nMean,28.7\n\nSource: me\n", [5, 6, 8]),
        ("", "", "\nRows:,3\n", [6]),
        ("", "", '"A note\nin two lines"\n', [5, 6]),
        ("", "", "\nu,v\n7,8\n9,9\n", [6, 7, 8]),
        ("", "", ",\n" * 5000, []),
        ("```\n", "", "```\n", [1, 6]),
    ],
    ids=lambda value: repr(value)[:20],
)
def test_what_surrounds_the_table_is_left_out_and_listed(above, below, after, lines):
    table = read(f"{above}x,y\n{below}{ROWS}{after}")
    assert numbers(table) == {"x": X, "y": Y}
    assert left_out(table) == lines


def test_rows_in_the_middle_are_listed_by_reason():
    table = read("x,y\n1.5,20\n# 9,9\nx,y\n2,35\nSubtotal,55\n7,8,9\n4,31\n")
    assert numbers(table) == {"x": X, "y": Y}
    assert table.left_out == (
        LeftOut("comment", (3,)),
        LeftOut("text without numbers", (4,)),
        LeftOut("total or other summary", (6,)),
        LeftOut("more cells than the table has columns", (7,)),
    )


def test_index_is_the_line_after_blank_lines_and_quoted_breaks():
    table = read('Title\n"the\nname",x\n"a\nb",1\n\n  \nc,2\n"d\r\n\r\ne",3\nf,4')
    assert table.frame["x"].to_dict() == {4: 1, 8: 2, 9: 3, 12: 4}
    assert list(table.frame) == ["the name", "x"]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("a,a,,a (2)\n1,2,3,4\n5,6,7,9", ["a", "a (3)", "Column 3", "a (2)"]),
        ("#,name,hp\n1,a,45\n2,b,60", ["#", "name", "hp"]),
        ("![x](y),=1+1\n1,2\n3,4", ["![x](y)", "=1+1"]),
        ("land,2019,2020\nA,1.5,2\nB,3,4", ["land", "2019", "2020"]),
        ("land,People,\n,2020,2019\nA,1,2\nB,4,5", ["land", "2020", "2019"]),
        ("地区,2017年,2016年\n北京,1,2\n天津,3,5", ["地区", "2017年", "2016年"]),
        ("team,25%,50%\na,1,2\nb,3,5", ["team", "25%", "50%"]),
        ("place,1/22/20,1/23/20\nA,1,2\nB,3,4", ["place", "1/22/20", "1/23/20"]),
        ("id,400,410,420\na,.1,.2,.3\nb,.2,.3,.5", ["id", "400", "410", "420"]),
        (",Men,,Women,\nn,a,b,a,b\nA,1,2,3,4", ["n", "Men a", "Men b", "Women a", "Women b"]),
        ('"a" "b"\n"1" 5 6\n"2" 7 9', ["Column 1", "a", "b"]),
        ("1990,2000\n1991,2010\n1992,2030", ["Column 1", "Column 2"]),
        ("1,2,3\n2.5,4.5,6.5", ["Column 1", "Column 2", "Column 3"]),
        ("A,b7,1,2\nB,9,3,4\nC,8,5,7", ["Column 1", "Column 2", "Column 3", "Column 4"]),
        ("z,p,s\nfathoms,dbar,PSU\n1,2,3\n4,5,7", ["z", "p", "s"]),
        (",東京,東京\n日,気温(℃),湿度(%)\n1,2,3\n4,5,7", ["日", "気温(℃)", "湿度(%)"]),
        ("年,人口,性别,\n,(年末),男,女\n1,5,2,3\n2,9,4,5", ["年", "人口 (年末)", "男", "女"]),
        ("n,Census,Estimate,\n,,2020,2021\nA,1,2,3\nB,4,5,7", ["n", "Census", "2020", "2021"]),
        ("x,y\nabc,2\n3,4\n5,6\n6,7", ["x", "y"]),
        ("n,x\na,1\nb,c,2\nd,3\ne,4", ["n", "x"]),
    ],
)
def test_names(text, names):
    assert list(read(text).frame) == names


@pytest.mark.parametrize(
    ("rows", "lines"),
    [
        ("a,1,2\nb,2,4\nc,5,5\nGrand Total,8,3.7", [5]),
        ("全国,8,11\na,1,2\nb,2,4\nc,5,5", [2]),
        ("Total,2.7,3.7\na,1,2\nb,2,4\nc,5,5", [2]),
        ("a,1,2\nb,2,4\nc,5,5\nd,1,1\ne,3,1\nEurope,12,13", [7]),
        ("a,1,2\na,2,4\na Total,3,6\nb,1,1\nb,2,2\nb Total,3,3\nGrand Total,6,9", [4, 7, 8]),
        ("a,1,2\nb,2,4\nc,9,9\nMean,4,5\nMax,9,9", [5, 6]),
        ("a,1,2\nb,2,4\nc,9,9\nd,1,3\ne,7,7\nClass average,4,5", [7]),
        ("全　国,8,11\na,1,2\nb,2,4\nc,5,5", [2]),
        ("a,1,2\nb,2,4\n小　計,3,6\nc,5,5", [4]),
        ("1,2,3\na,1,2\nb,2,4\nc,5,5", [2]),
        ("Good,1,2\nFair,2,4\nBelow average,5,5", []),
        ("Al,1,2\nBo,2,4\nMax,5,5", []),
        ("Shell,1,2\nTotal,7,4\nBP,5,5", []),
        ("Alien,1,2\nHeat,7,4\nTotal Recall,5,5", []),
        ("a,1,2\nb,2,4\nc,3,6", []),
        ("#1,1,2\n#2,2,4\n#3,5,6", []),
    ],
)
def test_totals_are_left_out_but_not_their_lookalikes(rows, lines):
    table = read("name,x,y\n" + rows)
    assert left_out(table) == lines
    assert len(table.frame) == rows.count("\n") + 1 - len(lines)


def test_a_record_with_no_values_is_still_a_row():
    table = read("a,b,c,x,y\np,q,r,1,2\np,q,r,,\np,q,r,3,4\np,q,r,NA,NA\n")
    np.testing.assert_array_equal(table.frame["x"], [1, np.nan, 3, np.nan])


def test_a_short_row_is_padded_with_a_note_unless_spaces_hide_the_gap():
    commas = read("x,y,z\n1,2,3\n4,5\n6,7,8")
    np.testing.assert_array_equal(commas.frame["z"], [3, np.nan, 8])
    assert "line 3" in commas.notes["z"]
    assert left_out(read("x y z\n1 2 3\n4 5\n6 7 8")) == [3]


def test_a_quote_after_a_space_still_protects_its_separator():
    assert read('x, n, y\n1, "a, b", 2\n3, "c", 4').frame["y"].tolist() == [2, 4]


def test_overrides_replace_detection():
    assert numbers(read("1,2\n3,4\n5,6", header_row=1)) == {"1": [3, 5], "2": [4, 6]}
    assert read("a,2019,2020\nb,1,2\nc,3,5", header_row=0).frame["Column 2"].tolist() == [
        2019,
        1,
        3,
    ]
    assert numbers(read("1,5\n2,5", separator=";")) == {"Column 1": [1.5, 2.5]}


def test_the_reported_reading_reproduces_the_table():
    data = "Größe der Häuser\n\nTag;Fläche\n13.01.2020;1.234,5\n14.01.2020;7\n".encode("cp1252")
    table = read_table(data, Reading(encoding="cp1252"))
    assert table.reading == Reading("cp1252", ";", ",", 3, None, True)
    assert read_table(data, table.reading).digest == table.digest


def test_a_row_longer_than_any_sampled_one_is_reported_as_such():
    table = read("x,y\n" + "1,2\n3,5\n" * 50 + '7,"8\n",9\n' + "1,2\n3,5\n" * 2000)
    assert table.left_out == (LeftOut("more cells than the table has columns", (102, 103)),)
    assert table.frame.index[-1] == 4103


def test_a_pupil_who_happens_to_be_average_is_asked_about_and_not_dropped():
    rows = "name,h,score Ann,5,71 Bo,2,55 Cy,8,85 Di,4,64 Ed,6,77 Fay,3,60 Gus,7,82 Hal,5,70"
    table = read_table(rows.replace(" ", "\n").encode())
    assert (len(table.frame), table.left_out) == (8, ())
