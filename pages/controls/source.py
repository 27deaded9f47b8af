"""Which data, and which of its columns."""

import streamlit as st

from engine.support import count

from ..shell import text
from ..shell.session import current
from ..state.samples import GENERATOR, samples
from ..state.settings import UPLOAD
from ..state.workspace import Upload
from .widgets import bound, boxes, for_setting


def data_controls() -> None:
    visit = current()
    data, upload = visit.experiment.data, visit.workspace.upload
    known = samples()
    labels = {name: sample.label for name, sample in known.items()}
    if upload or data == UPLOAD:
        labels[UPLOAD] = f"Yours: {upload.name}" if upload else "Your file"
    labels.setdefault(data, data)
    bound(
        st.selectbox, "data", data, visit.open, "Data", options=list(labels), format_func=labels.get
    )
    if data in known:
        text.caption(known[data].about)
    if data == GENERATOR:
        boxes("gen_scale", "gen_offset")
        boxes("gen_correlation", "gen_noise")
    uploader()


def uploader() -> None:
    def receive() -> None:
        if file := st.session_state["file"]:
            current().receive(Upload(file.name, file.getvalue()))

    st.file_uploader("Upload a table", key="file", on_change=receive, label_visibility="collapsed")


def column_controls() -> None:
    visit = current()
    experiment, usable = visit.experiment, visit.workspace.table.usable
    for_setting(st.selectbox, "target", experiment.target, options=usable)
    others = [name for name in usable if name != experiment.target]
    for_setting(st.multiselect, "features", list(experiment.features), options=others)
    if experiment.features:
        dropped = visit.workspace.problem.design.dropped
        not_data = sum(len(each.lines) for each in visit.workspace.table.left_out)
        parts = [f"{count(dropped, 'row')} with a blank cell"] * bool(dropped)
        parts += [f"{count(not_data, 'line')} outside the table"] * bool(not_data)
        parts += [f"{count(len(experiment.removed), 'row')} by you"] * bool(experiment.removed)
        edited = f"{count(len(experiment.edits), 'cell')} edited. " * bool(experiment.edits)
        if parts or edited:
            left_out = f"Left out: {', '.join(parts)}. " * bool(parts)
            text.caption(f"{left_out}{edited}See the Data page.")
