"""A run's history as a CSV file."""

import csv
import io
from collections.abc import Iterable, Sequence

from ..descent import Run


def history_csv(run: Run) -> bytes:
    """A line for each kept step."""
    frame = run.to_frame().reset_index()
    return csv_bytes(list(frame.columns), frame.itertuples(index=False))


def csv_bytes(names: Sequence[str], rows: Iterable[Sequence[float]]) -> bytes:
    """With a byte-order mark for Excel, and no name that it would run as a formula."""
    names = [" ".join(name.split()) for name in names]
    text = io.StringIO()
    header = csv.writer(text, quoting=csv.QUOTE_ALL)
    header.writerow(f"'{name}" if name.startswith(tuple("=+-@")) else name for name in names)
    csv.writer(text).writerows(rows)
    return text.getvalue().encode("utf-8-sig")
