"""The stated limits, each in a process of its own under a cap on memory and time."""

import subprocess
import sys
import time

import psutil

from tests.serving import ROOT

CAP_MEGABYTES, CAP_SECONDS = 4096, 120

PICTURE = """
import io, sys, numpy as np, pyarrow as pa, pyarrow.csv
from pages.state.workspace import Upload
from pages.state.changes import open_data, restore, revise
from pages.charts.lab import lab_scene
from pages.stage.scene import to_json

rows, columns, digits, features, changes = eval(sys.argv[1])
rng, file = np.random.default_rng(0), io.BytesIO()
span = 10**digits // 10, 10**digits
cells = {f"c{j}": rng.integers(*span, rows, np.int32) for j in range(columns)}
pa.csv.write_csv(pa.table(cells), file)
del cells
upload = Upload("limit", file.getvalue())
workspace = open_data(restore({"steps": 10_000}).workspace, "upload", upload)
workspace = revise(workspace, {"features": [f"c{j}" for j in range(features)], **changes}).workspace
to_json(lab_scene(workspace.diagnosis, workspace.experiment))
workspace.diagnosis.remedy
"""
CASES = {
    "5,000,000 rows in 191 MB": (5_000_000, 5, 7, 4, {}),
    "The same, 10,000,000 single-row steps": (
        5_000_000,
        5,
        7,
        4,
        {"batch_size": 1, "steps": 10**7},
    ),
    "5,000,000 rows × 20 weights": (5_000_000, 20, 1, 19, {}),
    "2,000 columns in 191 MB": (25_000, 2000, 3, 1, {}),
    "200 weights, the whole budget": (100_000, 200, 3, 199, {"steps": 500_000}),
}


def measure():
    for what, case in CASES.items():
        start, peak = time.perf_counter(), 0
        process = psutil.Popen([sys.executable, "-c", PICTURE, repr(case)], cwd=ROOT)
        while process.poll() is None:
            peak, seconds = (
                max(peak, process.memory_info().rss / 2**20),
                time.perf_counter() - start,
            )
            if peak > CAP_MEGABYTES or seconds > CAP_SECONDS:
                process.kill()
            time.sleep(0.01)
        if process.returncode:
            raise subprocess.CalledProcessError(process.returncode, f"{what}: {peak:.0f} MB")
        cap = f"cap: {CAP_MEGABYTES // 1024} GB, {CAP_SECONDS} s"
        yield f"{what}: {seconds:.0f} s, {peak:,.0f} MB", cap, peak / CAP_MEGABYTES, "< 1"
