"""Where an exercise stands in its notebook, and what stands above it."""

import json
import re
import symtable
from dataclasses import dataclass
from functools import cache

from course.lessons import lesson_paths

CHECK = re.compile(r"""^\s*check\(\s*["'](\d+\.\d+)["']\s*,\s*(.*)\)""", re.MULTILINE)
_HEADING = re.compile(r"^#+ (.*)", re.MULTILINE)
_CODE_BLOCK = re.compile(r"```.*?```", re.DOTALL)


@dataclass(frozen=True)
class Place:
    question: str
    answer: str  # the name that the cell passes to `check`
    heading: str
    code_above: str  # the lesson's own cells, without the exercises
    names: frozenset[str]  # what those cells define
    cell_ids: frozenset[str]  # of every cell in the lesson


def place_of(label: str) -> Place | None:
    """The place of an exercise in the course's own copy of its lesson."""
    return _places(int(label.partition(".")[0])).get(label)


@cache
def _places(lesson: int) -> dict[str, Place]:
    if lesson not in lesson_paths():
        return {}
    cells = json.loads(lesson_paths()[lesson].read_bytes())["cells"]
    ids = frozenset(cell["id"] for cell in cells)
    places, names = {}, set[str]()
    text, heading, code = "", "", list[str]()
    for cell in cells:
        source = "".join(cell["source"])
        if cell["cell_type"] != "code":
            text = source
            heading = [heading, *_HEADING.findall(_CODE_BLOCK.sub("", text))][-1]
        elif call := CHECK.search(source):
            question = text[max(text.find("**Exercise"), 0) :]
            above = "\n".join(code)
            places[call[1]] = Place(question, call[2], heading, above, frozenset(names), ids)
        else:
            code.append(source)
            names |= _defined(source)
    return places


def _defined(source: str) -> set[str]:
    symbols = symtable.symtable(source, "<cell>", "exec").get_symbols()
    names = {each.get_name() for each in symbols if each.is_assigned() or each.is_imported()}
    return names - {"_"}  # IPython keeps the last output there
