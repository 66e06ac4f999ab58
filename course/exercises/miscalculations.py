"""Slips in arithmetic: a lost term, a wrong sign, a missing bracket."""

import ast
from collections.abc import Iterator

MISPLACED = "has a pair of brackets missing or out of place"
_SIGNS = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Pow: "**"}
_OPPOSITES = {
    ast.Add: (ast.Sub, "subtracts where it should add"),
    ast.Sub: (ast.Add, "adds where it should subtract"),
    ast.Mult: (ast.Div, "divides where it should multiply"),
    ast.Div: (ast.Mult, "multiplies where it should divide"),
}
_LEFT_OUT = {
    ast.Add: "a term of a sum",
    ast.Sub: "a term of a difference",
    ast.Mult: "a factor",
    ast.Div: "a divisor",
    ast.Pow: "a power",
}
_FUNCTIONS = {"np.sqrt": "a square root", "np.log": "a log", "np.exp": "`np.exp`", "abs": "`abs`"}


def miscalculations(node: ast.AST) -> Iterator[tuple[str, ast.expr]]:
    """Each way to get this part wrong: what it does, and the code that does it."""
    if isinstance(node, ast.Call) and (name := _FUNCTIONS.get(ast.unparse(node.func))):
        yield f"leaves out {name}", node.args[0]
    if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.USub):
        yield "loses a minus sign", node.operand
    if not isinstance(node, ast.BinOp) or type(node.op) not in _SIGNS:
        return
    operation = type(node.op)
    for left, right in _without_brackets(node):
        code = f"{left} {_SIGNS[operation]} {right}"
        yield MISPLACED, ast.parse(code, mode="eval").body
    if isinstance(node.right, ast.BinOp):
        first = ast.BinOp(node.left, node.op, node.right.left)
        yield MISPLACED, ast.BinOp(first, node.right.op, node.right.right)
    if isinstance(node.left, ast.BinOp):
        last = ast.BinOp(node.left.right, node.op, node.right)
        yield MISPLACED, ast.BinOp(node.left.left, node.left.op, last)
    sides = [(node.left, node.right), (node.right, node.left)]
    for kept, lost in sides[:1] if operation in (ast.Div, ast.Pow) else sides:
        which = f" (the {lost.value!r})" if isinstance(lost, ast.Constant) else ""
        yield f"leaves out {_LEFT_OUT[operation]}{which}", kept
    if operation in _OPPOSITES:
        opposite, fault = _OPPOSITES[operation]
        yield fault, ast.BinOp(node.left, opposite(), node.right)
    if operation in (ast.Sub, ast.Div):
        noun = "subtraction" if operation is ast.Sub else "division"
        yield f"has a {noun} the wrong way round", ast.BinOp(node.right, node.op, node.left)


def _without_brackets(node: ast.BinOp) -> Iterator[tuple[str, str]]:
    left, right = ast.unparse(node.left), ast.unparse(node.right)
    if isinstance(node.left, ast.BinOp):
        yield left, f"({right})"
    if isinstance(node.right, ast.BinOp):
        yield f"({left})", right
