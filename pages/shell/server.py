"""What the server does besides running pages: it serves Plotly, warms up, and tidies."""

import asyncio
import gc
import gzip
import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cache
from importlib import import_module
from threading import Thread

import streamlit as st
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from ..stage.assets import plotly_path, plotly_script
from .tidying import keep_tidy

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
    """The one address that is served besides Streamlit's own: Plotly's script."""
    return [Route(plotly_path(st.get_option("server.baseUrlPath")), _plotly)]


def _warm_up() -> None:
    import_module("pages.lab").warm_up()
    _zipped_plotly()
    gc.freeze()  # the libraries stay for good, and visiting them makes each collection a stall


@asynccontextmanager
async def lifespan(_app: st.App) -> AsyncIterator[None]:
    """Print the address and start warming up; keep memory tidy until the server stops."""
    scheme = "https" if st.get_option("server.sslCertFile") else "http"
    address, port, base = (
        st.get_option(f"server.{name}") for name in ("address", "port", "baseUrlPath")
    )
    print(f"Descent Lab is at {scheme}://{address}:{port}/{base.strip('/')}", flush=True)
    Thread(target=_warm_up, daemon=True).start()
    tidying = asyncio.create_task(keep_tidy())
    yield
    tidying.cancel()
