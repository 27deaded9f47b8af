"""What is in each column, and which lines were left out."""

from collections.abc import Sequence

import numpy as np
import streamlit as st

from engine import Problem, Table
from engine.support import Floats, format_number, listing, may_overflow

from ..controls.widgets import for_setting
from ..shell import text
from ..shell.text import Html, tag
from ..state.columns import Levels
from ..state.workspace import Workspace

BARS = 20
TALLEST_BAR = 20  # pixels
LISTED_LINES = 12
LISTED_LEVELS = 4
OFFERED_LINES = 200  # for each reason; any other line can be typed
HISTOGRAM_ROWS = 100_000


def column_table(table: Table, levels: Levels) -> Html:
    """A row for each column: its range, its blanks and a small histogram."""
    rows = [[name, *_summary(table, name, levels)] for name in table.frame.columns]
    headings = ["Column", "Smallest", "Largest", "Blank", "Distribution", "Notes"]
    return text.table(headings, rows, "dl-prose dl-columns")


def _summary(table: Table, name: str, levels: Levels) -> list[str]:
    no_numbers = ["", "", "", ""]
    if name in levels:
        examples = ", ".join(levels[name][:LISTED_LEVELS])
        return [*no_numbers, f"Text, such as {examples}. A feature gets a 0/1 term for each level."]
    if name in table.unusable:
        return [*no_numbers, f"Cannot be used: {table.unusable[name]}"]
    values = table.frame[name].to_numpy()
    present = values[~np.isnan(values)]
    ends = (present.min(), present.max()) if len(present) else (np.nan, np.nan)
    blank = f"{len(values) - len(present):,}"
    return [*map(format_number, ends), blank, _histogram(present), table.notes.get(name, "")]


@may_overflow
def _histogram(values: Floats) -> Html:
    if not len(values):
        return Html()
    some = values[:: len(values) // HISTOGRAM_ROWS + 1]
    fractions = np.nan_to_num((some - values.min()) / np.ptp(values), nan=0.5)
    counts = np.bincount(np.clip((fractions * BARS).astype(int), 0, BARS - 1), minlength=BARS)
    heights = np.ceil(TALLEST_BAR * counts / counts.max()).astype(int)
    bars = (Html(f'<i style="height:{height}px"></i>') for height in heights)
    return tag("span", *bars, style="dl-bars", role="img", title="From smallest to largest")


def left_out_section(workspace: Workspace) -> None:
    """The blanks that were filled, and the unused lines, with ways to put those back."""
    experiment, table = workspace.experiment, workspace.table
    problem = workspace.problem if experiment.features else None
    if problem and problem.design.filled:
        st.subheader("Filled", anchor=False)
        filled = [[name, f"{blanks:,}"] for name, blanks in problem.design.filled.items()]
        headings = ["Feature", f"Blanks filled with the training rows' {experiment.fill}"]
        text.write(text.table(headings, filled, "dl-prose"))
    listed = left_out_table(table, problem, experiment.removed)
    if not (listed or experiment.put_back):
        return
    st.subheader("Left out", anchor=False)
    if listed:
        text.write(listed)
    offered = {line for each in table.left_out for line in each.lines[:OFFERED_LINES]}
    if offered or experiment.put_back:
        _line_picker("put_back", experiment.put_back, offered, "Choose lines to use as rows")
    if experiment.removed:
        _line_picker("removed", experiment.removed, set(), "")


def _line_picker(setting: str, chosen: tuple[int, ...], others: set[int], hint: str) -> None:
    for_setting(
        st.multiselect,
        setting,
        [str(line) for line in chosen],
        options=[str(line) for line in sorted({*chosen, *others})],
        placeholder=hint,
        accept_new_options=True,
    )


def left_out_table(table: Table, problem: Problem | None, removed: Sequence[int]) -> Html | None:
    """The lines that the fit does not use, by reason; None if it uses all."""
    groups: list[tuple[str, Sequence[int]]] = [*table.left_out, ("Removed by you", removed)]
    if problem:
        for name, blank in problem.design.blank_lines.items():
            lacking = "value" if name in table.unusable else "number"
            groups.append((f"No {lacking} in {name}", blank.to_list()))
    rows = [
        [reason[:1].upper() + reason[1:], f"{len(lines):,}", listing(lines, LISTED_LINES)]
        for reason, lines in groups
        if lines
    ]
    return text.table(["Why", "How many", "Lines"], rows, "dl-prose") if rows else None
