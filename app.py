"""Descent Lab: navigation and server set-up. Start it with `streamlit run app.py`."""

from importlib import import_module

import streamlit as st

from pages.shell import server

PAGES = {
    "lab": "Lab",
    "check": "Check my loop",
    "data": "Data",
    "scaling": "Scaling",
    "learning-rate": "Learning rate",
    "race": "Race",
    "lessons": "Lessons",
    "saddle": "Saddle",
}


def main() -> None:
    """Draw the page that the address names. Streamlit calls this on every rerun."""
    # Imported late, so that the server answers, and the browser loads, while the engine does.
    from pages.shell.frame import show

    pages = {
        path: st.Page(
            import_module(f"pages.{path.replace('-', '_')}").page,
            title=title,
            url_path=path,
            default=path == "lab",
        )
        for path, title in PAGES.items()
    }
    show(st.navigation(list(pages.values()), position="top"), pages)


app = st.App(main, routes=server.routes(), lifespan=server.lifespan)
