"""Works an exercise's solution, as it stands or with a part of it changed."""

import ast
import copy
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

# A part of the solution, and the code or the value that takes its place.
Changes = Mapping[ast.AST, Any]
EDITABLE = (pd.DataFrame, pd.Series, np.ndarray, list, dict, set)

_RUN_MANY_TIMES = (
    *(ast.FunctionDef, ast.Lambda, ast.For, ast.JoinedStr),
    *(ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp),
)
_WITH_A_VALUE = (
    ast.Name,
    ast.Constant,
    ast.Call,
    ast.Attribute,
    ast.Subscript,
    ast.BinOp,
    ast.UnaryOp,
)


class Working:
    """A solution, run on copies of the lesson's variables. `values` holds each part's value."""

    def __init__(self, solution: str, answer: str, lesson: Mapping[str, Any]) -> None:
        steps = ast.parse(f"{solution}\n_answer = {answer}").body
        self.steps = [step for step in steps if not _only_shows(step)]
        self.nodes = [node for step in self.steps for node in ast.walk(step)]
        self.answer_node = list(ast.iter_child_nodes(steps[-1]))[-1]
        self.values: dict[ast.AST, Any] = {}
        self._lesson = lesson
        self._is_plain = all(map(_is_plain, self.steps))
        self._parts: list[Any] = []
        self.answer = self._run([self._recording(step) for step in self.steps])

    @property
    def can_be_changed(self) -> bool:
        """Whether the solution is sure to end, whatever is changed in it."""
        return not any(isinstance(node, ast.While) for node in self.nodes)

    def answer_with(self, changes: Changes) -> Any:
        """The answer that the solution gives after these changes."""
        if self.answer_node in changes and not isinstance(changes[self.answer_node], ast.AST):
            return changes[self.answer_node]
        self._parts, stale = [], set[str]()
        steps = []
        for step in self.steps:
            steps.append(self._changed(step, changes, stale))
            if _is_touched(step, changes, stale):
                stale |= _names(step, ast.Store)
        return self._run(steps)

    def _run(self, steps: list[ast.stmt]) -> Any:
        namespace = dict(self._lesson)
        for name in set().union(*(_names(step, ast.Load) for step in steps)):
            if isinstance(namespace.get(name), EDITABLE):
                namespace[name] = namespace[name].copy()
        namespace.update(_parts=self._parts, _record=self._record)
        module = ast.fix_missing_locations(ast.Module(steps, []))
        exec(compile(module, "<solution>", "exec"), namespace)
        return namespace["_answer"]

    def _record(self, node: ast.AST, value: Any) -> Any:
        self.values[node] = value
        return value

    def _recording(self, node: Any) -> Any:
        if isinstance(node, _RUN_MANY_TIMES):
            return node
        rebuilt = _rebuild(node, self._recording)
        is_read = isinstance(getattr(node, "ctx", ast.Load()), ast.Load)
        if isinstance(node, _WITH_A_VALUE) and is_read:
            return ast.Call(ast.Name("_record", ast.Load()), [self._holding(node), rebuilt], [])
        return rebuilt

    def _changed(self, node: Any, changes: Changes, stale: set[str]) -> Any:
        if node in changes:
            new = changes[node]
            others = {part: value for part, value in changes.items() if part is not node}
            return (
                self._changed(new, others, stale)
                if isinstance(new, ast.AST)
                else self._holding(new)
            )
        is_known = self._is_plain and isinstance(node, ast.Call) and node in self.values
        if is_known and not _is_touched(node, changes, stale):
            return self._holding(self.values[node])  # which saves fitting a model again
        return _rebuild(node, lambda child: self._changed(child, changes, stale))

    def _holding(self, value: Any) -> ast.expr:
        self._parts.append(value)
        return ast.parse(f"_parts[{len(self._parts) - 1}]", mode="eval").body


def _rebuild(node: Any, visit: Any) -> Any:
    rebuilt = copy.copy(node)
    for name, field in ast.iter_fields(node):
        if isinstance(field, list):
            setattr(rebuilt, name, [visit(n) if isinstance(n, ast.AST) else n for n in field])
        elif isinstance(field, ast.AST):
            setattr(rebuilt, name, visit(field))
    return rebuilt


def _only_shows(step: ast.stmt) -> bool:
    """Whether a step prints or draws, which the answer cannot depend on."""
    code = ast.unparse(step)
    return isinstance(step, ast.Expr) or any(mark in code for mark in ("plt.", ".plot"))


def _is_plain(step: ast.stmt) -> bool:
    """Whether a step only gives names to values, and so changes nothing in place."""
    if not isinstance(step, ast.Assign):
        return False
    targets = [node for target in step.targets for node in ast.walk(target)]
    return not any(isinstance(node, ast.Subscript | ast.Attribute) for node in targets)


def _is_touched(node: ast.AST, changes: Changes, stale: set[str]) -> bool:
    return any(part in changes for part in ast.walk(node)) or bool(_names(node, ast.Load) & stale)


def _names(node: ast.AST, use: type) -> set[str]:
    return {n.id for n in ast.walk(node) if isinstance(n, ast.Name) and isinstance(n.ctx, use)}
