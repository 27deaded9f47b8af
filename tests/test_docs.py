import re
import shutil
import subprocess
import sys
from urllib.parse import parse_qs

import pytest

from pages.state.changes import restore
from pages.state.lessons import read_lesson
from pages.state.links import from_link
from pages.state.placeholders import LAB, SADDLE, WEIGHTS, filled
from pages.state.settings import SETTINGS
from tests.serving import ROOT


def doc(name):
    return (ROOT / "docs" / name).read_text(encoding="utf-8")


def blocks(name, language):
    return re.findall(f"```{language}\n(.*?)```", doc(name), re.DOTALL)


def test_the_api_examples_run_without_streamlit_or_plotly():
    check = "import sys; assert not {'streamlit', 'plotly'} & sys.modules.keys()"
    program = "".join(blocks("api.md", "python")) + check
    output = subprocess.check_output([sys.executable, "-c", program], cwd=ROOT, text=True)
    assert output.startswith("stalled The intercept")


def test_every_key_and_placeholder_is_documented():
    text = doc("formats.md")
    names = [f"`{setting.key}`" for setting in SETTINGS.values()]
    names += [f"{{{name}}}" for name in LAB | SADDLE] + [f"{{{name}0}}" for name in WEIGHTS]
    assert [name for name in names if name not in text] == []


def test_the_example_lesson_opens():
    (scene,) = read_lesson(blocks("formats.md", "toml")[0].encode()).scenes
    assert "13,290" in filled(scene.answer, scene.page, scene.workspace())


@pytest.mark.parametrize(
    ("link", "result"), list(enumerate(["{steps}", "{steps}", "{converged_at}", "{w1}"], 1))
)
def test_the_recipes_links_give_the_stated_results(link, result):
    text = doc("recipes.md")
    link = list(re.finditer(r"`/\?(.*?)`", text))[link]
    values, faults = from_link(parse_qs(link[1]))
    assert not faults
    assert f" {filled(result, 'lab', restore(values).workspace)}" in text[link.end() :][:300]


def test_a_rule_added_as_the_docs_say_runs_and_exports(tmp_path):
    shutil.copytree(ROOT / "engine", tmp_path / "engine", ignore=lambda *_: ["__pycache__"])
    with (tmp_path / "engine" / "rules.py").open("a", encoding="utf-8") as rules:
        rules.write("\n\n" + blocks("optimizers.md", "python")[0])
    program = (
        "import engine, engine.export, pandas;"
        "problem = engine.Problem(pandas.DataFrame({'x': [1, 2], 'y': [5, 9]}), 'y', ['x']);"
        "run = engine.descend(problem, 0.25, 3, 'sign');"
        "print(run.weights, len(engine.export.script_zip(run)) > 0)"
    )
    output = subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path, text=True)
    assert output == "[0.75 0.75] True\n"
