"""Check my loop: paste what your own loop printed, and read what it does."""

import streamlit as st

from engine import InputError, Review
from engine.analysis import FinalWeights
from engine.descent import RATE
from engine.support import format_exact, listing, read_typed

from .charts.review import review_scene
from .controls.sidebar import sidebar
from .controls.typed_rows import typed_rows_control
from .controls.widgets import bound
from .shell import text
from .shell.session import current
from .shell.staging import stage
from .state.examples import EXAMPLES
from .state.visit import Visit
from .views.review import about_the_settings, answer
from .views.summary import settings_summary

LINE_TO_ADD = {
    "NumPy": "print(step, w.ravel().tolist())  # and b, if it is apart from w",
    "PyTorch": "print(step, [p.tolist() for p in model.parameters()])",
    "Octave": "printf('%d %s\\n', step, mat2str(theta', 10));",
    "R": 'cat(step, format(w, digits = 10), "\\n")',
}
EMPTY_HEIGHT = 140  # of the box, in pixels
FILLED_HEIGHT = 68  # low, so that the answer and its picture share a laptop's screen
NAMES_SHOWN = 6


def page() -> None:
    """Draw the boxes, then either the answer with both paths, or how to begin."""
    visit = current()
    sidebar(parts=())
    if not visit.experiment.presenting:
        with st.sidebar, st.expander("Type or paste your data"):
            typed_rows_control()
    _boxes(visit)
    try:
        review = visit.loop.review(visit.workspace)
    except InputError as error:
        text.refusal(str(error))
        review = None
    if review is None:
        with st.container(key="how_to_begin"):
            _how_to_begin()
    else:
        _result(visit, review)
    _examples(visit)


def _boxes(visit: Visit) -> None:
    design, shown = visit.workspace.problem.design, visit.loop.shown(visit.workspace)

    def set_rate(typed: str) -> None:
        visit.enter_loop(rate=read_typed(RATE, "The rate", typed) if typed.strip() else None)

    output, beside = st.columns([2, 1])
    below = st.container()
    with output:
        bound(
            st.text_area,
            "loop_log",
            shown.log,
            lambda log: visit.enter_loop(log=log),
            "What your loop printed",
            height=FILLED_HEIGHT if shown.log else EMPTY_HEIGHT,
            placeholder="Paste it here as it is. It is only read, never run.",
        )
    with beside, st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        bound(
            st.text_input,
            "loop_rate",
            "" if shown.rate is None else format_exact(shown.rate),
            set_rate,
            "Rate in your code",
            refusal_in=below,
            placeholder="optional",
            autocomplete="off",
        )
        # Leaving a box sends its text, so this button only has to take the click.
        st.button("Check", type="primary")
        st.button("Clear", on_click=visit.clear_loop, disabled=not shown.log)
    source = "An example, run on" if visit.loop.example else "Checked against"
    text.caption(
        f"{source} {design.target} in {visit.workspace.problem.rows:,} rows, with weights for "
        f"{listing(design.names, NAMES_SHOWN)}. Choose or paste other data in the sidebar."
    )


def _how_to_begin() -> None:
    text.write(text.tag("b", "Find the mistake in your own gradient descent."), style="dl-headline")
    text.write(
        "Choose the data and columns that your code uses. Add this line inside your loop, "
        "run it, and paste about 10 lines or more of the output above."
    )
    for tab, (name, line) in zip(st.tabs(list(LINE_TO_ADD)), LINE_TO_ADD.items(), strict=True):
        tab.code(line, {"Octave": "matlab", "R": "r"}.get(name, "python"), wrap_lines=True)


def _result(visit: Visit, review: Review) -> None:
    with st.container(gap="xsmall"):
        answer(review)
    if isinstance(review.findings, FinalWeights):
        _against_the_lab(visit)
    if right := review.diagnosis:
        stage(review_scene(review, visit.experiment, visit.cursor), "check_stage")
    about_the_settings(review)
    if right:
        st.button("Open the right loop in the Lab", on_click=visit.open_right_loop, args=[right])


def _against_the_lab(visit: Visit) -> None:
    """Final weights say more once the settings are known, and the Lab has some."""
    text.write("If your code has the same settings as the Lab, these weights can say more.")
    text.caption(f"The Lab's settings: {settings_summary(visit.workspace)}")
    try:
        found = visit.loop.compared_with(visit.workspace.diagnosis)
    except InputError as error:
        text.refusal(str(error))
    else:
        text.write(text.tag("b", found.lead), " ", found.sentence, style="dl-notice")
    st.button("Change the settings in the Lab", on_click=visit.go_to, args=["lab"])


def _examples(visit: Visit) -> None:
    text.write("Or try an example. Each loop is run on the data that you chose.")
    with st.container(horizontal=True, gap="xsmall"):
        for name, label in EXAMPLES.items():
            st.button(label, on_click=visit.try_example, args=[name])
