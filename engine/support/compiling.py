"""Compiling with Numba. The cache on disk only saves time: without it, code just compiles."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache
from hashlib import sha256
from pathlib import Path
from pickle import UnpicklingError
from typing import Any, TypeVar

from numba import njit
from numba.extending import overload, register_jitable

Function = TypeVar("Function", bound=Callable[..., Any])

# Division by zero gives inf or NaN, as in NumPy, and nothing is allocated or reference-counted.
OPTIONS = {"error_model": "numpy", "_nrt": False}


@cache
def inlined(function: Function) -> Function:
    """Make `function` callable from compiled code, at no cost. It stays plain Python too.

    An argument that is a constant stays one, so a known number of weights unrolls its loops.
    """
    options = OPTIONS | {"forceinline": True}
    overload(function, options, strict=False, prefer_literal=True)(lambda *_: function)
    return function


def pasted(function: Function) -> Function:
    """Like `inlined`, but its body is copied into the caller before either is optimised.

    That compiles more slowly, but unrolls loops whose bounds the caller works out from constants.
    """
    register_jitable(inline="always")(function)
    return function


class Compiled:
    """`function` as machine code, made on the first call. It runs without Python's global lock.

    Numba notices edits to the function's own file only. `depends_on` holds whatever else goes into
    the machine code: the source of the functions that it calls, and the constants that they use.
    """

    def __init__(self, function: Callable[..., Any], depends_on: Sequence[object] = ()) -> None:
        # The name picks the cache file, which `engine` and `descent_lab.engine` must not share.
        key = sha256(repr([function.__module__, *depends_on]).encode()).hexdigest()[:16]
        function.__qualname__ = f"{function.__name__}_{key}"
        self._uncached = njit(function, nogil=True, **OPTIONS)
        try:
            self._dispatcher = njit(function, nogil=True, cache=True, **OPTIONS)
        except RuntimeError:  # no folder can be written to
            self._dispatcher = self._uncached

    @property
    def cache_folder(self) -> Path | None:
        """Where its machine code is kept. None if no folder can be written to."""
        folder = self._dispatcher.stats.cache_path
        return Path(folder) if folder else None

    def __call__(self, *arguments: Any) -> Any:
        """Run the machine code."""
        try:
            return self._dispatcher(*arguments)
        except (EOFError, UnpicklingError, OSError):  # a damaged cache file, or a full disk
            with suppress(OSError):
                self._dispatcher.recompile()  # which empties the cache, for the next process
            self._dispatcher = self._uncached
            return self._dispatcher(*arguments)
