"""Encodings, workbooks, long files, and what is refused."""

from datetime import date
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np
import openpyxl
import pandas as pd
import pytest

from engine import read_table
from engine.errors import InputError
from engine.limits import MAX_COLUMNS, MAX_FILE_BYTES, MAX_ROWS
from engine.reading import containers, reader
from engine.table import Reading


def xlsx(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(saved := BytesIO())
    return saved.getvalue()


def zipped(members):
    with ZipFile(saved := BytesIO(), "w", ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return saved.getvalue()


@pytest.mark.parametrize(
    ("names", "codec", "reported"),
    [
        (["x", "y €"], "utf_8", "utf_8"),
        (["Δx", "λ"], "utf_8", "utf_8"),
        (["€", "ŷ"], "utf_8", "utf_8"),
        (["°C", "âge"], "utf_8", "utf_8"),
        (["编号", "体重"], "gbk", "gb18030"),
        (["面积", "价格"], "utf_8_sig", "utf_8"),
        (["面积", "价格"], "utf_16", "utf_16"),
        (["année", "coût"], "cp1252", "cp1252"),
        (["学习时间", "成绩"], "gbk", "gb18030"),
        (["學習時間", "成績"], "big5", "cp950"),
        (["勉強時間", "テストの点数"], "shift_jis", "cp932"),
    ],
)
@pytest.mark.parametrize("pairs", [1, 10_000])
def test_encodings(names, codec, reported, pairs):
    table = read_table((",".join(names) + "\n1,2\n3,5" * pairs).encode(codec))
    assert list(table.frame) == names
    assert table.reading.encoding == reported


@pytest.mark.parametrize("codec", ["utf_8", "gbk", "utf_16_le", "utf_16_be"])
@pytest.mark.parametrize("plain_rows", [0, 1, 20_000])
def test_labels_are_decoded_wherever_they_start(codec, plain_rows):
    text = "\ufeff" * ("16" in codec) + "n,x\n" + "a,1\n" * plain_rows + "上海市,2\n" * 9000
    assert read_table(text.encode(codec)).frame["n"].iloc[-1] == "上海市"


@pytest.mark.parametrize(
    ("names", "codec"),
    [
        (["月份", "地区"], "gb18030"),
        (["廣告費", "時間"], "cp950"),
        (["Temp(°C)", "Höhe"], "cp1252"),
    ],
)
def test_too_few_letters_to_judge_give_the_right_numbers_and_can_be_overruled(names, codec):
    data = (",".join(names) + "\n1,2\n3,5").encode(codec)
    assert read_table(data).frame.to_numpy().tolist() == [[1, 2], [3, 5]]
    assert list(read_table(data, Reading(encoding=codec)).frame) == names


def test_a_path_reads_like_its_bytes(tmp_path):
    path = tmp_path / "数据.CSV"
    path.write_bytes(b"x,y\n1,2\n3,5")
    assert read_table(str(path)).digest == read_table(path.read_bytes()).digest


def test_a_workbook_opens_at_its_first_table_and_keeps_its_rows_numbers():
    rows = [[], [None, "Title"], [None, "day", "x", "typed"]]
    rows += [[None, date(2020, 1, 2), 1.234, "1,5"], [], [None, date(2020, 1, 5), 2.345, "2,5"]]
    data = xlsx(Cover=[["Version", 2]], Empty=[], Data=rows, More=[["a", "b"], [1, 2], [3, 4]])
    table = read_table(data)
    assert table.frame.to_dict() == {
        "day": {4: 0, 6: 3},
        "x": {4: 1.234, 6: 2.345},
        "typed": {4: 1.5, 6: 2.5},
    }
    assert (table.reading.sheet, table.reading.header_row) == ("Data", 3)
    assert table.sheets == ("Cover", "Empty", "Data", "More")
    assert list(read_table(data, Reading(sheet="More")).frame) == ["a", "b"]
    assert read_table(data, Reading(decimal=",")).frame["x"].tolist() == [1.234, 2.345]


LONG = "".join(f"{row},{row * 37 % 101}.5\n" for row in range(25_000))
MIDDLE = "\n12000,"


@pytest.mark.parametrize(
    ("text", "is_plain"),
    [
        ("x,y\n" + LONG, True),
        (LONG, True),
        (
            "Title\n\nx;y\nm;kg\n" + LONG.replace(",", ";").replace(".", ",").replace("\n", "\r\n"),
            True,
        ),
        *[
            ("x,y\n" + LONG.replace(MIDDLE, f"\n{row}{MIDDLE}"), row == "5,")
            for row in ["5,", "", ",", "5,inf", "5,1e200", "5,abc", "5", "Total,7", "5,6,7"]
        ],
        ("x,y\n" + LONG + "Source: me\n", False),
        ("x,y\n" + LONG + f"{sum(range(25_000))},\n", False),
        ("x,y,z\n" + LONG.replace("\n", ",\n").replace("," + MIDDLE, ",9" + MIDDLE), False),
    ],
    ids=lambda value: "" if isinstance(value, str) else None,
)
def test_the_shortcut_for_long_files_changes_nothing(text, is_plain, monkeypatch):
    shortcut, taken = reader.read_plain_table, []
    monkeypatch.setattr(reader, "read_plain_table", lambda *args: taken.append(shortcut(*args)))
    usual = read_table(text.encode())
    (quick,) = taken
    assert (quick is not None) == is_plain
    if quick:
        pd.testing.assert_frame_equal(quick.frame, usual.frame, check_exact=True)
        assert (quick.reading, quick.left_out) == (usual.reading, usual.left_out)


def test_line_numbers_hold_across_the_parsers_blocks():
    table = read_table(b"Title\nnote,x\n" + (b'"' + b"a" * 200 + b'\nb",1\nc,2\n\n') * 25_000)
    np.testing.assert_array_equal(table.frame.index[-2:], [99_999, 100_001])
    assert len(table.frame) == 50_000


def test_the_widest_table_is_read():
    row = ",".join(["7"] * MAX_COLUMNS) + ",\n"
    assert read_table(row.encode() * 2).frame.shape == (2, MAX_COLUMNS)


REFUSALS = {
    "empty": (b"", "empty"),
    "spaces": (b" \r\n\n", "empty"),
    "blank": (b"\xef\xbb\xbf,,\n,,\n", "empty"),
    "header only": (b"x,y\n", "no rows"),
    "text only": (b"a,b\nc,d\ne,f", "no numeric column"),
    "huge values": (b"x\n1e200\n2e200", "too large"),
    "picture": (b"\x89PNG\r\n\x1a\n1,2", "picture"),
    "pdf": (b"%PDF-1.7\n1 0 obj\n2 0 obj", "PDF"),
    "rich text": (rb"{\rtf1\ansi x,y\par 1,2\par 3,4}", "rich text"),
    "web page": (b"<!DOCTYPE html>\n1,2", "web page"),
    "noise": (np.random.default_rng(0).bytes(5000), "not text"),
    "archive": (zipped({"a.pdf": "%PDF-1.7"}), "PDF"),
    "cut workbook": (xlsx(Data=[[1, 2]])[:-200], "damaged"),
    "hollow workbook": (zipped({"xl/workbook.xml": "<"}), "damaged"),
    "empty workbook": (xlsx(Data=[]), "empty"),
    "unquoted commas": (b"x,y\n1,5,2,5\n2,5,3,5", "2 names, but the rows have 4"),
    "quote to the end": (b'x,n\n1,a\n2,"b\n3,c\n4,d', "quote opens on line 3"),
    "quote in the first cell": (b'n,x\na,1\n"b,2\nc,3', "line 3"),
    "quote to the next": (b'n,x\na,1\n"b,2\nc,3\n"d",4', "quote opens on line 3"),
    "columns": (b"1," * MAX_COLUMNS + b"1", "2,000"),
    "rows": (b"1\n" * (MAX_ROWS + 1), "5,000,000"),
    "cells": (b"1," * 1999 + b"1\n" + b"1,a\n" * 60_000, "100,000,000"),
}


@pytest.mark.parametrize(("data", "cause"), REFUSALS.values(), ids=REFUSALS)
def test_refusals_name_the_cause(data, cause):
    with pytest.raises(InputError, match=cause):
        read_table(data)


@pytest.mark.parametrize(
    ("reading", "cause"),
    [
        (Reading(encoding="utf_16"), "not text in UTF-16"),
        (Reading(encoding="rot13"), "encoding"),
        (Reading(separator="ab"), "separator"),
        (Reading(decimal="x"), "decimal mark"),
        (Reading(header_row=9), "last line is 4"),
        (Reading(header_row=2), "no names"),
        (Reading(header_row=4), "no usable row"),
        (Reading(header_row=-1), "header row"),
        (Reading(sheet="Data"), "not a workbook"),
    ],
)
def test_bad_overrides(reading, cause):
    with pytest.raises(InputError, match=cause):
        read_table(b"x,y\n\n1,2\n3,4\n", reading)


def test_an_unknown_sheet_lists_the_others():
    with pytest.raises(InputError, match="there are: Data"):
        read_table(xlsx(Data=[[1, 2]]), Reading(sheet="Other"))


def test_missing_and_oversized_files(tmp_path):
    path = tmp_path / "large.csv"
    with pytest.raises(InputError, match="cannot be opened"):
        read_table(path)
    with path.open("wb") as file:
        file.truncate(MAX_FILE_BYTES + 1)
    with pytest.raises(InputError, match="200 MB"):
        read_table(path)


def test_a_workbook_is_refused_before_it_is_unpacked(monkeypatch):
    monkeypatch.setattr(containers, "MAX_UNPACKED_BYTES", 1000)
    with pytest.raises(InputError, match="unpacks"):
        read_table(xlsx(Data=[[1, 2]]))


@pytest.mark.parametrize(("corner", "column"), [("CB1048576", "CB"), ("XFD2000", "XFD")])
def test_a_stray_cell_far_away_is_refused_but_mere_formatting_is_not(corner, column):
    book = openpyxl.Workbook()
    book.active["A1"] = 1
    book.active[corner].number_format = "0.00"
    book.save(formatted := BytesIO())
    assert read_table(formatted.getvalue()).frame.shape == (1, 1)
    book.active[corner] = 1
    book.save(stray := BytesIO())
    with pytest.raises(InputError, match=f"column {column};"):
        read_table(stray.getvalue())
