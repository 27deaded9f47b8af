"""Run → files: its history as CSV, and a NumPy script that repeats it."""

from .script import history_csv, script_zip

__all__ = ["history_csv", "script_zip"]
