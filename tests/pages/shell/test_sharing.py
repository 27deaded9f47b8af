import socket
from types import SimpleNamespace

import pytest

from engine import InputError
from pages.shell import addresses
from pages.shell.addresses import reachable_urls
from pages.shell.exporting import export
from pages.state.lessons import lesson_paths

MARKUP = "</title></script><img src=x>"


@pytest.mark.parametrize(
    ("page", "listening_on", "urls"),
    [
        ("https://uni.example/descent/", "localhost", ["https://uni.example/descent/"]),
        ("http://localhost:8501/", "localhost", None),
        ("http://[::1]:8501/", "127.0.0.1", None),
        ("http://localhost:81/a", "0.0.0.0", ["http://192.0.2.7:81/a", "http://192.0.2.9:81/a"]),
    ],
)
def test_the_address_for_a_class(monkeypatch, page, listening_on, urls):
    found = {"lo": "127.0.0.1", "docker0": "192.0.2.9", "wlan0": "192.0.2.7", "eth0": "192.0.2.8"}
    machine = SimpleNamespace(
        net_if_stats=lambda: {name: SimpleNamespace(isup=name != "eth0") for name in found},
        net_if_addrs=lambda: {
            name: [SimpleNamespace(family=socket.AF_INET, address=found[name])] for name in found
        },
    )
    monkeypatch.setattr(addresses, "psutil", machine)
    assert reachable_urls(page, listening_on) == urls


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("absent.toml", "neither a lesson file nor a link"),
        ("?rate=fast", "Learning rate"),
        ("?data=upload", "table of your own"),
        ("http://localhost:8501/race", "Only the Lab and lessons"),
        ("http://localhost:8501/lessons?lesson=absent", "no lesson named"),
        ("http://[", "cannot be read"),
        (__file__, "not a TOML file"),
    ],
)
def test_what_cannot_be_exported_says_why(tmp_path, source, words):
    with pytest.raises(InputError, match=words):
        export(source, tmp_path / "page.html")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("name", lesson_paths())
def test_every_shipped_lesson_exports(tmp_path, name):
    export(f"?lesson={name}", tmp_path / "page.html")
    assert (tmp_path / "page.html").stat().st_size < 4e6


def test_a_lessons_words_stay_text(tmp_path):
    lesson, page = tmp_path / "own.toml", tmp_path / "page.html"
    lesson.write_text(
        f'format = 1\ntitle = "{MARKUP}"\n[[scenes]]\nquestion = "{MARKUP}"\nanswer = "{MARKUP}"'
    )
    export(str(lesson), page)
    assert "<img src=x>" not in page.read_text("utf-8")
