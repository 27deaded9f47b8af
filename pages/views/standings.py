"""How several runs rank, and the way from each to the Lab."""

import math

import numpy as np
import streamlit as st

from engine.analysis import work_until

from ..charts.style import SERIES
from ..shell import text
from ..shell.session import current
from ..shell.text import Html, tag
from ..state.entrants import Standing, ranked
from .numbers import format_column
from .verdict import chip

DIGITS = (4, 4, 12, 5)  # of the work to arrive and to converge, the rate, and the MSE


def lab_buttons(results: list[Standing], axis: str) -> None:
    """A button for each that ran, in the table's order."""
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.caption("Open in the Lab:", width="content")
        for place, standing in enumerate(ranked(results, axis), 1):
            if standing.trial:
                st.button(
                    f"{place}\\. {standing.name}",  # escaped, or Markdown would make a list
                    key=f"entrant_to_lab_{place}",
                    on_click=current().open_in_lab,
                    args=(standing.workspace.experiment,),
                )


def standings_table(results: list[Standing], axis: str) -> Html:
    """The winner first, each with the colour of its path."""
    colors = {id(result): color for result, color in zip(results, SERIES, strict=False)}
    order = ranked(results, axis)
    numbers = np.array([_numbers(result, axis) for result in order])
    columns = (format_column(c, digits, "–") for c, digits in zip(numbers.T, DIGITS, strict=True))
    rows = []
    for place, (result, *cells) in enumerate(zip(order, *columns, strict=True), 1):
        dot = Html(f'<span style="color:{colors[id(result)]}">●</span> ')
        name = tag("span", f"{place}. ", dot, result.name)
        rows.append([name, chip(result.trial.verdict) if result.trial else result.refusal, *cells])
    unit = axis.capitalize()
    headings = [
        "Entrant",
        "Verdict",
        f"{unit} to arrive",
        f"{unit} to converge",
        "Rate",
        "Final MSE",
    ]
    return text.table(headings, rows, "dl-prose dl-standings")


def _numbers(result: Standing, axis: str) -> list[float]:
    trial = result.trial
    if not trial:
        return [math.nan] * len(DIGITS)
    steps = (trial.arrived_at, trial.converged_at)
    work = (work_until(trial, step, axis == "passes") for step in steps)
    return [*work, trial.rate, trial.run.mse]
