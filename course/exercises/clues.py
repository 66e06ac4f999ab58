"""When no known slip gives the student's number, what their own code shows."""

import ast
import re
from collections.abc import Mapping
from types import ModuleType
from typing import Any

from .guard import listed
from .place import CHECK, Place


def clue(code: str, solution: str, place: Place, lesson: Mapping[str, Any]) -> str:
    """How the ingredients of the student's cell differ from those of the solution, if they do."""
    try:
        theirs, ours = ast.parse(CHECK.sub("", code)), ast.parse(solution)
    except SyntaxError:  # a cell may hold IPython's own commands
        return ""
    borrowed = [
        name
        for name in sorted((_inputs(theirs) - _inputs(ours)) & place.names)
        if not callable(lesson.get(name)) and not isinstance(lesson.get(name), ModuleType)
    ]
    if borrowed:
        return (
            f"Your cell takes {listed(borrowed)} from the cells above, and the solution does not. "
            "A name from the worked example still holds that example's rows and numbers."
        )
    shows_working = any(isinstance(node, ast.BinOp | ast.Call) for node in ast.walk(theirs))
    question = place.question.partition("**")[2].partition("**")[2]  # without its own number
    unused = sorted((_typed(ours) & _words(question)) - _typed(theirs) - {"1", "2"})
    if shows_working and len(unused) == 1:  # with more, the student probably took another route
        return f"Your working makes no use of {listed(unused)}, which the question gives."
    return ""


def _inputs(code: ast.Module) -> set[str]:
    """The names that code reads before it has given them a value."""
    read, made = set[str](), set[str]()
    for step in code.body:
        names = [node for node in ast.walk(step) if isinstance(node, ast.Name)]
        stored = {name.id for name in names if isinstance(name.ctx, ast.Store)}
        arguments = {node.arg for node in ast.walk(step) if isinstance(node, ast.arg)}
        read |= {name.id for name in names} - made - stored - arguments
        made |= stored
    return read


def _typed(code: ast.Module) -> set[str]:
    """The numbers, and the words within quotes, that code holds."""
    steps = [step for step in code.body if not isinstance(step, ast.Expr)]
    constants = [n for step in steps for n in ast.walk(step) if isinstance(n, ast.Constant)]
    return _words(" ".join(str(constant.value) for constant in constants))


def _words(text: str) -> set[str]:
    found = re.findall(r"\d+(?:\.\d+)?|\w+", re.sub(r"(?<=\d),(?=\d{3})", "", text))
    return {f"{float(word):.10g}" if word[0].isdecimal() else word for word in found}
