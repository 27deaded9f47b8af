"""Text on the page. It goes out as escaped HTML, never as Markdown, which could load an image."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from html import escape

import streamlit as st

from engine import InputError


class Html(str):
    """Markup that is already safe."""


def tag(name: str, *content: str, style: str = "", **attributes: str) -> Html:
    """An HTML element, with any plain text escaped. `style` holds its CSS classes."""
    if style:
        attributes["class"] = style
    opening = "".join(f' {key}="{escape(value)}"' for key, value in attributes.items())
    inside = "".join(part if isinstance(part, Html) else escape(part) for part in content)
    return Html(f"<{name}{opening}>{inside}</{name}>")


def write(*content: str, style: str = "") -> None:
    """Put text, or `Html`, on the page."""
    st.html(tag("div", *content, style=f"dl-text {style}"))


def caption(text: str) -> None:
    """Small print."""
    write(text, style="dl-caption")


def notice(text: str) -> None:
    """A message about something that the app did."""
    st.html(tag("div", text, style="dl-text dl-notice", role="status"))


def refusal(text: str) -> None:
    """A message about something that the app could not do."""
    st.html(tag("div", text, style="dl-text dl-notice dl-refusal", role="alert"))


def paragraph(lead: str, rest: str) -> Html:
    """A paragraph that begins in bold."""
    return tag("p", tag("b", lead), " ", rest)


def table(headings: Sequence[str], rows: Iterable[Sequence[str]], style: str = "") -> Html:
    """A table that scrolls, also from the keyboard."""
    head = tag("thead", tag("tr", *(tag("th", heading) for heading in headings)))
    body = tag("tbody", *(tag("tr", *(tag("td", cell) for cell in row)) for row in rows))
    return tag("div", tag("table", head, body), style=f"dl-table {style}", tabindex="0")


@contextmanager
def refusals() -> Iterator[None]:
    """Show the engine's refusal in place of whatever was still to be drawn."""
    try:
        yield
    except InputError as error:
        refusal(str(error))
