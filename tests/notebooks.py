"""A student's loop, the checkout as `descent_lab`, and a real JupyterLab."""

import json
import os
import secrets
import subprocess
import sys
from contextlib import contextmanager

from tests.serving import ROOT, free_port, wait_until_listening

LOOP = """
import numpy as np
x = np.linspace(0, 3, 30)
X, y = np.c_[np.ones(30), x], 1 + 2 * x + np.sin(9 * x)
w, path = np.zeros(2), []
for step in range(20):
    path.append(w)
    w = w + 0.01 * X.T @ (X @ w - y) / len(y)
"""


def as_installed(folder):
    """The environment in which `import descent_lab` finds this checkout, and `engine` does not."""
    (folder / "site").mkdir()
    (folder / "site" / "descent_lab").symlink_to(ROOT)
    return {"PYTHONPATH": str(folder / "site")}


@contextmanager
def jupyterlab(folder, cells):
    """Serves a notebook of these cells on the loopback address, and gives its URL and file."""
    blank = {"cell_type": "code", "metadata": {}, "outputs": [], "execution_count": None}
    notebook = {
        "cells": [blank | {"id": f"cell-{i}", "source": code} for i, code in enumerate(cells)],
        "metadata": {"kernelspec": {"name": "python3", "display_name": "Python 3"}},
        "nbformat": 4,
        "nbformat_minor": 5,
    }
    file, port, token = folder / "homework.ipynb", free_port(), secrets.token_hex()
    file.write_text(json.dumps(notebook))
    homes = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR")
    env = os.environ | as_installed(folder) | {name: str(folder / name) for name in homes}
    settings = folder / "JUPYTER_CONFIG_DIR/lab/user-settings/@jupyterlab/apputils-extension"
    settings.mkdir(parents=True)
    no_news = {"fetchNews": "false", "checkForUpdates": False}
    (settings / "notification.jupyterlab-settings").write_text(json.dumps(no_news))
    flags = [
        *("--no-browser", "--allow-root", "--ip=127.0.0.1", f"--port={port}"),
        f"--IdentityProvider.token={token}",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.extension_manager=readonly",
        "--LabApp.expose_app_in_browser=True",
        "--ServerApp.jpserver_extensions=jupyter_lsp=False",
    ]
    process = subprocess.Popen([sys.executable, "-m", "jupyterlab", *flags], cwd=folder, env=env)
    try:
        wait_until_listening(port, process)
        yield f"http://127.0.0.1:{port}/lab/tree/{file.name}?token={token}", file
    finally:
        process.terminate()  # which lets it stop its kernel
        process.wait()
