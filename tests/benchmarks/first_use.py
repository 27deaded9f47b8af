"""An optimizer's first use beside its second, a minute after a start with nothing compiled."""

import asyncio
import tempfile
import time

import numpy as np

from engine.descent import METHODS
from tests.benchmarks.client import Client
from tests.benchmarks.timing import ms
from tests.serving import serve

WAIT_SECONDS = 60
OTHERS = [name for name in METHODS if name != "gd"]  # which the first picture uses
# The second use does all the first one's work again. The third finds its Fix remembered.
USES = ("rate=1.1e-7&steps=300000", "rate=1.2e-7&steps=299999", "rate=1.3e-7&steps=299999")


def measure():
    with tempfile.TemporaryDirectory() as cache:
        minute_ends = time.monotonic() + WAIT_SECONDS
        with serve(env={"NUMBA_CACHE_DIR": cache, "DESCENT_LAB_PRECOMPILE": "1"}) as server:
            first, second, third = np.transpose(asyncio.run(_uses(server.url, minute_ends)))
    yield _row("An optimizer's first use, a minute in", first, "its second use", second, "≤ 1.2")
    worst = np.argmax(first / second)
    label = METHODS[OTHERS[worst]].label
    yield _row(f"The worst, {label}", first[worst], "its second use", second[worst])
    yield _row("The first use", first, "a new rate, with the Fix remembered", third)


def _row(what, ours, peer, theirs, target=""):
    own, other = ms(np.median(ours)), ms(np.median(theirs))
    return f"{what}: {own}", f"{peer}: {other}", np.median(ours / theirs), target


async def _uses(url, minute_ends):
    await _seconds_to_page(url, "")
    await asyncio.sleep(minute_ends - time.monotonic())
    return [
        [await _seconds_to_page(url, f"optimizer={name}&{use}") for use in USES] for name in OTHERS
    ]


async def _seconds_to_page(url, query):
    """For a new visitor with this link, until the whole page has come."""
    start = time.perf_counter()
    client = await Client().arrive(url, query)
    seconds = time.perf_counter() - start
    await client.socket.close()
    return seconds
