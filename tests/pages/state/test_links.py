from dataclasses import replace
from urllib.parse import parse_qs, urlencode

import pytest

from pages.state.changes import restore
from pages.state.lessons import LessonScene
from pages.state.links import from_link, to_link
from pages.state.settings import SETTINGS, Edit, Experiment
from pages.state.workspace import Upload
from tests.stored import DEFAULTS_1, EVERY_SETTING_1, EVERY_SETTING_2, LINKS_1, LINKS_2


def opened(query):
    values, faults = from_link(parse_qs(query))
    revision = restore(values)
    return revision.workspace.experiment, [*faults, *revision.notes]


def test_format_1_keeps_its_keys_and_defaults():
    assert DEFAULTS_1.items() <= {s.key: s.default for s in SETTINGS.values()}.items()


@pytest.mark.parametrize(("query", "expected"), LINKS_1 + LINKS_2)
def test_stored_links_open_whole_and_are_written_back_alike(query, expected):
    experiment, faults = opened(query)
    assert (experiment, faults) == (Experiment(**expected), [])
    assert parse_qs(urlencode(to_link(experiment), doseq=True)) == parse_qs(query)


def test_the_stored_links_cover_every_setting():
    assert {name for name, each in SETTINGS.items() if each.since == 1} == EVERY_SETTING_1
    assert SETTINGS.keys() == EVERY_SETTING_1 | EVERY_SETTING_2


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("x=bill_depth_mm&optimizer=adam&schedule=cosine&entrant=optimizer=newton", 1),
        ("x=species", 2),
        ("x=bill_depth_mm/2", 2),
        ("y=log(body_mass_g)", 2),
        ("optimizer=line_search", 2),
        ("schedule=exponential", 2),
        ("entrant=optimizer=cg", 2),
        ("entrant=schedule=harmonic", 2),
    ],
)
def test_only_what_is_new_needs_format_2(query, expected):
    experiment, faults = opened(f"data=penguins&{query}")
    assert (to_link(experiment)["v"], faults) == (str(expected), [])
    assert LessonScene.of(experiment, "Why?", "So.", "").format == expected


def test_the_upload_decides_whether_a_name_is_a_formula():
    experiment = Experiment(data="upload", target="y", features=("x^2",))
    assert to_link(experiment, Upload("a", b"x^2,y\n1,2\n4,3\n9,5"))["v"] == "1"
    assert to_link(experiment, Upload("a", b"x,y\n1,2\n4,3\n9,5"))["v"] == "2"
    assert to_link(experiment)["v"] == "2"


def test_a_short_link_adjusts_a_samples_settings():
    experiment, faults = opened("data=penguins&steps=50")
    assert (experiment.scaling, experiment.steps, faults) == ("standard", 50, [])


@pytest.mark.parametrize(
    ("bad", "named"),
    [
        ("rate=-1", "Learning rate"),
        ("rate=1,2,3", "3 numbers"),
        ("steps=1e12", "Steps"),
        ("degree=nan", "Degree"),
        ("x=Basement", "Basement"),
        ("y=Cost", "Cost"),
        ("hyper=beta1=7", "beta1"),
        ("entrant=optimizer", "Entrants"),
        ("edit=99999:1:SalePrice", "99999"),
        ("encoding=rot13", "rot13"),
        ("data=nothing", "nothing"),
        ("v=3", "format"),
    ],
)
@pytest.mark.parametrize("columns", ["", "y=SalePrice&x=GrLivArea&"])
def test_a_bad_value_is_named_and_the_rest_applies(bad, named, columns):
    experiment, faults = opened(f"{columns}scaling=minmax&optimizer=nesterov&{bad}")
    assert named in " ".join(faults)
    assert (experiment.scaling, experiment.optimizer) == ("minmax", "nesterov")


def test_no_cell_of_an_upload_goes_into_a_link():
    experiment = Experiment(data="upload", target="y", features=("x",))
    assert to_link(replace(experiment, edits=(Edit(2, 123.0, "y"),), removed=(3,))) == to_link(
        experiment
    )
