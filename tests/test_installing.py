"""What the README and requirements.txt promise to someone who installs the app."""

import ast
import sys
from importlib.metadata import packages_distributions, version

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from packaging.version import Version

from tests.serving import ROOT

LINES = (ROOT / "requirements.txt").read_text("utf-8").splitlines()
REQUIREMENTS = [Requirement(line) for line in LINES if line and not line.startswith("#")]


def allows(name, release, **machine):
    return all(
        release in each.specifier
        for each in REQUIREMENTS
        if each.name == name and (not each.marker or each.marker.evaluate(machine))
    )


def imported_by(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield node.module


def test_every_imported_library_is_declared():
    sources = [ROOT / "app.py", *ROOT.glob("engine/**/*.py"), *ROOT.glob("pages/**/*.py")]
    modules = {name.split(".")[0] for path in sources for name in imported_by(path)}
    modules -= {"engine", "pages", *sys.stdlib_module_names}
    providers = packages_distributions()
    needed = {canonicalize_name(providers[module][0]) for module in modules}
    assert needed - {each.name for each in REQUIREMENTS} == set()


def test_only_the_streamlit_under_test_is_allowed():
    tested = Version(version("streamlit"))
    assert allows("streamlit", tested)
    assert not allows("streamlit", f"{tested.major}.{tested.minor - 1}")
    assert not allows("streamlit", f"{tested.major}.{tested.minor + 1}")


def test_releases_that_are_known_to_fail_are_not_allowed():
    assert not allows("charset-normalizer", "3.4.4")
    assert not allows("numba", "0.63", sys_platform="darwin", platform_machine="x86_64")
    assert allows("numba", "0.62.1", sys_platform="darwin", platform_machine="x86_64")
    assert allows("numba", "0.63", sys_platform="darwin", platform_machine="arm64")


def test_the_readme_chains_no_commands_since_powershell_5_cannot():
    assert "&&" not in (ROOT / "README.md").read_text("utf-8")
