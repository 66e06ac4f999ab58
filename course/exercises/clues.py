"""When no known slip gives the student's answer, reads their working beside the solution's."""

import ast
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from course.answers import Key
from course.answers.rounding import is_exact
from course.display import readable
from helpers.errors import in_code

from .cell import Cell, inputs
from .place import Place
from .repair import Repair, find_repair
from .values import identical, is_data, is_model, is_number, is_table, is_text
from .working import Working

MOST_CLUES = 2
LONGEST_QUOTATION = 70
_EVERYDAY = (0, 1, 2, 0.5, 100)  # numbers that any route may use
_LEVELS = [(0.9, 0.1, 0.95, 0.05), (0.95, 0.05, 0.975, 0.025), (0.99, 0.01, 0.995, 0.005)]


@dataclass
class Comparison:
    """A student's cell and the solution. All that it says is a fact about the two."""

    cell: Cell
    ours: Working
    key: Key
    place: Place
    lesson: Mapping[str, Any]

    @cached_property
    def _repair(self) -> Repair | None:
        theirs = self.cell.working
        return find_repair(theirs, self.ours, self.key) if theirs else None

    @property
    def is_miscounted(self) -> bool:
        """Whether one wrong whole number is all that keeps the answer from being exact."""
        if not (self.cell.working and self._repair and self._repair.changes_count):
            return False
        mended = self.key.read(self.cell.working.answer_with(self._repair.changes))
        return is_exact(mended, self.key.read(self.key.value))

    def fault(self) -> str:
        """The one part of the working that is wrong, if the rest can be shown to be right."""
        theirs, repair = self.cell.working, self._repair
        if not theirs or not repair:
            return ""
        part, where = repair.part, _located(repair.part, theirs)
        if repair.adds_digits:
            return f"The method is right, but {where} has too few digits. Keep them all."
        said = [f"Look again at {where}. One change there makes your working come out right."]
        if not isinstance(part, ast.Constant) or _is_formula(part.value):
            said += self._other_ingredients(theirs.behind(part, unless=self.ours.holds_exactly))
        if len(said) == 1 and (step := self._step_that_makes(repair.needed)):
            said.append(f"The solution has this step there: “{step}”")
        return " ".join(said)

    def differences(self) -> str:
        """What the working has that the solution has not, or else the first thing that it lacks."""
        theirs = self.cell.working
        if theirs is None:
            return " ".join(self._other_ingredients(self.cell.nodes)) or self._unused_tools()
        unshared = theirs.behind(theirs.answer_node, unless=self.ours.holds_exactly)
        return " ".join(self._other_ingredients(unshared)) or self._first_omission(theirs)

    def _step_that_makes(self, part: ast.AST) -> str:
        """The comment on a step, unless it would tell the answer or an investigation's finding."""
        if "(an investigation)" in self.place.question:
            return ""
        steps = (s for s in self.ours.steps if isinstance(s, ast.Assign) and s.value is part)
        comment = next(map(self.ours.comment_on, steps), "")
        figures = [float(word) for word in _words(comment) if word[0].isdecimal()]
        tells = any(map(self.ours.is_answer, [self.ours.values.get(part), *figures]))
        return "" if tells else comment

    def _other_ingredients(self, nodes: list[ast.AST]) -> list[str]:
        kinds = (self._formulas, self._labels, self._borrowed_names, self._numbers)
        return [clue for kind in kinds if (clue := kind(nodes))][:MOST_CLUES]

    def _formulas(self, nodes: list[ast.AST]) -> str:
        values = self.cell.working.values if self.cell.working else {}
        pieces = {p for n in nodes if isinstance(n, ast.BinOp) for p in (n.left, n.right)}
        texts = [values.get(n, getattr(n, "value", None)) for n in nodes if n not in pieces]
        ours = [_terms(text) for text in self.ours.values.values() if _is_formula(text)]
        for response, terms in map(_terms, filter(_is_formula, texts if ours else [])):
            if (response, terms) in ours or "." in terms:
                continue
            our_response, our_terms = min(ours, key=lambda each: len(each[1] ^ terms))
            if response != our_response:
                return f"Your formula explains `{response}`, and the solution's does not."
            if extra := sorted(terms - our_terms):
                return f"Your formula has {in_code(extra)}, and the solution's does not."
            return "Your formula has fewer terms than the solution's. What else belongs in it?"
        return ""

    def _labels(self, nodes: list[ast.AST]) -> str:
        """The columns, groups and options that only the student picks."""
        used = [self.lesson[name] for name in self.cell.inputs & self.lesson.keys()]
        columns = {column for table in filter(is_table, used) for column in table}
        picked = set[str]()
        for node in nodes:
            match node:
                case ast.Attribute(attr=label) | ast.Constant(str(label)) if label in columns:
                    picked.add(label)
                case ast.Compare(comparators=[ast.Constant(str(label))]):
                    picked.add(label)
                case ast.keyword(value=ast.Constant(str(label))) if not _is_formula(label):
                    picked.add(label)
        known = _words(" ".join([self.ours.source, *filter(is_text, self.ours.values.values())]))
        other = sorted(label for label in picked if _words(label) - known)
        return f"Your working picks {in_code(other)}, which the solution does not." if other else ""

    def _borrowed_names(self, nodes: list[ast.AST]) -> str:
        read = {node.id for node in nodes if isinstance(node, ast.Name)} & self.cell.inputs
        borrowed = [
            name
            for name in sorted(read & self.place.names - inputs(self.ours.steps))
            if is_data(value := self.lesson.get(name)) and not is_text(value)
            if not self.ours.holds(value)
        ]
        if not borrowed:
            return ""
        held = "A name from the worked example still holds that example's values."
        if len(borrowed) == 1 and is_number(value := self.lesson[borrowed[0]]):
            held = f"It still holds {readable(value)}."
        taken = f"takes {in_code(borrowed)} from the cells above"
        return f"Your cell {taken}, and the solution does not. {held}"

    def _numbers(self, nodes: list[ast.AST]) -> str:
        levels = [n for level in _LEVELS if any(map(self.ours.holds, level[::2])) for n in level]
        positions = {p for n in nodes if isinstance(n, ast.Subscript) for p in _positions(n.slice)}
        other = {
            repr(node.value)
            for node in nodes
            if isinstance(node, ast.Constant) and is_number(node.value) and node not in positions
            if node.value not in (*_EVERYDAY, *levels) and not self.ours.holds(node.value)
        }
        if not other:
            return ""
        return f"Your working has {in_code(sorted(other))}, which the solution does not."

    def _unused_tools(self) -> str:
        unused = sorted(_tools(self.ours.nodes) - _tools(self.cell.nodes) - {"h.fit", "h.load"})
        return f"The solution calls {in_code(unused)}, and your cell does not." if unused else ""

    def _first_omission(self, theirs: Working) -> str:
        """How far the two agree, and what the solution has next that the cell never has."""
        if any(isinstance(node, ast.Lambda | ast.comprehension) for node in theirs.nodes):
            return self._unused_tools()  # the values within are not known
        missing = self.ours.behind(self.ours.answer_node, unless=theirs.holds)
        shared = self._furthest_shared(theirs)
        for part in (node for node in self.ours.values if node in missing):
            if is_data(self.ours.values[part]) and (step := self._step_that_makes(part)):
                return f"{shared}The solution has a step whose result is not in your cell: “{step}”"
        typed: list[Any] = [node.value for node in missing if isinstance(node, ast.Constant)]
        given = {f"{n:g}" for n in typed if is_number(n) and n not in _EVERYDAY}
        question = self.place.question.partition("**")[2].partition("**")[2]  # less its number
        if unused := sorted(given & _words(question)):
            return f"{shared}Your working makes no use of {in_code(unused)} from the question."
        if shared:
            return f"{shared}So look at what you then do with it, and at what is asked for."
        names = {node.id for node in missing if isinstance(node, ast.Name)}
        if not missing or typed or any(is_data(self.lesson.get(n)) for n in names - self.ours.made):
            return self._unused_tools()
        return "Your cell has all of the solution's ingredients, but combines them in another way."

    def _furthest_shared(self, theirs: Working) -> str:
        """A sentence on the largest part of the cell whose very value the solution has too."""
        shared = [
            node
            for node, value in theirs.values.items()
            if not isinstance(node, ast.Constant | ast.UnaryOp)
            if (is_number(value) or is_model(value)) and not self.ours.is_answer(value)
            if self.ours.holds_exactly(value) and not identical(value, theirs.answer)
        ]
        if not shared:
            return ""
        furthest = max(shared, key=lambda node: len(theirs.behind(node)))
        return f"Your {_quoted(furthest)} agrees with the solution. "


def _tools(nodes: list[ast.AST]) -> set[str]:
    called = (ast.unparse(node.func) for node in nodes if isinstance(node, ast.Call))
    return {name for name in called if re.fullmatch(r"(h|stats)\.[\w.]+|np\.(log|exp)", name)}


def _positions(index: ast.expr) -> list[ast.AST]:
    """The parts of an index such as `[0, 1:]`, but not of a condition that picks rows."""
    parts = list(ast.walk(index))
    return [] if any(isinstance(part, ast.Compare) for part in parts) else parts


def _is_formula(value: Any) -> bool:
    return is_text(value) and re.search(r"~.*[^+\s]\s*$", value) is not None


def _terms(formula: Any) -> tuple[str, set[str]]:
    response, _, terms = re.sub(r"\s|np\.", "", formula).partition("~")
    return response, set(terms.split("+"))


def _words(text: str) -> set[str]:
    found = re.findall(r"\d+(?:\.\d+)?|[^\W\d]\w*", re.sub(r"(?<=\d),(?=\d{3})", "", text))
    return {f"{float(word):g}" if word[0].isdecimal() else word for word in found}


def _located(part: ast.AST, working: Working) -> str:
    """A part's code. A lone number or name, which may stand twice, gets the code around it too."""
    if isinstance(part, ast.Constant | ast.Name):
        for node, value in working.values.items():
            is_whole = not isinstance(node, ast.UnaryOp) and not callable(value)
            if is_whole and node is not part and part in ast.walk(node):
                return f"{_quoted(part)} in {_quoted(node)}"
    return _quoted(part)


def _quoted(part: ast.AST) -> str:
    code = ast.unparse(part).replace("`", "").replace("'", '"')
    half = LONGEST_QUOTATION // 2
    return f"`{code}`" if len(code) <= LONGEST_QUOTATION else f"`{code[:half]} … {code[-half:]}`"
