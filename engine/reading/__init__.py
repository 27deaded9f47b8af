"""Reading a table from a file: bytes → grid of text → header and rows → columns of numbers.

Start at reader.py, which gets a Grid from any format, and assembly.py, which makes that a Table:

    bytes → Grid          containers, workbook, typed; decoding, separators, delimited, parsing
    Grid → rows of data   shape, header, names, body, totals, omissions
    text → numbers        columns, cells, numbers, dates, decimal_marks, signs, forms

shortcut.py reads long files of plain numbers sooner. printout.py reads a training loop's log.
"""

from .cells import MISSING
from .decoding import ENCODINGS
from .printout import PrintedColumn, Printout, read_printout
from .reader import read_table
from .separators import SEPARATORS

__all__ = [
    "ENCODINGS",
    "MISSING",
    "SEPARATORS",
    "PrintedColumn",
    "Printout",
    "read_printout",
    "read_table",
]
