"""Working and progress as Markdown, for the widget and for its still form."""

from collections.abc import Sequence

from course.cards.deck import lesson_name
from course.lessons import lesson_paths
from course.questions.kind import Item, Kind
from course.questions.printing import table

from .mastery import Mastery


def working(item: Item) -> str:
    return f"The answer is **{item.answer}**.\n\n{item.working}"


def source(kind: Kind) -> str:
    return f"*{kind.title}*, from lesson {_link(kind.lesson)}."


def sample(kinds: Sequence[Kind]) -> str:
    """One problem with its working folded away, for where there is no kernel."""
    items = [kind.pose("sample") for kind in kinds if kind.lesson == kinds[0].lesson]
    item = min(items, key=lambda item: (bool(item.picture), bool(item.options)))
    parts = [
        "**A sample problem.** Run this cell for fresh ones, with your answers checked.",
        item.markdown(picture=False),
        "<details><summary>Working</summary>",
        working(item),
        "</details>",
    ]
    return "\n\n".join(parts)


def progress(mastery: Mastery) -> str:
    """How far each lesson has come, and which kinds are mastered or will come back."""
    lessons: dict[int, list[Kind]] = {}
    for kind in mastery.kinds:
        lessons.setdefault(kind.lesson, []).append(kind)
    columns = (mastery.is_tried, mastery.is_mastered)
    rows = [
        [_link(lesson), len(kinds), *(sum(map(counts, kinds)) for counts in columns)]
        for lesson, kinds in lessons.items()
    ]
    parts = [table(["Lesson", "Kinds of problem", "Tried", "Mastered"], *rows)]
    lists = {"Coming back": mastery.is_missed}
    if len(lessons) == 1:
        lists["Mastered"] = mastery.is_mastered
    for heading, belongs in lists.items():
        if titles := [kind.title for kind in mastery.kinds if belongs(kind)]:
            parts.append(f"**{heading}:** {' · '.join(titles)}")
    return "\n\n".join(parts)


def _link(lesson: int) -> str:
    return f"[{lesson_name(lesson)}]({lesson_paths()[lesson].name})"
