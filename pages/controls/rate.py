"""The learning rate: what the stage's slider asks of the page, and "keep mine"."""

from typing import Any

import streamlit as st

from engine import InputError
from engine.descent import RATE
from engine.support import read_typed, rounded

from ..charts.family import MOST_WEIGHTS, family_id, family_of, is_affordable, outcomes, track_of
from ..shell import text
from ..shell.session import current
from ..stage.component import mount_family
from ..stage.scene import family_json
from ..state.settings import SETTINGS

WANTED = "family_wanted"


def set_rate(request: Any) -> None:
    """The slider's rate, as text: for the whole run, or from the step that it is paused at."""
    visit, plan = current(), current().workspace.plan
    try:
        rate = read_typed(RATE, "Learning rate", str(request["text"]))
    except InputError as error:
        visit.refuse(str(error))
        return
    if isinstance(after := request["after"], int | float):
        earlier = [change for change in plan.changes if change.after < after]
        visit.change(changes=[*earlier, (after, rate)])
        visit.move_cursor(after)
    elif isinstance(plan.rate, tuple):
        visit.change(rate=[rounded(rate * each / plan.largest_rate, 3) for each in plan.rate])
    else:
        visit.change(rate=rate)


def want_family(_: Any) -> None:
    """The pointer has come to the slider."""
    st.session_state[WANTED] = True


def send_family() -> None:
    """The track's colours and, once wanted, a run for each stop. It comes after the picture."""
    visit = current()
    workspace, experiment, survey = visit.workspace, visit.experiment, visit.workspace.survey
    if isinstance(experiment.rate, tuple) or not is_affordable(survey):
        return
    if st.session_state.get(WANTED) and survey.setup.size <= MOST_WEIGHTS and not visit.pinned:
        key = ("family", family_id(survey, experiment))
        written = workspace.remember(key, lambda: family_json(family_of(survey, experiment)))
    else:
        verdicts = workspace.remember(("outcomes", survey), lambda: outcomes(survey))
        written = family_json(track_of(survey, experiment, verdicts))
    mount_family(written, "family")
    st.session_state[WANTED] = False  # the browser keeps it


def replaced_rate_notice() -> None:
    """Say that the rate was changed to fit, if it was, and offer the old one back."""
    visit = current()
    if (mine := visit.last_change.replaced_rate) is None:
        return
    shown = SETTINGS["rate"].kind.text
    text.notice(f"The rate is now {shown(visit.experiment.rate)}, to fit. It was {shown(mine)}.")
    st.button("Keep mine", on_click=lambda: visit.change(rate=mine), width="stretch")
