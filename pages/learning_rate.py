"""Learning rate: every rate at once."""

from engine import Diagnosis, Trial, Verdict
from engine.analysis import sweep_rates
from engine.support import count, format_number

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
    theory = Diagnosis(trials[0].run, survey, trials[0].verdict)

    def use_in_the_lab(rate: float) -> None:
        visit.change(rate=rate)
        visit.go_to("lab")

    text.write(_summary(trials, theory), style="dl-headline")
    cursor = visit.cursor or workspace.plan.largest_rate
    stage(
        sweep_scene(trials, theory, visit.experiment, cursor), "sweep_stage", action=use_in_the_lab
    )
    if visit.experiment.presenting:
        choice("scaling", width=220)


def _summary(trials: list[Trial], theory: Diagnosis) -> str:
    steps = count(theory.run.plan.steps, "step")
    if good := [trial for trial in trials if trial.converged_at is not None]:
        fastest = min(good, key=lambda trial: trial.converged_at or 0)
        found = (
            f"{len(good)} of {len(trials)} rates converge within {steps}; the fastest is "
            f"{format_number(fastest.rate, 3)}, in {count(fastest.converged_at or 0, 'step')}."
        )
    else:
        found = f"No rate works: none of {len(trials)} converges in {steps}."
        if any(trial.verdict is Verdict.STALLED for trial in trials):
            found += " The valley is too narrow, so they stall."
    exploding = [trial.rate for trial in trials if trial.verdict is Verdict.DIVERGED]
    if exploding:
        found += f" From {format_number(exploding[0], 3)} they explode"
        limit = theory.rate_limit
        found += f"; theory's full-batch limit is {format_number(limit, 3)}." if limit else "."
    return found
