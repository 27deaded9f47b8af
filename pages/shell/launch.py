"""The `descent-lab` command. It must not import app.py, which Streamlit does once it is set up."""

import argparse
import os
from pathlib import Path

from streamlit.web.cli import main as streamlit

APP = Path(__file__).parents[2] / "app.py"


def main() -> None:
    """Read the command line, and hand over to `streamlit run`."""
    parser = argparse.ArgumentParser(
        prog="descent-lab",
        description="Serve Descent Lab.",
        epilog="Other flags go to `streamlit run`, such as --server.port 8600.",
        allow_abbrev=False,
    )
    parser.add_argument("--folder", type=Path, help="add the data and lessons in this folder")
    own, streamlit_flags = parser.parse_known_args()
    if own.folder:
        if not own.folder.is_dir():
            parser.error(f"{own.folder} is not a folder")
        os.environ["DESCENT_LAB_FOLDER"] = str(own.folder.resolve())
    streamlit(["run", str(APP), *streamlit_flags], prog_name="streamlit")
