import pytest

from engine.errors import InputError
from pages.state.examples import example_on
from pages.state.lessons import Lesson, LessonScene, lesson_at, lesson_paths, read_lesson
from pages.state.placeholders import filled
from pages.state.settings import Experiment
from pages.state.workspace import saddle_runs_of
from tests.stored import LESSON_1, LESSON_2, LINKS_1

SCENES = {
    f"{name}-{number}": scene
    for name, path in lesson_paths().items()
    for number, scene in enumerate(lesson_at(path).scenes, 1)
}


@pytest.mark.parametrize("scene", SCENES.values(), ids=SCENES)
def test_every_scene_ends_as_it_claims(scene):
    workspace = scene.workspace()
    if scene.page == "saddle":
        assert saddle_runs_of(workspace.experiment)[0].outcome == scene.verdict
    elif scene.page == "check":
        assert example_on(workspace, scene.example).review.candidates == (scene.example,)
    else:
        assert workspace.diagnosis.verdict == scene.verdict
    assert "{" not in filled(scene.question + scene.answer, scene.page, workspace, scene.example)


def test_the_saddle_scene_runs_until_the_gradient_is_zero_as_it_says():
    scene = SCENES["saddle-1"]
    assert "(0.9014, 0), with MSE 2.2646" in filled(scene.answer, scene.page, scene.workspace())


def test_a_format_1_lesson_opens_whole():
    lesson = read_lesson(b"\xef\xbb\xbf" + LESSON_1.encode())
    first, second = lesson.scenes
    assert (lesson.title, first.verdict, second.page) == ("Week 3", "slow", "saddle")
    assert filled(first.answer, "lab", first.workspace()) == "w is 1.093, not 2. {w} is the weight."
    assert second.workspace().experiment.saddle_start == (1, 0.5)


def test_a_format_2_lesson_opens_whole():
    lesson = read_lesson(LESSON_2.encode())
    (scene,) = lesson.scenes
    table = lesson.tables[scene.table]
    assert (scene.step, table.name) == (3, "line.csv")
    assert filled(scene.answer, "lab", scene.workspace(table)) == "The slope is 5."
    assert scene.pinned_workspace(table).problem.optimum[1] == pytest.approx(2)


def test_saved_scenes_come_back_the_same():
    experiments = [Experiment(**settings) for _, settings in LINKS_1]
    scenes = tuple(
        LessonScene.of(each, 'Say "why"?', "{verdict}\n面积", "slow") for each in experiments
    )
    lesson = read_lesson(Lesson("Mine", scenes).to_toml().encode())
    assert lesson.scenes == scenes
    assert [scene.workspace().experiment for scene in lesson.scenes] == experiments


@pytest.mark.parametrize(
    ("old", "new", "named"),
    [
        ("format = 1", "format = 3", "format 3"),
        ("format = 1", "", "“format” is missing"),
        ('"Week 3"', '"Week 3', "line 2"),
        ("rate = 0.01", "rate = -1", "Scene 1: Learning rate"),
        ("rate = 0.01", "rate = {a = 1}", "Scene 1: Learning rate"),
        ("rate = 0.01", "rte = 0.01", "Scene 1: .*rte"),
        ("{w1}", "{slope}", "Scene 1: .*{slope}"),
        ('"slow"', '"sluggish"', "sluggish"),
        ('page = "saddle"', 'example = "sign"', "Scene 2: Only a scene with page"),
        ('page = "saddle"', "page = 3", "Scene 2: The page"),
    ],
)
def test_a_mistake_is_named(old, new, named):
    with pytest.raises(InputError, match=named):
        read_lesson(LESSON_1.replace(old, new).encode())
