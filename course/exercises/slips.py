"""The slips that can be made in any solution, each as a change to its code."""

import ast
import copy
import itertools
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, TypeGuard

import numpy as np
import pandas as pd
from scipy import stats

from course.answers.forms import FEW_LABELS, read_numbers
from course.answers.mistakes import X_AND_Y_SWAPPED
from course.display import readable

from .miscalculations import miscalculations
from .place import Place
from .results import model_results, table_results
from .values import is_column, is_model, is_number, is_table
from .working import Changes, Working

Slip = tuple[str, Changes]

ROUNDED_EARLY = "The method is right, but a value was rounded too early. Keep all the digits."

_SHIFTS = {
    1: "one degree of freedom too many",
    2: "two degrees of freedom too many",
    -1: "one degree of freedom too few",
    -2: "two degrees of freedom too few",
}
_DISTRIBUTION = re.compile(r"stats\.(t|f|chi2)\.\w+")
_LOOK_ALIKES = [
    ["rsquared", "rsquared_adj"],
    ["ssr", "ess", "centered_tss", "scale"],
    ["params", "bse", "tvalues", "pvalues"],
    ["fvalue", "f_pvalue"],
    ["aic", "bic"],
    ["resid", "fittedvalues"],
    ["sum", "mean", "median"],
    ["std", "var"],
    ["max", "min", "idxmax", "mean"],
    ["sf", "cdf", "pdf"],
    ["log", "log10", "log2"],
]


@dataclass(frozen=True)
class Kind:
    slips: Callable[[], Iterator[Slip]]
    digits: int  # of agreement with an answer, that are too many to be a coincidence
    most_named: int = 1


@dataclass
class Slips:
    """Each kind of slip, for one solution among the variables of its lesson."""

    working: Working
    place: Place
    lesson: Mapping[str, Any]  # those of its variables that the student may have used

    def kinds(self) -> list[Kind]:
        """Each kind of slip, the likeliest first."""
        return [
            self.wrong_freedom,
            Kind(self.other_results, 4),
            Kind(self.left_over_numbers, 5, most_named=2),
            Kind(self.left_over_models, 4),
            Kind(self.stopping_early, 3),
            Kind(self.look_alikes, 3, most_named=2),
            Kind(self.arithmetic, 3, most_named=2),
            Kind(self.early_rounding, 4),
            Kind(self.left_over_data, 4, most_named=2),
            Kind(self.other_groups, 3),
            Kind(self.other_columns, 4),
            Kind(self.summaries, 4),
            Kind(self.swaps, 4),
        ]

    @property
    def wrong_freedom(self) -> Kind:
        return Kind(self.degrees_of_freedom, 3)

    @property
    def _asks_for_f(self) -> bool:
        return re.search(r"(^|_)f$", self.place.answer) is not None

    def degrees_of_freedom(self) -> Iterator[Slip]:
        for shift, words in _SHIFTS.items():
            message = f"That has {words}. Each estimated coefficient uses one up."
            for node in self._counts_of_freedom():
                yield message, {node: ast.BinOp(node, ast.Add(), ast.Constant(shift))}
            for part, value in self._rescaled(shift):
                yield message, {part: value}

    def _counts_of_freedom(self) -> Iterator[ast.expr]:
        for node in self.working.nodes:
            if isinstance(node, ast.Call) and _DISTRIBUTION.fullmatch(ast.unparse(node.func)):
                yield from [*node.args[1:], *(keyword.value for keyword in node.keywords)]
            elif _is_count_as_divisor(node, self.working.values) and self._asks_for_f:
                yield node.right
            elif _is_residual_count(node, self.working.values.get(node)):
                yield node

    def _rescaled(self, shift: int) -> Iterator[tuple[ast.AST, Any]]:
        """What a library worked out, had it been worked by hand with the wrong count."""
        values, answer = self.working.values, self.working.answer
        for node in self.working.nodes:
            if isinstance(node, ast.Attribute) and node.attr == "scale" and node in values:
                df = values[node.value].df_resid
                yield node, values[node] * df / (df + shift)
        for df in {value.df_resid for value in values.values() if is_model(value)}:
            if self._asks_for_f:
                yield self.working.answer_node, answer * (df + shift) / df
            elif "interval" in self.place.answer:
                level = re.search(r"(\d\d)%", self.place.question)
                quantile = 0.5 + int(level[1]) / 200 if level else 0.975
                stretch = stats.t.ppf(quantile, df + shift) / stats.t.ppf(quantile, df)
                ends = read_numbers(answer, 2)
                yield self.working.answer_node, ends.mean() + (ends - ends.mean()) * stretch

    def other_results(self) -> Iterator[Slip]:
        """A value that the lesson or the right model holds, given as the answer."""
        answer = self.working.answer_node
        for name, value in self._lessons(lambda value: is_number(value) or _is_row(value)):
            yield (
                f"That is `{name}`, from the cells above. It answers another question.",
                {answer: value},
            )
        for name, table in self._lessons(is_table):
            yield (
                f"That is the number of rows in `{name}`. Are those the rows?",
                {answer: len(table)},
            )
        for model in filter(is_model, self.working.values.values()):
            for code, value in model_results(model):
                yield (
                    f"That is the model's `{code}`. The question asks for something else.",
                    {answer: value},
                )
        for name, model in self._lessons(is_model):
            for code, value in model_results(model):
                yield f"That is `{name}{code}`, which answers another question.", {answer: value}

    def summaries(self) -> Iterator[Slip]:
        for table in self._tables():
            for words, value in table_results(table):
                message = f"That is {words}. The question asks for something else."
                yield message, {self.working.answer_node: value}

    def _tables(self) -> list[pd.DataFrame]:
        return list({id(v): v for v in self.working.values.values() if is_table(v)}.values())

    def other_groups(self) -> Iterator[Slip]:
        """Rows picked by another value of the same column."""
        for node in self.working.nodes:
            if isinstance(node, ast.Compare) and isinstance(node.comparators[0], ast.Constant):
                column, own = self.working.values.get(node.left), node.comparators[0]
                if isinstance(column, pd.Series) and column.nunique() <= FEW_LABELS:
                    for other in column.dropna().unique():
                        yield f"That is for `{other}`, not `{own.value!s}`.", {own: other}

    def swaps(self) -> Iterator[Slip]:
        """Two numbers, or two arguments of a function, in each other's places."""
        arguments = {node.arg for node in self.working.nodes if isinstance(node, ast.arg)}
        parts: dict[str, list[ast.AST]] = {}
        for node in self.working.nodes:
            is_argument = isinstance(node, ast.Name) and node.id in arguments
            if is_argument or isinstance(node, ast.Constant) and is_number(node.value):
                parts.setdefault(ast.unparse(node), []).append(node)
        for one, other in itertools.combinations(parts, 2):
            changes = dict.fromkeys(parts[one], copy.copy(parts[other][0]))
            changes |= dict.fromkeys(parts[other], copy.copy(parts[one][0]))
            yield f"That has `{one}` and `{other}` in each other's places.", changes

    def stopping_early(self) -> Iterator[Slip]:
        message = "That is a step on the way, and not yet what the question asks for."
        for node, value in self.working.values.items():
            if not isinstance(node, ast.Constant) and (is_number(value) or _is_row(value)):
                yield message, {self.working.answer_node: value}

    def early_rounding(self) -> Iterator[Slip]:
        floats = {n: v for n, v in self.working.values.items() if isinstance(v, float)}
        taken = [n for n in floats if not isinstance(n, ast.BinOp | ast.Constant | ast.Name)]
        for style in (".1f", ".2f", ".3f", ".4f", ".2g", ".3g"):
            rounded = {node: float(format(value, style)) for node, value in floats.items()}
            fair = [n for n in floats if abs(rounded[n] - floats[n]) < 0.05 * abs(floats[n])]
            for nodes in [[n for n in taken if n in fair], *([node] for node in fair)]:
                yield ROUNDED_EARLY, {node: rounded[node] for node in nodes}

    def left_over_numbers(self) -> Iterator[Slip]:
        for name, value in self._lessons(is_number):
            message = (
                f"That uses `{name}`, which still holds {readable(value)} from the cells above. "
                "This question needs a value of its own there."
            )
            # As a float, it cannot become the length of a loop.
            for number in dict.fromkeys([value, abs(value)]):
                yield from self._in_place_of(is_number, np.float64(number), message)

    def left_over_models(self) -> Iterator[Slip]:
        for name, value in self._lessons(is_model):
            message = f"That takes a result from `{name}`, which is not this question's model."
            yield from self._in_place_of(is_model, value, message)

    def left_over_data(self) -> Iterator[Slip]:
        for kind, noun in [(is_table, "table"), (is_column, "column")]:
            for name, value in self._lessons(kind):
                message = (
                    f"That uses `{name}` from the cells above, where this question needs "
                    f"another {noun}. Check which rows and which variables it asks about."
                )
                yield from self._in_place_of(kind, value, message)

    def _lessons(self, kind: Callable[[Any], bool]) -> list[tuple[str, Any]]:
        """The lesson's variables of one kind, those nearest above the exercise first."""
        names = [name for name in self.place.names if kind(self.lesson.get(name))]
        words = re.findall(r"\w+", self.place.code_above)[::-1]
        return [(name, self.lesson[name]) for name in sorted(names, key=words.index)]

    def _in_place_of(self, kind: Callable[[Any], bool], new: Any, message: str) -> Iterator[Slip]:
        """`new` for each part of that kind, first wherever it stands and then in one place."""
        parts: dict[str, list[ast.AST]] = {}
        for node, value in self.working.values.items():
            if kind(value) and value is not new:
                parts.setdefault(ast.dump(node), []).append(node)
        for nodes in parts.values():
            yield message, dict.fromkeys(nodes, new)
            if len(nodes) > 1:
                yield from ((message, {node: new}) for node in nodes)

    def look_alikes(self) -> Iterator[Slip]:
        for node in self.working.nodes:
            if isinstance(node, ast.Attribute):
                groups = (group for group in _LOOK_ALIKES if node.attr in group)
                for other in itertools.chain(*groups):
                    message = f"That uses `.{other}`, where `.{node.attr}` is needed."
                    yield message, {node: ast.Attribute(node.value, other, ast.Load())}
            elif isinstance(node, ast.Subscript):
                yield from self._other_entries(node)

    def _other_entries(self, node: ast.Subscript) -> Iterator[Slip]:
        source = node.value
        if isinstance(source, ast.Attribute) and source.attr == "loc":
            source = source.value
        whole = self.working.values.get(source)
        for part in getattr(node.slice, "elts", [node.slice]):
            label = self.working.values.get(part)
            if isinstance(label, int):
                for shift in (-1, 1):
                    message = "That is for a neighbouring row. Python counts from 0."
                    yield message, {part: label + shift}
            elif isinstance(label, str):
                for other in _labels_beside(label, whole):
                    yield f"That uses the entry `{other}`, where another is needed.", {part: other}

    def arithmetic(self) -> Iterator[Slip]:
        for node in self.working.nodes:
            for fault, new in miscalculations(node):
                yield f"That {fault}.", {node: new}
        for node, value in self.working.values.items():
            if isinstance(value, float) and value > 0:
                yield "That squares a value that needs no squaring.", {node: value**2}
                yield "That takes a square root that is not needed.", {node: np.sqrt(value)}

    def other_columns(self) -> Iterator[Slip]:
        texts: dict[ast.AST, str] = {
            node: node.value
            for node in self.working.nodes
            if isinstance(node, ast.Constant) and isinstance(node.value, str)
        }
        for node, formula in texts.items():
            response, _, predictors = formula.partition(" ~ ")
            terms = predictors.split(" + ")
            for term in terms if len(terms) > 1 else []:
                rest = " + ".join(other for other in terms if other != term)
                yield f"That leaves `{term}` out of the model.", {node: f"{response} ~ {rest}"}
            if predictors and len(terms) == 1:
                yield str(X_AND_Y_SWAPPED), {node: f"{predictors} ~ {response}"}
        columns = dict.fromkeys(column for table in self._tables() for column in table)
        used = re.findall(r"\w+", " ".join(texts.values()))
        nearby = dict.fromkeys(
            re.findall(r"\w+", self.place.code_above + self.place.question)[::-1]
        )
        candidates = [*nearby, *itertools.islice(columns, FEW_LABELS)]
        for other in dict.fromkeys(word for word in candidates if word in columns):
            for column in (word for word in columns if word in used and word != other):
                renamed = {
                    node: re.sub(rf"\b{column}\b", other, text)
                    for node, text in texts.items()
                    if re.search(rf"\b{column}\b", text)
                }
                message = f"That uses the column `{other}`, where `{column}` is needed."
                yield message, renamed
                if len(renamed) > 1:
                    yield from ((message, {node: text}) for node, text in renamed.items())


def _is_count_as_divisor(node: ast.AST, values: Mapping[ast.AST, Any]) -> TypeGuard[ast.BinOp]:
    is_division = isinstance(node, ast.BinOp) and isinstance(node.op, ast.Div)
    return is_division and isinstance(values.get(getattr(node, "right", node)), int)


def _is_residual_count(node: ast.AST, value: Any) -> TypeGuard[ast.expr]:
    """Whether a part has the form of n − 2 or n − k − 1. A function's parts have no value."""
    if isinstance(node, ast.Attribute):
        return node.attr == "df_resid"
    if not isinstance(node, ast.BinOp) or not isinstance(node.op, ast.Sub):
        return False
    is_whole = value is None or isinstance(value, int) and value > 0
    return is_whole and re.fullmatch(r"[1-9]", ast.unparse(node.right)) is not None


def _labels_beside(label: str, whole: Any) -> list[Any]:
    """The labels of the short axis, of a table, a Series or a dict, that holds this one."""
    axes = [list(whole)] if isinstance(whole, dict) else getattr(whole, "axes", [])
    return [other for axis in axes if len(axis) <= FEW_LABELS and label in axis for other in axis]


def _is_row(value: Any) -> bool:
    return is_table(value) and len(value) == 1 or isinstance(value, tuple)
