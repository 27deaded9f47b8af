"""Race: several optimizers on the same data, each at its own tuned rate."""

import streamlit as st

from engine.descent import METHODS
from engine.model import SCALINGS
from engine.support import count
from engine.wording import race_summary

from .charts.race import race_scene
from .controls.entrants import entrant_controls, preset_control
from .controls.sidebar import sidebar
from .controls.standardize import standardize_button
from .controls.widgets import choice
from .shell import text
from .shell.session import current
from .shell.staging import stage
from .state.entrants import Standing, race
from .views.standings import lab_buttons, standings_table


def page() -> None:
    """Run the entrants, then draw their paths and their standings."""
    visit = current()
    sidebar(["scaling", "steps"])
    experiment = visit.experiment
    with st.container(horizontal=True, vertical_alignment="center"):
        if not experiment.presenting:
            with st.container(width=380):
                preset_control()
            choice("race_axis", st.segmented_control, required=True, label_visibility="collapsed")
        if not any("scaling" in dict(entrant) for entrant in experiment.entrants):
            standardize_button()
    results = race(visit.workspace)
    if ran := [(result.name, result.trial) for result in results if result.trial]:
        text.write(race_summary(ran, experiment.race_axis == "passes"), style="dl-headline")
        stage(race_scene(results, experiment, visit.cursor), "race_stage")
    text.write(standings_table(results, experiment.race_axis))
    text.caption(_terms(results))
    lab_buttons(results, experiment.race_axis)
    if experiment.presenting:
        choice("scaling", width=220)
    else:
        editor = st.expander("Change the entrants", key="entrants_open", on_change="rerun")
        if editor.open:
            with editor:
                entrant_controls()


def _terms(results: list[Standing]) -> str:
    """What the entrants have in common, which their names leave out."""
    field = [result.workspace.experiment for result in results]
    given = field[0]
    length = count(given.steps, given.unit.removesuffix("s"))
    sentences = [f"All start from the same weights and run for {length}."]
    if len({each.optimizer for each in field}) == 1:
        sentences.append(f"All use {METHODS[given.optimizer].label}.")
    if len({each.scaling for each in field}) == 1:
        sentences.append(f"Scaling: {SCALINGS[given.scaling]}.")
    elif given.ridge:
        sentences.append("With a ridge, scaling can move the optimum. The star is the raw one.")
    sentences.append(
        "Each rate that you have not set is tuned for that entrant. A run that stays at the "
        "optimum ranks above one that only gets there."
    )
    return " ".join(sentences)
