"""Prints every benchmark as a Markdown table: `python -m tests.benchmarks [name …]`."""

import sys
from importlib import import_module

NAMES = ("loop", "reading", "page", "first_use", "features", "classroom", "limits")

for name in sys.argv[1:] or NAMES:
    print(f"\n| {name.capitalize()} | Beside | Ratio | Target |\n|---|---|---|---|")
    for what, peer, ratio, target in import_module(f"tests.benchmarks.{name}").measure():
        print(f"| {what} | {peer} | {ratio:,.{0 if ratio >= 20 else 2}f}× | {target} |", flush=True)
