"""Flashcards: the deck, spaced review in a notebook, and export."""

from typing import TYPE_CHECKING

from course.lessons import lesson_paths

if TYPE_CHECKING:
    from .review import Flashcards


def flashcards(lesson: int | None = None) -> "Flashcards":
    """Review a lesson's cards or, with no lesson, whatever is due in the lessons begun."""
    from .review import Flashcards

    if lesson is not None and lesson not in lesson_paths():
        raise ValueError(
            f"There is no lesson {lesson!r}. Give a lesson's number, as in flashcards(3)."
        )
    return Flashcards(lesson)
