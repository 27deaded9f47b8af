"""How several runs rank, and the way from each to the Lab."""

import math

import streamlit as st

from engine.analysis import work_until
from engine.support import format_exact, format_number

from ..charts.style import SERIES
from ..shell import text
from ..shell.session import current
from ..shell.text import Html, tag
from ..state.entrants import Standing, ranked
from .verdict import chip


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
    rows = []
    for place, result in enumerate(ranked(results, axis), 1):
        dot = Html(f'<span style="color:{colors[id(result)]}">●</span> ')
        name = tag("span", f"{place}. ", dot, result.name)
        if trial := result.trial:
            steps = (trial.arrived_at, trial.converged_at)
            work = (work_until(trial, step, axis == "passes") for step in steps)
            rows.append(
                [
                    name,
                    chip(trial.verdict),
                    *("–" if math.isinf(each) else format_number(each, 3) for each in work),
                    format_exact(trial.rate),
                    format_number(trial.run.mse, 5),
                ]
            )
        else:
            rows.append([name, result.refusal, "–", "–", "–", "–"])
    unit = axis.capitalize()
    headings = [
        "Entrant",
        "Verdict",
        f"{unit} to arrive",
        f"{unit} to converge",
        "Rate",
        "Final MSE",
    ]
    return text.table(headings, rows, "dl-prose")
