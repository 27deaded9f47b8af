"""Reading a large file, beside pandas."""

import subprocess
import sys
import tempfile
from io import BytesIO
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import csv

from engine import read_table
from tests.benchmarks.timing import best_seconds

ROWS, COLUMNS = 1_000_000, 10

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
    return [*results, ("Peak memory while reading either", "the file's size", memory, "< 5")]


def _peak_bytes(path: Path) -> int:
    root = Path(__file__).parents[2]
    return int(subprocess.check_output([sys.executable, "-c", PEAK_SCRIPT, path], cwd=root))
