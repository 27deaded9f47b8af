"""A review in words, for the Check page and for lessons."""

from engine import Review

from ..shell import text

CODE_TITLES = ("Wrong, for example", "Right")


def code_pair(review: Review) -> None:
    """The wrong line beside the right one, if the mistake has a name."""
    if review.code is None:
        return
    halves = []
    for title, code, tone in zip(CODE_TITLES, review.code, ("dl-refusal", ""), strict=True):
        lines = text.tag("div", code, style="dl-formula", tabindex="0")
        card = text.tag("div", text.tag("b", title), lines, style=f"dl-notice {tone}")
        halves.append(text.tag("div", card))
    text.write(*halves, style="dl-code-pair")


def answer(review: Review) -> None:
    """What the loop does, and the line that mends it."""
    lead, *details = review.about_the_loop
    text.write(text.tag("div", text.tag("b", lead), role="status"), style="dl-headline")
    if details:
        text.write(" ".join(details))
    code_pair(review)


def about_the_settings(review: Review) -> None:
    """What even a right loop would do with these settings."""
    if review.about_the_settings:
        first, *others = review.about_the_settings
        text.write(text.tag("b", first), " ", " ".join(others))
