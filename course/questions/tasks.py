"""Questions about a sample of real data, before they are made personal."""

import hashlib
import json
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

import numpy as np
import pandas as pd

from course.answers import Key
from course.answers.numbers import Vector

from .draw import MOST_DRAWS, Draw, same_id

Marking = Literal["auto", "plot", "written"]
QUESTION_ID = r"q\d{1,3}"
FIELD = re.compile(r"\{\{(\w+)\}\}")


class Variant:
    """One student's sample, and the choices that their questions are filled in with."""

    def __init__(self, data: pd.DataFrame, **choices: Any) -> None:
        self.data = data
        self.choices = {"n": len(data), **choices}
        self._columns: dict[str, Vector] = {}

    def __getitem__(self, name: str) -> Any:
        return self.choices[name]

    def column(self, name: str) -> Vector:
        """The numbers in a column, given by its name or by the choice that holds its name."""
        if name not in self._columns:
            chosen = self.choices.get(name)
            column = chosen if isinstance(chosen, str) else name
            self._columns[name] = self.data[column].to_numpy(dtype=float)
        return self._columns[name]

    def columns(self, names: Sequence[str]) -> Vector:
        """Several columns, side by side."""
        return np.column_stack([self.column(name) for name in names])

    @property
    def x(self) -> Vector:
        return self.column("x")

    @property
    def y(self) -> Vector:
        return self.column("y")

    @cached_property
    def digest(self) -> str:
        """A short text that differs between any two variants."""
        # Six digits, because CSV readers can differ in the last one.
        cells = [
            f"{cell:.6g}" if isinstance(cell, float) else cell
            for cell in self.data.to_numpy(dtype=object).ravel()
        ]
        return hashlib.sha256(json.dumps([self.choices, cells]).encode()).hexdigest()[:12]


@dataclass(frozen=True)
class Follows:
    """How an answer is worked out from earlier ones: `value(variant, *earlier_answers)`."""

    earlier: Sequence[str]
    value: Callable[..., Any]


@dataclass(frozen=True, kw_only=True)
class Task:
    """A question as it is written. `{{x}}` in any of its texts stands for the choice `x`.

    `solution` is code that leaves the answer in `variable`. `options` are lettered a, b, c for
    the key and shuffled for each student; in `solution`, `{{a}}` is the letter that a gets.
    `example` writes a full answer to a written question.

    In a study, `name` is what a plan calls the question, and `after` is the id of one that its
    words lean on. A plan numbers its questions afresh, and `{{q1}}` is the number that q1 gets.
    """

    id: str
    title: str
    lesson: int
    prompt: str
    form: str = "number"
    points: float = 2
    variable: str = "answer"
    key: Callable[[Variant], Key] | None = None
    options: Sequence[str] = ()
    follows: Sequence[Follows] = ()
    solution: str = ""
    guide: str = ""
    example: Callable[[Variant], str] | None = None
    name: str = ""
    after: str = ""

    @property
    def kind(self) -> Marking:
        return "plot" if self.form == "plot" else "written" if self.form == "text" else "auto"


@dataclass(frozen=True, kw_only=True)
class Study:
    """A way to draw a sample, and the questions about it.

    `draw` returns None for a variant that would not be well posed. A change to it or to `seed`
    gives students other data, and classes that are under way could no longer be marked.
    """

    seed: int | str
    story: str
    draw: Callable[[Draw], Variant | None]
    tasks: Sequence[Task] = field(repr=False)

    def sample(self, class_code: str, student_id: str) -> Variant:
        """The first well-posed variant in this student's stream of draws."""
        dice = Draw(self.seed, class_code, same_id(student_id))
        for _ in range(MOST_DRAWS):
            if variant := self.draw(dice):
                return variant
        raise ValueError(f"None of {MOST_DRAWS:,} samples of the data makes a fair problem.")


def fill(template: str, choices: Mapping[str, Any]) -> str:
    """The text with each `{{name}}` replaced by that choice."""
    for name in FIELD.findall(template):
        if name not in choices:
            raise ValueError(
                f"A question uses {{{{{name}}}}}, but the choices are {', '.join(choices)}."
            )
    return FIELD.sub(lambda found: str(choices[found[1]]), template)
