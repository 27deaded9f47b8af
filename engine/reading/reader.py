"""The way in: check the source and the request, then read it as its format asks."""

import re
from codecs import BOM_UTF8
from collections.abc import Callable
from dataclasses import replace
from mmap import ACCESS_READ, mmap
from pathlib import Path

from ..errors import InputError
from ..limits import MAX_FILE_BYTES
from ..support import report
from ..table import Reading, Table
from .assembly import assemble
from .containers import gunzip, json_grid, open_zip, parquet_grid, unzip, zip_members
from .decimal_marks import OTHER_MARK
from .decoding import ENCODINGS, decode
from .delimited import split_text
from .grid import check_bytes
from .memory import forgetting
from .separators import SEPARATORS
from .shortcut import read_plain_table
from .typed import named_lists, points_as_rows
from .workbook import Workbook, is_workbook

ZIP, XLS, GZIP = b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"\x1f\x8b"  # how such files begin
RECORD_FORMATS = {rb"PAR1[\0-\x08\x15]": parquet_grid, rb"\s*\[\s*\{": json_grid}
MAX_TRIED = 20  # sheets or members, in search of a table

SIGNATURE_BYTES = 2**15  # at the start of a file, where its format shows
OTHER_FORMATS = {
    rb"%PDF-": "a PDF",
    rb"\{\\rtf": "rich text",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a": "a picture",
    rb"\s*(?:<[!?]|<html|<table)": "a web page or XML",
    rb'\s*\{\s*"[^"]*"\s*:\s*+(?!\[\s*[-\d"])': "JSON other than a list of records",
    rb"(?:\s*+%[^\n]*+)*+\s*@relation\s": "in Weka's ARFF format",
}


@forgetting()
def read_table(source: str | Path | bytes, reading: Reading = Reading()) -> Table:  # noqa: B008
    """Read a path or a file's bytes. Fields of `reading` that are not None override detection."""
    _check_request(reading)
    data = _load(source)
    if data[: len(GZIP)] == GZIP:
        data = gunzip(data[:])
    if data[: len(ZIP)] == ZIP and not is_workbook(archive := open_zip(data[:])):
        return _first_table(
            zip_members(archive),
            reading.sheet,
            lambda name: _read_file(unzip(archive, name), replace(reading, sheet=None)),
        )
    return _read_file(data, reading)


def _read_file(data: bytes | mmap, reading: Reading) -> Table:
    start = data[:SIGNATURE_BYTES].removeprefix(BOM_UTF8)
    for signature, name in OTHER_FORMATS.items():
        if re.match(signature, start, re.IGNORECASE):
            raise InputError(f"The file is {name}, which is not read. Save it as CSV or .xlsx.")
    if start.startswith((ZIP, XLS)):
        book = Workbook(data[:], open_zip(data[:]) if start.startswith(ZIP) else None)
        return _read_workbook(book, replace(reading, encoding=None))
    if reading.sheet is not None:
        raise InputError(f"There is no sheet “{reading.sheet}”: the file is not a workbook.")
    named = replace(reading, header_row=1) if reading.header_row is None else reading
    for signature, to_grid in RECORD_FORMATS.items():
        if re.match(signature, start):
            return assemble(to_grid(data[:]), replace(named, encoding=None))
    if table := read_plain_table(data, reading):
        return table
    data, encoding = decode(data[:], reading.encoding)  # each stage frees the copy before it
    report(0)  # a chance to abandon: the columns, read last, take most of the time
    if lists := named_lists(data):
        return assemble(lists, replace(named, encoding=encoding))
    grid = split_text(data if reading.separator else points_as_rows(data), reading.separator)
    del data
    report(0)
    return assemble(grid, replace(reading, encoding=encoding))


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
        check_bytes("The file has", size, MAX_FILE_BYTES)
        if isinstance(source, bytes):
            return source
        with Path(source).open("rb") as file:
            return mmap(file.fileno(), 0, access=ACCESS_READ)
    except OSError as error:
        raise InputError(f"The file cannot be opened: {error.strerror}.") from None


def _read_workbook(book: Workbook, reading: Reading) -> Table:
    def read(sheet: str) -> Table:
        return assemble(book.grid(sheet, reading.decimal or "."), reading)

    try:
        return replace(_first_table(book.sheets, reading.sheet, read), warnings=book.warnings)
    except InputError as refusal:
        raise InputError(" ".join([str(refusal), *book.warnings])) from None


def _first_table(names: tuple[str, ...], chosen: str | None, read: Callable[[str], Table]) -> Table:
    """By default, the first sheet or member with something to fit: notes often come first."""
    if chosen is not None and chosen not in names:
        listed = ", ".join(names[:MAX_TRIED])
        raise InputError(f"There is no sheet or file “{chosen}”; there are: {listed}.")
    tables, refusals = [], []
    for name in names[:MAX_TRIED] if chosen is None else [chosen]:
        try:
            table = read(name)
        except InputError as refusal:
            refusals.append(refusal)
            continue
        tables.append(replace(table, sheets=names, reading=replace(table.reading, sheet=name)))
        if len(table.usable) > 1 and len(table.frame) > 1:
            return tables[-1]
    if tables:
        return tables[0]
    raise refusals[0] if refusals else InputError("The file is empty.")
