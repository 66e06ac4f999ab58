"""Practice: endless fresh problems from the bank, in a notebook."""

from course.questions.choosing import Lessons, chosen_kinds

from .sitting import Practice


def practice(lessons: Lessons = None) -> Practice:
    """Fresh problems on one lesson, on several or, with none named, on the whole course.

    Name them as in `practice(6)`, `practice("1-6")` or `practice([2, 5, 9])`. Kinds of problem
    that you miss come back, with new figures.
    """
    return Practice(chosen_kinds(lessons))
