"""Plans as TOML files: the stock ones, an instructor's own, and the copy in a class folder."""

import json
import tempfile
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import date, datetime, time
from difflib import get_close_matches
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from course.answers import Choice

from . import bank
from .forms import LETTERS
from .own_questions import files_named_in, load_tasks, task_fault
from .plan import Entry, Plan, from_bank, with_samples
from .problems import problem
from .tasks import Task, fill

if TYPE_CHECKING:
    from .own_data import OwnData

__all__ = ["Plan", "homeworks", "open_plan", "plan_files", "read_plan", "stock_plan", "stock_text"]

STOCK = Path(__file__).with_name("stock")
# What a class folder calls its copies.
PLAN, PYTHON, DATA = "plan.toml", "questions.py", "data.packed"
MOST_QUESTIONS = 100
MOST_POINTS = 1000
MOST_FILE_BYTES = 10_000_000
MOST_PACKED_BYTES = 1_000_000
FEWEST_ROWS = 5  # in a sample, and left out of it
TRIAL_STUDENTS = 10

# Each key that a part of a plan may have: its types, and what to say that it must be.
Keys = Mapping[str, tuple[tuple[type, ...], str]]
TEXT = (str,), "text in quotes"
WHOLE = (int,), "a whole number, with no quotes"
TEXTS = (list,), 'a list of texts, such as ["one", "two"]'
POINTS = (int, float), "a number, with no quotes"
PLAN_KEYS: Keys = {
    "number": WHOLE,
    "title": TEXT,
    "due": ((date, datetime), "a date with no quotes, such as 2030-02-15 or 2030-02-15 17:00:00"),
    "python": TEXT,
    "data": ((dict,), "a section headed [data]"),
    "question": ((list,), "a section for each question, headed [[question]]"),
}
BANK_KEYS: Keys = {"use": TEXT, "points": POINTS}
OWN_KEYS: Keys = {
    "title": TEXT,
    "lesson": WHOLE,
    "prompt": TEXT,
    "points": POINTS,
    "form": TEXT,
    "guide": TEXT,
    "right": TEXT,
    "wrong": TEXTS,
}
DATA_KEYS: Keys = {
    "file": TEXT,
    "rows": WHOLE,
    "x": TEXT,
    "y": TEXT,
    "columns": TEXTS,
    "story": TEXT,
    "read": ((dict,), 'options for read_table, such as { decimal = "," }'),
}


def homeworks() -> list[int]:
    """The numbers of the stock homeworks."""
    return sorted(int(path.stem.removeprefix("homework")) for path in STOCK.glob("homework*.toml"))


def stock_text(number: int) -> str:
    """A stock homework's plan, for an instructor to edit."""
    if number not in homeworks():
        raise ValueError(f"There is no homework {number!r}. They run from 1 to {homeworks()[-1]}.")
    return (STOCK / f"homework{number}.toml").read_text(encoding="utf-8")


def stock_plan(number: int, questions: Path | None = None) -> Plan:
    """A stock homework, followed by the instructor's own questions from a Python file."""
    if questions is None:
        return _stock_plan(number)
    text = stock_text(number).replace("\ntitle = ", f'\npython = "{PYTHON}"\ntitle = ', 1)
    return _tried(_plan(text.encode(), _parse(text.encode()), questions, None))


@cache
def _stock_plan(number: int) -> Plan:
    content = stock_text(number).encode()
    return _plan(content, _parse(content), None, None)


def read_plan(path: Path) -> Plan:
    """An instructor's plan. The files that it names are looked for from its own folder."""
    try:
        content = _content(path)
        settings = _parse(content)
        python = path.parent / settings["python"] if "python" in settings else None
        if "data" not in settings:
            return _tried(_plan(content, settings, python, None))
        data, source = _read_data(settings, path.parent)
        plan = _tried(_plan(content, settings, python, data))
        return replace(plan, files={f"original/{source.name}": _content(source), **plan.files})
    except ValueError as fault:
        raise ValueError(f"{path}: {fault}") from fault


def open_plan(folder: Path) -> Plan:
    """The plan whose `plan_files` were written into this folder."""
    try:
        content = _content(folder / PLAN)
        settings = _parse(content)
        data = _unpack(_content(folder / DATA)) if "data" in settings else None
        return _plan(content, settings, folder / PYTHON if "python" in settings else None, data)
    except ValueError as fault:
        raise ValueError(f"{folder / PLAN}: {fault}") from fault


def plan_files(plan: Plan) -> dict[str, bytes]:
    """What to write into a folder for `open_plan`, by name. The copy has been seen to work."""
    if plan.folder:
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch, "class", "plan")
            for name, content in plan.files.items():
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                (folder / name).write_bytes(content)
            try:
                problem(open_plan(folder), "trial", "trial")
            except ValueError as fault:
                raise ValueError(
                    "Your Python questions would not work in the class folder. Keep each file "
                    "that they read in or below their own folder, and write its name out whole, "
                    f'as in "rates.csv". ({_root_cause(fault)})'
                ) from fault
    return dict(plan.files)


def _root_cause(fault: BaseException) -> BaseException:
    return _root_cause(fault.__cause__) if fault.__cause__ else fault


def _content(path: Path) -> bytes:
    try:
        if path.stat().st_size > MOST_FILE_BYTES:
            raise ValueError(f"{path.name} is over the limit of {MOST_FILE_BYTES // 10**6} MB.")
        return path.read_bytes()
    except OSError as fault:
        raise ValueError(f"{path} cannot be read: {fault.strerror}.") from None


def _parse(content: bytes) -> dict[str, Any]:
    try:
        settings = tomllib.loads(content.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise ValueError("It is not UTF-8 text. Save it again as UTF-8.") from None
    except tomllib.TOMLDecodeError as fault:
        raise ValueError(
            f"It is not valid TOML: {fault}. Text goes between straight quotes, and between "
            "'single' ones if it holds a backslash."
        ) from None
    _check(settings, PLAN_KEYS, ["number", "title"], "The plan")
    if not 1 <= settings["number"] <= 999:
        raise ValueError("`number` must be from 1 to 999.")
    return settings


def _check(part: Mapping[str, Any], keys: Keys, needed: Sequence[str], where: str) -> None:
    """Refuse a key that is unknown, missing, empty or of the wrong type."""
    for name, value in part.items():
        if name not in keys:
            raise ValueError(f"{where} cannot have `{name}`. {_advice_on(name, keys)}")
        types, wanted = keys[name]
        inner = dict if name == "question" else str
        is_mixed = isinstance(value, list) and not all(isinstance(each, inner) for each in value)
        if type(value) not in types or is_mixed:
            raise ValueError(f"{where} has the wrong kind of `{name}`. It must be {wanted}.")
    for name in needed:
        if not str(part.get(name, "")).strip():
            raise ValueError(f"{where} needs `{name}`: {keys[name][1]}.")


def _advice_on(name: str, keys: Keys) -> str:
    if name in PLAN_KEYS and name not in OWN_KEYS:
        return "Move it above the first [section]."
    close = get_close_matches(name.lower(), keys, 1)
    return f"Did you mean `{close[0]}`?" if close else f"Its keys are {', '.join(keys)}."


def _plan(
    content: bytes, settings: Mapping[str, Any], python: Path | None, data: "OwnData | None"
) -> Plan:
    listed = settings.get("question", [])
    if len(listed) > MOST_QUESTIONS:
        raise ValueError(f"A homework has at most {MOST_QUESTIONS} questions.")
    entries = [_entry(f"q{place}", part) for place, part in enumerate(listed, 1)]
    files = {PLAN: content}
    if data:
        files[DATA] = data.packed.encode()
    if python:
        entries += [Entry(task.id, task.points, task) for task in load_tasks(python)]
        files = {name: _content(path) for name, path in files_named_in(python).items()} | files
        files[PYTHON] = _content(python)
    if not entries:
        raise ValueError("It has no questions. Give each a section headed [[question]].")
    for place, entry in enumerate(entries):
        _check_place(entry, entries[:place], data)
    due = settings.get("due")
    return Plan(
        number=settings["number"],
        title=" ".join(settings["title"].split()),
        due=datetime.combine(due, time(23, 59, 59)) if type(due) is date else due,
        tasks=with_samples(entries, has_data=bool(data)),
        data=data,
        folder=python.absolute().parent if python else None,
        files=files,
    )


def _entry(question_id: str, part: Mapping[str, Any]) -> Entry:
    where = f"Question {question_id}"
    is_own = "use" not in part and not set(part).isdisjoint(set(OWN_KEYS) - set(BANK_KEYS))
    if is_own:
        _check(part, OWN_KEYS, ["title", "lesson", "prompt"], where)
    else:
        _check(part, BANK_KEYS, ["use"], where)
    if not 0 < part.get("points", 1) <= MOST_POINTS:
        raise ValueError(f"{where} must be worth more than 0 points, and at most {MOST_POINTS:,}.")
    if not is_own:
        return from_bank(question_id, part["use"].strip(), part.get("points"))
    task = _own_task(question_id, part, where)
    if fault := task_fault(task):
        raise ValueError(f"{where} {fault}.")
    return Entry(question_id, task.points, task)


def _own_task(question_id: str, part: Mapping[str, Any], where: str) -> Task:
    """A written answer, a plot, or a choice whose right option is the same for everyone."""
    fields = {name: value for name, value in part.items() if name not in ("right", "wrong")}
    if fields == part:
        if part.get("form", "text") not in ("text", "plot"):
            raise ValueError(
                f'{where} can have form = "text" or "plot", or else `right` and `wrong` options. '
                "One that is worked out from the data needs a key in a Python file."
            )
        return Task(id=question_id, **{"form": "text", **fields})
    options = [part.get("right", ""), *part.get("wrong", [])]
    if not all(options) or not 2 <= len(set(options)) == len(options) <= len(LETTERS):
        raise ValueError(
            f"{where} needs a `right` option and 1 to {len(LETTERS) - 1} `wrong`, all different."
        )
    # The hand-out holds the options, so their order must not tell which is the right one.
    letters = dict(zip(sorted(options), LETTERS))
    wrong = {letters[text]: f"“{text}” is not right." for text in part["wrong"]}
    key = Choice(letters[part["right"]], **wrong)
    fields |= {"form": "letter", "options": sorted(options), "key": lambda _: key}
    return Task(id=question_id, **fields)


def _check_place(entry: Entry, before: Sequence[Entry], data: "OwnData | None") -> None:
    """Refuse a question that cannot stand where it does."""
    task, ids = entry.source, [each.id for each in before]
    if entry.id in ids:
        raise ValueError(f"The homework already has a question {entry.id}. Give yours another id.")
    if not isinstance(task, Task):
        return
    if not entry.name:
        if any(set(route.earlier) - set(ids) for route in task.follows):
            raise ValueError(f"Question {entry.id} can follow only from questions before it.")
        return
    where, names = f"Question {entry.id}, {entry.name},", [each.name for each in before]
    if entry.name in names:
        raise ValueError(f"{where} is asked twice.")
    if entry.sample == bank.OWN_DATA and not (data and data.x):
        raise ValueError(f"{where} needs a [data] section that names `x` and `y`.")
    for fellow in bank.tasks_of(entry.sample):
        name = f"{entry.sample}/{fellow.name}"
        if fellow.id == task.after and name not in names:
            raise ValueError(f"{where} builds on {name}. Put that somewhere before it.")


def _tried(plan: Plan) -> Plan:
    """The plan, once it has made a few students' problems: a fault shows now, and not in class."""
    for student in range(TRIAL_STUDENTS):
        problem(plan, "trial", f"trial {student}")
    if plan.data:
        fill(plan.data.story, plan.data.study.sample("trial", "trial").choices)
    return plan


def _unpack(content: bytes) -> "OwnData":
    from .own_data import OwnData

    return OwnData.unpack(content.decode())


def _read_data(settings: Mapping[str, Any], folder: Path) -> tuple["OwnData", Path]:
    """The complete rows of the columns that the plan names, and the file that they came from."""
    from helpers import RegressionError, read_table

    from .own_data import OwnData

    part = settings["data"]
    _check(part, DATA_KEYS, ["file", "rows"], "[data]")
    pair = [part[name] for name in ("x", "y") if name in part]
    if len(pair) == 1 or len(set(pair)) < len(pair):
        raise ValueError("[data] needs `x` and `y` to name two columns, or else neither.")
    source = folder / part["file"]
    _content(source)
    try:
        table = read_table(source, **part.get("read", {}))
    except (RegressionError, TypeError) as fault:
        raise ValueError(
            f'{fault} In a plan such options go under [data], as in read = {{ decimal = "," }}.'
        ) from fault
    names = list(dict.fromkeys([*pair, *part.get("columns", [])]))
    if not names:
        raise ValueError("[data] needs `x` and `y`, or `columns`: students see only those.")
    for name in names:
        if name not in table:
            raise ValueError(f"{source.name} has no column {name!r}. It has {', '.join(table)}.")
        if name in pair and table[name].dtype.kind not in "iuf":
            raise ValueError(f"The column {name!r} of {source.name} must hold only numbers.")
    table = table[names].replace([float("inf"), -float("inf")], float("nan")).dropna()
    if not FEWEST_ROWS <= part["rows"] <= len(table) - FEWEST_ROWS:
        raise ValueError(
            f"[data] asks for {part['rows']} of the {len(table):,} complete rows of {source.name}. "
            f"A sample needs {FEWEST_ROWS} rows, and must leave out {FEWEST_ROWS}."
        )
    data = OwnData(
        columns=json.loads(json.dumps(table.to_dict("list"), default=str)),
        rows=part["rows"],
        x=part.get("x", ""),
        y=part.get("y", ""),
        story=part.get("story", "You have a sample of {{n}} rows from your instructor's data."),
        seed=f"data {settings['number']}",
    )
    if len(data.packed) > MOST_PACKED_BYTES:
        raise ValueError(
            f"The data would add over {MOST_PACKED_BYTES // 10**6} MB to the hand-out, which "
            "carries them. Keep fewer rows or columns."
        )
    return data, source
