"""Every change to an experiment passes through `revise`, whoever asks for it."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from engine import InputError
from engine.descent import METHODS
from engine.support import count, rounded

from .columns import check_columns
from .first_guesses import fitting_rate, likely_target, most_related
from .renaming import following, new_names
from .samples import samples
from .settings import SETTINGS, UPLOAD, Experiment, Group, checked, settings_in
from .workspace import DESIGN_SETTINGS, READING_SETTINGS, Upload, Workspace

# A rate that suits the data before one of these changes is useless after it.
RESHAPING = set(settings_in(Group.MODEL, without=("holdout", "split_seed", "fill", "ridge")))
# `pair` numbers the weights of one model, so it means nothing for the next.
KEPT_WITH_NEW_DATA = settings_in(Group.SCREEN, Group.RACE, Group.SADDLE, without=("pair",))
# These change the rows, and so how steep the loss is, but leave the model as it is.
ROW_CHANGES = {
    *settings_in(Group.DATA, without=("renames",)),
    "holdout",
    "split_seed",
    "fill",
    "ridge",
}
STEADY = 1.25  # a limit that moves by less than this factor leaves a stable rate alone
FEWEST_FIRST_STEPS = 10_000  # for data that brings no settings of its own


class Revision(NamedTuple):
    """A workspace after a change, with what the visitor should be told about it."""

    workspace: Workspace
    notes: tuple[str, ...] = ()  # on whatever else had to change
    replaced_rate: float | tuple[float, ...] | None = None


def revise(workspace: Workspace, changes: Mapping[str, Any], rate_is_mine: bool = True) -> Revision:
    """Check and apply changes, or raise InputError.

    Unless the rate was chosen by hand, it also follows the data, and the family of optimizer.
    """
    earlier, before = workspace, workspace.experiment
    changes = {name: checked(name, value) for name, value in changes.items()}
    changed = {name for name, value in changes.items() if value != getattr(before, name)}
    workspace, notes = workspace.but(**changes), []
    reread = changed & set(READING_SETTINGS)
    if set(workspace.experiment.put_back) >= set(before.put_back):
        reread -= {"put_back"}  # one more row leaves the others as they are
    if reread and before.has_row_changes:
        workspace = workspace.but(edits=(), removed=())
        notes.append("The file was read anew, which undid your changes to its rows.")
    if not workspace.has_data:
        return Revision(workspace)
    renames = workspace.experiment.renames
    if reread and not _passes(new_names, workspace.table_as_read.frame.columns, renames):
        workspace = workspace.but(renames=())
        notes.append("The file was read anew, which undid your names for its columns.")
    elif "renames" in changed and not reread:
        followed = following(workspace.table_as_read, before, renames)
        workspace = workspace.but(**{k: new for k, new in followed.items() if k not in changes})
    table = workspace.table

    target, features = workspace.experiment.target, workspace.experiment.features
    if reread and not _passes(check_columns, table, target, features):
        workspace, changed = _with_likely_columns(workspace), changed | {"features"}
        notes.append("The columns have changed, so the target and feature were chosen anew.")
    elif "target" in changed and "features" not in changes and target in features:
        others = tuple(name for name in features if name != target)
        if not others:
            others = (most_related(table, target) if target in table.usable else before.target,)
        workspace = workspace.but(features=others)
        notes.append(f"{target} is now the target, so it is no longer a feature.")
    if not workspace.experiment.features:
        check_columns(table, workspace.experiment.target)
        return Revision(workspace)  # on the way from one feature to another

    size, start = workspace.problem.size, workspace.experiment.start
    if "start" not in changes and isinstance(start, tuple) and len(start) != size:
        workspace = workspace.but(start="zeros")
        notes.append(f"The model now has {count(size, 'weight')}, so the start is back to zeros.")
    new_family = _family(before) != _family(workspace.experiment) and not rate_is_mine
    if "rate" not in changes and (changed & RESHAPING or new_family or not before.features):
        workspace = _with_fitting_rate(workspace)
        if before.changes and "changes" not in changes and workspace.experiment.rate != before.rate:
            workspace = workspace.but(changes=())
            notes.append("Your changes of rate in mid-run no longer fit, and were removed.")
    elif "rate" not in changes and changed & ROW_CHANGES and not rate_is_mine:
        workspace = with_following_rate(workspace, earlier)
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
            if len(group.get("features", ())) > 1:
                group["features"] = _usable_features(workspace, group["features"], notes)
            workspace = revise(workspace, group).workspace
        except InputError as error:
            notes.append(str(error))
    return Revision(workspace, tuple(notes))


def _passes(check: Callable[..., object], *arguments: Any) -> bool:
    try:
        check(*arguments)
    except InputError:
        return False
    return True


def _usable_features(workspace: Workspace, features: Sequence[str], notes: list[str]) -> list[str]:
    """Those that can each be fitted. The fault of any other is added to `notes`."""
    usable = []
    for feature in features:
        try:
            if workspace.has_data:
                workspace.but(features=(feature,)).problem  # noqa: B018 (making it checks it)
            usable.append(feature)
        except InputError as error:
            notes.append(str(error))
    return usable or list(workspace.experiment.features)


def with_following_rate(workspace: Workspace, earlier: Workspace) -> Workspace:
    """Keep the rate at the same fraction of its limit as on the earlier rows."""
    old, new = earlier.survey.stable_rate, workspace.survey.stable_rate
    if old is None or new is None:
        return workspace
    plan = earlier.plan
    if 1 / STEADY < new / old < STEADY and plan.largest_rate * STEADY < new:
        return workspace
    rates = [rounded(rate, 2) for rate in plan.rates * (new / old)]
    return workspace.but(rate=tuple(rates) if isinstance(plan.rate, tuple) else rates[0])


def _defaults_but_for_columns_and_rate(workspace: Workspace) -> dict[str, Any]:
    kept = {"data", "target", "features"}
    # A rate for each weight would not fit once the features change.
    if not isinstance(workspace.experiment.rate, tuple):
        kept.add("rate")
    return {name: each.default for name, each in SETTINGS.items() if name not in kept}


def _in_order(values: Mapping[str, Any]) -> list[dict[str, Any]]:
    """One at a time: names and filling, what shapes the problem, the rest, and last the rate."""
    reading = {name: values[name] for name in READING_SETTINGS if name in values}
    names = [name for name in SETTINGS if name in values and name not in reading]
    names.sort(
        key=lambda name: (
            name == "rate",
            name != "renames",
            name != "fill",
            name not in DESIGN_SETTINGS,
        )
    )
    return [reading, *({name: values[name]} for name in names)]


def _family(experiment: Experiment) -> tuple[bool, bool]:
    """Rules of one family take rates of about the same size."""
    method = METHODS[experiment.optimizer]
    return method.is_adaptive, method.finds_its_own_step


def _with_likely_columns(workspace: Workspace) -> Workspace:
    target = likely_target(workspace.table)
    return workspace.but(target=target, features=(most_related(workspace.table, target),))


def _with_fitting_rate(workspace: Workspace) -> Workspace:
    return workspace.but(rate=fitting_rate(workspace.survey))
