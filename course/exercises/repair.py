"""Finds the one part of a student's working that stands between it and the right answer."""

import ast
import time
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from course.answers import Key, Number
from course.answers.forms import as_vector
from course.answers.rounding import is_exact

from .values import is_number, kind_of, same
from .working import Changes, Working

PATIENCE = 0.25  # seconds of computing
LARGEST_INTEGER = 100  # a larger one goes in as a float, so that no power of it takes long


@dataclass(frozen=True)
class Repair:
    part: ast.AST  # of the student's working
    needed: ast.AST  # the part of the solution that mends it


def find_repair(theirs: Working, ours: Working, key: Key) -> Repair | None:
    """The smallest part that, swapped for a part of the solution, makes the answer right."""
    deadline = time.thread_time() + PATIENCE
    for repair, changes, is_foreign in _repairs(theirs, ours):
        if time.thread_time() > deadline:
            break
        try:
            if _is_right(theirs.answer_with(changes), key, roughly=is_foreign):
                return repair
        except Exception:
            continue  # many swaps make nonsense of the working
    return None


def _is_right(answer: Any, key: Key, roughly: bool) -> bool:
    """Among so many swaps one may come close by chance, so a sound part needs an exact result."""
    if isinstance(key, Number):
        given, right = key.read(answer), as_vector(key.value)
        return is_exact(given, right) or roughly and key.rounding.is_close(given, right)
    return key.judge(answer).outcome == "right"


def _repairs(theirs: Working, ours: Working) -> Iterator[tuple[Repair, Changes, bool]]:
    offers = {id(v): (n, v) for n, v in reversed(ours.values.items()) if not same(v, ours.answer)}
    attributes = {node.attr: node for node in ours.nodes if isinstance(node, ast.Attribute)}
    places: dict[str, list[ast.AST]] = {}
    for node, value in theirs.values.items():
        is_own_name = isinstance(node, ast.Name) and node.id in theirs.made
        if kind_of(value) and not is_own_name:
            places.setdefault(ast.dump(node), []).append(node)
    foreign = {nodes[0] for nodes in places.values() if not ours.holds(theirs.values[nodes[0]])}
    # Values are recorded as they are worked out, so a part comes before any that depends on it.
    for nodes in sorted(places.values(), key=lambda nodes: _order(nodes[0], foreign)):
        part, kind = nodes[0], kind_of(theirs.values[nodes[0]])
        groups = [nodes, *([node] for node in nodes if len(nodes) > 1)]
        for needed, value in offers.values():
            if kind_of(value) is kind and value is not theirs.values[part]:
                for group in groups:
                    changes = dict.fromkeys(group, _tamed(value))
                    yield Repair(group[0], needed), changes, part in foreign
        if isinstance(part, ast.Attribute):
            for name, needed in attributes.items():
                other = ast.Attribute(part.value, name, ast.Load())
                yield Repair(part, needed), {part: other}, False


def _order(part: ast.AST, foreign: set[ast.AST]) -> tuple[bool, bool]:
    """Single names and numbers first, and among them those that the solution does not hold."""
    return not isinstance(part, ast.Name | ast.Constant), part not in foreign


def _tamed(value: Any) -> Any:
    return np.float64(value) if is_number(value) and abs(value) > LARGEST_INTEGER else value
