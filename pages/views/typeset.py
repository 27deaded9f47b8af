"""A rule's plain formula as LaTeX. Only the engine's own formulas come here, never a user's."""

import re
from collections.abc import Iterable

GREEK = {"beta": r"\beta", "beta1": r"\beta_1", "beta2": r"\beta_2"}
GREEK |= {"alpha": r"\alpha", "eps": r"\varepsilon", "ridge": r"\lambda"}
SIGNS = {
    **{"×": r"\cdot ", "·": r"\cdot ", "−": "-", "Σ": r"\sum "},
    **{"²": "^2", "ᵀ": r"^{\top}", "⁻¹": "^{-1}", "₀": "_0", "c1": "c_1", "c2": "c_2"},
    "g before": r"g_\text{before}",
}
WORDS = re.compile(r"\b(update|rate|step)\b")
# An operand is a group in brackets, which may hold one more, or a run without spaces.
OPERAND = r"\((?:[^()]|\([^()]*\))*\)|[^\s()]+"


def typeset(lines: Iterable[str]) -> str:
    """The equations, one under another, aligned at their equals signs."""
    rows = (_latex(line).replace("=", "&=", 1) for line in lines)
    return r"\begin{aligned}" + r"\\[2pt]".join(rows) + r"\end{aligned}"


def _latex(line: str) -> str:
    line = re.sub(r"\{(\w+|\w₀)\}", lambda name: GREEK.get(name[1], name[1]), line)
    for sign, latex in SIGNS.items():
        line = line.replace(sign, latex)
    line = re.sub(f"({OPERAND}) / ({OPERAND})", lambda m: _command("dfrac", m[1], m[2]), line)
    line = re.sub(r"√(\([^()]*\)|\w)", lambda m: _command("sqrt", m[1]), line)
    return WORDS.sub(r"\\text{\1}", line)


def _command(name: str, *operands: str) -> str:
    """The command groups its operands, so they lose their own brackets."""
    bare = (each[1:-1] if each.startswith("(") else each for each in operands)
    return f"\\{name}" + "".join(f"{{{each}}}" for each in bare)
