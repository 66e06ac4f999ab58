"""Works a solution or a student's cell, as it stands or with a part of it changed."""

import ast
import copy
import re
from collections.abc import Callable, Mapping
from typing import Any, TypeGuard

import numpy as np
import pandas as pd

from .values import identical, same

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
    """Code, run on copies of the lesson's variables. `values` holds each part's value."""

    def __init__(self, source: str, answer: str, lesson: Mapping[str, Any]) -> None:
        self.source = source
        steps = ast.parse(f"{source}\n_answer = {answer}").body
        self.steps = [step for step in steps if not _only_shows(step)]
        self.nodes = [node for step in self.steps for node in ast.walk(step)]
        self.answer_node = list(ast.iter_child_nodes(steps[-1]))[-1]
        self.values: dict[ast.AST, Any] = {}
        self.made = set[str]().union(*(names_in(step, ast.Store) for step in self.steps))
        self._lesson = lesson
        self._within = {node: set(ast.walk(node)) for node in self.nodes}
        self._reads = {node: names_in(node, ast.Load) for node in self.nodes}
        self._is_plain = all(map(is_plain, self.steps))
        self._parts: list[Any] = []
        self.answer = self._run([self._recording(step) for step in self.steps])

    @property
    def can_be_changed(self) -> bool:
        """Whether the solution is sure to end, whatever is changed in it."""
        return not any(isinstance(node, ast.While) for node in self.nodes)

    def holds(self, value: Any) -> bool:
        """Whether any part has this value, but for rounding."""
        return any(same(value, own) or same(own, value) for own in self.values.values())

    def holds_exactly(self, value: Any) -> bool:
        return any(identical(value, own) for own in self.values.values())

    def is_answer(self, value: Any) -> bool:
        """Whether a value is the answer, or one of its numbers."""
        parts = self.answer if isinstance(self.answer, tuple) else ()
        return any(value is own or same(value, own) for own in (self.answer, *parts))

    def behind(
        self, part: ast.AST, unless: Callable[[Any], bool] = lambda _: False
    ) -> list[ast.AST]:
        """A part and all that it is made from, leaving out any whose value passes `unless`."""
        found, waiting = dict[ast.AST, None](), [part]
        while waiting:
            node = waiting.pop(0)
            if node in found or node in self.values and unless(self.values[node]):
                continue
            found[node] = None
            waiting += ast.iter_child_nodes(node)
            if isinstance(node, ast.Name):
                above = [step for step in self.steps if step.lineno < node.lineno]
                waiting += [step for step in above if node.id in names_in(step, ast.Store)][-1:]
        return list(found)

    def comment_on(self, step: ast.stmt) -> str:
        """The comment nearest above a step."""
        above = "\n".join(self.source.splitlines()[: step.lineno - 1])
        comments = re.findall(r"(?:^#.*\n?)+", above, re.MULTILINE)
        return " ".join(line.lstrip("# ") for line in "".join(comments[-1:]).splitlines())

    def answer_with(self, changes: Changes) -> Any:
        """The answer that the solution gives after these changes."""
        if self.answer_node in changes and not isinstance(changes[self.answer_node], ast.AST):
            return changes[self.answer_node]
        self._parts, stale = [], set[str]()
        steps = []
        for step in self.steps:
            steps.append(self._changed(step, changes, stale))
            if self._is_touched(step, changes, stale):
                stale |= names_in(step, ast.Store)
        return self._run(steps)

    def _run(self, steps: list[ast.stmt]) -> Any:
        namespace = dict(self._lesson)
        for name in set().union(*(names_in(step, ast.Load) for step in steps)):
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
        is_known = self._is_plain and node in self.values
        if is_known and not self._is_touched(node, changes, stale):
            return self._holding(self.values[node])  # which saves fitting a model again
        return _rebuild(node, lambda child: self._changed(child, changes, stale))

    def _is_touched(self, node: ast.AST, changes: Changes, stale: set[str]) -> bool:
        return not (self._within[node].isdisjoint(changes) and self._reads[node].isdisjoint(stale))

    def _holding(self, value: Any) -> ast.expr:
        self._parts.append(value)
        position = ast.Constant(len(self._parts) - 1)
        return ast.Subscript(ast.Name("_parts", ast.Load()), position, ast.Load())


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


def is_plain(step: ast.stmt) -> TypeGuard[ast.Assign]:
    """Whether a step only gives names to values, and so changes nothing in place."""
    if not isinstance(step, ast.Assign):
        return False
    targets = [node for target in step.targets for node in ast.walk(target)]
    return not any(isinstance(node, ast.Subscript | ast.Attribute) for node in targets)


def names_in(node: ast.AST, use: type) -> set[str]:
    return {n.id for n in ast.walk(node) if isinstance(n, ast.Name) and isinstance(n.ctx, use)}
