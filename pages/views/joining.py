"""Joining a class: the link to the current view, and its QR code."""

from urllib.parse import urlencode

import segno
import streamlit as st

from ..shell import text
from ..shell.addresses import reachable_urls
from ..state.settings import SETTINGS, UPLOAD
from ..state.visit import Visit

SMALL_PIXELS = 150
HALL_SIZE = "min(100%, 100vh - 230px)"  # leaves room for the dialog's title and the link
FLAG = "--server.address 0.0.0.0"
# Students get the run, but neither the Share view nor the projector's layout.
LECTURERS_OWN = (SETTINGS["view"].key, SETTINGS["presenting"].key)


def joining(visit: Visit) -> None:
    """Draw the link and its QR code, or say why no other device could open them."""
    query = urlencode(
        {key: value for key, value in visit.to_link().items() if key not in LECTURERS_OWN},
        doseq=True,
    )
    urls = reachable_urls(st.context.url or "", st.get_option("server.address") or "")
    if urls is None:
        text.caption(
            "This server listens only on this computer, where this page's address is the link. "
            "For a link and a QR code that a class "
            f"can open, start it with: descent-lab {FLAG}"
        )
        return
    if not urls:
        text.caption("This computer is on no network, so no other device can join.")
        return
    url = st.selectbox("This computer's address", urls) if len(urls) > 1 else urls[0]
    link = f"{url}?{query}"
    code = _qr_code(link)
    with st.container(horizontal=True, vertical_alignment="center"):
        if code:
            with st.container(width=SMALL_PIXELS):
                _draw(code, f"{SMALL_PIXELS}px")
        with st.container():
            st.code(link, language=None, wrap_lines=True)
            if not code:
                text.caption("This link is too long for a QR code.")
            elif st.button("Show to the hall", icon=":material/qr_code_2:"):
                _for_the_hall(code, url)
    if visit.experiment.data == UPLOAD:
        text.caption("Those who join are asked for the table, so give them its file too.")


def _qr_code(link: str) -> str | None:
    """As an image's address. It is black on white in both themes, which every camera reads."""
    try:
        return segno.make_qr(link, error="l").svg_data_uri(light="white", omitsize=True)
    except segno.DataOverflowError:
        return None


def _draw(code: str, width: str) -> None:
    image = text.tag("img", src=code, alt="QR code of the link", width="100%")
    text.write(text.Html(f'<div style="width: {width}; margin: auto">{image}</div>'))


@st.dialog("Scan to join", width="large")
def _for_the_hall(code: str, url: str) -> None:
    _draw(code, HALL_SIZE)
    text.write(text.tag("center", url), style="dl-question")
