"""A class of visitors at once, over real connections on loopback."""

import asyncio
import re

import numpy as np
import psutil

from tests.benchmarks.client import Client
from tests.benchmarks.timing import ms
from tests.serving import serve

TARGETS = {60: "≤ 3", 120: "≤ 5"}  # for each size of class
EVERY_SECONDS, CHANGES = 5, 18
UPLOADERS, UPLOADED_ROWS = 15, 100_000
LEAVING_SECONDS = 100  # the server keeps a visitor for a minute, in case they come back


def measure():
    with serve() as server:
        rows = asyncio.run(_class(server.url, psutil.Process(server.process.pid)))
        assert "Traceback" not in server.log.read_text()
    return rows


def _own_file(number):
    area = np.random.default_rng(number).integers(500, 3000, UPLOADED_ROWS)
    return (
        f"private_{number}_,price\n" + "".join(f"{a},{100 * a + a % 977}\n" for a in area)
    ).encode()


async def _changes(client, rng, count, pause, own=()):
    times = []
    for _ in range(count):
        times.append(await client.type("Learning rate", f"{rng.uniform(2e-8, 2.5e-7):.4g}"))
        assert b"Stalled" in client.seen
        assert set(re.findall(rb"private_\d+_", client.seen)) == set(own)
        await asyncio.sleep(max(pause * rng.uniform(0.9, 1.1) - times[-1][1], 0))
    return times


async def _student(url, visitors, number, file):
    rng = np.random.default_rng([number, visitors])  # so that no rate is in a cache
    await asyncio.sleep(rng.uniform(0, 2 * EVERY_SECONDS))
    client = await Client().arrive(url)
    if file:
        await client.upload(file)
    await asyncio.sleep(2 * EVERY_SECONDS)
    own = [b"private_%d_" % number] * bool(file)
    times = await _changes(client, rng, CHANGES, EVERY_SECONDS, own)
    await client.socket.close()
    return times


async def _class(url, process):
    def megabytes():
        return process.memory_info().rss / 2**20

    rng, files = np.random.default_rng(999), [_own_file(number) for number in range(UPLOADERS)]
    lone = await Client().arrive(url)
    await lone.upload(files[0])  # so that "before" includes the libraries that an upload loads
    await lone.socket.close()
    lone = await Client().arrive(url)
    alone, alone_whole = np.median(await _changes(lone, rng, 30, 0.3), axis=0)
    before = megabytes()

    rows = []
    for visitors, target in TARGETS.items():
        theirs = files + [None] * (visitors - UPLOADERS)
        students = asyncio.gather(*(_student(url, visitors, *each) for each in enumerate(theirs)))
        memory = []
        while not students.done():
            memory.append(megabytes())
            await asyncio.sleep(1)
        slow, whole = np.percentile(students.result(), 95, axis=(0, 1))
        what = f"95% of pictures, {visitors} visitors: {ms(slow)}"
        rows.append((what, f"alone: {ms(alone)}", slow / alone, target))
        what = f"95% of their whole pages: {ms(whole)}"
        rows.append((what, f"alone: {ms(alone_whole)}", whole / alone_whole, target))

    hog = await Client().arrive(url, "batch=1000&steps=10")
    hog.fill("Steps", "10000000")
    await hog.ask()
    await asyncio.sleep(1)
    beside_hog, _ = np.percentile(await _changes(lone, rng, 20, 0.2), 95, axis=0)
    stopping, _ = await hog.type("Steps", "10")
    await hog.socket.close()
    await asyncio.sleep(LEAVING_SECONDS)

    middle, late, peak = memory[len(memory) // 2], memory[-10], max(memory)
    return [
        *rows,
        (
            f"95% of pictures beside the largest run: {ms(beside_hog)}",
            "alone",
            beside_hog / alone,
            "≤ 3",
        ),
        (f"Abandoning that run: {ms(stopping)}", "alone", stopping / alone, ""),
        (f"Peak memory: {peak:.0f} MB", "1.5 GB", peak / 1536, "< 1"),
        (
            f"Memory near the end: {late:.0f} MB",
            f"halfway: {middle:.0f} MB",
            late / middle,
            "level",
        ),
        (
            f"After they left: {megabytes():.0f} MB",
            f"before: {before:.0f} MB",
            megabytes() / before,
            "near 1",
        ),
    ]
