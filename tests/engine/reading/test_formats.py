"""Pasted code and points, archives, records, and the habits of spreadsheets."""

import gzip
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np
import openpyxl
import pandas as pd
import pytest
from numpy import nan

from engine import read_table
from engine.errors import InputError
from engine.reading import containers
from engine.table import Reading

XY = {"x": [1, 2, 4], "y": [2.5, 4, 7]}
CSV = b"x,y\n1,2.5\n2,4\n4,7\n"


def zipped(**members):
    with ZipFile(saved := BytesIO(), "w", ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return saved.getvalue()


def numbers(data, **overrides):
    table = read_table(data, Reading(**overrides))
    return table.frame[list(table.usable)].to_dict("list")


FORMS = {
    "lists": b"x = [1, 2, 4]\ny = [2.5, 4, 7]",
    "script": b"import numpy as np\nx = np.array([[1], [2],\n [4]])  # m\n# y = [0, 0]\n"
    b"y: list[float] = [2.5, 4., 7,]\nrate = 0.01\nfor i in range(10):\n  fit(x, y, 3)",
    "shapes": b"x = [1, 2, 4]\ny = [2.5, 4, 7]\nw = np.zeros((2, 1))\nfigure(figsize=(8, 6))",
    "no brackets": b"x: 1, 2, 4\r\ny = 2.5 4 7",
    "tuples": b"x = (1, 2, 4); y = (2.5, 4, 7)",
    "R": b"x <- c(1, 2, 4)\ny <- c(2.5, 4, 7)",
    "MATLAB": b"x = [1 2 4];\ny = [2.5; 4; 7];",
    "dictionary": b"df = pd.DataFrame({'x': [1, 2, 4], 'y': [2.5, 4, 7]})",
    "JSON columns": b'{"x": [1, 2, 4], "y": [2.5, 4, 7]}',
    "points": b"x y\r\n(1, 2.5), (2, 4)\r\n(4, 7)\r\n",
    "listed points": b"(x, y)\n[(1, 2.5), (2, 4), (4, 7)]",
    "pairs": b"x,y\n1,2.5 2,4 4,7",
    "list in a title": b"Range = [0, 10]\n" + CSV,
    "records": b'\xef\xbb\xbf[{"x": 1, "y": 2.5}, {"y": 4, "x": 2, "n": [1]}, {"x": 4, "y": "7"}]',
    "gzip": gzip.compress(CSV),
    "zip": zipped(readme="Some words about it.\n" * 9, data=CSV),
    "parquet": pd.DataFrame(XY | {"tags": [[1], [], [2]]}).to_parquet(),
    "long cell": b'x,y,n\n1,2.5,"' + b"some words\n" * 15_000 + b'"\n2,4,b\n4,7,c',
}


@pytest.mark.parametrize("data", FORMS.values(), ids=FORMS)
def test_every_form_gives_the_same_table(data):
    assert numbers(data) == XY


def test_points_need_no_names():
    assert list(numbers(b"1,2.5 2,4 4,7").values()) == list(XY.values())
    assert list(numbers(b"data = [(1, 2.5), (2, 4), (4, 7)]").values()) == list(XY.values())


def test_a_list_in_a_cell_does_not_make_a_table_code():
    data = b"film,x,y\nUp (2009),1,2.5\nSaw: (part 2),2,4\nIt (2017),4,7"
    assert numbers(data) == XY


def test_categories_that_begin_with_a_digit_are_not_a_few_other_units():
    assert "kind" in read_table(b"kind,y\n" + b"1Fam,3\n1Fam,4\n" * 9 + b"2fmCon,5").unusable
    assert "k" in read_table(b"k,y\n" + (b"1Story,3\n2Story,4\n" * 4 + b"1Fin,5\n") * 20).unusable


def test_sideways():
    assert numbers(b"Title\nx,1,2,4\ny,2.5,4,7", sideways=True) == XY


def test_a_member_of_an_archive_can_be_chosen():
    assert numbers(zipped(large=CSV * 2, small=CSV), sheet="small") == XY


REFUSALS = {
    "uneven lists": (b"x = [1, 2, 3]\ny = [1, 2]", "x has 3, y has 2"),
    "calculation": (b"x = np.array([1, 2]) * 10\ny = [1, 2]", "calculation"),
    "ARFF": (b"% a, b\n\n@RELATION r\n@attribute x real\n@data\n1,2\n3,4", "ARFF"),
    "other JSON": (b'{"x": 1, "y": 2}\n{"x": 2, "y": 3}', "list of records"),
    "mixed JSON": (b'[{"x": 1}, 2]', "list of records"),
    "cut JSON": (b'[{"x": 1}, {"x"', "damaged"),
    "cut gzip": (FORMS["gzip"][:-9], "damaged"),
    "cut parquet": (FORMS["parquet"][:-9], "damaged"),
    "large gzip": (gzip.compress(CSV * 999), "limit"),
    "large member": (zipped(data=CSV * 999), "limit"),
}


@pytest.mark.parametrize(("data", "cause"), REFUSALS.values(), ids=REFUSALS)
def test_refusals(data, cause, monkeypatch):
    monkeypatch.setattr(containers, "MAX_FILE_BYTES", 1000)
    with pytest.raises(InputError, match=cause):
        read_table(data)


@pytest.mark.parametrize(
    ("cells", "values", "note"),
    [
        ([" $ -   ", " $4.50 ", " $ -   ", " $ -   "], [0, 4.5, 0, 0], "dashes"),
        ([" -   ", " 4 ", "-"], [0, 4, nan], "dashes"),
        (["3 €", " -   € "], [3, 0], "dashes"),
        (["NR", "1", "NR", "NR", "2", "NR"], [nan, 1, nan, nan, 2, nan], "4 “NR” cells"),
        (["1 m", "2 m", "3 ft", "4 m", "5 m"], [1, 2, nan, 4, 5], "(line 4), such as “3 ft”"),
        (["｣830", "｣1,120", "-｣9"], [830, 1120, -9], "sign"),
        (["Ł830", "Ł20"], [830, 20], "sign"),
        (["Â£830", "Â£20"], [830, 20], "sign"),
    ],
)
def test_cells(cells, values, note):
    rows = (f'{3 * row + 5},"{cell}"' for row, cell in enumerate(cells))
    table = read_table("\n".join(["n,v", *rows]).encode())
    np.testing.assert_array_equal(table.frame["v"], values)
    assert note in table.notes["v"]


@pytest.mark.parametrize("label", ["店", "学生", "Q"])
def test_numbered_labels_have_no_sign(label):
    assert "n" in read_table(f"n,v\n{label}1,5\n{label}2,7\n{label}3,4".encode()).unusable


@pytest.mark.parametrize(
    ("name", "codec"),
    [("Цена", "cp1251"), ("Výška ř", "cp1250"), ("Ağırlık", "cp1254"), ("가격", "cp949")],
)
def test_encodings_by_choice(name, codec):
    assert name in numbers(f"x,{name}\n1,2\n3,5".encode(codec), encoding=codec)


def test_formulas_with_no_stored_value_are_reported():
    book = openpyxl.Workbook()
    for row in (["x", "y"], [1, "=A2*2"], [2, "=A3*2"]):
        book.active.append(row)
    book.save(saved := BytesIO())
    (warning,) = read_table(saved.getvalue()).warnings
    assert "has 2, such as B2" in warning
