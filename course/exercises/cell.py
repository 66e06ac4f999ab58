"""The student's cell: the steps that lead to its answer, and their values where that is safe."""

import ast
import builtins
import contextlib
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from course.answers.forms import as_vector

from .values import is_data
from .working import Working, is_plain, names_in

# Functions and methods that only work out a value.
_HARMLESS = re.compile(
    """
    abs|len|round|sum|min|max|int|float|list|tuple|dict|sorted|range|lambda
    |sqrt|exp|log|log2|log10|log1p|expm1|square|power|ceil|floor|sign|maximum|minimum|diff|dot
    |mean|median|var|std|corr|cov|corrcoef|quantile|percentile|average|count|nunique|unique|prod
    |idxmax|idxmin|argmax|argmin|nlargest|nsmallest|sort_values|value_counts|between|isin|item
    |array|Series|DataFrame|to_numpy|tolist|astype|head|tail|copy|assign|drop|dropna|groupby
    |shift|join|replace|transform|ppf|isf|cdf|sf|pdf|interval|inv|solve|polyfit
    |load|ols|wls|fit|predict|conf_int|get_prediction|summary_frame|get_influence
    |coefficients|compare|influence|vif|goodness_of_fit|anova_lm|C|I|Treatment
    """,
    re.VERBOSE,
)
_WRITES_IN_PLACE = {"inplace", "out"}


@dataclass(frozen=True)
class Cell:
    steps: list[ast.stmt]  # the last one names the answer
    working: Working | None  # None unless the steps are safe to run again, and give the answer

    @property
    def nodes(self) -> list[ast.AST]:
        return [node for step in self.steps for node in ast.walk(step)]

    @property
    def inputs(self) -> set[str]:
        return inputs(self.steps)


def read_cell(code: str, answer: Any, solution: str, notebook: Mapping[str, Any]) -> Cell | None:
    """The cell's working, or None if it shows none, as when the answer is a typed number."""
    try:
        steps = _leading_to_answer(ast.parse(code).body)
    except SyntaxError:  # a cell may hold IPython's own commands
        return None
    nodes = [node for step in steps for node in ast.walk(step)]
    if not inputs(steps) and not any(isinstance(node, ast.BinOp) for node in nodes):
        return None
    if _is_harmless(steps, ast.parse(solution).body, notebook):
        with contextlib.suppress(Exception):
            working = Working("\n".join(map(ast.unparse, steps)), "_given", notebook)
            if np.allclose(as_vector(working.answer), as_vector(answer), atol=0):
                return Cell(working.steps, working)
    return Cell(steps, None)


def inputs(steps: list[ast.stmt]) -> set[str]:
    """The names that code reads before it has given them a value."""
    read, made = set[str](), set[str]()
    for step in steps:
        own = {node.arg for node in ast.walk(step) if isinstance(node, ast.arg)}
        own |= names_in(step.value if is_plain(step) else step, ast.Store)  # as in a loop
        read |= names_in(step, ast.Load) - made - own
        made |= names_in(step, ast.Store)
    return read


def _leading_to_answer(body: list[ast.stmt]) -> list[ast.stmt]:
    """The steps that the argument of `check` depends on, so that no scratch work is blamed."""
    steps: list[ast.stmt] = []
    for step in reversed(body):
        match step:
            case ast.Expr(ast.Call(ast.Name("check"), [_, answer])):
                steps = ast.parse(f"_given = {ast.unparse(answer)}").body
            case ast.Expr():
                pass
            case _ if _may_set(step) & inputs(steps):
                steps.insert(0, step)
    return steps


def _may_set(step: ast.stmt) -> set[str]:
    if isinstance(step, ast.FunctionDef):
        return {step.name}
    return names_in(step, ast.Store if is_plain(step) else ast.expr_context)


def _is_harmless(
    steps: list[ast.stmt], solution: list[ast.stmt], notebook: Mapping[str, Any]
) -> bool:
    """Whether the steps only give names to data, and to what harmless functions make of it."""
    trusted = inputs(solution) | {"np", "pd", "stats", "smf", "sm", "h", "math"}
    others = inputs(steps) - trusted
    nodes = [node for step in steps for node in ast.walk(step)]
    texts = [n.value for n in nodes if isinstance(n, ast.Constant) and isinstance(n.value, str)]
    called = {_name(node.func) for node in nodes if isinstance(node, ast.Call)}
    called |= set(re.findall(r"(\w+)\(", " ".join(texts)))  # in formulas
    return (
        all(map(is_plain, steps))
        and all(map(_HARMLESS.fullmatch, called - trusted))
        and all(is_data(notebook[n]) if n in notebook else _is_builtin(n) for n in others)
        and not any(isinstance(n, ast.keyword) and n.arg in _WRITES_IN_PLACE for n in nodes)
    )


def _is_builtin(name: str) -> bool:
    return _HARMLESS.fullmatch(name) is not None and hasattr(builtins, name)


def _name(function: ast.expr) -> str:
    if isinstance(function, ast.Lambda):
        return "lambda"
    return function.attr if isinstance(function, ast.Attribute) else ast.unparse(function)
