"""What a newcomer reads first: names and docstrings."""

import ast
from collections import Counter

from tests.serving import ROOT

SOURCES = [path for folder in ("engine", "pages") for path in (ROOT / folder).rglob("*.py")]


def public_definitions(body):
    for node in body:
        if isinstance(node, ast.ClassDef | ast.FunctionDef) and not node.name.startswith("_"):
            yield node
            if isinstance(node, ast.ClassDef):
                yield from public_definitions(node.body)


DEFINITIONS = [
    (path, node)
    for path in SOURCES
    for node in public_definitions(ast.parse(path.read_text(encoding="utf-8")).body)
]


def test_each_class_name_has_one_meaning():
    names = Counter(node.name for _, node in DEFINITIONS if isinstance(node, ast.ClassDef))
    assert [name for name, times in names.items() if times > 1] == []


def test_each_public_name_has_a_docstring():
    bare = [
        f"{path.name}: {node.name}" for path, node in DEFINITIONS if not ast.get_docstring(node)
    ]
    assert bare == []
