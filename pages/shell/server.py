"""What the server does besides running pages: it serves two scripts, starts up, and tidies."""

import asyncio
import gc
import gzip
import os
import time
import webbrowser
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from functools import cache
from importlib import import_module
from threading import Thread

import streamlit as st
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from ..stage.assets import PLOTLY_FILE, module_file, page_module, plotly_script
from .privacy import keep_private
from .tidying import end_expired_sessions, keep_tidy

# Our matrices are small and our visitors many, so BLAS's own threads would only compete with them.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

EVERY_ADDRESS = ("0.0.0.0", "::")  # a server can listen there, but a browser cannot go there
FIRST_PICTURE_SECONDS = 5  # after the warm-up; time for the first browser to finish loading


SCRIPTS: dict[str, Callable[[], bytes]] = {PLOTLY_FILE: plotly_script, module_file(): page_module}


@cache
def _zipped(name: str) -> bytes:
    return gzip.compress(SCRIPTS[name](), 4)


def _script(request: Request) -> Response:
    name = request.url.path.rpartition("/")[2]
    headers = {"Cache-Control": "public, max-age=31536000, immutable", "Vary": "Accept-Encoding"}
    if "gzip" not in request.headers.get("accept-encoding", ""):
        return Response(SCRIPTS[name](), 200, headers, "text/javascript")
    return Response(_zipped(name), 200, headers | {"Content-Encoding": "gzip"}, "text/javascript")


def routes() -> list[Route]:
    """The addresses that are served besides Streamlit's own: Plotly's script and the stage's."""
    return [Route(f"{_base_path()}/{name}", _script) for name in SCRIPTS]


def _base_path() -> str:
    return f"/{st.get_option('server.baseUrlPath').strip('/')}".rstrip("/")


def announce() -> None:
    """Print the app's address and, unless headless, open it. Under `st.App`, Streamlit won't."""
    scheme = "https" if st.get_option("server.sslCertFile") else "http"
    address = st.get_option("server.address")
    host = "localhost" if address in EVERY_ADDRESS else address
    host = f"[{host}]" if ":" in host else host
    url = f"{scheme}://{host}:{st.get_option('server.port')}{_base_path()}/"
    print(f"Descent Lab is at {url}", flush=True)
    if not st.get_option("server.headless"):
        # The port already listens. Some browsers return only when they are closed.
        Thread(target=webbrowser.open, args=[url], daemon=True).start()


def _warm_up() -> None:
    import_module("pages.lab").warm_up()
    _zipped(PLOTLY_FILE)
    gc.freeze()  # the libraries stay for good, and visiting them makes each collection a stall
    if os.environ.get("DESCENT_LAB_PRECOMPILE") != "0":
        time.sleep(FIRST_PICTURE_SECONDS)
        import_module("engine.descent").precompile()


@asynccontextmanager
async def lifespan(_app: st.App) -> AsyncIterator[None]:
    """Set up, announce and warm up; keep memory tidy until the server stops."""
    keep_private()
    end_expired_sessions()  # so that a Streamlit whose internals differ fails now, in plain view
    announce()
    Thread(target=_warm_up, daemon=True).start()
    tidying = asyncio.create_task(keep_tidy())
    yield
    tidying.cancel()
