"""The stage's own files, and Plotly's."""

import gzip
from base64 import b64encode
from functools import cache
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path
from zlib import crc32

# With the version in its name, a browser can keep the file for good.
PLOTLY_FILE = f"plotly-{version('plotly')}.min.js"
SCRIPTS = ("marks.js", "labels.js", "saving.js", "figure.js", "readout.js", "dial.js", "stage.js")


def asset(name: str) -> str:
    """The text of a file in this folder."""
    return Path(__file__).with_name(name).read_text(encoding="utf-8")


@cache
def stage_script() -> str:
    """The stage's JavaScript, as one script."""
    return "".join(map(asset, SCRIPTS))


@cache
def page_module() -> bytes:
    """The stage, and what puts it into a Streamlit page."""
    return f"const PLOTLY_FILE = '{PLOTLY_FILE}';\n{stage_script()}{asset('mount.js')}".encode()


def module_file() -> str:
    """The name under which `page_module` is served, which changes whenever it does."""
    return f"stage-{crc32(page_module()):x}.js"


def plotly_script() -> bytes:
    """Plotly's JavaScript, from the installed package, so that no network is needed."""
    return (files("plotly") / "package_data" / "plotly.min.js").read_bytes()


def packed(content: bytes) -> str:
    """Compressed, in letters that cannot end a script or a tag. unpack.js gives the text back."""
    return b64encode(gzip.compress(content, compresslevel=6, mtime=0)).decode()


@cache
def packed_plotly() -> str:
    """Plotly's JavaScript, at two fifths of its size."""
    return packed(plotly_script())
