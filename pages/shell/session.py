"""Keeps a visitor's Visit in Streamlit's session, and its link in the address bar."""

import streamlit as st

from ..state.visit import Visit


def current() -> Visit:
    """This session's visit. The first call makes it from the link that was opened."""
    if "visit" not in st.session_state:
        st.session_state["visit"] = Visit.from_link(_query())
    return st.session_state["visit"]


def write_link(link: dict[str, str | list[str]]) -> None:
    """Put the link in the address bar. Always: a quick rerun can drop the message before."""
    st.query_params.from_dict(link)


def _query() -> dict[str, list[str]]:
    return {key: st.query_params.get_all(key) for key in st.query_params}
