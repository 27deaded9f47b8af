import shutil
import subprocess
import sys
import zipfile
from contextlib import contextmanager
from urllib.parse import urlsplit

import psutil
import pytest
from playwright.sync_api import expect

from tests.browser.visitor import Visitor
from tests.serving import ROOT, free_port, serve, wait_until, wait_until_listening
from tests.stored import LESSON_1

USES_THE_API = """
from descent_lab import engine
table = engine.read_table(b"x,y\\n1,2\\n2,4\\n3,6")
print(engine.descend(engine.Problem(table.frame, "y", ["x"]), 0.1, 2000).weights[1].round(6))
"""
LOGS_COLLECTIONS_AND_SPOOLING = """
import gc, os, runpy, tempfile
def log(phase, details):
    if phase == "stop" and details["generation"] == 2:
        os.write(1, b"full collection\\n")
gc.callbacks.append(log)
tempfile.SpooledTemporaryFile.rollover = lambda file: os.write(1, b"spooled to disk\\n")
runpy.run_module("streamlit", run_name="__main__")
"""
LOGS_UPLOADS = """
import os, runpy
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager as Files
add = Files.add_file
Files.add_file = lambda *given, **named: (os.write(1, b"an upload\\n"), add(*given, **named))[1]
runpy.run_module("streamlit", run_name="__main__")
"""
MOST_STUDENTS = 16  # all on one replica by chance: 1 in 30,000
GIVEN_BACK_BYTES = 70e6  # of about 110 MB; the allocator keeps a share that varies

needs_nginx = pytest.mark.skipif(not shutil.which("nginx"), reason="needs nginx")


def test_by_default_it_listens_on_this_computer_only(server):
    sockets = psutil.Process(server.process.pid).net_connections()
    addresses = {end.ip for each in sockets for end in (each.laddr, each.raddr) if end}
    assert addresses
    assert addresses <= {"127.0.0.1", "::1"}


def test_an_upload_stays_off_the_disk_and_is_given_back_when_its_visitor_leaves(profile):
    command = [sys.executable, "-c", LOGS_COLLECTIONS_AND_SPOOLING, "run", str(ROOT / "app.py")]
    with serve("--server.disconnectedSessionTTL=1", command=command) as brief:
        visitor, process = Visitor(profile, brief.url), psutil.Process(brief.process.pid)
        visitor.upload(b"x,y\n" + b"1,2\n3,5\n4,4\n" * 1_000_000)
        visitor.sees("of 3,000,000 rows")
        assert "spooled to disk" not in brief.log.read_text()

        def collections():
            return brief.log.read_text().count("full collection")

        # Only what is still in use may count, and a tidying is over once the next has begun.
        before = collections()
        visitor.until(lambda: collections() >= before + 2, "the server has tidied up")
        in_use = process.memory_info().rss
        visitor.leave()
        wait_until(
            lambda: process.memory_info().rss < in_use - GIVEN_BACK_BYTES,
            "the memory is given back",
        )
        assert "Traceback" not in brief.log.read_text()


@contextmanager
def nginx(upstream, folder, replicas=()):
    """The docs' configuration in front of `upstream`, or of `replicas`. Gives its own address."""
    blocks = (ROOT / "docs/hosting.md").read_text("utf-8").split("```nginx")[1:]
    location, pool, sticky = (block.split("```")[0] for block in blocks)
    for documented, replica in zip((8501, 8502), replicas, strict=False):
        pool = pool.replace(f":{documented};", f":{urlsplit(replica.url).port};")
    if replicas:
        location = location.replace("proxy_pass http://localhost:8501;", sticky)
    port, config = free_port(), folder / "nginx.conf"
    folders = "".join(
        f"{kind}_temp_path {folder};"
        for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    )
    config.write_text(
        f"daemon off; master_process off; pid {folder}/pid; events {{}} "
        f"http {{ access_log off; {folders} {pool} server {{ listen 127.0.0.1:{port};"
        f"{location.replace('http://localhost:8501', upstream)} }} }}"
    )
    proxy = subprocess.Popen(["nginx", "-e", "stderr", "-c", config])
    try:
        wait_until_listening(port, proxy)
        yield f"http://localhost:{port}"
    finally:
        proxy.kill()
        proxy.wait()


@needs_nginx
def test_behind_a_proxy_with_a_path_prefix_as_the_docs_say(visit, tmp_path):
    with serve("--server.baseUrlPath=descent") as behind, nginx(behind.url, tmp_path) as url:
        student = visit("/descent/scaling", url)
        student.upload("hours,mark\n1,52\n2,54\n4,58\n")
        expect(student.row("w1 (hours)")).to_be_visible()
        expect(visit("/descent", url).row("w0")).to_be_visible()


@needs_nginx
def test_behind_a_proxy_that_strips_its_prefix(visit, server, tmp_path):
    with nginx(f"{server.url}/", tmp_path) as url:
        for path in ("/descent/", "/descent/scaling"):
            expect(visit(path, url).stage.locator(".main-svg").first).to_be_visible()


@needs_nginx
def test_two_replicas_keep_each_visitor_with_their_upload(visit, tmp_path):
    command = [sys.executable, "-c", LOGS_UPLOADS, "run", str(ROOT / "app.py")]
    flags = ("--server.baseUrlPath=descent", "--server.address=127.0.0.1")
    with (
        serve(*flags, command=command) as first,
        serve(*flags, command=command) as second,
        nginx("", tmp_path, (first, second)) as url,
    ):
        for _ in range(MOST_STUDENTS):
            student = visit("/descent/?view=export", url, private=True)
            student.upload("hours,mark\n1,52\n2,54\n4,58\n")
            expect(student.row("w1 (hours)")).to_be_visible()
            assert b"hours" in student.download("History")
            if all("an upload" in each.log.read_text() for each in (first, second)):
                return
    pytest.fail("one replica got every visitor")


def test_share_gives_the_flag_if_only_this_computer_is_served(visit):
    visit("/?view=export").sees("--server.address 0.0.0.0")


def test_charts_that_cannot_load_say_so(visit):
    lab = visit(private=True)
    lab.page.route("**/plotly-*.min.js", lambda route: route.fulfill(status=404))
    lab.page.reload()
    expect(lab.alert.first).to_contain_text("The charts cannot be drawn")
    expect(lab.alert.first).to_be_visible()


def test_installed_from_a_wheel_with_a_lecturers_folder(visit, tmp_path):
    source, site, course = (tmp_path / name for name in ("source", "site", "course"))
    skipped = shutil.ignore_patterns(
        ".git", ".venv", "build", "*.egg-info", "*_cache", "__pycache__"
    )
    shutil.copytree(ROOT, source, ignore=skipped)
    pip = [sys.executable, "-m", "pip", "-q"]
    subprocess.run(
        [*pip, "wheel", "--no-deps", "--no-build-isolation", "-w", tmp_path, source], check=True
    )
    (wheel,) = tmp_path.glob("*.whl")
    packed = zipfile.ZipFile(wheel).namelist()
    assert {name.split("/")[0].split("-")[0] for name in packed} == {"descent_lab"}
    wanted = [
        path
        for top in ("engine", "pages", "sample_data", ".streamlit")
        for path in (source / top).rglob("*.*")
    ]
    assert {f"descent_lab/{path.relative_to(source).as_posix()}" for path in wanted} <= set(packed)
    subprocess.run(
        [*pip, "install", "--no-deps", "--no-compile", "--target", site, wheel], check=True
    )

    def use_the_api():
        return subprocess.check_output([sys.executable, "-c", USES_THE_API], cwd=site, text=True)

    course.mkdir()
    (course / "week3.toml").write_text(LESSON_1)
    (course / "marks.csv").write_text("hours,mark\n1,52\n2,54\n4,58\n")
    assert use_the_api() == "2.0\n"
    command = [str(site / "bin" / "descent-lab"), "--folder", str(course)]
    with serve(command=command, env={"PYTHONPATH": str(site)}) as installed:
        expect(visit("/?data=marks.csv", installed.url).row("w1 (hours)")).to_be_visible()
        visit("/lessons?lesson=week3.toml", installed.url).sees("Where does one step go?")
    assert use_the_api() == "2.0\n"
