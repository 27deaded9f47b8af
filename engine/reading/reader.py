"""The way in: check the source and the request, then read it as text or as a workbook."""

import re
from dataclasses import replace
from pathlib import Path

from ..errors import InputError
from ..limits import MAX_FILE_BYTES
from ..table import Reading, Table
from .assembly import assemble
from .decimal_marks import OTHER_MARK
from .decoding import ENCODINGS, decode
from .delimited import Text, split_text
from .separators import SEPARATORS
from .shortcut import read_plain_table
from .workbook import XLS, ZIP, Workbook

OTHER_FORMATS = {
    rb"%PDF-": "a PDF",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|II\*\0|MM\0\*": "a picture",
    rb"\x1f\x8b|7z\xbc\xaf|Rar!|BZh\d1AY|\xfd7zXZ": "a compressed archive",
    rb"(?i)(?:\xef\xbb\xbf)?\s*<(?:!doctype|html|\?xml|table)": "a web page or XML",
    rb'\s*(?:\[\s*)?\{\s*"': "JSON",
    rb"\{\\rtf": "rich text",
}


def read_table(source: str | Path | bytes, reading: Reading = Reading()) -> Table:  # noqa: B008
    """Read a path or a file's bytes. Fields of `reading` that are not None override detection."""
    _check_request(reading)
    data = _load(source)
    if data.startswith((ZIP, XLS)):
        return _read_workbook(Workbook(data), replace(reading, encoding=None))
    if reading.sheet is not None:
        raise InputError(f"There is no sheet “{reading.sheet}”: the file is not a workbook.")
    data, encoding = decode(data, reading.encoding)
    text, reading = Text.of(data), replace(reading, encoding=encoding)
    del data  # each stage frees the copy before it
    if table := read_plain_table(text, reading):
        return table
    grid = split_text(text, reading.separator)
    del text
    return assemble(grid, reading)


def _check_request(reading: Reading) -> None:
    for what, value, choices in (
        ("encoding", reading.encoding, ENCODINGS),
        ("separator", reading.separator, SEPARATORS),
        ("decimal mark", reading.decimal, OTHER_MARK),
    ):
        if value is not None and value not in choices:
            raise InputError(f"The {what} {value!r} is not one of {', '.join(map(repr, choices))}.")
    if reading.header_row is not None and reading.header_row < 0:
        raise InputError("The header row is a line number from 1, or 0 for none.")


def _load(source: str | Path | bytes) -> bytes:
    try:
        size = len(source) if isinstance(source, bytes) else Path(source).stat().st_size
        if size > MAX_FILE_BYTES:
            raise InputError(
                f"The file has {size / 2**20:,.1f} MB; the limit is {MAX_FILE_BYTES // 2**20} MB."
            )
        data = source if isinstance(source, bytes) else Path(source).read_bytes()
    except OSError as error:
        raise InputError(f"The file cannot be opened: {error.strerror}.") from None
    if not data or data.isspace():
        raise InputError("The file is empty.")
    for signature, name in OTHER_FORMATS.items():
        if re.match(signature, data[:200], re.DOTALL):
            raise InputError(f"The file is {name}, not a table. Save the data as CSV or .xlsx.")
    return data


def _read_workbook(book: Workbook, reading: Reading) -> Table:
    """By default, the first sheet with something to fit: covers and notes often come first."""
    tables, refusals = [], []
    for sheet in book.sheets if reading.sheet is None else [reading.sheet]:
        try:
            table = assemble(
                book.grid(sheet, reading.decimal or "."), replace(reading, sheet=sheet)
            )
        except InputError as refusal:
            refusals.append(refusal)
            continue
        tables.append(replace(table, sheets=book.sheets))
        if len(table.usable) > 1 and len(table.frame) > 1:
            return tables[-1]
    if tables:
        return tables[0]
    raise refusals[0] if refusals else InputError("The workbook is empty.")
