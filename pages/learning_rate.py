"""Learning rate: every rate at once."""

from engine import Diagnosis
from engine.analysis import best_trial, sweep_rates
from engine.wording import sweep_summary

from .charts.sweep import sweep_scene
from .controls.sidebar import sidebar
from .controls.widgets import choice
from .shell import text
from .shell.session import current
from .shell.staging import stage


def page() -> None:
    """Run the current settings at many rates, and draw how each one ends."""
    visit = current()
    sidebar(["scaling", "optimizer", "steps"])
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
    if visit.experiment.presenting:
        choice("scaling", width=220)
