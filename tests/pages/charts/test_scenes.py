import json
from dataclasses import replace

import numpy as np
import plotly.graph_objects as go
import pytest
from numpy.testing import assert_allclose

import engine
from engine.analysis.rate_search import sweep_rates
from engine.analysis.scalings import fair_run, morph_runs
from engine.analysis.survey import RateSurvey
from pages.charts import details, scaling
from pages.charts.family import family_of, outcomes, stops
from pages.charts.lab import lab_scene, path_of
from pages.charts.plane import TINT, Plane
from pages.charts.race import race_scene
from pages.charts.saddle import saddle_scene
from pages.charts.sweep import sweep_scene
from pages.charts.timeline import frames_of
from pages.stage.scene import Scene, family_json, to_json
from pages.state.changes import open_data, restore, revise
from pages.state.entrants import race
from pages.state.settings import UPLOAD, Experiment
from pages.state.workspace import Upload
from tests.examples import random_frame, random_settings


def ames(**changes):
    return revise(restore({}).workspace, changes).workspace


def scene_of(workspace, **more):
    return lab_scene(workspace.diagnosis, workspace.experiment, **more)


def all_scenes(workspace):
    diagnosis, experiment, problem = workspace.diagnosis, workspace.experiment, workspace.problem
    frames = frames_of(diagnosis.run)
    figures = [
        details.weight_figure(diagnosis, frames, 0, True),
        details.directions_figure(diagnosis, frames, True),
    ]
    trials = sweep_rates(RateSurvey(problem, workspace.setup.within(5000)))
    raw, scaled = (
        engine.diagnose(fair_run(problem.rescaled(name), 50, "mse"))
        for name in ("none", "standard")
    )
    yield scene_of(workspace, cursor=3, pinned=scaled)
    yield scene_of(workspace, concealed=True)
    yield sweep_scene(trials, engine.diagnose(trials[0].run), experiment, 1.0)
    yield scaling.side_by_side(raw, scaled, experiment, None)
    yield race_scene(race(workspace.but(steps=30)), experiment, None)
    if problem.size > 1:
        figures.append(details.surface_figure(diagnosis, frames, experiment, 0))
        yield scaling.morph(
            [(share, engine.diagnose(run)) for share, run in morph_runs(problem, "mse")], experiment
        )
    yield Scene("", figures)


def test_figures_are_valid_plotly():
    for scene in [
        *all_scenes(ames(holdout=0.2)),
        scene_of(ames(rate=1e-6)),
        saddle_scene(Experiment(), None),
    ]:
        for figure in scene.figures:
            assert go.Figure({"data": list(figure.data), "layout": figure.layout}).layout
            assert figure.alt


@pytest.mark.parametrize("seed", range(60))
def test_any_run_can_be_drawn_on_every_page(seed):
    rng = np.random.default_rng(seed)
    frame, (shape, settings) = random_frame(rng), random_settings(rng)
    workspace = open_data(ames(), UPLOAD, Upload("random", frame.to_csv(index=False).encode()))
    looks = {
        "curve": str(rng.choice(["mse", "log", "excess"])),
        "race_axis": str(rng.choice(["steps", "passes"])),
        "entrants": ["batch_size=1", "optimizer=adam;scaling=standard", "rate=1e9"],
        "view": "step",
        "residuals": True,
    }
    workspace = revise(
        workspace, {"target": "y", "features": list(frame)[:-1], **shape, **settings, **looks}
    ).workspace
    workspace = revise(
        workspace, {"rate": workspace.experiment.rate * rng.choice([1e-9, 1, 8, 1e30, 1e250])}
    ).workspace
    assert workspace.diagnosis.explanation
    for scene in all_scenes(workspace):
        for figure in json.loads(to_json(scene))["figures"]:
            layout = json.loads(figure["plot"], parse_constant=pytest.fail)["layout"]
            for name in {"xaxis", "yaxis"} & layout.keys():
                assert layout[name]["range"][0] < layout[name]["range"][1]


def test_contours_are_exact_even_in_the_ames_valley():
    workspace = ames()
    rings = [mark for mark in scene_of(workspace).figures[1].marks if mark.fill == TINT]
    for ring in rings:
        errors = workspace.problem.design.train @ [ring.x, ring.y, -np.ones(len(ring.x))]
        excess = (errors**2).mean(axis=0) - workspace.problem.floor
        assert_allclose(excess, excess[0], rtol=1e-4)
    assert len(rings) > 5


def test_a_diverging_path_leaves_with_an_arrow_and_does_not_flatten_the_view():
    diagnosis = ames(rate=1e-6).diagnosis
    plane = Plane(diagnosis.run.problem, [path_of(diagnosis, diagnosis.run.history)], (0, 1))
    assert (plane.view.size < 10 * diagnosis.run.problem.optimum).all()
    assert "exit" in [mark.kind for mark in plane.figure().marks]


def test_an_exploded_run_is_drawn_where_it_really_is():
    _, plane, fit = scene_of(ames(rate=5e-7)).figures
    (trail,) = (mark for mark in plane.marks if mark.kind == "trail")
    assert np.nanmax(abs(trail.x)) < 1
    assert_allclose(np.roots(np.polyfit(fit.marks[-1].x, fit.marks[-1].y[-1], 1)), 0, atol=0.01)


def test_only_a_crawl_gets_an_inset():
    def words(workspace):
        return " ".join(line for mark in scene_of(workspace).figures[1].inset for line in mark.text)

    assert "→ 81.2" in words(ames())
    assert not words(ames(scaling="standard"))


def test_the_first_ten_steps_get_as_long_as_the_last_hundred_thousand():
    timeline = scene_of(ames()).timeline
    start, ten, late, end = np.interp([0, 10, 200_000, 300_000], timeline.values, timeline.times)
    assert 0.7 < (ten - start) / (end - late) < 1.5


def test_large_data_is_sampled_and_says_so():
    rows = "x,y\n" + "".join(f"{i % 97},{i % 89}\n" for i in range(10_000))
    fit = scene_of(open_data(ames(), UPLOAD, Upload("big", rows.encode()))).figures[2]
    assert len(fit.marks[0].x) == 3000
    assert "3,000 of 10,000" in fit.note


def test_a_diverging_entrant_leaves_the_races_axes_alone():
    workspace = ames(entrants=["optimizer=adam", "rate=1"], steps=100)
    with_it, without = (
        race_scene(race(workspace)[:n], replace(workspace.experiment, compare_curve="mse"), None)
        for n in (2, 1)
    )
    assert with_it.figures[0].layout["yaxis"] == without.figures[0].layout["yaxis"]


def test_the_headline_the_plane_and_the_bars_name_the_same_weight_first():
    features = [name for name in ames().table.usable if name != "SalePrice"]
    workspace = ames(features=features)
    diagnosis, scene = workspace.diagnosis, scene_of(workspace)
    design, run = diagnosis.run.problem.design, diagnosis.run
    costs = abs(run.weights - run.optimum) * (design.train[:, :-1] ** 2).mean(axis=0) ** 0.5
    worst = int(costs.argmax())
    assert scene.readout[0][0] == design.label(worst)
    assert design.names[worst] in diagnosis.sentences[0]
    titles = [scene.figures[1].layout[axis]["title"]["text"] for axis in ("xaxis", "yaxis")]
    assert design.label(worst) in titles


def test_the_chosen_cost_is_what_the_students_code_prints():
    workspace = ames(loss="half_mse", measure="cost", holdout=0.3, batch_size=64, by_epoch=True)
    scene, run = scene_of(workspace), workspace.diagnosis.run
    errors = run.problem.design.train @ [*run.weights, -1]
    *_, (name, _, cost, _), (held_out, *_) = scene.readout
    assert (name, held_out) == ("Half MSE", "Held-out MSE")
    assert cost.values[-1] == pytest.approx((errors**2).mean() / 2)
    assert scene.figures[0].title == "Half MSE by epoch"


def test_a_family_holds_the_runs_that_the_lab_would_show():
    workspace = ames(steps=500, scaling="standard")
    family, rates = family_of(workspace.survey, workspace.experiment), stops(workspace.survey)
    assert family.words == outcomes(workspace.survey)
    for stop in range(0, len(rates), 7):
        exact = workspace.but(rate=rates[stop]).diagnosis
        assert family.scenes[stop].heading.lead == exact.sentences[0]
        assert family.scenes[stop].readout[-1][2].values[-1] == exact.run.mse
    assert len(family_json(family)) < 2_000_000


def test_the_morph_ends_on_the_new_plane_and_playback_skips_the_idle_steps():
    scene = scene_of(ames(scaling="standard", rate=0.1), before_fix=ames().diagnosis)
    plane, timeline = scene.figures[1], scene.timeline
    stars = [next(m for m in marks if m.kind == "star") for marks in (plane.prelude, plane.marks)]
    assert_allclose([stars[0].x[-1], stars[0].y[-1]], [stars[1].x, stars[1].y])
    assert np.interp(50, timeline.values, timeline.times) > 0.85 * timeline.times[-1]
