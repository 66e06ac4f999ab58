"""Resolving a formula: which columns it names, and which terms it asks for.

patsy reads formulas as Python, where a column called `floor area` or `yield` is a syntax
error. So each column is swapped for a safe stand-in first, and named properly afterwards.
"""

import keyword
import re
import sys
from collections.abc import Collection, Sequence
from typing import Any

import patsy
from patsy.parse_formula import parse_formula

from ..errors import RegressionError
from .functions import FUNCTIONS, numbers
from .misreadings import as_meant, refuse_arithmetic, refuse_too_many, why_unknown

_STAND_IN = re.compile(r"_column(\d+)_")
_FROM_R = {"TRUE": "True", "FALSE": "False", "pi": "_fn_np.pi"}
_WORDS = r"""
    | Q\(\s*(?P<quote>['"])(?P<in_q>.*?)(?P=quote)\s*\) | `(?P<in_ticks>[^`]*)`
    | (?P<literal> '[^']*' | "[^"]*" | (?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?(?!\w)
                 | (?<=[\w)\]`])\.\w+ | \w+\s*=(?!=) )
    | (?P<function> \w+(?=\s*\() | (?:np|numpy)(?=\.) )
    | (?P<word> \w+ )
    | (?P<dot> \. )
"""


class Factor(patsy.EvalFactor):
    """One ingredient of a term, such as `x` or `log(x)`, under the name that the user gave it."""

    def __init__(self, safe: str, names: Sequence[str], is_response: bool = False) -> None:
        is_column = bool(_STAND_IN.fullmatch(safe))
        safe = safe if is_column else patsy.EvalFactor(safe).code
        self._is_predictor_column = is_column and not is_response
        self.columns = [names[int(i)] for i in _STAND_IN.findall(safe)]
        as_labels = re.findall(r"_fn_(?:C|factor)\(_column(\d+)_[,)]", safe)
        self.labels = [names[int(i)] for i in as_labels]

        def values(match: re.Match[str]) -> str:
            column = f"_fn_Q({names[int(match[1])]!r})"
            return column if match[1] in as_labels else f"_numbers_({column})"

        self._name = _STAND_IN.sub(lambda match: names[int(match[1])], safe.replace("_fn_", ""))
        self.source = _source(safe, names)
        code = _STAND_IN.sub(values, safe if is_column else as_meant(safe, self.source))
        self.code, self.origin = f"_response_({code})" if is_response else code, None

    def name(self) -> str:
        return "`Intercept`" if self._name == "Intercept" else self._name

    # Most factors are just a column. Fetching it is several times quicker than running code.
    def memorize_passes_needed(self, state: dict[str, Any], env: Any) -> int:
        return 0 if self._is_predictor_column else super().memorize_passes_needed(state, env)

    def eval(self, state: dict[str, Any], data: Any) -> Any:
        if not self._is_predictor_column:
            return super().eval(state, data)
        column = numbers(data[self.columns[0]])
        return column.to_numpy() if column.dtype.kind == "f" else column


def quoted(name: str) -> str:
    """A column's name as it is written in a formula."""
    if name.isidentifier() and not keyword.iskeyword(name):
        return name
    return f"Q({name!r})" if "`" in name else f"`{name}`"


def _source(safe: str, names: Sequence[str]) -> str:
    return _STAND_IN.sub(lambda match: quoted(names[int(match[1])]), safe.replace("_fn_", ""))


def columns_in(factor: patsy.EvalFactor, names: Sequence[str]) -> list[str]:
    """The columns that a factor uses, be it ours or one that plain statsmodels made."""
    if isinstance(factor, Factor):
        return factor.columns
    words = re.findall(r"""Q\(['"](.*?)['"]\)|(?<![\w.'"])(\w+)\b(?!\()""", factor.code)
    return [name for name in map("".join, words) if name in names]


def source_of(term: patsy.Term) -> str:
    """A term as it is written in a formula."""
    return ":".join(factor.source for factor in term.factors)


def resolve(
    formula: str, names: Sequence[str], index: Sequence[object], not_in_dot: Collection[object] = ()
) -> patsy.ModelDesc:
    """The response and the terms of a formula, for a table with these column and index names."""
    if not isinstance(formula, str):
        raise RegressionError('Give the formula first, in quotes, as in fit("y ~ x", data).')
    left, tilde, right = _with_stand_ins(formula.replace("\xa0", " "), names, index).partition("~")
    if not (tilde and _STAND_IN.search(left) and right.strip()):
        raise RegressionError(f"'{formula}' needs a response, then ~, then predictors: y ~ x.")
    others = [f"_column{i}_" for i, name in enumerate(names) if name not in not_in_dot]
    others = [column for column in others if column not in left]
    right = right.replace("_dot_", f"({' + '.join(others) or 1})")
    spline_sizes = re.findall(r"_fn_(?:bs|cr|cc)\([^,]*,\s*(?:df\s*=\s*)?(\d+)", right)
    refuse_too_many(max([right.count("+") + 1, *map(int, spline_sizes)]))

    usual_depth = sys.getrecursionlimit()
    try:
        sys.setrecursionlimit(usual_depth + len(right))  # patsy goes deeper for each term
        tree = parse_formula(right)
        refuse_arithmetic(tree, lambda code: _source(code, names))
        terms = patsy.ModelDesc.from_formula(tree).rhs_termlist
        response = Factor(left.strip(), names, is_response=True)
    except patsy.PatsyError as error:
        raise RegressionError(
            f"The formula '{formula}' cannot be read: {error.message}. Arithmetic goes inside "
            "I(), as in I(x / 2), and an unusual name goes in backticks, as in `2020`."
        ) from None
    finally:
        sys.setrecursionlimit(usual_depth)
    terms = [patsy.Term([Factor(f.code, names) for f in term.factors]) for term in terms]
    if any(f.name() == response.name() for term in terms for f in term.factors):
        raise RegressionError(f"'{response.name()}' is on both sides of ~. Keep it on the left.")
    return patsy.ModelDesc([patsy.Term([response])], terms)


def _with_stand_ins(formula: str, names: Sequence[str], index: Sequence[object]) -> str:
    position = {name: i for i, name in enumerate(names)}
    unusual = [n for n in names if not n.isidentifier() and re.search(r"[^\W\d]", n)]
    longest_first = "|".join(map(re.escape, sorted(unusual, key=len, reverse=True))) or "(?!)"
    pattern = rf"(?<![\w.])(?P<unusual>{longest_first})(?!\w){_WORDS} | (?P<caret> \^ )"

    def swap(match: re.Match[str]) -> str:
        kind, text = match.lastgroup, match[match.lastgroup or 0]
        if kind == "caret":
            is_sum = re.search(r"(\.|\+.*\w\))\s*$", formula[: match.start()])
            pairs = " For terms and all their pairs, write (a + b + c)**2." if is_sum else ""
            raise RegressionError(
                f"In a formula ^ is not a power. Write a square as I(x**2).{pairs}"
            )
        if kind == "dot":
            return "_dot_"
        if kind == "function" and text in FUNCTIONS:
            return f"_fn_{text}"
        parts = re.split("[-+*/:]", text)
        if kind == "unusual" and len(parts) > 1 and all(p.strip() in position for p in parts):
            raise RegressionError(
                f"'{text}' could be one column or several. For the one column, write `{text}` "
                "in backticks. Otherwise put each name in backticks."
            )
        if kind == "literal" and text in position and _could_be_a_column(match):
            raise RegressionError(
                f"{text} could be a number or the column of that name. For the column, write "
                f"`{text}` in backticks. For the number, write {float(text)}."
            )
        if kind not in ("literal", "function") and text in position:
            return f"_column{position[text]}_"
        if kind == "literal" or text in ("True", "False", "None", "and", "or", "not", "in"):
            return text
        if text in ("Treatment", "Sum", "Poly", "Helmert", "Diff"):
            return f"_fn_{text}"
        if text in _FROM_R and text not in map(str.lower, names):
            return _FROM_R[text]
        onward = formula[match.start() :]
        if kind == "word":
            text = re.split(r"\.\w+\(|[^\w.]", onward)[0]
        raise RegressionError(why_unknown(text, onward, names, index))

    return re.sub(pattern, swap, formula, flags=re.VERBOSE).replace("\n", " ")


def _could_be_a_column(number: re.Match[str]) -> bool:
    """A whole number could be, unless it is a power, an option, or the intercept's 0 or 1."""
    before = number.string[: number.start()].rstrip()
    is_a_term = "~" in before and before.count("(") == before.count(")")
    is_intercept = number[0] in ("0", "1") and is_a_term
    return number[0].isdecimal() and not is_intercept and not re.search(r"(\*\*|\w ?=)$", before)
