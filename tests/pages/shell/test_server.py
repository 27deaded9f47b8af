"""The server's start and upkeep, with the browser and every look-up mocked."""

import asyncio
import tomllib
import webbrowser
from unittest.mock import AsyncMock, Mock

import pytest
import streamlit as st
from starlette.formparsers import MultiPartParser
from streamlit import config, net_util
from streamlit.web.server.server_util import is_url_from_allowed_origins

from pages.shell import server, tidying
from pages.state.workspace import SAMPLE_CACHES
from tests.serving import ROOT

DEFAULTS = {
    "address": "localhost",
    "port": 8600,
    "baseUrlPath": "",
    "sslCertFile": None,
    "headless": True,
    "disconnectedSessionTTL": 60,
}


@pytest.fixture
def outside(monkeypatch):
    """Stands in for all that the server could reach outside itself."""
    mock = Mock()
    monkeypatch.setattr(webbrowser, "open", mock.open)
    monkeypatch.setattr(net_util, "get_external_ip", mock.look_up)
    monkeypatch.setattr(net_util, "get_internal_ip", mock.look_up)
    return mock


@pytest.fixture
def start(monkeypatch, outside):
    """Goes through the server's start, with these options, and listens nowhere."""
    monkeypatch.setattr(MultiPartParser, "spool_max_size", MultiPartParser.spool_max_size)
    monkeypatch.setattr(server, "_warm_up", Mock())
    monkeypatch.setattr(server, "end_expired_sessions", Mock())
    monkeypatch.setattr(
        server, "Thread", lambda target, args=(), **_: Mock(start=lambda: target(*args))
    )

    async def live():
        async with server.lifespan(None):
            pass

    def with_options(**options):
        options = DEFAULTS | options
        monkeypatch.setattr(st, "get_option", lambda key: options[key.removeprefix("server.")])
        asyncio.run(live())

    return with_options


@pytest.mark.parametrize(
    ("options", "url"),
    [
        ({}, "http://localhost:8600/"),
        ({"address": "0.0.0.0", "baseUrlPath": "/descent/"}, "http://localhost:8600/descent/"),
        ({"address": "::1", "sslCertFile": "cert.pem"}, "https://[::1]:8600/"),
    ],
)
def test_it_opens_in_the_browser(start, outside, capsys, options, url):
    start(headless=False, **options)
    outside.open.assert_called_once_with(url)
    assert url in capsys.readouterr().out


def test_a_headless_server_opens_nothing(start, outside):
    start()
    outside.open.assert_not_called()


def test_another_origin_is_refused_without_a_look_up(start, outside):
    assert not is_url_from_allowed_origins("http://other.invalid")
    outside.look_up.assert_called()  # as Streamlit comes, which shows that the mock is in its path
    outside.reset_mock()
    start()
    assert not is_url_from_allowed_origins("http://other.invalid")
    outside.look_up.assert_not_called()


def test_a_renamed_internal_stops_the_start(start, monkeypatch):
    monkeypatch.delattr(net_util, "get_external_ip")
    with pytest.raises(AttributeError, match="get_external_ip"):
        start()


def test_a_failed_tidying_is_logged_and_the_next_goes_ahead(monkeypatch, caplog):
    ending = Mock(side_effect=[AttributeError("_session_mgr"), None, asyncio.CancelledError])
    monkeypatch.setattr(tidying, "end_expired_sessions", ending)
    monkeypatch.setattr(SAMPLE_CACHES, "trim", Mock())
    monkeypatch.setattr(asyncio, "sleep", AsyncMock())
    with pytest.raises(asyncio.CancelledError):
        asyncio.run(tidying.keep_tidy())
    assert "_session_mgr" in caplog.text
    SAMPLE_CACHES.trim.assert_called_once()


def test_streamlit_knows_every_key_of_our_config():
    sections = tomllib.loads((ROOT / ".streamlit/config.toml").read_text("utf-8"))

    def keys(table, prefix=""):
        for name, value in table.items():
            yield from (
                keys(value, f"{prefix}{name}.") if isinstance(value, dict) else [prefix + name]
            )

    options = config.get_config_options()
    assert [key for key in keys(sections) if key not in options or options[key].deprecated] == []
