"""A run as files: its history for a spreadsheet, and a NumPy script that repeats it."""

import ast
import csv
import io
import zipfile
from collections.abc import Callable, Iterable, Sequence
from inspect import getsource
from typing import Any

import numpy as np

from ..descent import LOSSES, Plan, Run, shuffle
from ..model import RANK_TOLERANCE
from ..rules import unchanging


def history_csv(run: Run) -> bytes:
    problem, history, design = run.problem, run.history, run.problem.design
    columns = {"step": history.steps, "epoch": history.steps / run.plan.steps_per_epoch}
    columns["mse"] = problem.mse(history.weights)
    if len(design.held):
        columns["held-out mse"] = problem.held_mse(history.weights)
    groups = {"": problem.scaler.to_original(history.weights)}
    if not problem.scaler.changes_nothing:
        groups["scaled "] = history.weights
    for prefix, values in (groups | {"gradient of ": history.gradients}).items():
        for symbol, name, column in zip(design.symbols, design.names, values.T, strict=True):
            columns[f"{prefix}{symbol} ({name})"] = column
    return _csv(list(columns), zip(*(column.tolist() for column in columns.values()), strict=True))


def script_zip(run: Run) -> bytes:
    design = run.problem.design
    names = [*design.names[design.intercept :], design.target]
    rows = (row.tolist() for row in design.train[:, design.intercept :])
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as files:
        files.writestr("descent.py", script(run))
        files.writestr("data.csv", _csv(names, rows))
    return archive.getvalue()


def _csv(names: Sequence[str], rows: Iterable[Sequence[float]]) -> bytes:
    """With a byte-order mark for Excel, and no name that it would run as a formula."""
    names = [" ".join(name.split()) for name in names]
    text = io.StringIO()
    header = csv.writer(text, quoting=csv.QUOTE_ALL)
    header.writerow(f"'{name}" if name.startswith(tuple("=+-@")) else name for name in names)
    csv.writer(text).writerows(rows)
    return text.getvalue().encode("utf-8-sig")


def script(run: Run) -> str:
    """No text of the user's goes into it: the columns' names stay in data.csv."""
    plan, rule = run.plan, run.plan.rule
    functions: list[Callable[..., Any]] = [rule.update]
    functions += [rule.constants] * (rule.constants is not unchanging) + [shuffle] * plan.shuffled
    return "\n\n\n".join(
        [
            f'"""{rule.label}, as run in Descent Lab. data.csv holds the training rows."""\n\n'
            "from pathlib import Path\n\nimport numpy as np",
            *map(_plain_source, functions),
            "\n".join([*_set_up(run), "", *_loop(plan, run.steps), "", *_report(run), ""]),
        ]
    )


def _plain_source(function: Callable[..., Any]) -> str:
    definition = ast.parse(getsource(function)).body[0]
    assert isinstance(definition, ast.FunctionDef)
    definition.returns = None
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
    if plan.rule.hyper:
        lines.append(f"hyper = {plan.hyper_values}  # {', '.join(plan.rule.hyper)}")
    if not plan.full_batch:
        lines.append("order = np.arange(len(y))")
    if plan.shuffled:
        lines.append(f"bits = np.random.PCG64({plan.seed})")
    if plan.rule.source == "newton" and problem.design.rank < problem.size:
        lines.append(f"inverse = np.linalg.pinv(X, {RANK_TOLERANCE})")
    elif plan.rule.source == "newton":
        lines.append("norms = np.linalg.norm(X, axis=0)  # equal columns give an accurate inverse")
        lines.append("inverse = np.linalg.pinv(X / norms) / norms[:, None]")
    return lines


def _loop(plan: Plan, steps: int) -> list[str]:
    rule, body = plan.rule, []
    inputs, targets = "X", "y"
    if not plan.full_batch:
        body.append(f"first = (t - 1) % {plan.steps_per_epoch} * {plan.batch}")
        if plan.shuffled:
            draws = f"bits.random_raw((1, {(plan.rows + 1) // 2})).view(np.uint32)"
            body += ["if first == 0:", f"    shuffle({draws}, order[None])"]
        body.append(f"rows = order[first : first + {plan.batch}]")
        inputs, targets = "X[rows]", "y[rows]"
    body += [f"errors = {inputs} @ w - {targets}", *_gradient(plan, inputs)]
    rate = {
        "constant": "rate",
        "inverse": f"rate / t**{plan.power}",
        "cosine": f"rate * (1 + np.cos(np.pi * (t - 1) / {plan.steps})) / 2",
    }[plan.schedule]
    constants = "hyper" if rule.constants is unchanging else f"{rule.constants.__name__}(t, hyper)"
    arguments = f"g, {rate}, m, v" + f", *{constants}" * bool(rule.hyper)
    body += [f"update, m, v = {rule.update.__name__}({arguments})", "w = w - update"]
    return [f"for t in range(1, {steps + 1:_}):", *(f"    {line}" for line in body)]


def _gradient(plan: Plan, inputs: str) -> list[str]:
    loss = LOSSES[plan.loss]
    factor = f"{loss.factor:g}" + " / len(errors)" * loss.averaged
    if plan.rule.source == "newton":
        return ["g = inverse @ errors  # the gradient divided by the Hessian"]
    guard = [
        "smallest, largest = abs(2 * errors[:, None] * X).min(axis=1), abs(w).max()",
        "shrunk = (smallest > largest) & (largest > 0)",
        "errors[shrunk] *= largest / (10 * smallest[shrunk])",
    ]
    return [*guard * (plan.rule.source == "waterfall"), f"g = {factor} * {inputs}.T @ errors"]


def _report(run: Run) -> list[str]:
    scaler = run.problem.scaler
    if scaler.changes_nothing:
        return ['print("MSE:", np.mean((X @ w - y) ** 2))', 'print("weights:", w.tolist())']
    return [
        'print("MSE:", np.mean((X @ w - y) ** 2) * scale[-1] ** 2)',
        "w = w * scale[-1] / scale[:-1]  # back to the data's units",
        *["w[0] += shift[-1] - w @ shift[:-1]"] * bool(np.any(scaler.shift)),
        'print("weights:", w.tolist())',
    ]
