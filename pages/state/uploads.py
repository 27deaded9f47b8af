"""What becomes of the settings when a visitor's own table arrives, or is typed anew."""

from collections.abc import Mapping
from typing import Any

from .changes import Revision, open_data, restore, revise, with_following_rate
from .settings import SETTINGS, UPLOAD
from .workspace import READING_SETTINGS, Upload, Workspace

TYPED = "typed rows"  # the name of the upload that is typed or pasted, and its place among the data


def with_upload(workspace: Workspace, upload: Upload, reading: Mapping[str, Any]) -> Revision:
    """A first picture of the upload, or the one that a link asked for. Raises InputError."""
    if workspace.has_data:
        return revise(open_data(workspace, UPLOAD, upload, **reading), {})
    # `restore` would fall back on a sample if the file were unreadable. This makes it a refusal.
    open_data(workspace, UPLOAD, upload, **{**workspace.pick(READING_SETTINGS), **reading})
    from_the_link = {
        name: value
        for name, value in vars(workspace.experiment).items()
        if value != SETTINGS[name].default
    }
    return restore({**from_the_link, **reading}, upload)


def retyped(earlier: Workspace, upload: Upload, rate_is_mine: bool) -> Revision:
    """The settings of earlier typed rows on new ones. Raises InputError if they do not fit."""
    workspace, notes = Workspace(earlier.experiment, upload), []
    if earlier.experiment.has_row_changes and _lines_moved(text_of(earlier), text_of(workspace)):
        workspace = workspace.but(edits=(), removed=())
        notes.append("The lines have moved, which undid your edits and removals in the table.")
    workspace = revise(workspace, {}).workspace
    if not rate_is_mine:
        workspace = with_following_rate(workspace, earlier)
    old_rate = earlier.experiment.rate
    replaced = workspace.experiment.rate != old_rate
    return Revision(workspace, tuple(notes), old_rate if replaced else None)


def text_of(typed: Workspace) -> str:
    """The rows as they were typed."""
    return typed.upload.content.decode() if typed.upload else ""


def _lines_moved(old: str, new: str) -> bool:
    only_added = new.startswith(old.rstrip())
    as_many = new.strip().count("\n") == old.strip().count("\n")
    return not (only_added or as_many)
