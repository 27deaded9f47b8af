"""What the server does besides running pages: it serves Plotly, warms up, and tidies."""

import asyncio
import ctypes
import gc
import gzip
import os
import platform
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cache
from importlib import import_module
from threading import Thread
from typing import Any

import streamlit as st
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route
from streamlit.runtime import Runtime

from ..stage.assets import plotly_path, plotly_script

# Our matrices are small and our visitors many, so BLAS's own threads would only compete with them.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


@cache
def _zipped_plotly() -> bytes:
    return gzip.compress(plotly_script(), 4)


def _plotly(request: Request) -> Response:
    headers = {"Cache-Control": "public, max-age=31536000, immutable", "Vary": "Accept-Encoding"}
    if "gzip" not in request.headers.get("accept-encoding", ""):
        return Response(plotly_script(), 200, headers, "text/javascript")
    return Response(
        _zipped_plotly(), 200, headers | {"Content-Encoding": "gzip"}, "text/javascript"
    )


def routes() -> list[Route]:
    return [Route(plotly_path(st.get_option("server.baseUrlPath")), _plotly)]


def _warm_up() -> None:
    import_module("pages.lab").warm_up()
    _zipped_plotly()
    gc.freeze()  # the libraries' objects stay for good; later collections need not visit them


async def _tidy() -> None:
    """Gives back the memory of visitors who have left, uploads and all."""
    while True:
        await asyncio.sleep(max(st.get_option("server.disconnectedSessionTTL") / 2, 1))
        # Streamlit drops expired sessions only when another leaves, and has no public way to ask.
        manager: Any = Runtime.instance()._session_mgr
        with manager._storage_lock:
            manager._session_storage._cache.expire()
        gc.collect()
        import_module("pyarrow").default_memory_pool().release_unused()
        if platform.libc_ver()[0] == "glibc":  # which otherwise keeps what it has freed
            ctypes.CDLL(None).malloc_trim(0)


@asynccontextmanager
async def lifespan(_app: st.App) -> AsyncIterator[None]:
    scheme = "https" if st.get_option("server.sslCertFile") else "http"
    address, port, base = (
        st.get_option(f"server.{name}") for name in ("address", "port", "baseUrlPath")
    )
    print(f"Descent Lab is at {scheme}://{address}:{port}/{base.strip('/')}", flush=True)
    Thread(target=_warm_up, daemon=True).start()
    tidying = asyncio.create_task(_tidy())
    yield
    tidying.cancel()
