"""`from descent_lab import check, show`, as an installed package, outside a notebook."""

import os
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from engine.errors import InputError
from pages.notebook import check, show
from tests.notebooks import LOOP, as_installed


class Tensor:
    """Like torch's, it is no array until it is detached."""

    def __init__(self, values, attached=True):
        self.values, self.attached = np.asarray(values), attached

    def __len__(self):
        return len(self.values)

    def __getitem__(self, index):
        return Tensor(self.values[index], self.attached)

    def detach(self):
        return Tensor(self.values, attached=False)

    def cpu(self):
        return self

    def tolist(self):
        return self.values.tolist()

    def __array__(self, dtype=None, copy=None):
        if self.attached:
            raise RuntimeError("Can't call numpy() on Tensor that requires grad.")
        return self.values.astype(dtype)


@pytest.mark.parametrize(
    ("data", "rows"),
    [
        (np.ndarray.tolist, np.ndarray.tolist),
        (pd.DataFrame, pd.DataFrame),
        (Tensor, Tensor),
        (Tensor, lambda path: [Tensor(row) for row in path]),
    ],
    ids=["lists", "pandas", "tensor", "list of tensors"],
)
def test_every_container_gets_the_same_answer(data, rows, capsys):
    loop = {}
    exec(LOOP, loop)
    X, y, path = loop["X"], loop["y"], np.array(loop["path"])
    check(X, y, path)
    answer = capsys.readouterr().out
    assert "Wrong:" in answer
    check(data(X), data(y), rows(path))
    assert capsys.readouterr().out == answer


def test_a_path_of_one_array_changed_in_place_is_told_to_copy():
    with pytest.raises(InputError, match=r"w\.copy\(\)"):
        check([1, 2, 3], [2, 4, 7], [np.ones(2)] * 5)


def test_show_says_what_it_takes():
    with pytest.raises(InputError, match=r"not list.*check\(X, y, path\)"):
        show([1, 2])


def test_a_script_gets_text_and_keeps_its_own_engine(tmp_path):
    (tmp_path / "engine.py").write_text("mine = True")
    script = f"""
import sys, engine as own
from descent_lab import check, engine, show
{LOOP}
check(X, y, path)
show(engine.descend(engine.Problem.from_arrays(X, y), 0.1, 500))
assert sys.modules["engine"] is own and own.mine
assert not {{"streamlit", "IPython", "pages", "engine.support"}} & set(sys.modules)
"""
    env = os.environ | as_installed(tmp_path) | {"PYTHONUTF8": "1"}
    printed = subprocess.check_output(
        [sys.executable, "-c", script], cwd=tmp_path, env=env, encoding="utf-8"
    )
    assert "Wrong:" in printed
    assert "\nConverged. " in printed
    assert "<div" not in printed
