import pytest
from playwright.sync_api import expect

from tests.browser.visitor import Visitor
from tests.serving import chromium, serve

expect.set_options(timeout=30_000)  # a first run has to compile


@pytest.fixture(scope="session")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture(scope="session")
def server():
    with serve() as running:
        yield running


@pytest.fixture
def visit(browser, server):
    """Opens a path as a new visitor. Afterwards: no error anywhere, and no outside request."""
    visitors, logged = [], len(server.log.read_text())

    def open_path(path="/", url=server.url, **context):
        visitors.append(Visitor(browser, url + path, **context))
        return visitors[-1]

    yield open_path
    for visitor in visitors:
        visitor.leave()
    assert "Traceback" not in server.log.read_text()[logged:]
