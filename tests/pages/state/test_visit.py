import ast
import subprocess
import sys
from dataclasses import fields
from urllib.parse import parse_qs

import pytest

from engine.errors import InputError
from pages.state import samples
from pages.state.bookmarks import LOADED, Bookmark
from pages.state.settings import UPLOAD
from pages.state.uploads import TYPED
from pages.state.visit import LastChange, Visit
from pages.state.workspace import Upload
from tests.serving import ROOT

ROWS = Upload("mine.csv", b"a,b,y\n1,5,2\n2,3,4\n3,9,7\n4,1,8\n")
ONE_COLUMN = Upload("one.csv", b"y\n1\n2\n3\n")


def arriving(link=""):
    return Visit.from_link(parse_qs(link))


@pytest.fixture
def visit():
    return arriving("steps=1000")


def test_it_needs_no_streamlit():
    program = "import sys, pages.state.visit; assert 'streamlit' not in sys.modules"
    subprocess.run([sys.executable, "-c", program], cwd=ROOT, check=True)


def test_pages_write_to_it_only_through_its_methods():
    names = {each.name for each in fields(Visit)}
    writes = [
        f"{path.name}:{node.lineno}"
        for path in (ROOT / "pages").rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text("utf-8")))
        if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store)
        if node.attr in names and ast.unparse(node.value) != "self"
    ]
    assert writes == []


def test_a_link_sets_the_experiment_and_the_cursor_and_leads_back():
    visit = arriving("data=three-points&rate=0.02&step=7")
    assert (visit.experiment.rate, visit.cursor, visit.refusal) == (0.02, 7, "")
    link = {key: v if isinstance(v, list) else [v] for key, v in visit.to_link().items()}
    assert Visit.from_link(link).experiment == visit.experiment


def test_the_good_part_of_a_link_is_used_and_the_rest_is_named():
    visit = arriving("steps=50&utm_source=mail&seed=red&step=soon")
    assert (visit.experiment.steps, visit.cursor) == (50, None)
    assert "“red”" in visit.refusal
    assert "utm" not in visit.refusal
    assert "The step" in visit.refusal


@pytest.mark.parametrize(
    ("link", "slide"),
    [("scene=2", 2), ("scene=2&reveal=1", 3), ("scene=0&reveal=1", 0), ("scene=x&reveal=1", 1)],
)
def test_a_link_names_a_place_in_a_lesson(link, slide):
    assert arriving(f"lesson=saddle&{link}").bookmark == Bookmark("saddle", slide)


def test_the_bookmark_is_in_the_link_only_when_asked_for(visit):
    assert visit.to_link(with_bookmark=True) == visit.to_link()
    visit.turn_to(Bookmark("saddle", 3))
    added = {k: v for k, v in visit.to_link(with_bookmark=True).items() if k not in visit.to_link()}
    assert added == {"lesson": "saddle", "scene": "2", "reveal": "1"}


def test_a_refused_change_changes_nothing_and_the_next_clears_the_refusal(visit):
    before = visit.experiment
    visit.change(steps=5, rate="fast")
    assert (visit.experiment, visit.rate_is_mine) == (before, False)
    assert "Learning rate" in visit.refusal
    visit.change(steps="2,000")
    assert (visit.experiment.steps, visit.refusal) == (2000, "")


def test_the_cursor_and_the_old_rate_outlast_a_change_of_screen_but_not_of_run(visit):
    visit.change(scaling="standard")
    visit.move_cursor(12)
    visit.change(view="log", presenting=True)
    assert (visit.cursor, visit.last_change.replaced_rate) == (12, 1e-7)
    visit.change(steps=20)
    assert (visit.cursor, visit.last_change) == (None, LastChange())


def test_a_typed_rate_is_kept_until_the_app_has_had_to_replace_it(visit):
    visit.change(rate=2e-7)
    visit.change(optimizer="adam")
    assert visit.experiment.rate == 2e-7
    visit.change(scaling="standard")
    fitted = visit.experiment.rate
    visit.change(optimizer="gd")
    assert len({2e-7, fitted, visit.experiment.rate}) == 3


def test_new_data_brings_its_settings_and_keeps_those_of_the_screen_race_and_saddle(visit):
    visit.change(view="log", race_axis="passes", saddle_steps=9, pair=(1, 0), optimizer="adam")
    visit.open("three-points")
    now = visit.experiment
    assert (now.view, now.race_axis, now.saddle_steps) == ("log", "passes", 9)
    assert (now.target, now.pair, now.optimizer) == ("y", None, "gd")


def test_opening_checks_a_samples_settings_like_any_other_change(visit, monkeypatch):
    broken = samples.samples()["three-points"]._replace(
        settings={"target": "y", "features": ("z",)}
    )
    monkeypatch.setitem(samples._SAMPLES, "broken", broken)
    visit.open("broken")
    assert visit.experiment.data == "ames"
    assert "z" in visit.refusal


def test_adopting_an_experiment_leaves_present_alone(visit):
    visit.change(presenting=True)
    visit.adopt(arriving("data=penguins").experiment)
    assert (visit.experiment.data, visit.experiment.presenting) == ("penguins", True)


def test_an_upload_unpins_and_can_be_returned_to(visit):
    visit.toggle_pin(visit.workspace.diagnosis)
    visit.receive(ROWS)
    assert (visit.experiment.features, visit.pinned) == (("a",), None)
    visit.open("penguins")
    visit.open(UPLOAD)
    assert visit.workspace.table.usable == ("a", "b", "y")


def test_a_link_about_an_upload_keeps_its_settings_until_a_readable_file_comes():
    visit = arriving("data=upload&y=a&x=b&rate=0.003&steps=40")
    visit.receive(ONE_COLUMN)
    assert not visit.workspace.has_data
    visit.receive(ROWS)
    now = visit.experiment
    assert (now.target, now.features, now.rate, now.steps) == ("a", ("b",), 0.003, 40)
    assert visit.workspace.upload is ROWS


def test_another_reading_saves_an_upload_that_failed(visit):
    visit.receive(ROWS, separator=";")
    assert visit.refusal.startswith("Not loaded: mine.csv")
    visit.reread(header_row="top")
    assert "Header row" in visit.refusal
    assert visit.experiment.data == "ames"
    visit.reread(separator=",")
    assert (visit.experiment.data, visit.unread, visit.refusal) == (UPLOAD, None, "")


def test_without_a_failed_upload_the_current_data_is_reread(visit):
    visit.receive(ROWS)
    visit.change(removed=[2])
    visit.reread(decimal=".")
    assert (visit.experiment.decimal, visit.experiment.removed) == (".", ())
    assert "read anew" in visit.last_change.notes[0]


def test_fix_converges_and_undo_goes_back(visit):
    before = visit.experiment
    visit.apply_fix()
    assert visit.workspace.diagnosis.verdict == "converged"
    visit.undo_fix()
    assert (visit.experiment, visit.last_change.before_fix) == (before, None)


def test_a_fix_of_the_length_is_counted_in_steps():
    visit = arriving("data=penguins&unit=epochs&steps=1")
    visit.apply_fix()
    assert (visit.experiment.unit, visit.workspace.diagnosis.verdict) == ("steps", "converged")


def test_undo_does_not_reach_past_a_later_change(visit):
    visit.apply_fix()
    visit.change(steps=77)
    visit.undo_fix()
    assert visit.experiment.steps == 77


def test_a_links_step_stays_in_the_link_and_with_its_page():
    visit = arriving("step=5")
    visit.enter_page("Lab")
    visit.enter_page("Lab")
    assert visit.cursor == 5
    visit.enter_page("Race")
    assert visit.cursor is None
    visit.enter_page("Lab")
    assert visit.to_link()["step"] == "5"


def test_a_destination_is_taken_once(visit):
    visit.go_to("saddle")
    assert [visit.take_destination(), visit.take_destination()] == ["saddle", ""]


def test_saved_scenes_make_a_lesson_that_loads(visit):
    visit.change(presenting=True, view="export")
    for question in ("First?", "Second?"):
        visit.save_scene(question, "{mse}")
    visit.remove_last_scene()
    visit.move_cursor(3)
    visit.load_lesson("mine.toml", visit.draft.to_toml().encode())
    (scene,) = visit.own_lesson.scenes
    assert scene.question == "First?"
    assert not {"presenting", "view"} & scene.settings.keys()
    assert (visit.bookmark, visit.cursor) == (Bookmark(LOADED), None)


def test_a_faulty_scene_or_lesson_file_is_refused(visit):
    visit.change(optimizer="adam")
    for lacking in ("{nonsense}", "{w7}", "{rate_limit}"):
        with pytest.raises(InputError, match=lacking[1:-1]):
            visit.save_scene("Why?", lacking)
    visit.load_lesson("notes.txt", b"not a lesson")
    assert visit.refusal.startswith("notes.txt was not loaded.")
    assert (visit.draft.scenes, visit.own_lesson, visit.bookmark) == ((), None, Bookmark())


def test_ones_own_file_and_typed_rows_are_each_found_as_they_were_left(visit):
    visit.receive(ROWS)
    visit.change(features=("a", "b"), removed=[3])
    left = visit.experiment
    visit.type_rows("x,y\n1,2\n2,4\n3,7")
    visit.change(optimizer="momentum")
    visit.open("penguins")
    visit.open(UPLOAD)
    assert (visit.experiment, visit.workspace.upload) == (left, ROWS)
    visit.open(TYPED)
    visit.type_rows(visit.typed_rows + "\n400,800")
    assert (visit.workspace.problem.rows, visit.experiment.optimizer) == (4, "momentum")
    assert visit.workspace.diagnosis.verdict != "diverged"


def test_the_apps_rate_follows_an_edit_and_the_visitors_does_not():
    outlier = {"edits": ["2:3000:x"]}
    apps, mine = arriving("data=three-points"), arriving("data=three-points&rate=0.01")
    for visit in (apps, mine):
        visit.change(**outlier)
    assert [each.workspace.diagnosis.verdict for each in (apps, mine)] == ["slow", "diverged"]
    assert (apps.last_change.replaced_rate, mine.experiment.rate) == (0.01, 0.01)


def test_undo_leaves_the_view_alone(visit):
    visit.apply_fix()
    visit.change(view="log", residuals=True)
    visit.undo_fix()
    assert (visit.experiment.scaling, visit.experiment.view) == ("none", "log")


def test_one_unknown_feature_does_not_drop_the_rest():
    visit = arriving("y=SalePrice&x=YearBuilt&x=Basement&x=LotArea")
    assert visit.experiment.features == ("YearBuilt", "LotArea")
    assert "Basement" in visit.refusal


def test_messages_and_a_refused_file_do_not_follow_the_visitor_around(visit):
    visit.enter_page("Lab")
    visit.receive(ONE_COLUMN)
    visit.enter_page("Data")
    assert (visit.refusal, visit.unread.upload) == ("", ONE_COLUMN)
    visit.enter_page("Lab")
    assert visit.unread is None


def test_a_scene_replays_its_step_pinned_run_and_edits_from_one_file(visit):
    visit.receive(ROWS)
    visit.toggle_pin(visit.workspace.diagnosis)
    visit.change(edits=["2:30:y"], removed=[3])
    visit.move_cursor(7)
    for _double_click in range(2):
        visit.save_scene("Why?", "{mse}")
    assert "[tables]" not in visit.draft.for_browser()

    hall = arriving()
    hall.load_lesson("mine.toml", visit.draft.to_toml().encode())
    (scene,) = hall.own_lesson.scenes
    hall.open_scene(scene, hall.own_lesson.tables[scene.table])
    hall.enter_page("Lab")
    assert (hall.experiment, hall.cursor) == (visit.experiment, 7)
    assert hall.workspace.diagnosis.run.mse == visit.workspace.diagnosis.run.mse
    assert hall.pinned.run.mse == visit.pinned.run.mse


def test_scenes_from_the_browser_take_up_their_table_when_it_is_uploaded_again(visit):
    visit.receive(ROWS)
    visit.save_scene("Why?", "{mse}")
    later = arriving()
    later.restore_draft(visit.draft.for_browser())
    assert len(later.draft.missing_tables) == 1
    later.receive(Upload(ROWS.name, ROWS.content))
    assert later.draft.to_toml() == visit.draft.to_toml()


def test_correcting_a_typed_number_keeps_the_columns_and_the_edits(visit):
    rows = "a,b,c\n1,2,3\n2,5,1\n3,6,8\n4,9,2\n5,9,7"
    visit.type_rows(rows)
    visit.change(target="b", features=("a", "c"), removed=[3])
    visit.type_rows(rows[:-1] + "6")
    assert (visit.experiment.features, visit.experiment.removed) == (("a", "c"), (3,))


def test_the_same_file_again_keeps_its_edits_and_a_typed_rate_stays_mine(visit):
    visit.receive(ROWS)
    visit.change(removed=[3], rate=0.0123)
    visit.open("penguins")
    visit.receive(Upload("mine (1).csv", ROWS.content))
    assert (visit.experiment.removed, visit.rate_is_mine) == ((3,), True)


def test_a_file_that_a_scene_needs_is_known_by_its_content_and_kept(visit):
    visit.receive(ROWS)
    visit.save_scene("Why?", "{mse}")
    (scene,), hall = visit.draft.scenes, arriving()
    hall.receive(Upload("mine (1).csv", ROWS.content))
    assert hall.table_for(scene).content == ROWS.content
    hall.receive(Upload("other.csv", b"x,y\n1,2\n2,5\n3,7"))
    assert hall.table_for(scene).content == ROWS.content
