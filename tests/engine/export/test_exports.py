import ast
import io
import runpy
import zipfile

import pandas as pd
import pytest
from numpy.testing import assert_allclose

import engine
from engine.descent.methods import METHODS
from engine.export.script import script, script_zip
from engine.export.spreadsheet import history_csv
from tests.examples import ames, penguins, problem_of

RUNS = [
    (penguins, 3.0 if rule.is_adaptive else 0.01, {"optimizer": name})
    for name, rule in METHODS.items()
]
RUNS += [
    (lambda: penguins(ridge=0.3), 0.5, {"optimizer": name, "loss": "half_mse"})
    for name in ("gd", "newton", "waterfall", "line_search", "cg")
]
RUNS += [
    (lambda: penguins(ridge=0.3), 1e-3, {"batch_size": 9, "loss": "sse", "schedule": "harmonic"}),
    (penguins, 0.01, {"schedule": "exponential", "half_life": 90, "changes": [(20, 0.001)]}),
    (penguins, 2.0, {"optimizer": "adam", "batch_size": 50, "schedule": "cosine", "beta1": 0.5}),
    (penguins, 0.01, {"batch_size": 1, "seed": 5, "schedule": "inverse", "start": "random"}),
    (penguins, (1e-3, 2e-3, 3e-3), {"batch_size": 7, "shuffle": False, "loss": "half_sse"}),
    (lambda: penguins(degree=2, holdout=0.2, scale_target=True), 0.1, {"tolerance": 10}),
    (lambda: ames(intercept=False), 1e-9, {}),
    (lambda: problem_of([[1, 2], [2, 4], [4, 8]], [1, 2, 5]), 0.01, {"optimizer": "newton"}),
]


@pytest.mark.parametrize(("problem", "rate", "settings"), RUNS)
def test_the_script_repeats_the_run(problem, rate, settings, tmp_path, capsys):
    run = engine.descend(problem(), rate, 500, **settings)
    zipfile.ZipFile(io.BytesIO(script_zip(run))).extractall(tmp_path)
    runpy.run_path(str(tmp_path / "descent.py"))
    *_, mse, weights = (line.split(": ")[1] for line in capsys.readouterr().out.splitlines())
    assert_allclose(ast.literal_eval(weights), run.weights, rtol=1e-8)
    assert_allclose(float(mse), run.mse, rtol=1e-8)


def test_each_line_of_the_history_holds_its_own_weights_mse():
    run = engine.descend(ames(scaling="standard"), 0.01, 100)
    history = pd.read_csv(io.BytesIO(history_csv(run)), index_col="step")
    line, train = history.loc[17], run.problem.design.train
    errors = train @ [line["w0 (intercept)"], line["w1 (GrLivArea)"], -1]
    assert_allclose(line["mse"], (errors**2).mean())


def test_no_name_becomes_a_formula_or_code():
    frame = pd.DataFrame({"=1+1": [1, 2], '@SUM("a")\nimport os': [2, 5]})
    run = engine.descend(engine.Problem(frame, frame.columns[1], ["=1+1"]), 0.01, 3)
    files = zipfile.ZipFile(io.BytesIO(script_zip(run)))
    for content in (files.read("data.csv"), history_csv(run)):
        assert not any(name.startswith(tuple("=+-@")) for name in pd.read_csv(io.BytesIO(content)))
    assert b"import os" not in files.read("descent.py")


def test_the_script_says_when_rounding_can_change_its_end():
    def warns(*settings):
        return "magnifies rounding" in script(engine.descend(ames(), *settings))

    assert warns(2.3, 300_000, "adam")
    assert warns(1e-7, 50, "waterfall")
    assert not warns(0.01, 100, "adam")
    assert not warns(1e-7, 100)
