"""When no known slip gives the student's answer, reads their working beside the solution's."""

import ast
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import islice
from typing import Any

from course.answers import Key
from course.display import readable

from .cell import Cell, inputs
from .guard import listed
from .place import Place
from .repair import Repair, find_repair
from .values import is_data, is_model, is_number, is_table, is_text, same
from .working import Working, names_in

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

    def fault(self) -> str:
        """The one part of the working that is wrong, if the rest can be shown to be right."""
        theirs = self.cell.working
        repair = theirs and find_repair(theirs, self.ours, self.key)
        if not theirs or not repair:
            return ""
        part, value = repair.part, theirs.values[repair.part]
        if is_number(value) and self._is_only_rounded(value, repair):
            return f"The method is right, but {_quoted(part)} has too few digits. Keep them all."
        said = [f"Look again at {_quoted(part)}: with that mended, your working comes out right."]
        said += islice(self._other_ingredients(theirs.behind(part)), MOST_CLUES)
        if step := self._step_behind(repair.needed):
            said.append(f"The solution's step there is: “{step}”")
        return " ".join(said)

    def differences(self) -> str:
        """What the working has that the solution has not, and the first thing that it lacks."""
        clues = [*islice(self._other_ingredients(self.cell.nodes), MOST_CLUES)]
        if self.cell.working and len(clues) < MOST_CLUES:
            clues += islice(self._omissions(self.cell.working), 1)
        return " ".join(clues)

    def _is_only_rounded(self, value: float, repair: Repair) -> bool:
        needed = self.ours.values.get(repair.needed)
        return is_number(needed) and same(value, needed) and value * needed > 0

    def _step_behind(self, part: ast.AST) -> str:
        steps = (s for s in self.ours.steps if isinstance(s, ast.Assign) and s.value is part)
        return next(map(self.ours.comment_on, steps), "")

    def _other_ingredients(self, nodes: list[ast.AST]) -> Iterator[str]:
        yield from self._other_formulas(nodes)
        yield from self._other_labels(nodes)
        yield from self._borrowed_names(nodes)
        yield from self._other_numbers(nodes)

    def _other_formulas(self, nodes: list[ast.AST]) -> Iterator[str]:
        values = self.cell.working.values if self.cell.working else {}
        fitted = [
            values.get(node.args[0], getattr(node.args[0], "value", None))
            for node in nodes
            if isinstance(node, ast.Call) and node.args and not self._is_shared(node)
        ]
        ours = [_terms(text) for text in self.ours.values.values() if _is_formula(text)]
        for response, terms in map(_terms, filter(_is_formula, fitted if ours else [])):
            if (response, terms) in ours or "." in terms:
                continue
            our_response, our_terms = min(ours, key=lambda each: len(each[1] ^ terms))
            if response != our_response:
                yield f"Your formula explains `{response}`, and the solution's does not."
            elif extra := sorted(terms - our_terms):
                yield f"Your formula has {listed(extra)}, and the solution's does not."
            else:
                yield "Your formula has fewer terms than the solution's. What else belongs in it?"

    def _other_labels(self, nodes: list[ast.AST]) -> Iterator[str]:
        """The columns, rows, groups and options that only the student picks."""
        tables = [*filter(is_table, map(self.lesson.get, self.cell.inputs))]
        labels = {node.value for node in nodes if isinstance(node, ast.Constant)}
        labels |= {
            node.attr
            for node in nodes
            if isinstance(node, ast.Attribute) and any(node.attr in table for table in tables)
        }
        known = _words(self.ours.source + " ".join(filter(is_text, self.ours.values.values())))
        known |= {"fit", "lower", "upper", "prediction", "estimate"}
        labels = {label for label in labels if is_text(label) and not re.search("[~+]", label)}
        if other := sorted(label for label in labels if _words(str(label)) - known):
            yield f"Your working picks {listed(other)}, which the solution does not."

    def _borrowed_names(self, nodes: list[ast.AST]) -> Iterator[str]:
        read = {node.id for node in nodes if isinstance(node, ast.Name)} & self.cell.inputs
        borrowed = [
            name
            for name in sorted(read & self.place.names - inputs(self.ours.steps))
            if is_data(self.lesson.get(name)) and not self.ours.holds(self.lesson[name])
        ]
        if len(borrowed) == 1 and is_number(value := self.lesson[borrowed[0]]):
            yield f"`{borrowed[0]}` still holds {readable(value)} from the cells above."
        elif borrowed:
            yield (
                f"Your cell takes {listed(borrowed)} from the cells above, and the solution does "
                "not. A name from the worked example still holds that example's rows and numbers."
            )

    def _other_numbers(self, nodes: list[ast.AST]) -> Iterator[str]:
        levels = [n for level in _LEVELS if any(map(self.ours.holds, level[::2])) for n in level]
        positions = {
            part for n in nodes if isinstance(n, ast.Subscript) for part in _positions(n.slice)
        }
        other = [
            repr(node.value)
            for node in nodes
            if isinstance(node, ast.Constant) and is_number(node.value) and node not in positions
            if node.value not in (*_EVERYDAY, *levels) and not self.ours.holds(node.value)
        ]
        if other:
            yield f"The solution does not use or arrive at {listed([*dict.fromkeys(other)])}."

    def _is_shared(self, node: ast.AST) -> bool:
        return self.cell.working is not None and self.ours.holds(self.cell.working.values.get(node))

    def _omissions(self, theirs: Working) -> Iterator[str]:
        """What the solution needs on its way to the answer, and the cell never has."""
        missing = self.ours.behind(self.ours.answer_node, unless=theirs.holds)
        question = self.place.question.partition("**")[2].partition("**")[2]  # less its number
        typed = [n.value for n in missing if isinstance(n, ast.Constant) and is_number(n.value)]
        given = {f"{n:g}" for n in typed if n not in _EVERYDAY} & _words(question)
        shared = self._furthest_shared(theirs)
        if len(given) == 1:  # with more, the student probably took another route
            yield f"Your working makes no use of {listed([*given])}, which the question gives."
        for step in self.ours.steps:
            value = self.ours.values.get(getattr(step, "value", step))
            is_lacking = getattr(step, "value", None) in missing and is_data(value)
            if is_lacking and not self.ours.is_answer(value) and self.ours.comment_on(step):
                comment = self.ours.comment_on(step)
                yield f"{shared}Nothing in your cell gives the result of this step: “{comment}”"
        if shared:
            yield f"{shared}So look at what you then do with it, and at what is asked for."
        elif not any(isinstance(n, ast.Constant) or is_table(self.ours.values[n]) for n in missing):
            yield "You have the solution's ingredients, and combine them in another way."

    def _furthest_shared(self, theirs: Working) -> str:
        """A sentence on the largest part of the cell whose value the solution has too."""
        shared = [
            node
            for node, value in theirs.values.items()
            if (is_number(value) or is_model(value)) and self.ours.holds(value)
            if not isinstance(node, ast.Constant | ast.UnaryOp)
            if not names_in(node, ast.Load) & {"_given"} and not self.ours.is_answer(value)
        ]
        if not shared:
            return ""
        furthest = max(reversed(shared), key=lambda node: len(theirs.behind(node)))
        return f"Your {_quoted(furthest)} agrees with the solution. "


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
    found = re.findall(r"\d+(?:\.\d+)?|\w+", re.sub(r"(?<=\d),(?=\d{3})", "", text))
    return {f"{float(word):g}" if word[0].isdecimal() else word for word in found}


def _quoted(part: ast.AST) -> str:
    code = ast.unparse(part).replace("`", "").replace("'", '"')
    half = LONGEST_QUOTATION // 2
    return f"`{code}`" if len(code) <= LONGEST_QUOTATION else f"`{code[:half]} … {code[-half:]}`"
