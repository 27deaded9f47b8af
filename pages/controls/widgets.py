"""A widget for any setting. It shows the experiment's value, and never holds one of its own."""

from collections.abc import Callable, Mapping
from typing import Any

import streamlit as st

from engine.support import Choice, Whole

from ..shell.session import current
from ..state.settings import SETTINGS


def bound(
    widget: Callable[..., Any],
    key: str,
    value: Any,
    apply: Callable[[Any], object],
    label: str,
    **options: Any,
) -> None:
    """Draw `widget` showing `value`; what the visitor enters goes to `apply`."""
    state = st.session_state
    # On another page, or with other labels, the browser's widget is a new one that must be told.
    labels = map(options.get("format_func", str), options.get("options", ()))
    key = f"{key}_{hash((current().page, *labels))}"
    if key not in state or state[key] != value:  # setting it needlessly would undo their typing
        state[key] = value
    widget(label, key=key, on_change=lambda: apply(state[key]), **options)


def for_setting(widget: Callable[..., Any], name: str, value: Any, **options: Any) -> None:
    """Draw `widget` with the setting's label and help; what is entered changes that setting."""
    setting, visit = SETTINGS[name], current()
    options = {"label": setting.label, "help": setting.help or None} | options
    bound(widget, name, value, lambda new: visit.change(**{name: new}), **options)


def labels_of(name: str) -> Mapping[str, str]:
    """The label of each value that a setting offers."""
    kind = SETTINGS[name].kind
    assert isinstance(kind, Choice)
    return kind.labels


def choice(name: str, widget: Callable[..., Any] = st.selectbox, **options: Any) -> None:
    """A list, or another `widget`, for a setting with fixed choices."""
    labels, value = labels_of(name), getattr(current().experiment, name)
    for_setting(widget, name, value, options=list(labels), format_func=labels.get, **options)


def box(name: str, **options: Any) -> None:
    """A text box for a setting. The setting's own type checks what is typed."""
    kind, value = SETTINGS[name].kind, getattr(current().experiment, name)
    shown = f"{value:,}" if isinstance(kind, Whole) else kind.text(value)
    for_setting(st.text_input, name, shown, autocomplete="off", **options)


def tick(name: str, **options: Any) -> None:
    """A checkbox for a yes-or-no setting."""
    for_setting(st.checkbox, name, getattr(current().experiment, name), **options)


def switch(name: str) -> None:
    """A toggle for a yes-or-no setting."""
    for_setting(st.toggle, name, getattr(current().experiment, name))


def boxes(*names: str) -> None:
    """Text boxes for these settings, side by side."""
    for column, name in zip(st.columns(len(names)), names, strict=True):
        with column:
            box(name)
