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
PATIENCE_SECONDS = 90  # a first run has to compile, perhaps on a busy machine
POLL_SECONDS = 0.01
NO_PRECOMPILING = {"DESCENT_LAB_PRECOMPILE": "0"}  # each of many servers would start it anew


class Server(NamedTuple):
    url: str
    process: subprocess.Popen
    log: Path


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_until(condition, what, pause=time.sleep):
    """Polls `condition()`, and fails by naming `what` if it never holds."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError(f"gave up waiting until {what}")
        pause(POLL_SECONDS)


def wait_until_listening(port, process):
    def is_listening():
        assert process.poll() is None, "the server has exited"
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    wait_until(is_listening, f"port {port} is open")


@contextmanager
def serve(*flags, command=FROM_CHECKOUT, env=None, port=None):
    port = port or free_port()
    with tempfile.TemporaryDirectory() as folder, Path(folder, "log").open("w") as log:
        process = subprocess.Popen(
            [*command, f"--server.port={port}", "--server.headless=true", *flags],
            cwd=folder,
            env=os.environ | NO_PRECOMPILING | (env or {}),
            stdout=log,
            stderr=subprocess.STDOUT,
        )
        try:
            wait_until_listening(port, process)
            yield Server(f"http://localhost:{port}", process, Path(log.name))
        finally:
            process.kill()
            process.wait()


def _chromium_path():
    """The one named in CHROMIUM, else one on the PATH, else None for Playwright's own."""
    installed = map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))
    return os.environ.get("CHROMIUM") or next(filter(None, installed), None)


@contextmanager
def chromium():
    """A browser whose every context starts with empty caches, as on a first visit."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=_chromium_path())
        yield browser
        browser.close()


@contextmanager
def chromium_profile(folder):
    """A context that keeps compiled scripts in `folder`, which halves the time to load a page."""
    with sync_playwright() as playwright:
        context = playwright.chromium.launch_persistent_context(
            folder, executable_path=_chromium_path()
        )
        yield context
        context.close()
