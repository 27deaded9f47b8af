"""Reading a table from a file: bytes → grid of text → header and rows → columns of numbers."""

from .decoding import ENCODINGS
from .printout import PrintedColumn, Printout, read_printout
from .reader import read_table
from .separators import SEPARATORS

__all__ = ["ENCODINGS", "SEPARATORS", "PrintedColumn", "Printout", "read_printout", "read_table"]
