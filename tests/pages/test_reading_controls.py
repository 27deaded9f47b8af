"""The questions and choices about a file, as a visitor meets them."""

import streamlit as st

from pages.state import workspace
from pages.state.workspace import Upload
from tests.pages.screen import Screen

ENDS_IN_ITS_SUM = b"x,y\n1,2\n2,4\n3,6\n4,8\n10,20"


def opened(content, page="lab"):
    screen = Screen(page=page)
    screen.visit.receive(Upload("mine.csv", content))
    screen.run()
    return screen


def test_either_answer_ends_the_question_about_a_sum():
    for answer, rows in (("Keep it", 5), ("Leave it out", 4)):
        screen = opened(ENDS_IN_ITS_SUM)
        assert "Line 6 looks like a sum" in screen.text
        screen.press(answer)
        assert "looks like a sum" not in screen.text
        assert screen.visit.workspace.problem.rows == rows


def test_the_encoding_can_be_changed_in_the_lab():
    screen = opened("Площадь;Цена\n34;830\n51;1120\n47;990".encode("cp1251"))
    screen.enter("selectbox", "Encoding", "cp1251")
    assert screen.visit.experiment.target == "Цена"


def test_a_file_can_be_turned_and_a_line_put_back():
    screen = opened(b"name,a,b,c,Total\nx,1,2,4,7\ny,2,5,7,14", page="data")
    screen.enter("toggle", "Each row is a variable", True)
    assert screen.visit.experiment.features == ("x",)
    for lines, rows in ((["5"], 4), ([], 3)):
        screen.enter("multiselect", "Lines put back", lines)
        assert screen.visit.workspace.problem.rows == rows


def test_an_upload_whose_reading_is_interrupted_leaves_the_earlier_data(monkeypatch):
    def drop(name):
        screen.app.file_uploader[0].set_value((name, b"a,b\n1,3\n2,5\n4,6", "text/csv"))
        screen.run()

    screen = opened(b"x,y\n1,2\n2,4\n3,7")
    before = screen.visit.workspace
    with monkeypatch.context() as patch:
        # A change of setting ends the page's run in the same way: by a rerun from within it.
        patch.setattr(workspace, "read_table", lambda *_: st.rerun())
        drop("long.csv")
    assert "Not loaded: long.csv. Reading was stopped" in screen.text
    assert screen.visit.workspace == before
    assert "y against x" in screen.charts
    screen.press("Close")
    assert "Reading was stopped" not in screen.text
    drop("again.csv")
    assert screen.visit.experiment.target == "b"
