"""An optimizer's first use beside its second, a minute after a start with nothing compiled."""

import asyncio
import tempfile
import time
from statistics import median

from engine.descent import METHODS
from tests.benchmarks.client import Client
from tests.benchmarks.timing import ms
from tests.serving import serve

WAIT_SECONDS = 60
RATES = ("1.1e-7", "1.2e-7")  # never seen before, so that no run is remembered


def measure():
    with tempfile.TemporaryDirectory() as cache:
        minute_ends = time.monotonic() + WAIT_SECONDS
        with serve(env={"NUMBA_CACHE_DIR": cache, "DESCENT_LAB_PRECOMPILE": "1"}) as server:
            uses = asyncio.run(_uses(server.url, minute_ends))
    first, second = map(median, zip(*uses.values(), strict=True))
    what = f"An optimizer's first use, a minute after the very first start: {ms(first)}"
    yield what, f"its second use: {ms(second)}", median(a / b for a, b in uses.values()), "≤ 1.2"
    label, (first, second) = max(uses.items(), key=lambda use: use[1][0] / use[1][1])
    yield f"The worst, {label}: {ms(first)}", f"its second use: {ms(second)}", first / second, ""


async def _uses(url, minute_ends):
    await _seconds_to_page(url, "")
    await asyncio.sleep(minute_ends - time.monotonic())
    return {
        method.label: [await _seconds_to_page(url, f"optimizer={name}&rate={r}") for r in RATES]
        for name, method in METHODS.items()
        if name != "gd"  # which the first picture used
    }


async def _seconds_to_page(url, query):
    """For a new visitor with this link, until the whole page has come."""
    start = time.perf_counter()
    client = await Client().arrive(url, query)
    seconds = time.perf_counter() - start
    await client.socket.close()
    return seconds
