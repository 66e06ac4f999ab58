"""Every question, by name: a kind, as `slope_from_totals`, or a study's, as `penguins/slope`."""

import pkgutil
from collections.abc import Iterable
from difflib import get_close_matches
from functools import cache
from importlib import import_module

from . import kinds as kinds_package
from . import studies as studies_package
from .kind import Kind
from .tasks import Study, Task

OWN_DATA = "data"  # the study that a plan's own data file makes


def lessons() -> list[int]:
    """The lessons that have kinds."""
    names = (module.name for module in pkgutil.iter_modules(kinds_package.__path__))
    return sorted(int(name.removeprefix("lesson")) for name in names if name.startswith("lesson"))


def kinds(chosen: Iterable[int] | None = None) -> list[Kind]:
    """The kinds of these lessons, or of all, in the order in which they are taught."""
    wanted = set(lessons()) if chosen is None else set(chosen)
    return [kind for lesson in lessons() if lesson in wanted for kind in _kinds_of(lesson)]


@cache
def _kinds_of(lesson: int) -> list[Kind]:
    module = import_module(f"{kinds_package.__name__}.lesson{lesson:02}")
    return [value for value in vars(module).values() if isinstance(value, Kind)]


def study_names() -> list[str]:
    """The studies of the course's own data sets."""
    names = (module.name for module in pkgutil.iter_modules(studies_package.__path__))
    return [name for name in names if name != "common"]


def study(name: str) -> Study:
    return import_module(f"{studies_package.__name__}.{name}").STUDY


def tasks_of(name: str) -> list[Task]:
    """A study's questions, in their order."""
    if name == OWN_DATA:
        return import_module(".own_data", __package__).TASKS
    return list(study(name).tasks) if name in study_names() else []


def find(name: str) -> Kind | Task:
    """The question with this name."""
    study_name, slash, own_name = name.rpartition("/")
    found: Iterable[Kind | Task] = tasks_of(study_name) if slash else kinds()
    for question in found:
        if question.name == own_name:
            return question
    close = get_close_matches(name, everything(), 1)
    advice = f"Did you mean {close[0]!r}? " if close else ""
    raise ValueError(
        f"The bank has no question {name!r}. {advice}`course homework plan --list` names them all."
    )


def everything() -> dict[str, Kind | Task]:
    """Every question, by the name that a plan uses for it."""
    studies = sorted(study_names(), key=lambda name: study(name).tasks[0].lesson)
    named: dict[str, Kind | Task] = {
        f"{name}/{task.name}": task for name in [*studies, OWN_DATA] for task in tasks_of(name)
    }
    return named | {kind.name: kind for kind in kinds()}


def listing() -> str:
    """A line for every question: its name, its lesson, the form of its answer and its title."""
    rows = [(name, q.lesson, q.form, q.title) for name, q in everything().items()]
    width = max(len(name) for name, *_ in rows)
    return "\n".join(
        f"{name:{width}}  {lesson:>6}  {form:10}  {title}"
        for name, lesson, form, title in [("name", "lesson", "answer", "title"), *rows]
    )
