"""Compiling the loops before anyone asks for them, so that an optimizer's first use is no wait.

Numba compiles under Python's global lock. So a child process, at the lowest priority, makes a tiny
run with each loop, which leaves the machine code in Numba's cache on disk for the server to load.
"""

import os
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from hashlib import sha256
from pathlib import Path
from threading import Thread

import numba
import numpy as np
import pandas as pd
from llvmlite.binding import get_host_cpu_name

from ..model import Problem
from ..rules import RULES
from .kernel import USUAL_SIZE
from .methods import METHODS
from .run import descend
from .saddle import saddle_runs
from .shuffling import compiled_shuffle

LOWEST_PRIORITY = 19
ENGINE = Path(__file__).parents[1]
SIZES = (USUAL_SIZE, USUAL_SIZE + 1)  # the second gets the loop for any size
TINY_ROWS, TINY_RATE = 8, 1e-3


def tiny_runs() -> Iterator[Callable[[], object]]:
    """A one-step run for each loop, with those that visitors are likeliest to want first."""
    for size in SIZES:
        yield from _on(_tiny_problem(size), batch_size=None)
    yield from _on(_tiny_problem(USUAL_SIZE), batch_size=1)
    for name in RULES:
        yield partial(saddle_runs, name, TINY_RATE, 1, (1.0, 1.0))
    yield from _on(_tiny_problem(SIZES[-1]), batch_size=1)
    for size in SIZES:  # a full batch needs no loop of its own for a ridge
        yield from _on(_tiny_problem(size, ridge=1.0), batch_size=1)


def _tiny_problem(size: int, ridge: float = 0.0) -> Problem:
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(TINY_ROWS, size))).add_prefix("x")
    target, *features = frame.columns
    return Problem(frame, target, features, ridge=ridge)


def _on(problem: Problem, batch_size: int | None) -> Iterator[Callable[[], object]]:
    for name, method in METHODS.items():
        if batch_size is None or method.takes_batches:
            yield partial(descend, problem, TINY_RATE, 1, name, batch_size=batch_size)


def receipt() -> Path | None:
    """The file that says the cache is full for this code and computer. None if there's no cache."""
    folder = compiled_shuffle.cache_folder  # which is the same for every file in this folder
    if folder is None:
        return None
    edits = [(path, path.stat().st_mtime) for path in sorted(ENGINE.rglob("*.py"))]
    facts = [__package__, sys.version, numba.__version__, get_host_cpu_name(), edits]
    return folder / f"precompiled-{sha256(repr(facts).encode()).hexdigest()[:16]}"


def start_child() -> subprocess.Popen[bytes] | None:
    """Start filling the cache, unless it is full or cannot be written.

    The child ends when its input closes, as that does however this process ends.
    """
    done = receipt()
    if done is None or done.exists():
        return None
    paths = [str(Path(__file__).parents[__name__.count(".")]), *sys.path]
    child = subprocess.Popen(
        [sys.executable, "-P", "-c", f"from {__name__} import fill_cache; fill_cache()"],
        env=os.environ | {"PYTHONPATH": os.pathsep.join(paths)},
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,  # a loop that fails here fails in plain view when it is used
        creationflags=getattr(subprocess, "IDLE_PRIORITY_CLASS", 0),  # on Windows
    )
    if sys.platform != "win32":
        with suppress(OSError):
            os.setpriority(os.PRIO_PROCESS, child.pid, LOWEST_PRIORITY)
    return child


def precompile() -> None:
    """Fill the cache from a child process, and wait for it."""
    with suppress(OSError):  # without a child, each loop compiles on its first use
        if child := start_child():
            with child:
                child.wait()


def _end_with_parent() -> None:
    os.read(sys.stdin.fileno(), 1)  # nothing is ever sent
    os._exit(0)


def fill_cache() -> None:
    """The child's whole job."""
    Thread(target=_end_with_parent, daemon=True).start()
    done = receipt()
    for run in tiny_runs():
        run()
    if done:
        done.touch()
