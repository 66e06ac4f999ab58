"""The exercises: one checker, and a module of keys, hints and solutions for each lesson."""

from .checker import Verdict, check, hint, solution
from .registry import Exercise, exercise, lesson_exercises

__all__ = ["Exercise", "Verdict", "check", "exercise", "hint", "lesson_exercises", "solution"]
