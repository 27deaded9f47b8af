"""Descent Lab as an installed package: `from descent_lab import check, engine, show`."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from pkgutil import iter_modules
from types import ModuleType
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .pages.notebook import check, show

__all__ = ["check", "show"]


def __getattr__(name: str) -> Any:
    # On first use, so that the `descent-lab` command does not load a second engine.
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    with _engine_by_its_short_name():
        return getattr(import_module(".pages.notebook", __name__), name)


@contextmanager
def _engine_by_its_short_name() -> Iterator[None]:
    """Pages say `from engine import …`. The name is only lent: a student may have an engine.py."""
    engine = import_module(".engine", __name__)
    ours: dict[str, ModuleType] = {"engine": engine}
    for part in iter_modules(engine.__path__, "engine."):
        ours[part.name] = import_module(f".{part.name}", __name__)
    theirs = {name: sys.modules[name] for name in ours if name in sys.modules}
    sys.modules.update(ours)
    try:
        yield
    finally:
        for name in ours:
            del sys.modules[name]
        sys.modules.update(theirs)
