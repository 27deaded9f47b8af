"""A real server and a real Chromium, for the browser tests and the benchmarks."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from playwright.sync_api import sync_playwright

ROOT = Path(__file__).parent.parent
FROM_CHECKOUT = [sys.executable, "-m", "streamlit", "run", str(ROOT / "app.py")]


class Server(NamedTuple):
    url: str
    process: subprocess.Popen
    log: Path


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_until_listening(port, process):
    for _ in range(6000):
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                return
        assert process.poll() is None, "the server has exited"
        time.sleep(0.01)
    raise TimeoutError


@contextmanager
def serve(*flags, command=FROM_CHECKOUT, env=None):
    port = free_port()
    with tempfile.TemporaryDirectory() as folder, Path(folder, "log").open("w") as log:
        process = subprocess.Popen(
            [*command, f"--server.port={port}", "--server.headless=true", *flags],
            cwd=folder,
            env=os.environ | (env or {}),
            stdout=log,
            stderr=subprocess.STDOUT,
        )
        try:
            wait_until_listening(port, process)
            yield Server(f"http://localhost:{port}", process, Path(log.name))
        finally:
            process.kill()
            process.wait()


@contextmanager
def chromium():
    """The one named in CHROMIUM, else one on the PATH, else Playwright's own."""
    installed = map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))
    path = os.environ.get("CHROMIUM") or next(filter(None, installed), None)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path)
        yield browser
        browser.close()
