"""An instructor's own questions, from a Python file."""

import ast
import contextlib
import re
import runpy
from pathlib import Path

from course.lessons import lesson_paths

from .forms import FORMS, LETTERS
from .tasks import QUESTION_ID, Task


def load_tasks(path: Path) -> list[Task]:
    """The list `QUESTIONS` in a Python file, which is run in its own folder."""
    whole = path.absolute()
    try:
        with contextlib.chdir(whole.parent):
            found = runpy.run_path(str(whole)).get("QUESTIONS")
    except Exception as error:
        lost = isinstance(error, FileNotFoundError) and whole.exists()
        advice = ". A path in it starts from its own folder." if lost else ""
        raise ValueError(
            f"{path} could not be run: {type(error).__name__}: {error}{advice}"
        ) from error
    if not isinstance(found, list | tuple) or not all(isinstance(task, Task) for task in found):
        raise ValueError(f"{path} must define QUESTIONS, a list of Task(...).")
    for task in found:
        if fault := task_fault(task):
            raise ValueError(f"{path}: question {task.id!r} {fault}.")
    return list(found)


def files_named_in(path: Path) -> dict[str, Path]:
    """The files in or below a Python file's folder that its code names, by their paths from it."""
    texts = (
        node.value
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.Constant) and isinstance(node.value, str)
    )
    found = {}
    for named in map(Path, texts):
        with contextlib.suppress(OSError, ValueError):  # most texts are not even possible names
            if not named.anchor and ".." not in named.parts and (path.parent / named).is_file():
                found[named.as_posix()] = path.parent / named
    return found


def task_fault(task: Task) -> str | None:
    """What a question lacks, as the end of a sentence."""
    if not re.fullmatch(QUESTION_ID, str(task.id)):
        return 'needs an id such as "q11"'
    if task.form not in FORMS:
        return f"needs one of the forms {', '.join(FORMS)}"
    if (task.kind == "auto") != callable(task.key):
        return "needs a key function if it is marked automatically, and none otherwise"
    if (task.form == "letter") != (2 <= len(task.options) <= len(LETTERS)):
        return f'needs form="letter" and 2 to {len(LETTERS)} options, or neither'
    if not task.variable.isidentifier():
        return "needs a Python name as its variable"
    if not task.points > 0:
        return "must be worth more than 0 points"
    if task.lesson not in lesson_paths():
        return "needs the number of one of the lessons"
    return None
