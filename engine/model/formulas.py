"""Formulas over a table's columns, such as log(price) or `floor area` * rooms.

Python's parser gives the tree, after every name has been replaced by a placeholder. Only the nodes
in `_evaluate` mean anything, and nothing is ever passed to `eval`.
"""

import ast
import re
import sys
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..errors import InputError
from ..limits import MAX_FORMULA_DEPTH, MAX_FORMULA_LENGTH
from ..support import Floats, listing, may_overflow

FUNCTIONS = {
    "log": np.log,
    "log10": np.log10,
    "exp": np.exp,
    "sqrt": np.sqrt,
    "abs": np.abs,
    "sin": np.sin,
    "cos": np.cos,
}
OPERATORS: dict[type, Any] = {
    ast.Add: np.add,
    ast.Sub: np.subtract,
    ast.Mult: np.multiply,
    ast.Div: np.divide,
    ast.Pow: np.power,
    ast.USub: np.negative,
    ast.UAdd: np.positive,
}
FORMULA_TOKEN = re.compile(
    r"`(?P<quoted>[^`]+)`|(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)"
    r"|(?P<function>[^\W\d]\w*)(?=\s*\()|(?P<name>[^\W\d]\w*)|(?P<sign>[-+*/^()\s])|(?P<other>.)"
)
SIGNS = str.maketrans("−×·÷（）", "-**/()")


@dataclass(frozen=True)
class Formula:
    """A column as it is, or a formula. In `program`, the columns are named _0, _1 and so on."""

    text: str
    columns: tuple[str, ...]
    program: str = "_0"

    @property
    def is_column(self) -> bool:
        """Whether it is just one of the table's columns."""
        return self.program == "_0"

    @may_overflow
    def compute(self, columns: Mapping[str, Any]) -> Floats:
        """Its value in each row. One that is not finite is a blank."""
        if self.is_column:
            return columns[self.columns[0]]
        values = [columns[name] for name in self.columns]
        result = _evaluate(ast.parse(self.program, mode="eval").body, values, 0)
        # 1^NaN and NaN^0 are 1 in floating point, but a blank must stay one.
        return np.where(np.isfinite(values).all(axis=0), result, np.nan)


def parse_formula(text: str, names: Collection[str]) -> Formula:
    """`text` is one of the `names` or, if there is no such column, a formula over them."""
    if text in names:
        return Formula(text, (text,))
    if not isinstance(text, str):
        raise _no_column(text, names)
    if len(text) > MAX_FORMULA_LENGTH:
        raise InputError(f"A formula can have {MAX_FORMULA_LENGTH} characters, not {len(text):,}.")
    columns: list[str] = []
    program = "".join(
        _translated(token, text, names, columns) for token in FORMULA_TOKEN.finditer(text)
    ).strip()
    if not columns:
        raise InputError(f"The formula {text} uses no column. There are {listing(list(names), 8)}.")
    if program.count("(") != program.count(")"):
        raise InputError(f"The brackets of the formula {text} do not match.")
    try:
        with np.errstate(all="ignore"):
            _evaluate(ast.parse(program, mode="eval").body, [np.ones(1)] * len(columns), 0)
    except SyntaxError:
        raise InputError(
            f"The formula {text} has a sign too many or too few. Write 2 * x, not 2x, and put "
            "backticks around a name that has spaces or starts with a digit."
        ) from None
    return Formula(text, tuple(columns), program)


def _translated(token: re.Match[str], text: str, names: Collection[str], columns: list[str]) -> str:
    """One token as Python. Columns are added to `columns` as they are met."""
    word = token["other"].translate(SIGNS) if token["other"] else token[token.lastgroup or 0]
    if token["number"]:
        return f" {min(float(word), sys.float_info.max)!r} "
    if token["function"]:
        if word not in FUNCTIONS:
            raise InputError(
                f"The formula {text} uses {word}, which is not one of {', '.join(FUNCTIONS)}."
            )
        return f" {word}"
    if token["name"] or token["quoted"]:
        if word not in names:
            raise _no_column(word if re.search(r"[*/^(`+]", text) else text, names)
        if word not in columns:
            columns.append(word)
        return f" _{columns.index(word)} "
    if word in "-+*/^()" or word.isspace():
        return " " if word.isspace() else word.replace("^", "**")
    raise InputError(f"There is no column {text}, and a formula cannot have “{word}”.")


def _no_column(name: object, names: Collection[str]) -> InputError:
    return InputError(f"There is no column {name}. There are {listing(list(names), 8)}.")


def _evaluate(node: ast.expr, values: Sequence[Floats], depth: int) -> Any:
    if depth > MAX_FORMULA_DEPTH:
        raise InputError(f"A formula can be nested {MAX_FORMULA_DEPTH} deep at most.")

    def of(part: ast.expr) -> Any:
        return _evaluate(part, values, depth + 1)

    match node:
        case ast.Constant(value=float(number)):
            return number
        case ast.Name(id=name) if name.startswith("_"):
            return values[int(name[1:])]
        case ast.UnaryOp(op=sign, operand=operand) if type(sign) in OPERATORS:
            return OPERATORS[type(sign)](of(operand))
        case ast.BinOp(left=left, op=sign, right=right) if type(sign) in OPERATORS:
            return OPERATORS[type(sign)](of(left), of(right))
        case ast.Call(func=ast.Name(id=name), args=[argument], keywords=[]) if name in FUNCTIONS:
            return FUNCTIONS[name](of(argument))
    raise SyntaxError
