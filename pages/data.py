"""Data: how the file was read, what is in it, and what one changed point does."""

from dataclasses import replace
from typing import Any

import numpy as np
import streamlit as st

from engine import InputError, Table
from engine.support import count

from .charts.fit import line_nearest
from .charts.lab import lab_scene
from .controls.editor import row_editor, show_line
from .controls.reading import reading_controls
from .controls.renaming import rename_control
from .controls.sidebar import sidebar
from .controls.typed_rows import typed_rows_control
from .shell import text
from .shell.session import current
from .shell.staging import stage
from .state.samples import GENERATOR
from .state.uploads import TYPED
from .state.visit import Visit
from .state.workspace import Workspace
from .views import verdict
from .views.columns import column_table, left_out_section


def page() -> None:
    """Draw the reading's controls, the rows beside their fit, and a summary of the columns."""
    visit = current()
    sidebar([])
    workspace = visit.workspace
    with st.container():
        if visit.unread and visit.unread.upload:
            with st.container(horizontal=True, vertical_alignment="center"):
                text.write(
                    f"{visit.unread.upload.name} was not loaded. Try reading it another way:"
                )
                st.button("Forget this file", on_click=visit.forget_unread)
            reading_controls(visit.unread, _table_if_any(visit.unread))
        elif workspace.has_data and workspace.experiment.data != GENERATOR:
            rows_read, columns = workspace.table_as_read.frame.shape
            read = f"Read {count(rows_read, 'row')} and {count(columns, 'column')}."
            text.write(read, style="dl-headline")
            reading_controls(workspace, workspace.table)
    with st.expander("Type or paste rows", expanded=visit.source == TYPED):
        typed_rows_control()

    table = workspace.table
    rows, picture = st.columns([11, 9], gap="medium")
    with rows:
        row_editor()
    if workspace.experiment.features:
        with picture:
            _fit(visit)

    left_out_section(workspace)
    st.subheader("Columns", anchor=False)
    rename_control()
    text.write(column_table(table, workspace.text_columns))


def _table_if_any(workspace: Workspace) -> Table | None:
    try:
        return workspace.table
    except InputError:
        return None


def _fit(visit: Visit) -> None:
    diagnosis = visit.workspace.diagnosis

    def find_row(place: Any) -> None:
        show_line(line_nearest(diagnosis.run.problem, np.array(place, float)))

    scene = lab_scene(diagnosis, replace(visit.experiment, view="why"))
    _curve, _plane, fit = scene.figures
    fit = replace(fit, pointer="click")
    stage(replace(scene, figures=[fit], hero=None, follows=True), "data_stage", click=find_row)
    text.write(verdict.chip(diagnosis.verdict), " ", diagnosis.headline)
