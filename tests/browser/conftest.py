"""Each pytest-xdist worker has its own server, on its own port, and its own Chromium."""

from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

from tests.browser.visitor import Visitor
from tests.serving import PATIENCE_SECONDS, chromium_profile, serve

expect.set_options(timeout=PATIENCE_SECONDS * 1000)


@pytest.fixture(scope="session")
def profile(tmp_path_factory):
    with chromium_profile(tmp_path_factory.mktemp("profile")) as launched:
        yield launched


@pytest.fixture(scope="session")
def server():
    with serve() as running:
        yield running


@pytest.fixture
def visit(server, profile):
    """Opens a path as a new visitor. Afterwards: no error anywhere, and no outside request."""
    visitors, logged = [], len(server.log.read_text())

    def open_path(path="/", url=server.url, **options):
        visitors.append(Visitor(profile, url + path, **options))
        return visitors[-1]

    with ExitStack() as leaving:  # so that one visitor's error leaves no other's tab open
        yield open_path
        for visitor in visitors:
            leaving.callback(visitor.leave)
    log = server.log.read_text()[logged:]
    assert "Traceback" not in log, log
