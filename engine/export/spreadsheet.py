"""A run's history as a CSV file."""

import csv
import io
from collections.abc import Iterable, Sequence

from ..descent import Run


def history_csv(run: Run) -> bytes:
    """A line for each kept step."""
    problem, history, design = run.problem, run.history, run.problem.design
    columns = {"step": history.steps, "epoch": history.steps / run.plan.steps_per_epoch}
    columns["mse"] = problem.mse(history.weights)
    if len(design.held):
        columns["held-out mse"] = problem.held_mse(history.weights)
    groups = {"": problem.scaler.to_original(history.weights)}
    if not problem.scaler.changes_nothing:
        groups["scaled "] = history.weights
    for prefix, values in (groups | {"gradient of ": history.gradients}).items():
        for j, column in enumerate(values.T):
            columns[f"{prefix}{design.label(j)}"] = column
    rows = zip(*(column.tolist() for column in columns.values()), strict=True)
    return csv_bytes(list(columns), rows)


def csv_bytes(names: Sequence[str], rows: Iterable[Sequence[float]]) -> bytes:
    """With a byte-order mark for Excel, and no name that it would run as a formula."""
    names = [" ".join(name.split()) for name in names]
    text = io.StringIO()
    header = csv.writer(text, quoting=csv.QUOTE_ALL)
    header.writerow(f"'{name}" if name.startswith(tuple("=+-@")) else name for name in names)
    csv.writer(text).writerows(rows)
    return text.getvalue().encode("utf-8-sig")
