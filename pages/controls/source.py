"""Which data, and which of its columns."""

from collections.abc import Mapping
from dataclasses import dataclass

import streamlit as st

from engine.support import count, listing

from ..shell import text
from ..shell.session import current
from ..state.samples import GENERATOR, samples
from ..state.settings import UPLOAD
from ..state.workspace import Upload, Workspace
from .reading import encoding_control
from .widgets import bound, boxes, choice, for_setting

TARGET_HELP = "Choose a column, or type a formula such as `log(price)`."
FEATURES_HELP = (
    "Choose columns of numbers or text, or type a formula: `x^2`, `seconds / 60`, `a * b`, "
    "`log(area)`, `category(year)`. Put backticks around a name that has spaces."
)
NOT_LOGISTIC = (
    "The target is only 0 or 1: this fits a straight line, and is not logistic regression."
)
NO_BREAK_SPACE = "\u00a0"
NAMED_COLUMNS = 4  # in a note on blanks; the Data page has them all


def data_controls() -> None:
    """The list of samples, the generator's settings, and the uploader."""
    visit = current()
    data = visit.source
    known = samples()
    labels = {name: sample.label for name, sample in known.items()}
    for source, own in visit.own_data.items():
        labels[source] = f"Yours: {own.upload.name}" if own.upload else source
    labels.setdefault(data, "Your file" if data == UPLOAD else data)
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
    """The place to drop a table of one's own."""

    def hold() -> None:
        # Only the page's run can show progress and be stopped, so `read_upload` does the reading.
        if file := st.session_state["file"]:
            st.session_state["arrival"] = _Arrival(Upload(file.name, file.getvalue()))

    st.file_uploader("Upload a table", key="file", on_change=hold, label_visibility="collapsed")


@dataclass
class _Arrival:
    upload: Upload | None  # until a run starts to read it
    unfinished: str = ""  # its name, while it is being read


def read_upload() -> None:
    """Read the file that was just dropped, or say that the last run was stopped while reading."""
    visit, arrival = current(), st.session_state.get("arrival", _Arrival(None))
    if upload := arrival.upload:
        arrival.upload, arrival.unfinished = None, upload.name
        visit.receive(upload)
    elif arrival.unfinished:
        visit.refuse(f"Not loaded: {arrival.unfinished}. Reading was stopped; upload it again.")
    arrival.unfinished = ""


def column_controls() -> None:
    """The target and the features, with a note on any rows that are left out, filled or edited."""
    workspace = current().workspace
    experiment, table = workspace.experiment, workspace.table
    targets = list(dict.fromkeys([*table.usable, experiment.target]))
    for_setting(
        st.selectbox,
        "target",
        experiment.target,
        options=targets,
        # The list starts afresh when typing goes past the chosen label, which would turn
        # "price / 1000" into "/ 1000". Nobody types this label.
        format_func=lambda name: name + NO_BREAK_SPACE if name == experiment.target else name,
        accept_new_options=True,
        help=TARGET_HELP,
    )
    offered = {*table.usable, *workspace.text_columns} - {experiment.target}
    columns = [name for name in table.frame.columns if name in offered]
    for_setting(
        st.multiselect,
        "features",
        list(experiment.features),
        options=list(dict.fromkeys([*columns, *experiment.features])),
        accept_new_options=True,
        placeholder="Choose, or type a formula",
        help=FEATURES_HELP,
    )
    encoding_control(workspace)
    for warning in table.warnings:
        text.caption(warning)
    if not experiment.features:
        return
    design = workspace.problem.design
    if design.target_is_binary:
        text.caption(NOT_LOGISTIC)
    # A row without a target is dropped whatever is chosen here.
    if design.filled or design.dropped > len(design.blank_lines.get(design.target, ())):
        choice("fill")
    _note_changed_rows(workspace)


def sum_question(workspace: Workspace) -> None:
    """Ask about a row that looks like a summary of the others, until it is answered."""
    visit, experiment = current(), workspace.experiment
    line = next((n for n in workspace.table.possible_sums if n not in experiment.removed), None)
    if line is None:
        return
    text.notice(f"Line {line:,} looks like a sum or summary of the other rows. Is it data?")
    with st.container(horizontal=True, width="content"):
        st.button("Keep it", on_click=lambda: visit.change(put_back=(*experiment.put_back, line)))
        st.button(
            "Leave it out", on_click=lambda: visit.change(removed=(*experiment.removed, line))
        )


def _by_column(blanks: Mapping[str, int]) -> str:
    most_first = sorted(blanks, key=lambda name: -blanks[name])
    return listing([f"{blanks[name]:,} in {name}" for name in most_first], NAMED_COLUMNS)


def _note_changed_rows(workspace: Workspace) -> None:
    experiment, left_out, sentences = workspace.experiment, [], []
    design = workspace.problem.design
    if design.filled:
        sentences.append(f"Filled with the {experiment.fill}: {_by_column(design.filled)}.")
        if design.filled.keys() & workspace.text_columns.keys():
            sentences.append("In a text column, each level's 0/1 term is filled on its own.")
    if dropped := design.dropped:
        blanks = {name: len(lines) for name, lines in design.blank_lines.items()}
        formulas = blanks.keys() - set(workspace.table.frame.columns)
        lead = "Blank, or the formula gives no number" if formulas else "Blank"
        sentences.append(f"{lead}: {_by_column(blanks)}.")
        left_out.append(
            f"{count(dropped, 'row')} with {'no value' if formulas else 'a blank cell'}"
        )
    if not_data := sum(len(each.lines) for each in workspace.table.left_out):
        left_out.append(f"{count(not_data, 'line')} outside the table")
    if experiment.removed:
        left_out.append(f"{count(len(experiment.removed), 'row')} by you")
    if left_out:
        sentences.append(f"Left out: {', '.join(left_out)}.")
    if experiment.edits:
        sentences.append(f"{count(len(experiment.edits), 'cell')} edited.")
    if sentences:
        text.caption(" ".join([*sentences, "See the Data page."]))
