"""Every change to an experiment passes through `revise`, whoever asks for it."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from engine import InputError
from engine.descent import METHODS
from engine.support import count

from .first_guesses import fitting_rate, likely_target, most_related
from .samples import samples
from .settings import SETTINGS, UPLOAD, Experiment, Group, checked, settings_in
from .workspace import DESIGN_SETTINGS, READING_SETTINGS, Upload, Workspace

# A rate that suits the data before one of these changes is useless after it.
RESHAPING = set(settings_in(Group.MODEL, without=("holdout", "split_seed")))
# `pair` numbers the weights of one model, so it means nothing for the next.
KEPT_WITH_NEW_DATA = settings_in(Group.SCREEN, Group.RACE, Group.SADDLE, without=("pair",))
FEWEST_FIRST_STEPS = 10_000  # for data that brings no settings of its own


class Revision(NamedTuple):
    """A workspace after a change, with what the visitor should be told about it."""

    workspace: Workspace
    notes: tuple[str, ...] = ()  # on whatever else had to change
    replaced_rate: float | tuple[float, ...] | None = None


def revise(workspace: Workspace, changes: Mapping[str, Any], rate_is_mine: bool = True) -> Revision:
    """Check and apply changes, or raise InputError.

    Unless the rate was chosen by hand, it also follows a change to another family of optimizer.
    """
    before = workspace.experiment
    changes = {name: checked(name, value) for name, value in changes.items()}
    changed = {name for name, value in changes.items() if value != getattr(before, name)}
    workspace, notes = workspace.but(**changes), []
    reread = changed & set(READING_SETTINGS)
    if reread and (before.edits or before.removed):
        workspace = workspace.but(edits=(), removed=())
        notes.append("The file was read anew, which undid your changes to its rows.")
    if not workspace.has_data:
        return Revision(workspace)
    table = workspace.table

    target, features = workspace.experiment.target, workspace.experiment.features
    if reread and not {target, *features} <= set(table.usable):
        workspace, changed = _with_likely_columns(workspace), changed | {"features"}
        notes.append("The columns have changed, so the target and feature were chosen anew.")
    elif "target" in changed and "features" not in changes and target in features:
        others = tuple(name for name in features if name != target)
        workspace = workspace.but(features=others or (most_related(table, target),))
        notes.append(f"{target} is now the target, so it is no longer a feature.")
    if not workspace.experiment.features:
        return Revision(workspace)  # on the way from one feature to another

    size, start = workspace.problem.size, workspace.experiment.start
    if "start" not in changes and isinstance(start, tuple) and len(start) != size:
        workspace = workspace.but(start="zeros")
        notes.append(f"The model now has {count(size, 'weight')}, so the start is back to zeros.")
    new_family = _family(before) != _family(workspace.experiment) and not rate_is_mine
    if "rate" not in changes and (changed & RESHAPING or new_family or not before.features):
        workspace = _with_fitting_rate(workspace)
    workspace.plan  # noqa: B018 (making it checks it)
    replaced = "rate" not in changes and workspace.experiment.rate != before.rate
    return Revision(workspace, tuple(notes), before.rate if replaced else None)


def open_data(
    workspace: Workspace, data: str, upload: Upload | None = None, **reading: Any
) -> Workspace:
    """A sample with the settings that make its point, or other data with a sensible picture."""
    opened = Workspace(Experiment(data=data, **reading), upload or workspace.upload)
    opened = opened.but(**workspace.pick(KEPT_WITH_NEW_DATA))
    if not opened.has_data:
        return opened
    opened.table  # noqa: B018 (reading it checks it)
    if data != UPLOAD and (settings := samples()[data].settings):
        return opened.but(**settings)
    steps = max(workspace.experiment.steps, FEWEST_FIRST_STEPS)
    return _with_fitting_rate(_with_likely_columns(opened).but(steps=steps))


def restore(values: Mapping[str, Any], upload: Upload | None = None) -> Revision:
    """The experiment of a link or a scene, from checked values. What does not fit is named."""
    values, notes = dict(values), []
    blank = Workspace(Experiment(), upload)
    data = values.pop("data", blank.experiment.data)
    # Naming the target says that the values are complete. Otherwise they adjust a sample's.
    if "target" in values and ("features" in values or data == UPLOAD):
        try:
            return revise(blank.but(data=data, **values), values)
        except InputError:
            pass  # find out below which values are at fault
    try:
        workspace = open_data(blank, data)
    except InputError as error:
        workspace = open_data(blank, blank.experiment.data)
        notes.append(str(error))
    if "target" in values:
        workspace = workspace.but(**_defaults_but_for_columns_and_rate(workspace))
    for group in _in_order(values):
        try:
            workspace = revise(workspace, group).workspace
        except InputError as error:
            notes.append(str(error))
    return Revision(workspace, tuple(notes))


def _defaults_but_for_columns_and_rate(workspace: Workspace) -> dict[str, Any]:
    kept = {"data", "target", "features"}
    # A rate for each weight would not fit once the features change.
    if not isinstance(workspace.experiment.rate, tuple):
        kept.add("rate")
    return {name: each.default for name, each in SETTINGS.items() if name not in kept}


def _in_order(values: Mapping[str, Any]) -> list[dict[str, Any]]:
    """One at a time: what shapes the problem, then the rest, and last the rate."""
    reading = {name: values[name] for name in READING_SETTINGS if name in values}
    names = [name for name in SETTINGS if name in values and name not in reading]
    names.sort(key=lambda name: (name == "rate", name not in DESIGN_SETTINGS))
    return [reading, *({name: values[name]} for name in names)]


def _family(experiment: Experiment) -> tuple[bool, bool]:
    """Rules of one family take rates of about the same size."""
    method = METHODS[experiment.optimizer]
    return method.is_adaptive, method.divides_by_curvature


def _with_likely_columns(workspace: Workspace) -> Workspace:
    target = likely_target(workspace.table)
    return workspace.but(target=target, features=(most_related(workspace.table, target),))


def _with_fitting_rate(workspace: Workspace) -> Workspace:
    return workspace.but(rate=fitting_rate(workspace.survey))
