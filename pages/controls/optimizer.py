"""The optimizer, its batches and its hyperparameters."""

from collections.abc import Callable, Mapping

import streamlit as st

from engine.analysis import beta_name
from engine.descent import METHODS
from engine.rules import HYPERPARAMETERS
from engine.support import Number, Pairs, count, format_number

from ..shell import text
from ..shell.session import current
from .widgets import bound, boxes, number_box, slider, tick

FULL, MINI, SINGLE = "Full batch", "Mini-batch", "SGD"
USUAL_MINI_BATCH = 32
BETA_STOPS = [hundredths / 100 for hundredths in range(100)]


def batch_choice() -> None:
    """Full batch, mini-batch or SGD, for the rules that take batches."""
    visit = current()
    size, method = visit.experiment.batch_size, METHODS[visit.experiment.optimizer]
    if not method.takes_batches:
        if size is not None:
            text.caption(f"{method.label} always takes the full batch.")
        return

    def pick(name: str) -> None:
        mini = max(2, min(USUAL_MINI_BATCH, len(visit.workspace.table.frame) // 2))
        visit.change(batch_size={FULL: None, MINI: mini, SINGLE: 1}[name])

    bound(
        st.segmented_control,
        "batching",
        {None: FULL, 1: SINGLE}.get(size, MINI),
        pick,
        "Rows in each step",
        options=[FULL, MINI, SINGLE],
        required=True,
        width="stretch",
        wrap=False,
        label_visibility="collapsed",
    )


def batch_details() -> None:
    """The batch size, smoothing and shuffling, unless the run takes the full batch."""
    workspace = current().workspace
    experiment = workspace.experiment
    if experiment.batch_size is None or not METHODS[experiment.optimizer].takes_batches:
        return
    if experiment.features:
        steps, per_epoch = workspace.plan.steps, workspace.plan.steps_per_epoch
        epochs = f"{format_number(steps / per_epoch)} epochs of {count(per_epoch, 'step')}"
        text.caption(f"{count(steps, 'step')} = {epochs}")
    boxes("batch_size", "smoothing")
    tick("shuffle")


def hyperparameter_controls(
    optimizer: str, chosen: Pairs, apply: Callable[[Mapping[str, object]], object], key: str = ""
) -> None:
    """A box for each hyperparameter that this optimizer has, and a slider beside momentum's β."""
    defaults = METHODS[optimizer].rule.hyper
    if not defaults:
        return
    beta = beta_name(METHODS[optimizer])
    columns = st.columns(2 if beta else len(defaults), vertical_alignment="bottom")
    below = st.container()
    for column, (name, default) in zip(columns, defaults.items(), strict=False):

        def enter(number: float, name: str = name) -> None:
            apply(dict(chosen) | {name: number})

        about, value = HYPERPARAMETERS[name], dict(chosen).get(name, default)
        kind, options = Number(about.low, about.high), {"help": about.help, "refusal_in": below}
        with column:
            number_box(f"{key}hyper_{name}", kind, value, enter, about.label, **options)
        if name == beta:
            with columns[-1]:
                slider(f"{key}beta_slider", BETA_STOPS, value, enter, "β slider")
