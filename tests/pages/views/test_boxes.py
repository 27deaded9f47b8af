"""What a box holds or refuses lasts as long as it applies."""

from tests.pages.screen import Screen


def test_a_refusal_belongs_to_its_box_and_goes_with_the_next_change():
    lab = Screen("data=three-points")
    lab.enter("text_input", "Learning rate", "0.1; 0.2; 0.3")
    assert not lab.visit.refusal
    assert any("dl-refusal" in each.proto.body for each in lab.app.sidebar.get("html"))
    lab.visit.change(steps=5)
    lab.run()
    assert not any("dl-refusal" in each.proto.body for each in lab.app.sidebar.get("html"))


def test_from_line_outlasts_an_edit_but_not_its_table():
    def from_line():
        data.visit.go_to("data")
        data.run()
        return next(box for box in data.app.text_input if box.label == "From line").value

    data = Screen("data=ames", "data")
    data.enter("text_input", "From line", "1.200")
    data.visit.change(removed=[5])
    assert from_line() == "1,200"
    data.visit.open("penguins")
    assert from_line() == "1"
