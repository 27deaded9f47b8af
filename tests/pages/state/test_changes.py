import pytest
from numpy.testing import assert_allclose

import engine
from pages.state import workspace as workspaces
from pages.state.changes import open_data, restore, revise
from pages.state.samples import FOLDER_VARIABLE, generate, samples
from pages.state.settings import UPLOAD
from pages.state.workspace import Upload


@pytest.fixture
def ames():
    return restore({}).workspace


def uploaded(workspace, text):
    return open_data(workspace, UPLOAD, Upload("mine.csv", text.encode()))


def test_each_sample_opens_making_its_point(ames):
    verdicts = {name: open_data(ames, name).diagnosis.verdict for name in samples()}
    assert {name for name, verdict in verdicts.items() if verdict == "stalled"} == {
        "ames",
        "longley",
        "generator",
    }
    assert set(verdicts.values()) == {"stalled", "converged"}


def test_the_generator_has_the_moments_that_were_asked_for():
    frame = generate(30, 500, 0.8, 0).frame
    assert_allclose(
        [frame.x1.std(ddof=0), frame.x1.mean(), frame.x1.corr(frame.x2)], [30, 500, 0.8]
    )


def test_an_upload_gets_a_likely_target_a_feature_that_is_no_id_and_a_stable_rate(ames):
    rows = "".join(f"{i},{i * 10 + i % 3},{i * 3 + i % 7},{i % 5}\n" for i in range(30))
    workspace = uploaded(ames, "Id,price,area,floor\n" + rows)
    assert (workspace.experiment.target, workspace.experiment.features) == ("price", ("area",))
    assert workspace.experiment.steps == ames.experiment.steps
    assert 0.1 < workspace.experiment.rate / workspace.diagnosis.rate_limit < 0.5


def test_one_column_of_numbers_is_refused_with_the_others_reason(ames):
    with pytest.raises(engine.InputError, match=r"only y is one.*city"):
        uploaded(ames, "city,y\nOslo,1\nLima,2\nPune,4\n")


def test_scaling_brings_a_fitting_rate_and_reports_the_old_one(ames):
    revision = revise(ames, {"scaling": "standard"})
    assert revision.replaced_rate == 1e-7
    assert revision.workspace.diagnosis.verdict == "converged"
    assert revise(ames, {"scaling": "standard", "rate": 1e-7}).replaced_rate is None


def test_a_typed_rate_survives_a_change_of_optimizer(ames):
    assert revise(ames, {"optimizer": "adam"}, rate_is_mine=True).workspace.experiment.rate == 1e-7
    assert revise(ames, {"optimizer": "adam"}, rate_is_mine=False).workspace.experiment.rate > 0.01


def test_whatever_else_must_change_is_said(ames):
    typed = revise(ames, {"start": "1, 2"}).workspace
    assert "start is back to zeros" in revise(typed, {"degree": 2}).notes[0]
    swapped = revise(ames, {"target": "GrLivArea"})
    assert swapped.workspace.experiment.features == ("SalePrice",)
    assert swapped.notes


def test_length_in_epochs(ames):
    assert (
        revise(ames, {"unit": "epochs", "steps": 3, "batch_size": 1000}).workspace.plan.steps == 9
    )


def test_edits_change_the_fit_and_leave_the_shared_sample_alone(ames):
    points = open_data(ames, "three-points")
    edited = revise(points, {"edits": ["4:12:y"], "removed": [2]}).workspace
    assert_allclose(edited.problem.optimum, [(2 * 4 + 3 * 12) / 13])
    assert_allclose(points.table.frame.y, [2, 4, 6])


def test_a_file_is_parsed_once_and_uploads_never_mix(ames, monkeypatch):
    parsed = []
    monkeypatch.setattr(
        workspaces, "read_table", lambda *args: parsed.append(1) or engine.read_table(*args)
    )
    mine, theirs = uploaded(ames, "x,y\n1,2\n2,4\n3,7"), uploaded(ames, "x,y\n1,20\n2,40\n3,70")
    assert revise(mine, {"rate": 0.001, "degree": 2}).workspace.diagnosis.verdict
    assert len(parsed) == 2
    assert_allclose(10 * mine.problem.optimum, theirs.problem.optimum)


def test_a_lecturers_folder_adds_data_and_nothing_outside_it(ames, tmp_path, monkeypatch):
    (tmp_path / "course").mkdir()
    for path in ("course/marks.csv", "secret.csv"):
        (tmp_path / path).write_text("hours,mark\n1,50\n2,58\n4,81\n")
    monkeypatch.setenv(FOLDER_VARIABLE, str(tmp_path / "course"))
    assert open_data(ames, "marks.csv").experiment.target == "mark"
    assert "no sample" in restore({"data": "../secret.csv"}).notes[0]
