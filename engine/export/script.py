"""A NumPy script that repeats a run. Its functions are the engine's own source."""

import ast
import io
import zipfile
from collections.abc import Callable
from inspect import getsource
from typing import Any

from ..descent import LOSSES, SCHEDULES, Plan, Run, shuffle
from ..rules import unchanging
from ..support import format_exact
from .spreadsheet import csv_bytes

EXPLOSION = 1e20  # times the error at both ends of the run
JUMP = 1.001  # times the error before
MSE = "np.mean((X @ w - y) ** 2)"
ROUNDING_NOTE = (
    "This run magnifies rounding. NumPy adds in another order than the Lab does, so the two paths\n"
    "can part, and this script can end on other weights than the Lab shows."
)


def script_zip(run: Run) -> bytes:
    """descent.py, and the training rows as data.csv."""
    design = run.problem.design
    names = [*design.names[design.intercept :], design.target]
    rows = (row.tolist() for row in design.train[:, design.intercept :])
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as files:
        files.writestr("descent.py", script(run))
        files.writestr("data.csv", csv_bytes(names, rows))
    return archive.getvalue()


def script(run: Run) -> str:
    """No text of the user's goes into it: the columns' names stay in data.csv."""
    plan = run.plan
    title = f"{plan.method.label}, as run in Descent Lab. data.csv holds the training rows."
    if _magnifies_rounding(run):
        title += f"\n\n{ROUNDING_NOTE}\n"
    return "\n\n\n".join(
        [
            f'"""{title}"""\n\nfrom pathlib import Path\n\nimport numpy as np',
            *map(_plain_source, _functions(plan)),
            "\n".join([*_set_up(run), "", *_loop(run), "", *_report(run), ""]),
        ]
    )


def _magnifies_rounding(run: Run) -> bool:
    """A guard switches at a threshold, and an adaptive rule that jumps about is chaotic."""
    if run.excess.max() / EXPLOSION > max(run.excess[0], run.final_excess):
        return True  # it came back from so far that the way back was set by rounding
    if run.plan.method.is_adaptive:
        highest = run.ledger.error_range(run.history.steps).highest
        return bool((highest > JUMP * run.excess[:-1]).any())
    return any(run.counts.values())


def _functions(plan: Plan) -> list[Callable[..., Any]]:
    rule = plan.method.rule
    functions = [rule.update, *plan.method.source.script_functions]
    if rule.constants is not unchanging:
        functions.append(rule.constants)
    if multiplier := SCHEDULES[plan.schedule].multiplier:
        functions.append(multiplier)
    if plan.shuffled:
        functions.append(shuffle)
    return functions


def _plain_source(function: Callable[..., Any]) -> str:
    definition = ast.parse(getsource(function)).body[0]
    assert isinstance(definition, ast.FunctionDef)
    definition.returns, definition.decorator_list = None, []
    for argument in definition.args.args:
        argument.annotation = None
    return ast.unparse(definition)


def _set_up(run: Run) -> list[str]:
    problem, plan = run.problem, run.plan
    lines = [
        'path = Path(__file__).with_name("data.csv")',
        'data = np.loadtxt(path, delimiter=",", skiprows=1, ndmin=2, encoding="utf-8")',
    ]
    if problem.design.intercept:
        lines.append("data = np.column_stack([np.ones(len(data)), data])  # the intercept's column")
    if not problem.scaler.changes_nothing:
        lines += [
            f"shift = np.array({problem.scaler.shift.tolist()})  # scaling: {problem.scaling}",
            f"scale = np.array({problem.scaler.scale.tolist()})",
            "data = (data - shift) / scale",
        ]
    lines += [
        "X, y = data[:, :-1], data[:, -1]",
        "",
        f"rate = {f'np.array({list(plan.rate)})' if isinstance(plan.rate, tuple) else plan.rate}",
        f"w = np.array({plan.start_weights.tolist()})",
        "m, v = np.zeros_like(w), np.zeros_like(w)",
    ]
    if plan.method.rule.hyper or plan.method.rule.constants is not unchanging:
        lines.append(f"hyper = {plan.hyper_values}  # {', '.join(plan.method.rule.hyper)}")
    if problem.ridge:
        lines.append(f"ridge = np.array({problem.penalties.tolist()})  # each weight's λ")
    if plan.changes:
        lines.append(f"changes = {dict(plan.changes)}  # the rate after so many steps")
    if not plan.full_batch:
        lines.append("order = np.arange(len(y))")
    if plan.shuffled:
        lines.append(f"bits = np.random.PCG64({plan.seed})")
    return lines + plan.method.source.script_set_up(problem)


def _loop(run: Run) -> list[str]:
    plan, steps = run.plan, run.steps
    rule, body = plan.method.rule, []
    if plan.changes:
        body.append("rate = changes.get(t - 1, rate)")
    inputs, targets = "X", "y"
    if not plan.full_batch:
        body.append(f"first = (t - 1) % {plan.steps_per_epoch} * {plan.batch}")
        if plan.shuffled:
            draws = f"bits.random_raw((1, {(plan.rows + 1) // 2})).view(np.uint32)"
            body += ["if first == 0:", f"    shuffle({draws}, order[None])"]
        body.append(f"rows = order[first : first + {plan.batch}]")
        inputs, targets = "X[rows]", "y[rows]"
    loss = LOSSES[plan.loss]
    factor = f"{loss.factor:g} / len(errors)" if loss.averaged else f"{loss.factor:g}"
    body.append(f"errors = {inputs} @ w - {targets}")
    body += plan.method.source.script_gradient(run.problem, inputs, factor)
    rate = "rate"
    if multiplier := SCHEDULES[plan.schedule].multiplier:
        settings = ", ".join(f"{name}={value}" for name, value in plan.schedule_settings.items())
        rate = f"rate * {multiplier.__name__}(t, {settings})"
    arguments = f"g, {rate}, m, v"
    if rule.constants is not unchanging:
        arguments += f", *{rule.constants.__name__}(t, hyper)"
    elif rule.hyper:
        arguments += ", *hyper"
    body += [f"update, m, v = {rule.update.__name__}({arguments})", "w = w - update"]
    return [f"for t in range(1, {steps + 1:_}):", *(f"    {line}" for line in body)]


def _report(run: Run) -> list[str]:
    problem, scaler, lines = run.problem, run.problem.scaler, []
    if run.cost != run.mse:
        objective = f"{MSE} + ridge @ w**2" if problem.ridge else MSE
        times = format_exact(LOSSES[run.plan.loss].value_scale(problem.rows))
        lines.append(f'print("cost:", {times} * ({objective}))')
    if scaler.changes_nothing:
        return [*lines, f'print("MSE:", {MSE})', 'print("weights:", w.tolist())']
    lines += [
        f'print("MSE:", {MSE} * scale[-1] ** 2)',
        "w = w * scale[-1] / scale[:-1]  # back to the data's units",
    ]
    if scaler.shift.any():
        lines.append("w[0] += shift[-1] - w @ shift[:-1]")
    return [*lines, 'print("weights:", w.tolist())']
