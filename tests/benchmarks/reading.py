"""Reading a large file, beside pandas."""

import subprocess
import sys
import tempfile
import time
from io import BytesIO
from pathlib import Path
from timeit import timeit

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import csv

from engine import read_table
from tests.benchmarks.timing import best_seconds, ms

ROWS, COLUMNS = 1_000_000, 10
WIDE_ROWS, WIDE_COLUMNS = 1_000, 2_000
TURNS = 3

# Run in a process of its own, since a peak never comes down.
PEAK_SCRIPT = """
import sys, threading, time, psutil
from engine.reading import read_table
read_table(b"x,y\\n1,2\\n3,4")
process = psutil.Process()
before = peak = process.memory_info().rss
reader = threading.Thread(target=read_table, args=[sys.argv[1]])
reader.start()
while reader.is_alive():
    peak = max(peak, process.memory_info().rss)
    time.sleep(0.001)
print(peak - before)
"""


def measure() -> list[tuple[str, str, float, str]]:
    """What was measured, beside which peer, the ratio to that peer, and the target."""
    with tempfile.TemporaryDirectory() as folder:
        clean, european = Path(folder, "clean.csv"), Path(folder, "european.csv")
        values = np.random.default_rng(0).normal(500, 200, (COLUMNS, ROWS)).round(4)
        csv.write_csv(pa.table({f"x{at}": column for at, column in enumerate(values)}), clean)
        european.write_bytes(clean.read_bytes().translate(bytes.maketrans(b",.", b";,")))
        for path in (clean, european):
            np.testing.assert_array_equal(read_table(path).frame.to_numpy().T, values)

        upload, european_upload = clean.read_bytes(), european.read_bytes()
        on_disk = best_seconds(
            lambda: pd.read_csv(clean), lambda: read_table(clean), lambda: read_table(european)
        )
        # pandas uses several threads on a path, but one on an upload, which is what the app gets.
        uploaded = best_seconds(
            lambda: pd.read_csv(BytesIO(upload)),
            lambda: read_table(upload),
            lambda: read_table(european_upload),
        )
        memory = max(_peak_bytes(path) / path.stat().st_size for path in (clean, european))
    size = f"{ROWS:,} × {COLUMNS}"
    results = []
    for source, (peer, ours, ours_european) in {"uploaded": uploaded, "on disk": on_disk}.items():
        beside = f"pandas.read_csv on the clean CSV, {source}"
        results += [
            (f"Read a clean {size} CSV, {source}", beside, ours / peer, "≤ 1"),
            (f"The same with decimal commas, {source}", beside, ours_european / peer, "≤ 2"),
        ]
    results.append(("Peak memory while reading either", "the file's size", memory, "< 5"))
    for what, content, target in (
        (f"{ROWS:,} rows with text, dates and currency", sales(ROWS), "≤ 3"),
        (f"{WIDE_ROWS:,} × {WIDE_COLUMNS:,}, half currency", ledger(WIDE_COLUMNS), "≤ 5"),
    ):
        peer, ours = _processor_seconds(content)
        beside = f"pandas.read_csv on the same bytes: {ms(peer)}"
        results.append((f"{what}: {ms(ours)} of CPU", beside, ours / peer, target))
    return results


def sales(rows: int) -> bytes:
    """A shop's export. Its amounts seldom repeat, so reading each only once would not help."""
    random = np.random.default_rng(0)
    columns = {
        "date": (np.datetime64("2015-01-01") + random.integers(0, 3650, rows)).astype(str),
        "region": random.choice(["North", "South", "East", "West", "New South Wales"], rows),
        "customer": [f"Customer {number}" for number in random.integers(0, 50_000, rows)],
        "units": random.integers(1, 500, rows),
        "weight": random.normal(500, 200, rows).round(3),
        "revenue": _dollars(random.lognormal(8, 1.5, rows)),
    }
    return pd.DataFrame(columns).to_csv(index=False).encode()


def ledger(columns: int) -> bytes:
    """A short, wide table with every other column in dollars."""
    values = np.random.default_rng(0).lognormal(7, 1.5, (columns, WIDE_ROWS)).round(2)
    named = {f"x{at}": _dollars(each) if at % 2 else each for at, each in enumerate(values)}
    return pd.DataFrame(named).to_csv(index=False).encode()


def _dollars(amounts: np.ndarray) -> list[str]:
    return [f"${amount:,.2f}" for amount in amounts.tolist()]


def _processor_seconds(content: bytes) -> list[float]:
    """For pandas, then for us. Threads shorten the wait, but a class shares the processor."""
    jobs = (lambda: pd.read_csv(BytesIO(content)), lambda: read_table(content))
    turns = [[timeit(job, timer=time.process_time, number=1) for job in jobs] for _ in range(TURNS)]
    return np.min(turns, axis=0).tolist()


def _peak_bytes(path: Path) -> int:
    root = Path(__file__).parents[2]
    return int(subprocess.check_output([sys.executable, "-c", PEAK_SCRIPT, path], cwd=root))
