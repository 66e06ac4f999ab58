"""Habits from R, spreadsheets and algebra, which a formula would take for something else."""

import ast
import math
import re
from collections.abc import Callable, Sequence

import patsy
from patsy.desc import Evaluator

from ..errors import RegressionError, suggestion
from .functions import FUNCTIONS

MOST_TERMS = 5000

_INSTEAD = {
    "as.factor": "C(x)",
    "relevel": "C(x, Treatment('b'))",
    "c": "a list in square brackets, as in [10, 20], or C(x) for a category",
    "lag": "it as a column first, as in data['before'] = data['x'].shift(1)",
    "diff": "it as a column first, as in data['change'] = data['x'].diff()",
    "ns": "cr(x, df=4, constraints='center')",
    "mean": "x.mean(), or center(x) for x minus its mean",
    "sd": "x.std(), or scale(x) for z-scores",
    "offset": "I(y - z) ~ x",
    **dict.fromkeys(["pow", "power"], "I(x**2)"),
    **dict.fromkeys(["if", "ifelse"], "np.where(x > 0, 1, 0)"),
    **dict.fromkeys(["ln", "log", "math.log"], "log(x) for base e, or log10(x) for base 10"),
}


def why_unknown(name: str, onward: str, names: Sequence[str], index: Sequence[object]) -> str:
    """What to say of a name that is no column or function. `onward` is the formula from there."""
    if name in index:
        return f"'{name}' labels the rows, and is not a column. Use data.reset_index()."
    if name.endswith("²") and name[:-1] in names:
        return f"A power goes inside I(). Write I({name[:-1]}**2)."
    if (inside := re.match(r"""\w+(?:[$.]|\[['"])(\w+)""", onward)) and inside[1] in names:
        return f"There is no column '{name}'. Write just {inside[1]}, without the table's name."
    if powers := re.match(r"poly\((.+?),\D*(\d\d?)\b", onward):
        x, degrees = f"center({powers[1]})", range(2, int(powers[2]) + 1)
        terms = " + ".join([x, *(f"I({x}**{degree})" for degree in degrees)])
        return f"A formula knows no function called 'poly'. Write {terms}."
    if call := re.match(r"(\w+|(?:as|pd|math)\.\w+)\s*\(", onward):
        instead, bracketed = _INSTEAD.get(call[1].lower()), [n for n in names if "(" in n]
        hint = f"Write {instead}." if instead else suggestion(call[1], [*FUNCTIONS, *bracketed])
        return f"A formula knows no function called '{call[1]}'. {hint}"
    return f"The data have no column called '{name}'. {suggestion(name, names)}"


def refuse_arithmetic(tree: patsy.infix_parser.ParseNode, source: Callable[[str], str]) -> None:
    """Signs between terms that look like arithmetic. `source` gives code as the user wrote it."""
    for branch in tree.args:
        refuse_arithmetic(branch, source)
    if len(tree.args) != 2 or tree.type == "+":
        return
    if tree.type == "~":
        raise RegressionError("A formula has one ~. Join the predictors with +.")
    left, right = (source(side.origin.relevant_code()) for side in tree.args)
    before = set(Evaluator().eval(tree.args[0]).terms)
    if tree.type == "**":
        if len(before) == 1:
            raise RegressionError(f"A power goes inside I(). Write I({left}**{right}).")
        depth = min(int(right), len(before)) if right.isdecimal() else 0
        return refuse_too_many(sum(math.comb(len(before), i + 1) for i in range(depth)))
    after = set(Evaluator().eval(tree.args[1]).terms)
    if tree.type == "-" and not after <= before:
        raise RegressionError(
            f"In a formula, - removes a term, and {right} is not there to remove. "
            f"A difference goes inside I(), as in I(x - {right})."
        )
    if tree.type in ("*", ":") and len(after) == 1 and after <= before and "+" not in left:
        raise RegressionError(f"A power goes inside I(). Write I({right}**2).")
    if tree.type in ("*", ":"):
        refuse_too_many(len(before) * len(after))
    if tree.type == "/" and before and after:
        raise RegressionError(
            f"Outside I(), / does not divide. Write I({left} / {right}) for a ratio, "
            f"or {left} + {left}:{right} for nested terms."
        )


def refuse_too_many(terms: int) -> None:
    """Stop a formula that is past the limit before patsy spells it out."""
    if terms > MOST_TERMS:
        raise RegressionError(
            f"The formula has {terms:,} terms, and the limit is {MOST_TERMS:,}. "
            "Use fewer columns or interactions."
        )


def as_meant(code: str, written: str) -> str:
    """The Python code of one factor, made to do what it appears to do, or else refused."""
    try:
        tree = ast.parse(code, mode="eval").body
    except SyntaxError:
        tree = None
    if tree is None or isinstance(tree, ast.Tuple | ast.Constant):
        raise RegressionError(
            f"{written} cannot be read. Join terms with +, and write a column's name bare or "
            "in backticks, not in quotes."
        )
    if isinstance(tree, ast.BoolOp):
        raise RegressionError(f"{written} cannot be read. Join terms with +.")
    if isinstance(tree, ast.BinOp) and isinstance(tree.op, ast.BitOr):
        raise RegressionError(
            f"({written}) asks for a mixed model, which the helpers do not fit. Take it out, and "
            f'allow for the groups with cluster="{written.split("|")[-1].strip(" `")}".'
        )
    for node in ast.walk(tree):
        if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add | ast.Sub):
            # To numpy, True + True is True. After 1 * it is 2.
            node.right = ast.BinOp(ast.Constant(1), ast.Mult(), node.right)
        if _is_loose_condition(node):
            raise RegressionError(
                f"In {written}, put each condition in brackets and join them with & or |, "
                "as in I((x > 1) & (x < 5))."
            )
        if isinstance(node, ast.Attribute) and node.attr == "dt":
            raise RegressionError(
                f"{written} cannot be used, since a formula sees a date as a count of days. "
                "Make it a column of the table first."
            )
    return ast.unparse(tree)


def _is_loose_condition(node: ast.AST) -> bool:
    """Python reads x > 5 & b as x > (5 & b), and cannot apply `and` or 1 < x < 5 to columns."""
    if not isinstance(node, ast.Compare):
        return isinstance(node, ast.BoolOp)
    signs = [getattr(side, "op", None) for side in (node.left, *node.comparators)]
    return len(signs) > 2 or any(isinstance(sign, ast.BitAnd | ast.BitOr) for sign in signs)
