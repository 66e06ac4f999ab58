"""The forms that an answer can take. Nothing here knows whether an answer is right."""

import io
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from course.answers import Choice, FormError, Names, Number

MOST_CHARACTERS = 10_000
MOST_PIXELS = 1400  # along the longer side of a plot

State = Literal["given", "blank", "malformed", "unrecorded"]


@dataclass(frozen=True)
class Answer:
    """What a notebook holds for one question. Every text in it is the student's own."""

    state: State
    value: Any = None
    png: bytes | None = None
    note: str = ""
    source: str = ""
    edited: bool = False
    digest: str = ""
    rivals: tuple[Any, ...] = ()  # different values that other cells recorded earlier


def _number(answer: Any) -> list[float]:
    return Number(0.0).read(answer).tolist()


def _interval(answer: Any) -> list[float]:
    return sorted(Number([0.0, 0.0]).read(answer).tolist())


def _text(answer: Any) -> str:
    if not isinstance(answer, str):
        raise FormError("Write your answer between the triple quotes.")
    if len(answer) > MOST_CHARACTERS:
        raise FormError(f"That is over {MOST_CHARACTERS:,} characters. Please shorten it.")
    # The hand-out's dots are often left standing beside the answer.
    return "\n".join(line for line in answer.splitlines() if line.strip() != "...").strip()


def _plot(answer: Any) -> bytes:
    import matplotlib.pyplot as plt

    drawn = next(iter(np.ravel(np.asarray(answer, dtype=object))), None)
    figure = getattr(drawn, "figure", None)
    if not isinstance(figure, plt.Figure):
        raise FormError("Pass the figure or its axes, as `fig, ax = plt.subplots()` gives them.")
    if not any(ax.has_data() for ax in figure.axes):
        plt.close(figure)  # or the notebook would show a blank frame
        raise FormError(
            "That figure is empty. Pass the one that you drew on: after `plt.show()`, "
            "`plt.gca()` makes a new one, so leave `plt.show()` out."
        )
    png = io.BytesIO()
    figure.savefig(png, format="png", dpi=min(110, MOST_PIXELS / max(figure.get_size_inches())))
    plt.close(figure)  # or the notebook would show it a second time
    return png.getvalue()


def read_letter(answer: Any, count: int) -> list[str]:
    """One of the first `count` letters."""
    return [Choice("a", **{letter: letter for letter in LETTERS[1:count]}).read(answer)]


LETTERS = "abcdefgh"

# What each form asks for, and how an answer is brought to plain data or refused.
FORMS: dict[str, tuple[str, Callable[[Any], Any]]] = {
    "number": ("one number", _number),
    "proportion": ("a proportion, not a percentage", _number),
    "interval": ("two numbers, as [lower, upper]", _interval),
    "letter": ("one letter, in quotes", lambda answer: read_letter(answer, len(LETTERS))),
    "name": ("one name, in quotes", Names("").read),
    "names": ("a list of names, each in quotes", Names([], ordered=True).read),
    "plot": ("the figure, or its axes", _plot),
    "text": ("your own words, between the triple quotes", _text),
}
