"""A place in the lessons."""

from collections.abc import Mapping
from dataclasses import dataclass

MAX_SCENE_DIGITS = 6
LOADED, SAVED = "loaded", "saved"  # the names in links of the visitor's own two lessons


@dataclass(frozen=True)
class Bookmark:
    """A place in the lessons. Each scene makes two slides: its question, then its answer."""

    lesson: str | None = None  # its name in links; None is the first lesson
    slide: int = 0

    @classmethod
    def from_link(cls, keys: Mapping[str, str]) -> "Bookmark":
        """The place that a link names. Anything but a scene's number means the first scene."""
        number = keys.get("scene", "")[:MAX_SCENE_DIGITS]
        slide = 2 * (int(number) - 1) if number.isdecimal() else 0
        if keys.get("reveal") == "1":
            slide += 1
        return cls(keys.get("lesson"), max(slide, 0))

    def to_link(self) -> dict[str, str]:
        """The keys of a link to this place."""
        if self.lesson is None:
            return {}
        reveal = "1" if self.revealed else "0"
        return {"lesson": self.lesson, "scene": str(self.scene_index + 1), "reveal": reveal}

    @property
    def scene_index(self) -> int:
        """Which scene, counted from 0."""
        return self.slide // 2

    @property
    def revealed(self) -> bool:
        """Whether the scene's answer is showing."""
        return self.slide % 2 == 1


def turned(here: Bookmark, by: int, last_slides: Mapping[str, int]) -> Bookmark:
    """A slide on or back, and across into the next lesson or the one before."""
    names = list(last_slides)
    if here.lesson not in names:
        return here
    slide, place = here.slide + by, names.index(here.lesson)
    if slide < 0:
        return Bookmark(names[place - 1], last_slides[names[place - 1]]) if place else here
    if slide > last_slides[names[place]]:
        return Bookmark(names[place + 1]) if place + 1 < len(names) else here
    return Bookmark(here.lesson, slide)
