"""Learning rate: every rate at once, or a few side by side."""

from collections.abc import Sequence
from dataclasses import replace

import streamlit as st

from engine import Diagnosis
from engine.analysis import best_trial, beta_name, momentum_map, sweep_rates
from engine.support import format_exact, rounded
from engine.wording import map_summary, race_summary, sweep_summary

from .charts.momentum_map import map_scene
from .charts.race import race_scene
from .charts.sweep import sweep_scene
from .controls.rate_changes import rate_changes_control
from .controls.sidebar import sidebar
from .controls.standardize import standardize_button
from .controls.widgets import box, choice
from .shell import text
from .shell.session import current
from .shell.staging import stage
from .state.entrants import at_each_rate
from .views.standings import lab_buttons, standings_table

EXAMPLE_FRACTIONS = (0.01, 0.1, 0.5)  # of the highest useful rate
MAPPED_SETTINGS = ("steps", "batch_size", "schedule", "changes", "tolerance")  # as forecast


def page() -> None:
    """Run the current settings at many rates, or at those typed, and draw how each one ends."""
    visit = current()
    sidebar(["scaling", "optimizer", "steps"])
    with st.container(horizontal=True, vertical_alignment="bottom"):
        _rates_box()
        if visit.experiment.compared_rates:
            st.button("Back to all rates", on_click=visit.compare_rates, args=(None,))
        else:
            standardize_button()
    if visit.experiment.changes:
        text.notice("Every run here changes its rate in mid-run, whatever rate it starts with:")
        rate_changes_control("notice")
    name = beta_name(visit.workspace.setup.method)
    # Tabs, so that the map is not hidden under a screen of other charts.
    rates, *beta = st.tabs(["Rates", "Rate against β"]) if name else [st.container()]
    with rates:
        if visit.experiment.compared_rates:
            _typed_rates(visit.experiment.compared_rates)
        else:
            _every_rate()
    if name:
        with beta[0]:
            _rate_against_beta(name)
    if visit.experiment.presenting:
        choice("scaling", width=220)


def _rates_box() -> None:
    visit = current()
    high = visit.workspace.survey.theory.rate_range.high
    example = ", ".join(format_exact(rounded(high * part, 1)) for part in EXAMPLE_FRACTIONS)
    with st.container(width=380):
        box(
            "compared_rates",
            visit.compare_rates,
            placeholder=f"Compare rates, such as {example}",
            label_visibility="collapsed",
        )


def _every_rate() -> None:
    visit = current()
    workspace = visit.workspace
    survey = workspace.survey
    trials = workspace.remember(("sweep", survey), lambda: sweep_rates(survey))
    best = Diagnosis(best_trial(trials, survey.theory), survey)

    def use_in_the_lab(rate: float) -> None:
        visit.change(rate=rate)
        visit.go_to("lab")

    text.write(sweep_summary(trials, best.trial, survey), style="dl-headline")
    mine = workspace.plan.largest_rate
    cursor = visit.cursor or (
        mine if trials[0].rate <= mine <= trials[-1].rate else best.trial.rate
    )
    stage(sweep_scene(trials, best, visit.experiment, cursor), "sweep_stage", action=use_in_the_lab)


def _typed_rates(rates: Sequence[float]) -> None:
    visit = current()
    results = at_each_rate(visit.workspace, rates)
    ran = [(result.name, result.trial) for result in results if result.trial]
    text.write(race_summary(ran, in_passes=False), style="dl-headline")
    in_steps = replace(visit.experiment, race_axis="steps")
    stage(race_scene(results, in_steps, visit.cursor, whole=True), "rates_stage")
    text.write(standings_table(results, "steps"))
    lab_buttons(results, "steps")


def _rate_against_beta(name: str) -> None:
    visit = current()
    workspace = visit.workspace
    problem, setup = workspace.problem, workspace.setup
    # The map covers every β, so moving β's slider need not make it again.
    any_beta = replace(setup, hyper=())
    found = workspace.remember(("map", problem, any_beta), lambda: momentum_map(problem, any_beta))

    def run_in_the_lab(place: Sequence[float]) -> None:
        rate, beta = found.nearest(*place)
        same = {each: getattr(found.setup, each) for each in MAPPED_SETTINGS}
        visit.change(rate=rate, hyper=dict(setup.hyper) | {name: beta}, unit="steps", **same)
        visit.go_to("lab")

    text.write(map_summary(found), style="dl-headline")
    (beta,) = setup.hyper_values
    stage(map_scene(found, workspace.plan.largest_rate, beta), "map_stage", click=run_in_the_lab)
