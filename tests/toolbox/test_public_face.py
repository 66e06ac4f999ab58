"""The toolbox as a reader meets it: small, explained by Shift-Tab, and a polite guest."""

import ast
import doctest
import inspect
import re
import subprocess
import sys
from pathlib import Path

import pytest

import helpers as h

PACKAGE = Path(h.__file__).parent
FUNCTIONS = [name for name in h.__all__ if name.islower()]


def lines_of_code(path):
    text = path.read_text(encoding="utf-8")
    lines = dict(enumerate(text.splitlines(), start=1))
    for node in ast.walk(ast.parse(text)):
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
            lines |= dict.fromkeys(range(node.lineno, node.end_lineno + 1), "")
    return sum(bool(line.strip()) for line in lines.values())


def test_the_public_files_are_small_enough_to_read():
    public = [path for path in PACKAGE.rglob("*.py") if not path.parent.name.startswith("_")]
    assert sum(map(lines_of_code, public)) <= 1100


@pytest.mark.parametrize("name", FUNCTIONS)
def test_the_docstring_is_the_manual(name):
    function = getattr(h, name)
    text = inspect.getdoc(function)
    section = text.partition("\nParameters\n")[2].partition("\nReturns\n")[0]
    described = re.findall(r"\w+", " ".join(re.findall(r"(?m)^(\w[\w, ]*)(?: :|$)", section)))
    assert described == list(inspect.signature(function).parameters)
    assert "\nReturns\n" in text
    example = doctest.DocTestParser().get_doctest(text, {"h": h}, name, None, 0)
    result = doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE).run(example)
    assert result.attempted and not result.failed


def test_the_reference_lists_every_name():
    reference = (PACKAGE.parent / "docs" / "helpers.md").read_text(encoding="utf-8")
    assert [name for name in h.__all__ if f"`{name}" not in reference] == []


def test_helpers_never_imports_course():
    for path in PACKAGE.rglob("*.py"):
        assert not re.search(r"(?m)^\s*(from|import) course\b", path.read_text(encoding="utf-8"))


@pytest.mark.slow
def test_a_note_is_one_plain_line_each_time_and_nothing_global_changes():
    code = """
import sys, warnings, matplotlib.pyplot, pandas, scipy.special, statsmodels.api, threadpoolctl
def state():
    return (list(warnings.filters), warnings.formatwarning, sys.getrecursionlimit(),
            dict(matplotlib.rcParams), threadpoolctl.threadpool_info())
before = state()
import helpers as h
for _ in "ab":
    h.fit("body_mass_g ~ year", h.load("penguins"))
assert state() == before
"""
    run = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    line = "Note: Left out 2 of 344 rows for missing values: 2 in 'body_mass_g'.\n"
    assert run.stderr == line * 2


@pytest.mark.slow
def test_mypy_sees_the_names():
    api = pytest.importorskip("mypy.api")
    code = "import helpers as h\nh.no_such_name()\nh.fit('y ~ x', {}, clusters='g')\nh.load('cars')"
    report, _, _ = api.run(["--config-file=", "--follow-imports=silent", "-c", code])
    assert re.findall(r"<string>:(\d): error", report) == ["2", "3"]
