"""The `descent-lab` command. It must not import app.py, which Streamlit does once it is set up."""

import argparse
import os
import sys
from importlib import import_module
from pathlib import Path

APP = Path(__file__).parents[2] / "app.py"


def main() -> None:
    """Read the command line, and either export a page or hand over to `streamlit run`."""
    if sys.argv[1:2] == ["export"]:
        _export(sys.argv[2:])
    else:
        _serve()


def _serve() -> None:
    parser = _parser(
        "descent-lab",
        "Serve Descent Lab. To write a page that needs no server, see `descent-lab export -h`.",
    )
    parser.epilog = "Other flags go to `streamlit run`, such as --server.port 8600."
    own, streamlit_flags = parser.parse_known_args()
    _use_folder(parser, own.folder)
    import_module("streamlit.web.cli").main(
        ["run", str(APP), *streamlit_flags], prog_name="streamlit"
    )


def _export(arguments: list[str]) -> None:
    parser = _parser("descent-lab export", "Write a Lab or a lesson as one page for use offline.")
    parser.add_argument("source", metavar="SOURCE", help="a link, in quotes, or a lesson file")
    parser.add_argument("-o", "--output", metavar="FILE", type=Path, required=True)
    own = parser.parse_args(arguments)
    _use_folder(parser, own.folder)
    sys.path.insert(0, str(APP.parent))  # as Streamlit does, since the pages import `engine`
    try:
        print(import_module("pages.shell.exporting").export(own.source, own.output))
    except import_module("engine").InputError as error:
        sys.exit(f"{parser.prog}: {error}")


def _parser(command: str, description: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(command, description=description, allow_abbrev=False)
    parser.add_argument("--folder", type=Path, help="add the data and lessons in this folder")
    return parser


def _use_folder(parser: argparse.ArgumentParser, folder: Path | None) -> None:
    if folder:
        if not folder.is_dir():
            parser.error(f"{folder} is not a folder")
        os.environ["DESCENT_LAB_FOLDER"] = str(folder.resolve())
