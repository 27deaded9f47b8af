"""A workbook's sheets → grids."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from io import BytesIO
from zipfile import ZipFile

import numpy as np
from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from ..errors import InputError
from .containers import refusing_damage
from .decimal_marks import AMBIGUOUS
from .grid import MARGIN, Grid, check_size

MAX_SPARSE_CELLS = 20_000_000  # from A1 to the farthest written cell, empty ones included

_written_cell = re.compile(rb'<c r="([A-Z]+)(\d+)"[^>]*(?<!/)><[^/]')
_formula_without_value = re.compile(
    rb'<c r="(\w+)"(?![^>]*t="str")[^>]*><f[^<]*(?:</f>)?(?:<v ?/>|<v></v>)?</c>'
)


def is_workbook(archive: ZipFile) -> bool:
    """Whether the archive is an .xlsx or .ods file."""
    return bool({"xl/workbook.xml", "content.xml"} & set(archive.namelist()))


class Workbook:
    """A spreadsheet file. `sheets` names its worksheets, the visible ones first."""

    def __init__(self, data: bytes, archive: ZipFile | None = None) -> None:
        with refusing_damage("workbook"):
            self.warnings = _inspect_sheets(archive) if archive else ()
            self._book = CalamineWorkbook.from_filelike(BytesIO(data))
        sheets = [s for s in self._book.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet]
        sheets.sort(key=lambda sheet: sheet.visible != SheetVisibleEnum.Visible)
        self.sheets = tuple(sheet.name for sheet in sheets)

    def grid(self, name: str, decimal: str) -> Grid:
        """One sheet's cells as text, with numbers written with the mark `decimal`."""
        with refusing_damage("workbook"):
            sheet = self._book.get_sheet_by_name(name, load_merged_cells=False)
            check_size(sheet.height, sheet.width, MARGIN)
            rows = dict(_numbered_rows(sheet)) if sheet.height else {}
        if not rows:
            raise InputError(f"The sheet “{name}” is empty.")
        columns = zip(*rows.values(), strict=True)
        grid = Grid.of([[_as_text(cell, decimal) for cell in column] for column in columns])
        lines = np.array(list(rows))
        return replace(grid, lines=lines, last_lines=lines)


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
    # 1.234 could be read as thousands, and 1.2340 cannot.
    return text + "0" if AMBIGUOUS.fullmatch(text.lstrip("-")) else text


def _inspect_sheets(archive: ZipFile) -> tuple[str, ...]:
    """Refuse sheets that would fill the memory, and warn of formulas that have no value."""
    cells = []
    for member in archive.infolist():
        if member.filename.startswith("xl/worksheets/") and member.file_size < MAX_SPARSE_CELLS:
            sheet = archive.read(member)
            _check_span(sheet)
            cells += _formula_without_value.findall(sheet)
    if not cells:
        return ()
    return (
        f"Formulas with no stored value are read as blank: the workbook has {len(cells):,}, "
        f"such as {cells[0].decode()}. Open it in a spreadsheet program and save it again.",
    )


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
