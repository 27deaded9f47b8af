"""The way in: check the source and the request, then read it as text or as a workbook."""

import re
from dataclasses import replace
from mmap import ACCESS_READ, mmap
from pathlib import Path

from ..errors import InputError
from ..limits import MAX_FILE_BYTES
from ..table import Reading, Table
from .assembly import assemble
from .decimal_marks import OTHER_MARK
from .decoding import ENCODINGS, decode
from .delimited import split_text
from .separators import SEPARATORS
from .shortcut import read_plain_table
from .workbook import XLS, ZIP, Workbook

SIGNATURE_BYTES = 200  # at the start of a file, where its format shows
OTHER_FORMATS = {
    rb"%PDF-": "a PDF",
    rb"\{\\rtf": "rich text",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a": "a picture",
    rb'(?:\xef\xbb\xbf)?\s*(?:<[!?]|<html|<table|[\[\s]*\{\s*")': "a web page, XML or JSON",
}


def read_table(source: str | Path | bytes, reading: Reading = Reading()) -> Table:  # noqa: B008
    """Read a path or a file's bytes. Fields of `reading` that are not None override detection."""
    _check_request(reading)
    data = _load(source)
    _check_format(data)
    if data[:SIGNATURE_BYTES].startswith((ZIP, XLS)):
        return _read_workbook(Workbook(data[:]), replace(reading, encoding=None))
    if reading.sheet is not None:
        raise InputError(f"There is no sheet “{reading.sheet}”: the file is not a workbook.")
    if table := read_plain_table(data, reading):
        return table
    data, encoding = decode(data[:], reading.encoding)  # each stage frees the copy before it
    reading = replace(reading, encoding=encoding)
    grid = split_text(data, reading.separator)
    del data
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


def _load(source: str | Path | bytes) -> bytes | mmap:
    try:
        size = len(source) if isinstance(source, bytes) else Path(source).stat().st_size
        if not size:
            raise InputError("The file is empty.")
        if size > MAX_FILE_BYTES:
            raise InputError(
                f"The file has {size / 2**20:,.1f} MB; the limit is {MAX_FILE_BYTES // 2**20} MB."
            )
        if isinstance(source, bytes):
            return source
        with Path(source).open("rb") as file:
            return mmap(file.fileno(), 0, access=ACCESS_READ)
    except OSError as error:
        raise InputError(f"The file cannot be opened: {error.strerror}.") from None


def _check_format(data: bytes | mmap) -> None:
    for signature, name in OTHER_FORMATS.items():
        if re.match(signature, data[:SIGNATURE_BYTES], re.IGNORECASE):
            raise InputError(f"The file is {name}, not a table. Save the data as CSV or .xlsx.")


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
