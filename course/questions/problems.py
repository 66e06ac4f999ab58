"""One student's problem: their samples, their questions and the keys."""

import ast
import contextlib
import hashlib
import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from inspect import cleandoc
from typing import Any

import numpy as np
import pandas as pd

from course.answers import Choice, FormError, Key, Names, Number

from .draw import Draw, same_id
from .forms import FORMS, LETTERS
from .kind import Item, Kind, Picture, lettered
from .plan import Entry, Plan
from .tasks import Follows, Marking, Task, Variant, fill

# A line of a marker's guide that begins with its points, and the lines that continue it.
RUBRIC_LINE = re.compile(r"^- (\d+(?:\.\d+)?): (.*(?:\n +\S.*)*)", re.MULTILINE)


@dataclass(frozen=True, kw_only=True)
class Question:
    """A question as one student meets it. `guide` and `solution` hold that student's answers."""

    id: str
    title: str
    kind: Marking
    points: float
    lesson: int
    prompt: str
    key: Key | None
    guide: str
    solution: str
    variant: Variant
    follows: Sequence[Follows] = ()
    letters: dict[str, str] = field(default_factory=dict)
    rubric: Sequence[tuple[float, str]] = ()
    example: str = ""
    picture: Picture | None = None


@dataclass(frozen=True)
class Problem:
    """All that is needed to mark one student's homework. `variant` is its first sample."""

    homework: int
    student_id: str
    variant: Variant
    digest: str
    questions: list[Question]

    @property
    def data(self) -> pd.DataFrame:
        return self.variant.data


@dataclass(frozen=True)
class Deal:
    """What a student is dealt: a sample for each study, and an item for each kind."""

    samples: dict[str, Variant]
    items: dict[str, Item]

    @property
    def digest(self) -> str:
        """A short text that changes with the student's figures, and not with the wording."""
        samples = [variant.digest for variant in self.samples.values()]
        if len(samples) == 1 and not self.items:
            return samples[0]
        figures = [re.findall(r"\d+", item.setting) for item in self.items.values()]
        return hashlib.sha256(json.dumps([samples, figures]).encode()).hexdigest()[:12]


def deal(plan: Plan, class_code: str, student_id: str) -> Deal:
    """All that the student's ID decides."""
    seed = plan.number, class_code, same_id(student_id)
    samples = {name: plan.study(name).sample(class_code, student_id) for name in plan.samples}
    # With no sample, something must still shuffle the options differently for each student.
    samples = samples or {"": Variant(pd.DataFrame(), draw=Draw(*seed).below(10**9))}
    items = {e.id: e.source.pose(*seed, e.id) for e in plan.tasks if isinstance(e.source, Kind)}
    return Deal(samples, items)


def problem(plan: Plan, class_code: str, student_id: str) -> Problem:
    """The problem that this student of this class is set."""
    dealt = deal(plan, class_code, student_id)
    first = next(iter(dealt.samples.values()))
    questions = []
    for entry in plan.tasks:
        if isinstance(entry.source, Kind):
            questions.append(_pose_item(entry, dealt.items[entry.id], first))
        elif entry.name:
            questions.append(_pose_stock(plan, entry, entry.source, dealt.samples[entry.sample]))
        else:
            with contextlib.chdir(plan.folder) if plan.folder else contextlib.nullcontext():
                questions.append(_pose_own(entry, entry.source, dealt.samples[entry.sample]))
    return Problem(plan.number, student_id, first, dealt.digest, questions)


def personal_prompt(
    question: str, prompt: str, options: Sequence[str], variant: Variant, ids: Mapping[str, str]
) -> str:
    """The words of a question as this student reads them."""
    shown = dict(zip(_letters(question, options, variant).values(), options))
    listed = lettered([shown[letter] for letter in sorted(shown)])
    return fill(f"{cleandoc(prompt)}\n\n{listed}".strip(), {**variant.choices, **ids})


def _letters(question: str, options: Sequence[str], variant: Variant) -> dict[str, str]:
    """The letter that each option is shown with, by the letter that it was written with."""
    written = LETTERS[: len(options)]
    return dict(zip(written, Draw(variant.digest, question).some(written, len(written))))


def _pose_item(entry: Entry, item: Item, variant: Variant) -> Question:
    return Question(
        id=entry.id,
        title=entry.title,
        kind=entry.kind,
        points=entry.points,
        lesson=entry.lesson,
        prompt=item.markdown(picture=False),
        key=item.key,
        guide=item.working,
        solution=f"{entry.variable} = {item.key.value!r}",
        variant=variant,
        picture=item.picture,
    )


def _pose(entry: Entry, task: Task, variant: Variant, ids: Mapping[str, str]) -> Question:
    letters = _letters(task.id, task.options, variant)
    key = task.key(variant) if task.key else None
    if isinstance(key, Choice):
        key = Choice(letters[key.value], **{letters[to]: why for why, to in key.mistakes.items()})
    guide = _rescaled(fill(cleandoc(task.guide), {**variant.choices, **ids}), entry, task)
    rubric = [(float(worth), " ".join(text.split())) for worth, text in RUBRIC_LINE.findall(guide)]
    solution = _code(task, variant)
    example = task.example(variant) if task.example else ""
    if example:
        guide += f"\n\nA full answer for this student: {example}"
        solution = f'{task.variable} = """\n' + example.replace(". ", ".\n") + '\n"""'
    elif isinstance(key, Key) and not solution:
        plain = key.value if isinstance(key.value, str) else np.asarray(key.value).tolist()
        solution = f"{task.variable} = {plain!r}"
    return Question(
        id=entry.id,
        title=task.title,
        kind=task.kind,
        points=entry.points,
        lesson=task.lesson,
        prompt=personal_prompt(task.id, task.prompt, task.options, variant, ids),
        key=key,
        guide=guide,
        solution=solution,
        variant=variant,
        follows=task.follows,
        letters=letters,
        rubric=rubric,
        example=example,
    )


def _code(task: Task, variant: Variant) -> str:
    return fill(cleandoc(task.solution), variant.choices | _letters(task.id, task.options, variant))


def _rescaled(guide: str, entry: Entry, task: Task) -> str:
    """The guide, with its points in proportion to those that the plan gives."""
    if entry.points == task.points:
        return guide
    total = 0.0

    def rescale(line: re.Match[str]) -> str:
        # The running total is what is rounded, so that the lines still add up.
        nonlocal total
        before, total = total, total + float(line[1]) * entry.points / task.points
        return f"- {round(total, 2) - round(before, 2):.6g}: {line[2]}"

    return RUBRIC_LINE.sub(rescale, guide)


def _pose_stock(plan: Plan, entry: Entry, task: Task, variant: Variant) -> Question:
    """A study's question, which does without any of its fellows that the plan has left out."""
    ids = plan.ids_in(entry.sample)
    fellows = {each.id: each for each in plan.study(entry.sample).tasks}
    before = [each.id for each in plan.tasks[: plan.tasks.index(entry)]]
    asked = {own: here for own, here in ids.items() if here in before}
    question = _pose(entry, task, variant, ids)
    routes = [_renumbered(route, asked, fellows) for route in task.follows]
    earlier = list(fellows.values())[: list(fellows).index(task.id)]
    solution = _with_working(question.solution, earlier, _just_worked(plan, entry), variant)
    return replace(question, follows=[r for r in routes if r.earlier], solution=solution)


def _renumbered(route: Follows, asked: Mapping[str, str], fellows: Mapping[str, Task]) -> Follows:
    """The route from the questions that were asked, with right answers in place of the others."""

    def value(variant: Variant, *answers: Any) -> Any:
        given = iter(answers)
        starts = (next(given) if q in asked else _right(fellows[q], variant) for q in route.earlier)
        return route.value(variant, *starts)

    return Follows([asked[q] for q in route.earlier if q in asked], value)


def _right(task: Task, variant: Variant) -> Any:
    assert task.key
    return task.key(variant).value


def _just_worked(plan: Plan, entry: Entry) -> set[str]:
    """The study's questions that have been asked since the notebook last turned to its sample."""
    worked = set()
    for each in reversed(plan.tasks[: plan.tasks.index(entry)]):
        if each.sample not in ("", entry.sample):
            break
        if each.name and isinstance(each.source, Task):
            worked.add(each.source.id)
    return worked


def _with_working(code: str, earlier: Sequence[Task], worked: set[str], variant: Variant) -> str:
    """The code, below that of each earlier question whose names it needs and which has not run."""
    if all(task.id in worked for task in earlier):
        return code
    blocks = [code]
    _, needed = _names(code)
    for task in reversed(earlier):
        block = _code(task, variant)
        makes, needs = _names(block)
        if makes & needed:
            needed -= makes
            if task.id not in worked:
                blocks.insert(0, block)
                needed |= needs
    return "\n".join(blocks)


def _names(code: str) -> tuple[set[str], set[str]]:
    """The names that the code makes, and those that it needs from elsewhere."""
    names = [node for node in ast.walk(ast.parse(code)) if isinstance(node, ast.Name)]
    makes = {name.id for name in names if isinstance(name.ctx, ast.Store)}
    return makes, {name.id for name in names} - makes


def _pose_own(entry: Entry, task: Task, variant: Variant) -> Question:
    """An instructor's question, or a refusal that names it."""
    try:
        question = _pose(entry, task, variant, {})
    except Exception as error:
        raise ValueError(f"Question {task.id} failed: {type(error).__name__}: {error}") from error
    wanted = {"letter": Choice, "name": Names, "names": Names}.get(task.form, Number)
    if task.key and not isinstance(question.key, wanted):
        raise ValueError(f"The key of question {task.id} must return a {wanted.__name__}.")
    asked, read = FORMS[task.form]
    try:
        if question.key:
            read(question.key.value)
    except FormError as error:
        raise ValueError(f"The key of question {task.id} must hold {asked}. {error}") from error
    return question
