"""Run → files: its history as CSV, and a NumPy script that repeats it."""

from .script import script_zip
from .spreadsheet import history_csv

__all__ = ["history_csv", "script_zip"]
