"""Archives, JSON and Parquet. Each is opened by its library, in memory and within the limits."""

import gzip
import json
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

import pyarrow as pa
from pyarrow import parquet

from ..errors import InputError
from ..limits import MAX_FILE_BYTES, MAX_JSON_BYTES, MAX_UNPACKED_BYTES
from .grid import Grid, check_bytes, check_size


@contextmanager
def refusing_damage(what: str) -> Iterator[None]:
    """Turn any failure of a library to read `what` into an InputError."""
    try:
        yield
    except (InputError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # a panic in calamine is not an Exception
        raise InputError(f"The {what} is damaged, locked or too large: {error}") from None


def gunzip(data: bytes) -> bytes:
    """What a .gz file holds. Unpacking stops at the limit."""
    with refusing_damage(".gz file"):
        content = gzip.GzipFile(fileobj=BytesIO(data)).read(MAX_FILE_BYTES + 1)
    if len(content) > MAX_FILE_BYTES:
        raise InputError(f"The file unpacks to more than the limit, {MAX_FILE_BYTES // 2**20} MB.")
    return content


def open_zip(data: bytes) -> ZipFile:
    """The archive, unless it would fill the memory."""
    with refusing_damage("ZIP archive or workbook"):
        archive = ZipFile(BytesIO(data))
    members = archive.infolist()
    check_bytes("The file unpacks to", sum(each.file_size for each in members), MAX_UNPACKED_BYTES)
    if any(each.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for each in members):
        # Python unpacks the other methods without any bound.
        raise InputError("The ZIP archive uses an unusual compression. Unpack it first.")
    return archive


def zip_members(archive: ZipFile) -> tuple[str, ...]:
    """The archive's files but the hidden ones, largest first: notes are shorter than data."""
    members = sorted(archive.infolist(), key=lambda member: -member.file_size)
    names = (member.filename for member in members)
    return tuple(name for name in names if name.rpartition("/")[2][:1] not in ("", "."))


def unzip(archive: ZipFile, name: str) -> bytes:
    """One file of the archive."""
    size = archive.getinfo(name).file_size
    check_bytes(f"{name} unpacks to", size, MAX_FILE_BYTES)
    with refusing_damage("ZIP archive"), archive.open(name) as member:
        return member.read(size)


def json_grid(data: bytes) -> Grid:
    """A list of records, with a column for each key."""
    check_bytes("The JSON file has", len(data), MAX_JSON_BYTES)
    with refusing_damage("JSON file"):
        records = json.loads(data, parse_float=str, parse_int=str)
        if not all(isinstance(record, dict) for record in records):
            raise InputError('The JSON is not a list of records, such as [{"x": 1, "y": 2}].')
        names = dict.fromkeys(name for record in records for name in record)
        check_size(len(records), len(names))
        cells = ([name, *(record.get(name) for record in records)] for name in names)
        return Grid.of([[None if c is None else str(c) for c in each] for each in cells], ",")


def parquet_grid(data: bytes) -> Grid:
    """The columns as text, so that they take the same road as a CSV's."""
    with refusing_damage("Parquet file"):
        file = parquet.ParquetFile(pa.BufferReader(data))
        about = file.metadata
        check_size(about.num_rows, about.num_columns)
        size = sum(about.row_group(at).total_byte_size for at in range(about.num_row_groups))
        check_bytes("The file unpacks to", size, MAX_UNPACKED_BYTES)
        table, columns = file.read(), []
        for name, column in zip(table.column_names, table.columns, strict=True):
            if pa.types.is_nested(column.type):
                column = pa.chunked_array([pa.repeat("nested values", len(column))])
            columns.append(pa.chunked_array([[name], *column.cast(pa.string()).chunks]))
        return Grid.of(columns, ",")
