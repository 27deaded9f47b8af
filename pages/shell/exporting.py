"""`descent-lab export`: from a link or a lesson file to one HTML file. No link is ever fetched."""

from pathlib import Path
from urllib.parse import parse_qs, urlsplit

from engine import InputError

from ..stage.standalone import Deck, Explorable, standalone_html
from ..state.lessons import Lesson, lesson_at, lesson_paths
from ..state.visit import Visit
from ..views.deck import deck_of
from ..views.explorable import explorable

LINK_BEGINNINGS = ("http://", "https://", "?", "/?")
OTHER_PAGES = ("check", "data", "scaling", "learning-rate", "race", "saddle")


def export(source: str, output: Path) -> str:
    """Write the page and say what was written, or raise InputError."""
    if not output.parent.is_dir():
        raise InputError(f"There is no folder {output.parent} to write into.")
    try:
        if source.startswith(LINK_BEGINNINGS) or ("?" in source and not Path(source).is_file()):
            content = _from_link(source)
        elif not Path(source).is_file():
            raise InputError(f"{source} is neither a lesson file nor a link.")
        elif output.exists() and output.samefile(source):
            raise InputError("The page would replace the lesson. Give it another name.")
        else:
            content = _deck(lesson_at(Path(source)))
        size = output.write_bytes(standalone_html(content).encode())
    except OSError as error:
        raise InputError(f"Cannot use {error.filename or output}: {error.strerror}.") from None
    written = f"Wrote {output} ({size / 1e6:.1f} MB)."
    return f"{written} {content.note}" if isinstance(content, Explorable) else written


def _from_link(link: str) -> Explorable | Deck:
    try:
        parts = urlsplit(link)
    except ValueError as error:
        raise InputError(f"This link cannot be read: {error}.") from None
    page = parts.path.rstrip("/").rpartition("/")[2]
    if page in OTHER_PAGES:
        raise InputError(f"Only the Lab and lessons can be exported, and this link is to /{page}.")
    visit = Visit.from_link(parse_qs(parts.query, keep_blank_values=True))
    if visit.refusal:
        raise InputError(visit.refusal)
    if page == "lessons" or visit.bookmark.lesson:
        paths = lesson_paths()
        name = visit.bookmark.lesson or next(iter(paths))
        if name not in paths:
            raise InputError(f"There is no lesson named “{name}”. Give its file, or --folder.")
        return _deck(lesson_at(paths[name]))
    if not visit.workspace.has_data:
        raise InputError(
            "This link is for a table of your own, which a link never holds. "
            "Upload it in the Lab, and download the page under Share."
        )
    return explorable(visit.workspace, visit.cursor)


def _deck(lesson: Lesson) -> Deck:
    deck, faults = deck_of(lesson)
    if faults:
        raise InputError(" ".join(faults))
    return deck
