"""`check` and `show`: the answer and the stage in a notebook, or plain text in a terminal."""

from html import escape
from typing import Any

from engine import Diagnosis, InputError, Problem, Review, Run, diagnose, review

from .charts.lab import lab_scene
from .charts.review import review_scene
from .stage.jupyter import current_notebook
from .stage.scene import Scene
from .state.settings import Experiment


def check(X: Any, y: Any, path: Any, rate: float | None = None) -> None:
    """Say what your gradient descent loop does, and play its path beside a right one.

    `X` and `y` are the data that the loop used: arrays, lists, pandas or tensors. `path` is its
    weights at each step, or the text that it printed. `rate` is the learning rate in its code.
    """
    if _repeats_one_array(path):
        raise InputError(
            "Every row of path is the same array, so only its last weights are left. "
            "Keep a copy at each step: path.append(w.copy()), or w.detach().clone() in PyTorch."
        )
    show(review(Problem.from_arrays(X, y), path, rate))


def show(result: Run | Diagnosis | Review) -> None:
    """Give the verdict on a run, a diagnosis or a review, and play it if this is a notebook."""
    if isinstance(result, Run):
        result = diagnose(result)
    if not isinstance(result, Diagnosis | Review):
        raise InputError(
            "show() takes a run, a diagnosis or a review from descent_lab.engine, "
            f"not {type(result).__name__}. For your own loop's weights, use check(X, y, path)."
        )
    if notebook := current_notebook():
        notebook.display(_text(result), _html(result), _scene(result))
    else:
        print(_text(result))


def _repeats_one_array(path: Any) -> bool:
    # What `path.append(w)` leaves in a loop that changes w in place.
    is_long = isinstance(path, list) and len(path) > 1
    return is_long and hasattr(path[0], "__setitem__") and all(row is path[0] for row in path)


def _verdict(diagnosis: Diagnosis) -> list[str]:
    remedy = [diagnosis.remedy.sentence] if diagnosis.remedy else []
    return [f"{diagnosis.verdict.capitalize()}.", diagnosis.headline, *remedy]


def _text(result: Diagnosis | Review) -> str:
    return result.sentence if isinstance(result, Review) else " ".join(_verdict(result))


def _html(result: Diagnosis | Review) -> str:
    if isinstance(result, Diagnosis):
        return _paragraph(_verdict(result))
    parts = [_paragraph(result.about_the_loop)]
    if result.code:
        for label, lines in zip(("Wrong", "Right"), result.code, strict=True):
            parts.append(f'<div>{label}:</div><pre style="margin: 0.2em 2em">{escape(lines)}</pre>')
    if result.about_the_settings:
        parts.append(_paragraph(result.about_the_settings))
    return "".join(parts)


def _paragraph(sentences: list[str]) -> str:
    lead, *rest = map(escape, sentences)
    return f'<p style="margin: 0.5em 0"><b>{lead}</b> {" ".join(rest)}</p>'


def _scene(result: Diagnosis | Review) -> Scene | None:
    if isinstance(result, Diagnosis):
        return lab_scene(result, Experiment())
    return review_scene(result, Experiment()) if result.path else None
