"""Reading a table from a file: bytes → grid of text → header and rows → columns of numbers."""

from .decoding import ENCODINGS
from .reader import read_table
from .separators import SEPARATORS

__all__ = ["ENCODINGS", "SEPARATORS", "read_table"]
