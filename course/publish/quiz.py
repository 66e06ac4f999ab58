"""The questions of a quiz, drawn and made into HTML for a learning management system."""

import hashlib
import os
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from html import escape
from multiprocessing import get_context
from pathlib import Path

from course.cards.markup import to_html
from course.marking.progress import progress
from course.questions import bank
from course.questions.forms import LETTERS
from course.questions.kind import PICTURE_DPI, Item, Kind
from course.questions.printing import t_table

from . import canvas, moodle
from .groups import Answer, Group, Question
from .versions import draw_versions, marks, slip_share

QUESTIONS_A_PROCESS = 400  # fewer are drawn in less time than a process takes to start
MOST_PROCESSES = 4
HOW_TO_ANSWER = "Give a number alone, to at least three significant digits if it is not whole."


@dataclass(frozen=True)
class System:
    """What differs between Moodle and Canvas."""

    name: str
    package: Callable[[Sequence[Group], str], bytes]
    pictures: str  # what comes before a picture's name in its URL
    margin: Callable[[float], float]
    can_mark: Callable[[Item], bool]


SYSTEMS = {
    ".xml": System("Moodle", moodle.package, moodle.PICTURES, moodle.margin, moodle.can_mark),
    ".zip": System("Canvas", canvas.package, canvas.PICTURES, canvas.margin, canvas.can_mark),
}


def system_for(path: Path) -> System:
    if path.suffix.lower() not in SYSTEMS:
        raise ValueError(
            f"Cannot tell what to write from the name '{path.name}'. "
            "End it in .xml for Moodle, or .zip for Canvas."
        )
    return SYSTEMS[path.suffix.lower()]


def draw_groups(kinds: Sequence[Kind], versions: int, seed: str, system: System) -> list[Group]:
    """The versions of each kind that the system can mark. Painting the pictures takes longest."""
    draw = partial(_group, versions=versions, seed=seed, system=system)
    names = [kind.name for kind in kinds]
    shares = len(kinds) * versions // QUESTIONS_A_PROCESS
    processes = min(shares, MOST_PROCESSES, os.cpu_count() or 1)
    if processes < 2:
        groups = list(progress(map(draw, names), "Drawing", "kind", len(names)))
    else:
        with ProcessPoolExecutor(processes, get_context("spawn")) as pool:
            groups = list(progress(pool.map(draw, names), "Drawing", "kind", len(names)))
    return [group for group in groups if group.questions]


def _group(name: str, versions: int, seed: str, system: System) -> Group:
    kind = bank.find(name)
    assert isinstance(kind, Kind)
    # Canvas takes a familiar identifier for a question that it has, and would replace it.
    ident = "g" + hashlib.sha256(f"{seed} {name}".encode()).hexdigest()[:16]
    items = draw_versions(kind, versions, "quiz", seed, suits=system.can_mark)
    questions = [
        _question(item, f"{ident}v{number}", system) for number, item in enumerate(items, start=1)
    ]
    return Group(ident, name, kind.title, kind.lesson, marks(kind), questions)


def _question(item: Item, ident: str, system: System) -> Question:
    parts, pictures = [_html(item.setting)], {}
    if item.picture:
        pictures[f"{ident}.png"] = item.picture.png()
        width = round(item.picture.inches[0] * PICTURE_DPI)
        parts.append(
            f'<p><img src="{system.pictures}{ident}.png" alt="{escape(item.picture.alt)}" '
            f'width="{width}" style="max-width:100%"></p>'
        )
    if item.t_rows:
        parts.append(_html(t_table(item.t_rows)))
    parts.append(_html(item.question))
    if not item.options:
        parts.append(_html(f"*{HOW_TO_ANSWER}*"))
    return Question(
        ident=ident,
        text="\n".join(parts),
        pictures=pictures,
        is_choice=bool(item.options),
        answers=_answers(item, system),
        working=_html(item.working),
    )


def _answers(item: Item, system: System) -> list[Answer]:
    """The options in their order, or else the right number and then each slip's."""
    feedback = {slip.value: _html(str(slip.diagnosis)) for slip in item.slips}
    if item.options:
        return [
            Answer(_html(option), int(letter == item.key.value), feedback.get(letter, ""))
            for letter, option in zip(LETTERS, item.options)
        ]
    value = item.key.value
    return [
        Answer(item.answer, 1, "", value, system.margin(value)),
        *(
            Answer(slip.shown, slip_share(item), feedback[slip.value], wrong, system.margin(wrong))
            for slip, wrong in zip(item.slips, item.key.mistakes.values())
        ),
    ]


def _html(text: str) -> str:
    # Neither system lets a question bring a style sheet, and both typeset LaTeX with MathJax.
    html = to_html(text, _for_mathjax)
    html = html.replace("<table>", '<table style="border-collapse:collapse;margin:0.8em 0">')
    return html.replace(
        'style="text-align:', 'style="border:1px solid #aaa;padding:4px 10px;text-align:'
    )


def _for_mathjax(latex: str, display: bool) -> str:
    return f"$${escape(latex)}$$" if display else rf"\({escape(latex)}\)"
