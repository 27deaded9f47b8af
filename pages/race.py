"""Race: several optimizers on the same data, each at its own tuned rate."""

import math

import streamlit as st

from engine.analysis import work_until
from engine.support import count, format_exact, format_number

from .charts.race import race_scene
from .charts.style import SERIES
from .controls.entrants import entrant_controls, preset_control
from .controls.sidebar import sidebar
from .controls.widgets import choice
from .shell import text
from .shell.session import current
from .shell.staging import stage
from .shell.text import Html, tag
from .state.entrants import Standing, race, ranked
from .views.verdict import chip


def page() -> None:
    """Run the entrants, then draw their paths and their standings."""
    visit = current()
    sidebar(["scaling", "steps"])
    experiment = visit.experiment
    with st.container():
        if not experiment.presenting:
            left, right = st.columns([3, 2])
            with left:
                preset_control()
            with right:
                choice("race_axis", st.segmented_control, required=True)
    results = race(visit.workspace)
    if any(result.trial for result in results):
        stage(race_scene(results, experiment, visit.cursor), "race_stage")
    text.write(_standings(results, experiment.race_axis))
    given = results[0].workspace.experiment
    length = count(given.steps, given.unit.removesuffix("s"))
    text.caption(
        f"All start from the same weights and run for {length}. "
        "Each rate that you have not set is tuned for that entrant. A run that stays at the "
        "optimum ranks above one that only gets there."
    )
    _lab_buttons(ranked(results, experiment.race_axis))
    if experiment.presenting:
        choice("scaling", width=220)
    else:
        editor = st.expander("Change the entrants", key="entrants_open", on_change="rerun")
        if editor.open:
            with editor:
                entrant_controls()


def _lab_buttons(standings: list[Standing]) -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.caption("Open in the Lab:", width="content")
        for place, standing in enumerate(standings, 1):
            if standing.trial:
                st.button(
                    f"{place}\\. {standing.name}",  # escaped, or Markdown would make a list
                    key=f"entrant_to_lab_{place}",
                    on_click=current().open_in_lab,
                    args=(standing.workspace.experiment,),
                )


def _standings(results: list[Standing], axis: str) -> Html:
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
