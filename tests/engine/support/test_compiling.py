"""The cache of compiled code, in fresh processes on a copy of the engine."""

import os
import shutil
import subprocess
import sys

import pytest

from tests.serving import ROOT

FIT = """
import numpy as np, pandas as pd, engine
frame = pd.DataFrame(np.random.default_rng(0).normal(size=(400, {features} + 1))).add_prefix("c")
problem = engine.Problem(frame, "c0", list(frame)[1:])
print(np.allclose(engine.descend(problem, 0.2, 2000).weights, problem.optimum))
"""


def fits(folder, features=2, **environment):
    inherited = {name: value for name, value in os.environ.items() if name != "NUMBA_CACHE_DIR"}
    command = [sys.executable, "-B", "-c", FIT.format(features=features)]
    output = subprocess.check_output(command, cwd=folder, env=inherited | environment, text=True)
    return output == "True\n"


@pytest.fixture
def copy(tmp_path):
    shutil.copytree(ROOT / "engine", tmp_path / "engine", ignore=lambda *_: ["__pycache__"])
    return tmp_path


def test_a_damaged_or_outdated_cache_is_compiled_again(copy):
    assert fits(copy)
    (code,) = copy.rglob("*.nbc")
    code.write_bytes(code.read_bytes()[:100])
    assert fits(copy)
    assert fits(copy)
    assert code.stat().st_size > 100

    limits = copy / "engine" / "limits.py"
    limits.write_text(limits.read_text().replace("MAX_WEIGHTS = 200", "MAX_WEIGHTS = 300"))
    assert fits(copy, features=250)


def test_with_no_folder_to_write_to_it_just_compiles(copy):
    # A file in a folder's place stops even an administrator, whom permissions would not.
    blocked = copy / "engine" / "descent" / "__pycache__"
    blocked.touch()
    assert fits(copy, HOME=str(blocked), XDG_CACHE_HOME=str(blocked), LOCALAPPDATA=str(blocked))
    assert not list(copy.rglob("*.nbc"))
