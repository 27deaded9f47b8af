"""The rule's formula, then the same formula with one step's real numbers."""

import streamlit as st

from engine import Diagnosis, Run
from engine.descent import LOSSES, InspectedStep, inspect_step, rows_shrunk_at
from engine.support import count, format_exact, format_number, listing

from ..shell import text
from ..shell.text import paragraph, tag
from ..state.visit import Visit
from .cursor import paused_step
from .typeset import typeset

WEIGHTS_IN_FULL = 12
LISTED_LINES = 12
DIGITS = 6


def show(visit: Visit, diagnosis: Diagnosis) -> None:
    """Work through the step that the timeline is on, weight by weight."""
    run = diagnosis.run
    if not run.steps:
        text.write("The MSE is too large to compute at the start, so no step was taken.")
        return
    now = paused_step(run, visit.cursor)
    step = inspect_step(run, max(now, 1))
    lead = f"Step {now:,}." if now else "Step 0 is the start. This is the update that comes next."
    design, formula = run.problem.design, run.plan.method.formula
    loss = LOSSES[run.plan.loss]
    factor = f"{loss.factor:g} / {len(step.rows)}" if loss.averaged else f"{loss.factor:g}"
    gradient, _, remark = run.plan.method.source.formula.format(factor=factor).partition(", ")
    if run.problem.ridge:
        gradient += f" + {loss.gradient_scale(len(step.rows)) * len(step.rows):g} × {{ridge}} × w"
    text.write(paragraph(lead, _rows(run, step)))
    rule, numbers = st.columns([1, 2], gap="medium")
    with rule, st.container(key="typeset"):
        st.latex(typeset([gradient, *formula, "w = w − update"]))
    cards = []
    for j in range(min(design.size, WEIGHTS_IN_FULL)):
        worked = "\n".join(_worked(formula, step, j, design.symbols[j]))
        cards.append(
            tag(
                "div",
                tag("b", design.label(j)),
                tag("div", worked, style="dl-formula", tabindex="0"),
            )
        )
    with numbers:
        text.write(*cards, style="dl-worked")
    notes = [f"In the first line: {remark.removeprefix('where ')}."] if remark else []
    if run.problem.ridge:
        notes.append(f"λ is {format_exact(run.problem.ridge)}, and 0 for an intercept.")
    if not run.problem.scaler.changes_nothing:
        notes.append("The numbers are in scaled units.")
    if "₀" in "".join(formula):
        notes.append("m₀ and v₀ are m and v after the step before.")
    if design.size > WEIGHTS_IN_FULL:
        notes.append(f"The first {WEIGHTS_IN_FULL} weights are shown.")
    if notes:
        text.caption(" ".join(notes))


def _rows(run: Run, step: InspectedStep) -> str:
    if not run.plan.full_batch:
        lines = listing(list(run.problem.design.lines[step.rows]), LISTED_LINES)
        return f"Epoch {step.epoch:,}. It uses {count(len(step.rows), 'row')}, from line {lines}."
    sentence = f"It uses all {count(run.plan.rows, 'row')}."
    if run.plan.method.has_guard:
        sentence += f" The guard shrank {rows_shrunk_at(run.problem, step.before):,} of them."
    return sentence


def _worked(formula: tuple[str, ...], step: InspectedStep, j: int, symbol: str) -> list[str]:
    results = {name: format_number(values[j], DIGITS) for name, values in step.terms.items()}
    operands = {name: f"({n})" if n.startswith("-") else n for name, n in results.items()}
    lines = [f"{line.format_map(operands)} = {results[line.split()[0]]}" for line in formula]
    before, after = (format_number(weights[j], DIGITS + 2) for weights in (step.before, step.after))
    return [f"g = {results['g']}", *lines, f"{symbol} = {before} − {operands['update']} = {after}"]
