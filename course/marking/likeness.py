"""Points out work that reads like the worked notebook, or like another student's.

Texts are compared by their runs of a few words, with every number made alike. This proves nothing,
and so changes no mark.
"""

import json
import re
import zlib
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cache

import numpy as np
from scipy import sparse

from course.homework.records import Answer
from course.lessons import lesson_paths
from course.questions.problems import Problem

from .store import Store

CODE = "the code"
WORDS_IN_A_RUN, TOKENS_IN_A_RUN = 4, 8
ENOUGH_WORDS, ENOUGH_CODE = 12, 40  # runs in common
ALIKE = 0.6  # the share of runs that are in common
NUMBER = re.compile(r"\b\d+(\.\d+)?(e-?\d+)?\b")
# Comments, texts in quotes and the hand-out's own line say nothing of who wrote the code.
NOT_CODE = re.compile(r"""#.*|"[^"\n]*"|'[^'\n]*'|hw\.answer\(.*""")


def phrases_of(
    problem: Problem, answers: Mapping[str, Answer]
) -> tuple[dict[str, bytes], list[str]]:
    """The student's own runs in each essay and in the code, and the parts like the worked ones."""
    own: dict[str, set[int]] = defaultdict(set)
    worked: dict[str, set[int]] = defaultdict(set)
    for question in problem.questions:
        answer = answers.get(question.id, Answer("blank"))
        if question.kind == "written":
            asked = _word_runs(question.prompt)
            own[question.id] = _word_runs(str(answer.value or "")) - asked
            worked[question.id] = _word_runs(question.example or "") - asked
        else:
            taught = _taught(question.lesson)
            own[CODE] |= _code_runs(answer.source) - taught
            worked[CODE] |= _code_runs(question.solution) - taught
    alike = [
        part
        for part in own
        if len(own[part] & worked[part]) >= max(_enough(part), ALIKE * len(worked[part]))
    ]
    left = {part: np.array(list(own[part] - worked[part]), dtype="<u4") for part in own}
    return {part: runs.tobytes() for part, runs in left.items() if part not in alike}, alike


def groups_alike(store: Store) -> Iterator[tuple[str, list[str]]]:
    """Each part, with a group of students in whose work it is much the same."""
    for (part,) in store.rows("SELECT DISTINCT part FROM phrases ORDER BY part").fetchall():
        query = "SELECT student, hashes FROM phrases WHERE part = ? ORDER BY student"
        students, runs = zip(*store.rows(query, part))
        groups = defaultdict(list)
        for student, group in zip(students, _group_numbers(_table(runs, part), _enough(part))):
            groups[group].append(student)
        yield from ((part, group) for group in groups.values() if len(group) > 1)


def _table(runs: tuple[bytes, ...], part: str) -> sparse.csr_array:
    """A row a student and a column a run, with a 1 where they used it."""
    each = [np.frombuffer(hashes, dtype="<u4") for hashes in runs]
    _, columns, users = np.unique(np.concatenate(each), return_inverse=True, return_counts=True)
    rows = np.repeat(np.arange(len(each)), [len(one) for one in each])
    # There are few ways to write a formula, so code that many have is no sign of anything.
    rare = users[columns] <= (max(5, len(each) / 10) if part == CODE else len(each))
    cells = (np.ones(rare.sum(), dtype=np.int32), (rows[rare], columns[rare]))
    return sparse.csr_array(cells, shape=(len(each), len(users) + 1))


def _group_numbers(table: sparse.csr_array, enough: int) -> np.ndarray:
    """For each student, the first student to whom a chain of likenesses leads."""
    sizes, groups = table.sum(axis=1), np.arange(table.shape[0])
    for start in range(0, len(sizes), 200):
        shared = (table[start : start + 200] @ table.T).toarray()
        for row, counts in enumerate(shared, start):
            alike = counts >= np.maximum(enough, ALIKE * np.minimum(sizes[row], sizes))
            if alike.sum() > 1:
                joined = np.unique(groups[alike])
                groups[np.isin(groups, joined)] = joined[0]
    return groups


def _enough(part: str) -> int:
    return ENOUGH_CODE if part == CODE else ENOUGH_WORDS


def _word_runs(text: str) -> set[int]:
    return _runs(re.findall(r"\w+", NUMBER.sub("0", text.casefold())), WORDS_IN_A_RUN)


def _code_runs(code: str) -> set[int]:
    return _runs(re.findall(r"\w+|\S", NUMBER.sub("0", NOT_CODE.sub("", code))), TOKENS_IN_A_RUN)


def _runs(words: list[str], length: int) -> set[int]:
    starts = range(len(words) - length + 1)
    return {zlib.crc32(" ".join(words[at : at + length]).encode()) for at in starts}


@cache
def _taught(lesson: int) -> frozenset[int]:
    """The runs in a lesson's own code, which anyone may copy."""
    path = lesson_paths().get(lesson)
    cells = json.loads(path.read_bytes())["cells"] if path else []
    code = ("".join(cell["source"]) for cell in cells if cell["cell_type"] == "code")
    return frozenset().union(*map(_code_runs, code))
