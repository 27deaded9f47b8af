"""Names that stand on the lines themselves, in place of a legend."""

from collections.abc import Mapping
from dataclasses import replace

from ..stage.scene import Figure, Mark


def with_names(figure: Figure, names: Mapping[str, str]) -> Figure:
    """Each trail whose colour has a name carries it at its head, and loses its legend entry."""
    trails = [mark for mark in figure.marks if mark.kind == "trail" and mark.color in names]
    return replace(
        figure,
        marks=[*figure.marks, *(_at_the_head(trail, names[trail.color]) for trail in trails)],
        legend=[key for key in figure.legend if key.color not in names],
    )


def _at_the_head(trail: Mark, name: str) -> Mark:
    heads = slice(None) if trail.upto is None else trail.upto
    return Mark("label", trail.x[heads, None], trail.y[heads, None], trail.color, text=[name])
