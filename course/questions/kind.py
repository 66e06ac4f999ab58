"""A kind of question: written once, and drawn from a seed as often as it is wanted."""

import base64
import io
import itertools
import math
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from numbers import Integral
from typing import TYPE_CHECKING, Any

from course.answers import Choice, Number
from course.answers.key import Diagnosis, Mistakes
from course.answers.rounding import ON_THE_WAY

from .draw import MOST_DRAWS, Draw
from .forms import LETTERS
from .printing import digits, t_table

if TYPE_CHECKING:
    from matplotlib.figure import Figure

PICTURE_INCHES = (5.2, 3.2)
PICTURE_DPI = 110

# Mathematics and code, which stay as they are, or else a hyphen that stands for a minus sign.
_MINUS = re.compile(r"(\$\$?[^$]+\$\$?|`[^`]*`)|(?<![\w)-])-(?=\d)")
_KEEPS_LINES = re.compile(r"\s*(\||- |1\. |```)")  # a table, a list or code


class IllPosed(Exception):
    """This draw would not make a fair question, so another is taken."""


def require(*conditions: object) -> None:
    """Draw again unless all of these hold."""
    if not all(conditions):
        raise IllPosed


@dataclass(frozen=True)
class Formula:
    """A line of an exam's formula sheet."""

    name: str
    latex: str


@dataclass(frozen=True)
class Picture:
    """A plot, painted only when it is wanted. `alt` says enough to answer without seeing it."""

    alt: str
    paint: Callable[["Figure"], object]
    inches: tuple[float, float] = PICTURE_INCHES

    def png(self, dpi: int = PICTURE_DPI) -> bytes:
        import matplotlib
        from matplotlib.figure import Figure

        from helpers.style import STYLE

        png = io.BytesIO()
        with matplotlib.rc_context(STYLE):
            figure = Figure(figsize=self.inches)
            self.paint(figure)
            figure.savefig(png, format="png", dpi=dpi)
        return png.getvalue()

    def markdown(self) -> str:
        """The picture as Markdown that needs no file."""
        return f"![{self.alt}](data:image/png;base64,{base64.b64encode(self.png()).decode()})"


@dataclass(frozen=True)
class Slip:
    """A wrong answer, as a number or a letter and as it is printed, and the turn that leads there.

    `str(diagnosis)` is what to tell the student. A classic one is a `Mistake`, which has a name.
    """

    value: float | str
    shown: str
    diagnosis: Diagnosis


@dataclass(frozen=True, kw_only=True)
class Item:
    """One draw of a kind. Its texts are Markdown, with `$mathematics$` and tables.

    `options` are in the order in which they are shown, lettered from a. `t_rows` are the degrees
    of freedom that a table of t must have.
    """

    setting: str
    question: str
    key: Number | Choice
    working: str
    options: Sequence[str] = ()
    picture: Picture | None = None
    t_rows: Sequence[int] = ()

    @property
    def form(self) -> str:
        return "letter" if self.options else "number"

    @property
    def answer(self) -> str:
        """The right answer as a key prints it."""
        return _shown(self.key.value)

    @property
    def slips(self) -> list[Slip]:
        return [Slip(value, _shown(value), why) for why, value in self.key.mistakes.items()]

    def markdown(self, *, picture: bool = True, t_values: bool = True) -> str:
        """All that the student reads. Without `picture`, its description stands in its place."""
        parts = [self.setting]
        if self.picture:
            parts.append(self.picture.markdown() if picture else f"*{self.picture.alt}*")
        if self.t_rows and t_values:
            parts.append(t_table(self.t_rows))
        parts += [self.question, lettered(self.options)]
        return "\n\n".join(filter(None, parts))


def lettered(options: Sequence[str]) -> str:
    """Options as a Markdown list."""
    return "\n".join(f"- **{letter}.** {option}" for letter, option in zip(LETTERS, options))


def tolerance(value: float) -> float:
    """How far from a value a fair answer may lie: three digits, and some rounding on the way.

    It is for systems that cannot call the key. No two of an item's values have ranges that meet.
    """
    if isinstance(value, int) or value == 0:
        return 0
    third_digit = 10.0 ** (math.floor(math.log10(abs(digits(value, 9)))) - 2)
    return third_digit / 2 + ON_THE_WAY * abs(value)


def calculation(
    *,
    setting: str,
    question: str,
    answer: float,
    slips: Mistakes,
    working: str,
    picture: Picture | None = None,
    t_rows: Sequence[int] = (),
) -> Item:
    """An item whose answer is one number. An `int` is a count, which must be met exactly."""
    plain = int if isinstance(answer, Integral) else float
    values = sorted(map(plain, [answer, *slips.values()]))
    require(*map(math.isfinite, values))
    for low, high in itertools.pairwise(values):
        # The margin keeps the last bits of a figure from deciding whether the draw is kept.
        require(high - low > 1.0001 * (tolerance(low) + tolerance(high)) + 1e-9)
    return Item(
        setting=_tidy(setting),
        question=_tidy(question),
        key=Number(plain(answer), {why: plain(value) for why, value in slips.items()}),
        working=_tidy(working),
        picture=picture,
        t_rows=tuple(t_rows),
    )


def choice(
    dice: Draw,
    *,
    setting: str,
    question: str,
    right: str,
    wrong: Mapping[str, Any],
    working: str,
    picture: Picture | None = None,
    t_rows: Sequence[int] = (),
) -> Item:
    """An item whose answer is one of several options. `wrong` says why each other is wrong."""
    require(right not in wrong)
    options = dice.some([right, *wrong], len(wrong) + 1)
    letters = dict(zip(options, LETTERS))
    return Item(
        setting=_tidy(setting),
        question=_tidy(question),
        key=Choice(letters[right], **{letters[o]: wrong[o] for o in options if o != right}),
        working=_tidy(working),
        options=tuple(map(_tidy, options)),
        picture=picture,
        t_rows=tuple(t_rows),
    )


@dataclass(frozen=True, kw_only=True)
class Kind:
    """A kind of question. Plans and students' histories know it by its `name`."""

    name: str
    title: str
    lesson: int
    facts: Sequence[int]
    minutes: int
    formulas: Sequence[Formula]
    write: Callable[[Draw], Item]

    def pose(self, *seed: str | int) -> Item:
        """The first well-posed item that the seed leads to."""
        dice = Draw(self.name, *seed)
        for _ in range(MOST_DRAWS):
            try:
                return self.write(dice)
            except IllPosed:
                continue
        raise ValueError(f"None of {MOST_DRAWS:,} draws of {self.name} makes a fair question.")

    @cached_property
    def form(self) -> str:
        """The form of its answer, which is the same for every draw."""
        return self.pose(0).form


def kind(
    title: str,
    *,
    lesson: int,
    facts: Sequence[int] = (),
    minutes: int,
    formulas: Sequence[Formula] = (),
) -> Callable[[Callable[[Draw], Item]], Kind]:
    """Make a kind of a function that writes one item. The function's name becomes the kind's."""

    def make(write: Callable[[Draw], Item]) -> Kind:
        return Kind(
            name=write.__name__,
            title=title,
            lesson=lesson,
            facts=tuple(facts),
            minutes=minutes,
            formulas=tuple(formulas),
            write=write,
        )

    return make


def _shown(value: float | str) -> str:
    return str(digits(value) if isinstance(value, float) else value).replace("-", "−")


def _tidy(text: str) -> str:
    """A text without the indentation and the wrapping of its source, and with true minus signs."""
    paragraphs = []
    for paragraph in re.split(r"\n\s*\n", text.strip()):
        lines = [line.strip() for line in paragraph.splitlines()]
        paragraphs.append(("\n" if _KEEPS_LINES.match(paragraph) else " ").join(lines))
    return _MINUS.sub(lambda found: found[1] or "−", "\n\n".join(paragraphs))
