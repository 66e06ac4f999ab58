"""A quiz as plain data, between drawing it and writing it for one system. Texts are HTML."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Answer:
    """An option or a number, and its share of the marks. A number may be out by its `margin`."""

    text: str
    share: float
    feedback: str
    value: float = 0
    margin: float = 0


@dataclass(frozen=True)
class Question:
    ident: str
    text: str
    pictures: dict[str, bytes]
    is_choice: bool
    answers: list[Answer]
    working: str


@dataclass(frozen=True)
class Group:
    """The versions of one kind, of which each student gets one."""

    ident: str
    name: str
    title: str
    lesson: int
    marks: int
    questions: list[Question]
