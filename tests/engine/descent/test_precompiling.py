"""The child process that fills Numba's cache: when it starts, what it makes, and how it ends."""

import os
import subprocess
import sys
from unittest.mock import Mock

import psutil
import pytest
from numba import typeof

import engine
from engine.descent import METHODS, kernel, precompiling, saddle_runs
from engine.support import Compiled
from tests.examples import ames, penguins
from tests.serving import ROOT, wait_until

START = "from engine.descent import precompiling as p\n"


@pytest.fixture
def python(tmp_path):
    """Starts Python on some lines, with an empty cache, and ends it after the test."""
    started = []

    def start(lines):
        env = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        command = [sys.executable, "-c", START + lines]
        started.append(subprocess.Popen(command, cwd=ROOT, env=env, text=True, **pipes))
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.communicate()


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_the_child_gives_way_and_ends_with_a_killed_server(python, tmp_path):
    server = python("child = p.start_child(); print(child.pid, flush=True); input()")
    child = psutil.Process(int(server.stdout.readline()))
    try:
        if sys.platform != "win32":
            assert child.nice() == precompiling.LOWEST_PRIORITY
        server.kill()
        wait_until(lambda: has_ended(child), "the child has ended")
    finally:
        if not has_ended(child):
            child.kill()
    assert not list(tmp_path.rglob("precompiled-*"))


def test_a_filled_cache_needs_no_child(python, tmp_path):
    child = python("first = next(p.tiny_runs()); p.tiny_runs = lambda: [first]; p.fill_cache()")
    assert child.wait() == 0
    assert list(tmp_path.rglob("kernel.loop_*.nbc"))
    assert python("print(p.start_child())").stdout.read() == "None\n"


def test_no_child_starts_without_a_cache(monkeypatch):
    monkeypatch.setattr(Compiled, "cache_folder", None)
    monkeypatch.setattr(subprocess, "Popen", Mock(side_effect=AssertionError))
    precompiling.precompile()


def test_a_child_that_cannot_start_is_no_error(monkeypatch, tmp_path):
    monkeypatch.setattr(precompiling, "receipt", lambda: tmp_path / "missing")
    monkeypatch.setattr(subprocess, "Popen", Mock(side_effect=OSError))
    precompiling.precompile()


def test_the_tiny_runs_ask_for_the_loops_and_types_that_real_runs_do(monkeypatch):
    asked = set()

    def note(*key):
        def loop(*arguments):
            asked.add((key, tuple(map(typeof, arguments))))
            return 1, kernel.RUNNING

        return loop

    monkeypatch.setattr(kernel, "_specialised", note)
    for run in precompiling.tiny_runs():
        run()
    prepared = set(asked)
    for problem in (ames(), penguins(), ames(ridge=0.1), penguins(ridge=0.1, holdout=0.2)):
        for name, method in METHODS.items():
            for batch_size in (None, 32) if method.takes_batches else (None,):
                engine.descend(problem, 1e-7, 10, name, batch_size=batch_size, schedule="cosine")
    saddle_runs("adam", 0.01, 10, (0.0, 0.5))
    assert asked == prepared
