"""A widget for any setting. It shows the experiment's value, and never holds one of its own."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import nullcontext
from typing import Any, NamedTuple
from uuid import uuid4

import streamlit as st

from engine import InputError
from engine.support import Choice, NumberList, ValueType, Whole, format_exact, read_typed

from ..shell import text
from ..shell.session import current
from ..state.settings import SETTINGS, Experiment

REFUSED = "refused_entry"


class _Refused(NamedTuple):
    """The latest entry, if it was refused. That applies while the page and settings stay."""

    key: str
    page: str
    experiment: Experiment
    reason: str


def attempt(key: str, action: Callable[[], object]) -> None:
    """Act on what was entered in a widget. A refusal is kept for it, not for the page's top."""
    visit = current()
    visit.refuse("")
    try:
        action()
    except InputError as error:
        visit.refuse(str(error))
    st.session_state[REFUSED] = _Refused(key, visit.page, visit.experiment, visit.refusal)
    visit.refuse("")


def refused_key() -> str:
    """The widget whose entry the latest `attempt` refused, if that still applies."""
    visit, refused = current(), st.session_state.get(REFUSED)
    if refused and (refused.page, refused.experiment) != (visit.page, visit.experiment):
        del st.session_state[REFUSED]
        return ""
    return refused.key if refused and refused.reason else ""


def refusal_of(key: str) -> str:
    """Why this widget's entry was refused, or an empty string."""
    return st.session_state[REFUSED].reason if key == refused_key() else ""


def bound(
    widget: Callable[..., Any],
    key: str,
    value: Any,
    apply: Callable[[Any], object],
    label: str,
    refusal_in: Any = None,
    **options: Any,
) -> None:
    """Draw `widget` showing `value`; what the visitor enters goes to `apply`.

    If that is refused, the reason is shown under the widget, or in the container `refusal_in`.
    """
    state, refusal = st.session_state, refusal_of(key)
    is_box, was_entered = widget == st.text_input, state.pop(f"{key}_entered", False)
    # On another page, or with other labels, the browser's widget is a new one that must be told.
    labels = map(options.get("format_func", str), options.get("options", ()))
    name = f"{key}_{hash((current().page, *labels))}"
    own = state.get(f"{name}_now", name)
    to_be_corrected = refusal and is_box
    # Setting it needlessly would undo their typing.
    if own not in state or (state[own] != value and not to_be_corrected):
        if is_box and own in state and not was_entered:
            # Requests on their way still hold the old text, which would pass for a new entry.
            own = state[f"{name}_now"] = f"{name}_{uuid4().hex}"
        state[own] = value

    def enter() -> None:
        if own != state.get(f"{name}_now", name):
            return  # Streamlit still calls a box that has been replaced
        state[f"{key}_entered"] = True
        attempt(key, lambda: apply(state[own]))

    widget(label, key=own, on_change=enter, **options)
    if refusal:
        with refusal_in or nullcontext():
            text.refusal(refusal)


def number_box(
    key: str,
    kind: ValueType,
    value: Any,
    apply: Callable[[Any], object],
    label: str,
    **options: Any,
) -> None:
    """A text box for numbers of this kind. `apply` gets their checked value, never their text."""

    def enter(typed: str) -> None:
        apply(read_typed(kind, label, typed, _list_length(kind)))

    shown = ""
    if value is not None:
        shown = f"{value:,}" if isinstance(kind, Whole) else kind.text(value)
    bound(st.text_input, key, shown, enter, label, autocomplete="off", **options)


def slider(
    key: str, stops: Sequence[float], value: float, apply: Callable[[float], object], label: str
) -> None:
    """A slider to go with a box. A typed value that is none of the stops becomes one."""
    options = sorted({*stops, value})
    bound(
        st.select_slider,
        key,
        value,
        apply,
        label,
        options=options,
        format_func=format_exact,
        label_visibility="collapsed",
    )


def _list_length(kind: ValueType) -> int | None:
    """A list that has no length of its own holds a number for each weight."""
    workspace = current().workspace
    if isinstance(kind, NumberList) and kind.length is None and workspace.experiment.features:
        return workspace.problem.size
    return None


def for_setting(
    widget: Callable[..., Any],
    name: str,
    value: Any,
    apply: Callable[[Any], object] | None = None,
    **options: Any,
) -> None:
    """Draw `widget` for a setting. What is entered changes that setting, or goes to `apply`."""
    bound(widget, name, value, apply or _changer(name), **_labelled(name, options))


def _changer(name: str) -> Callable[[Any], None]:
    visit = current()
    return lambda new: visit.change(**{name: new})


def _labelled(name: str, options: dict[str, Any]) -> dict[str, Any]:
    """With the setting's label and help, unless the options have their own."""
    return {"label": SETTINGS[name].label, "help": SETTINGS[name].help or None} | options


def labels_of(name: str) -> Mapping[str, str]:
    """The label of each value that a setting offers."""
    kind = SETTINGS[name].kind
    assert isinstance(kind, Choice)
    return kind.labels


def choice(name: str, widget: Callable[..., Any] = st.selectbox, **options: Any) -> None:
    """A list, or another `widget`, for a setting with fixed choices. See `for_setting`."""
    labels, value = labels_of(name), getattr(current().experiment, name)
    for_setting(widget, name, value, options=list(labels), format_func=labels.get, **options)


def box(name: str, apply: Callable[[Any], object] | None = None, **options: Any) -> None:
    """A text box for a setting that is a number, or a list of them."""
    kind, value = SETTINGS[name].kind, getattr(current().experiment, name)
    number_box(name, kind, value, apply or _changer(name), **_labelled(name, options))


def tick(name: str, **options: Any) -> None:
    """A checkbox for a yes-or-no setting."""
    for_setting(st.checkbox, name, getattr(current().experiment, name), **options)


def switch(name: str) -> None:
    """A toggle for a yes-or-no setting."""
    for_setting(st.toggle, name, getattr(current().experiment, name))


def boxes(*names: str) -> None:
    """Text boxes for these settings, side by side."""
    columns, below = st.columns(len(names)), st.container()
    for column, name in zip(columns, names, strict=True):
        with column:
            box(name, refusal_in=below)
