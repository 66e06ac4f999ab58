"""Finds the one part of a student's working that stands between it and the right answer."""

import ast
import contextlib
import difflib
import itertools
import re
import time
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from course.answers import Key, Number
from course.answers.forms import as_vector
from course.answers.rounding import Vector, is_exact

from .values import identical, is_number, is_text, kind_of, same
from .working import Changes, Working

PATIENCE = 0.25  # seconds of computing
LARGEST_INTEGER = 100  # a larger one goes in as a float, so that no power of it takes long


@dataclass(frozen=True)
class Repair:
    part: ast.AST  # of the student's working
    needed: ast.AST  # the part of the solution that mends it
    changes: Changes
    is_foreign: bool  # whether the solution has no such value anywhere
    adds_digits: bool = False
    changes_count: bool = False  # one typed whole number for another, which rounding cannot do


def find_repair(theirs: Working, ours: Working, key: Key) -> Repair | None:
    """The smallest part that, swapped for a part of the solution, makes the answer right."""
    if not isinstance(key, Number):
        return None
    deadline = time.thread_time() + PATIENCE
    was_close = key.rounding.is_close(key.read(theirs.answer), as_vector(key.value))
    for repair in _repairs(theirs, ours):
        if time.thread_time() > deadline:
            break
        with contextlib.suppress(Exception):  # many swaps make nonsense of the working
            if _mends(repair, key.read(theirs.answer_with(repair.changes)), key, was_close):
                return repair
    return None


def _mends(repair: Repair, answer: Vector, key: Number, was_close: bool) -> bool:
    """Among so many swaps one may come close by chance, so a sound part needs more than that."""
    right = as_vector(key.value)
    if (repair.is_foreign or repair.adds_digits) and not was_close:
        return key.rounding.is_close(answer, right)
    return is_exact(answer, right) and not key.is_count


def _repairs(theirs: Working, ours: Working) -> Iterator[Repair]:
    offers = _offers(ours)
    for nodes, is_foreign in _suspects(theirs, ours):
        own = theirs.values[nodes[0]]
        groups = [nodes, *([node] for node in nodes if len(nodes) > 1)]
        for (needed, value), group in itertools.product(offers, groups):
            if kind_of(value) is kind_of(own) and not identical(own, value):
                adds_digits = same(own, value) and own * value > 0
                is_typed = isinstance(group[0], ast.Constant) and is_foreign
                changes_count = is_typed and type(own) is type(value) is int
                changes = dict.fromkeys(group, _tamed(value))
                yield Repair(group[0], needed, changes, is_foreign, adds_digits, changes_count)
        if isinstance(part := nodes[0], ast.Attribute):
            for name in _other_attributes(part, theirs, ours):
                other = ast.Attribute(part.value, name, ast.Load())
                yield Repair(part, other, dict.fromkeys(nodes, other), is_foreign=False)


def _suspects(theirs: Working, ours: Working) -> list[tuple[list[ast.AST], bool]]:
    """Each part, with every place where it stands, and whether it is foreign to the solution."""
    places: dict[str, list[ast.AST]] = {}
    calls = (node for node in theirs.nodes if isinstance(node, ast.Call) and node.args)
    decimals = {call.args[-1] for call in calls if ast.unparse(call.func).endswith("round")}
    for node, value in theirs.values.items():  # a part comes before any that is made from it
        is_own_name = isinstance(node, ast.Name) and node.id in theirs.made
        if kind_of(value) and not is_own_name and node not in decimals:
            places.setdefault(ast.dump(node), []).append(node)
    suspects = [(nodes, not ours.holds(theirs.values[nodes[0]])) for nodes in places.values()]
    lone = ast.Name | ast.Constant
    return sorted(suspects, key=lambda each: (not isinstance(each[0][0], lone), not each[1]))


def _offers(ours: Working) -> list[tuple[ast.AST, Any]]:
    """The solution's values short of the answer, and the names within its formulas."""
    first = {id(value): (node, value) for node, value in reversed(ours.values.items())}
    values = [each for each in reversed(first.values()) if not same(each[1], ours.answer)]
    words = re.findall(r"\w+", " ".join(value for _, value in values if is_text(value)))
    return [*values, *((ast.Constant(word), word) for word in dict.fromkeys(words))]


def _other_attributes(part: ast.Attribute, theirs: Working, ours: Working) -> list[str]:
    """The attributes that the solution takes, and those whose names are like this one's."""
    alike = difflib.get_close_matches(part.attr, dir(theirs.values[part.value]), cutoff=0.8)
    return [*alike, *(node.attr for node in ours.nodes if isinstance(node, ast.Attribute))]


def _tamed(value: Any) -> Any:
    return np.float64(value) if is_number(value) and abs(value) > LARGEST_INTEGER else value
