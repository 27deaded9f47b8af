"""Gives back the memory of visitors who have left, uploads and all.

Streamlit drops an expired session only when another one leaves, and has no public way to ask. So
this reaches into its runtime; requirements.txt allows only the release that this is tested on.
"""

import asyncio
import ctypes
import gc
import logging
import platform
from importlib import import_module
from typing import Any

import streamlit as st
from streamlit.runtime import Runtime


async def keep_tidy() -> None:
    """End expired sessions and release their memory, at intervals, until cancelled."""
    while True:
        await asyncio.sleep(max(st.get_option("server.disconnectedSessionTTL") / 2, 1))
        try:
            end_expired_sessions()
            await asyncio.to_thread(_trim_caches)
            _release_memory()
        except Exception:  # which would otherwise end this task without a word
            logging.getLogger(__name__).exception("Descent Lab could not release unused memory.")


def _trim_caches() -> None:
    # Imported late, so that the server answers while the engine loads.
    import_module("pages.state.workspace").SAMPLE_CACHES.trim()


def _release_memory() -> None:
    gc.collect()
    import_module("pyarrow").default_memory_pool().release_unused()
    if platform.libc_ver()[0] == "glibc":  # which otherwise keeps what has been freed
        ctypes.CDLL(None).malloc_trim(0)


def end_expired_sessions() -> None:
    """Shut down the sessions of visitors who left longer ago than Streamlit waits for them."""
    manager: Any = Runtime.instance()._session_mgr
    with manager._storage_lock:
        expired = manager._session_storage._cache.expire()
    for _, info in expired:
        info.session.shutdown()
        # Emptied, because the runtime's loop still refers to the last session that it served.
        info.session.session_state.clear()
        info.session._fragment_storage.clear()
        info.session.session_state._new_widget_state.widget_metadata.clear()
