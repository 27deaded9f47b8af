"""The Lab's large plane, with the words and marks that let it tell the run's story by itself."""

import re
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from engine import Diagnosis, Problem, Run, Verdict
from engine.model import Intercept
from engine.support import Floats, count_in_words, format_number, may_overflow

from ..stage.scene import Figure, Mark
from .geometry import Viewport, ellipses
from .plane import RING_SIZE, STAR_SIZE, Plane, WeightPath, contour_mark, mark_at
from .style import OPTIMUM, RUN

NAMED_STEPS = 3
VISIBLE_MOVE = 0.08  # of the view
EQUATION_TERMS = 3
MORPH_FRAMES = 24
UNIT_SQUARE = Viewport(np.zeros(2), np.ones(2))


def equation(problem: Problem) -> str:
    """The model: price ≈ w0 + w1 · area."""
    design, scaled = problem.design, not problem.scaler.changes_nothing
    terms = [
        symbol if isinstance(term, Intercept) else f"{symbol} · {_bracketed(term.name)}"
        for symbol, term in zip(design.symbols, design.terms, strict=True)
    ]
    if len(terms) > EQUATION_TERMS + 1:
        terms = [*terms[: EQUATION_TERMS - 1], "…", terms[-1]]
    model = f"{design.target} ≈ {' + '.join(terms)}"
    return f"{model}, on scaled columns" if scaled else model


def _bracketed(name: str) -> str:
    return f"({name})" if re.search(r"[-+=]", name) else name


def story_figure(plane: Plane, diagnosis: Diagnosis, can_drag: bool) -> Figure:
    """Labels go in order of need: the optimum, where the run is, its start, and then the notes."""
    run, path = diagnosis.run, plane.paths[0].trajectory
    weight = next((j for j in diagnosis.weight_order if j in plane.pair), plane.pair[0])
    star, named_star, *others = plane.landmarks(
        "Start (drag me)" if can_drag else "Start", _optimum_lines(run, weight)
    )
    points = plane.project(path.weights)
    marks = [star, named_star]
    if len(points) > 1:
        marks = [*_way_left(plane, diagnosis, points), *marks, _head(plane, weight)]
    chart = plane.figure([*marks, *others, *_first_steps(plane, points)])
    return replace(chart, title=equation(run.problem))


def _optimum_lines(run: Run, weight: int) -> list[str]:
    problem = run.problem
    symbol = problem.design.symbols[weight]
    original = format_number(problem.denoised(run.optimum)[weight])
    if problem.scaler.changes_nothing:
        return [f"{symbol} = {original}"]
    return [
        f"{symbol} = {format_number(run.working_optimum[weight])}, scaled",
        f"{original} in the data's units",
    ]


def _head(plane: Plane, weight: int) -> Mark:
    """It travels with the run, and gives way to the star's label once it is there."""
    path = plane.paths[0]
    x, y = plane.points(path.trajectory.weights, path.diverges)
    from_the_star = (np.column_stack([x, y]) - plane.center) / plane.view.size
    away = abs(from_the_star).max(axis=1) > VISIBLE_MOVE / 4
    value = "{x}" if weight == plane.pair[0] else "{y}"
    units = "" if plane.problem.scaler.changes_nothing else ", scaled"
    text = ["Step {n}", f"{plane.problem.design.symbols[weight]} = {value}{units}"]
    x = np.where(away, x, np.nan)
    return Mark(
        "label", x[:, None], y[:, None], RUN, text=text, numbers=path.trajectory.steps, since=1
    )


def _way_left(plane: Plane, diagnosis: Diagnosis, points: Floats) -> list[Mark]:
    ends = np.array([points[-1], plane.center])
    far = abs(np.diff(ends, axis=0) / plane.view.size).max() > VISIBLE_MOVE
    unfinished = diagnosis.verdict in (Verdict.STALLED, Verdict.SLOW)
    if not (unfinished and far and plane.problem.size > 1):
        return []
    last = len(points) - 1
    words = "still to go"
    if needed := diagnosis.steps_needed:
        words = f"{count_in_words(max(needed - diagnosis.run.steps, 1), 'more step')} at this rate"
    return [
        Mark("line", ends[:, 0], ends[:, 1], "ink", 1.4, dashed=True, since=last),
        mark_at("note", ends.mean(axis=0), "ink", text=[words], since=last),
    ]


@may_overflow
def _first_steps(plane: Plane, points: Floats) -> list[Mark]:
    moves = abs(np.diff(points[: NAMED_STEPS + 1], axis=0) / plane.view.size).max(axis=1)
    return [
        mark_at("note", points[step], RUN, text=[f"step {step}"], since=step + 1)
        for step, move in enumerate(moves, 1)
        if move > VISIBLE_MOVE and step < len(points) - 1
    ]


@may_overflow
def morph_marks(plane: Plane, before: Run) -> list[Mark]:
    """The valley of the run before, turning smoothly into this plane's bowl."""
    if len(plane.pair) < 2:
        return []
    path = WeightPath("", RUN, before.trajectory, may_leave_view=True)
    earlier = Plane(before.problem, [path], plane.pair)
    progress = np.linspace(0, 1, MORPH_FRAMES)
    progress = (progress**2 * (3 - 2 * progress))[:, None]  # easing in and out

    def between(measure: Callable[[Plane], Floats]) -> Floats:
        first, last = measure(earlier), measure(plane)
        return (first.ravel() + progress * (last - first).ravel()).reshape(-1, *first.shape)

    def placed(fractions: Floats) -> tuple[Floats, Floats]:
        x, y = np.moveaxis(plane.view.low + fractions * plane.view.size, -1, 0)
        return x, y

    centers = between(lambda each: each.view.fractions(each.center))
    starts = between(
        lambda each: each.view.fractions(each.project(each.paths[0].trajectory.weights[0]))
    )
    shapes = between(_shape)
    rings = np.array(
        [
            ellipses(shape, center, UNIT_SQUARE)
            for shape, center in zip(shapes, centers, strict=True)
        ]
    )
    marks = [contour_mark(*placed(ring)) for ring in rings.transpose(2, 0, 3, 1)]
    marks.append(Mark("star", *placed(centers[:, None]), OPTIMUM, STAR_SIZE))
    return [*marks, Mark("ring", *placed(starts[:, None]), RUN, RING_SIZE)]


def _shape(plane: Plane) -> Floats:
    """The contours' shape in fractions of the view, as a symmetric matrix of size 1."""
    _, strengths, directions = np.linalg.svd(plane.columns * plane.view.size)
    return directions.T * (strengths / (strengths[0] or 1)) @ directions
