"""A review in words, for the Check page and for lessons."""

from engine import Review

from ..shell import text

SIDE_BY_SIDE = "display: flex; flex-wrap: wrap; gap: 0.4rem 0.8rem"
HALF = "flex: 1 1 17rem; min-width: 0"


def _laid_out(css: str, *content: text.Html) -> text.Html:
    # `css` is always one of the constants above, never a visitor's text.
    return text.Html(f'<div style="{css}">{"".join(content)}</div>')


def code_pair(review: Review) -> None:
    """The wrong line beside the right one, if the mistake has a name."""
    if review.code is None:
        return
    halves = []
    for title, code, tone in zip(
        ("Wrong, for example", "Right"), review.code, ("dl-refusal", ""), strict=True
    ):
        lines = text.tag("div", code, style="dl-formula", tabindex="0")
        card = text.tag("div", text.tag("b", title), lines, style=f"dl-notice {tone}")
        halves.append(_laid_out(HALF, card))
    text.write(_laid_out(SIDE_BY_SIDE, *halves))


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


def first_lines(log: str, most: int) -> None:
    """The start of what a loop printed."""
    text.write("\n".join(log.splitlines()[:most]), style="dl-formula")
