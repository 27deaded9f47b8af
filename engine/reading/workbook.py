"""A workbook's sheets → grids."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from io import BytesIO
from zipfile import ZipFile

import numpy as np
import pyarrow as pa
from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from ..errors import InputError
from ..limits import MAX_UNPACKED_BYTES
from .decimal_marks import AMBIGUOUS
from .grid import MARGIN, Grid, check_size

ZIP, XLS = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"  # how .xlsx and .xls files begin
MAX_SPARSE_CELLS = 20_000_000  # from A1 to the farthest written cell, empty ones included

_written_cell = re.compile(rb'<c r="([A-Z]+)(\d+)"[^>]*(?<!/)><[^/]')


class Workbook:
    """A spreadsheet file. `sheets` names its worksheets, the visible ones first."""

    def __init__(self, data: bytes) -> None:
        with _refusing_damage():
            if data.startswith(ZIP):
                _check_archive(ZipFile(BytesIO(data)))
            self._book = CalamineWorkbook.from_filelike(BytesIO(data))
        sheets = [s for s in self._book.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet]
        sheets.sort(key=lambda sheet: sheet.visible != SheetVisibleEnum.Visible)
        self.sheets = tuple(sheet.name for sheet in sheets)

    def grid(self, name: str, decimal: str) -> Grid:
        """One sheet's cells as text, with numbers written with the mark `decimal`."""
        if name not in self.sheets:
            raise InputError(f"There is no sheet “{name}”; there are: {', '.join(self.sheets)}.")
        with _refusing_damage():
            sheet = self._book.get_sheet_by_name(name, load_merged_cells=False)
            check_size(sheet.height, sheet.width, MARGIN)
            rows = dict(_numbered_rows(sheet)) if sheet.height else {}
        if not rows:
            raise InputError(f"The sheet “{name}” is empty.")
        columns = [
            pa.chunked_array([[_as_text(cell, decimal) for cell in column]], pa.string())
            for column in zip(*rows.values(), strict=True)
        ]
        lines = np.array(list(rows))
        return Grid(columns, lines, lines, np.full(len(rows), len(columns)))


def _numbered_rows(sheet: CalamineSheet) -> Iterator[tuple[int, Sequence[object]]]:
    """One empty row stands for a run of them: a stray cell can lie a million rows down."""
    after_empty = True
    for number, row in enumerate(sheet.iter_rows(), 1):
        empty = row.count("") == len(row)
        if not (empty and after_empty):
            yield number, row
        after_empty = empty


def _as_text(cell: object, decimal: str) -> str | None:
    """Sheets mix numbers with numbers typed as text, so both take the same road as a CSV's."""
    if not isinstance(cell, float):
        return str(cell) or None
    text = repr(cell).removesuffix(".0").replace(".", decimal)
    return text + "0" if AMBIGUOUS.fullmatch(text.lstrip("-")) else text


@contextmanager
def _refusing_damage() -> Iterator[None]:
    """Turn any failure to read the workbook into an InputError."""
    try:
        yield
    except (InputError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # a panic in calamine is not an Exception
        raise InputError(
            f"The workbook is damaged, locked by a password or too large: {error}"
        ) from None


def _check_archive(archive: ZipFile) -> None:
    """Refuse, before it is parsed, an archive that is no workbook or would fill the memory."""
    if not {"xl/workbook.xml", "content.xml"} & set(archive.namelist()):
        raise InputError("The file is a ZIP archive but not an .xlsx workbook. Unpack it first.")
    size = sum(member.file_size for member in archive.infolist())
    if size > MAX_UNPACKED_BYTES:
        raise InputError(
            f"The workbook unpacks to {size / 2**20:,.0f} MB; "
            f"the limit is {MAX_UNPACKED_BYTES // 2**20:,} MB."
        )
    for member in archive.infolist():
        if member.filename.startswith("xl/worksheets/") and member.file_size < MAX_SPARSE_CELLS:
            _check_span(archive.read(member))


def _check_span(sheet: bytes) -> None:
    """Calamine spends 32 bytes on each empty cell up to the farthest, and has no option not to."""
    cells = _written_cell.findall(sheet)
    row = max((int(number) for _, number in cells), default=0)
    letters = max({name for name, _ in cells}, key=lambda name: (len(name), name), default=b"")
    column = sum((code - ord("A") + 1) * 26**at for at, code in enumerate(reversed(letters)))
    if row * column > MAX_SPARSE_CELLS:
        raise InputError(
            f"A sheet is mostly empty but reaches row {row:,} and column {letters.decode()}; the "
            f"limit is {MAX_SPARSE_CELLS:,} cells. Delete the stray cells far from the table."
        )
