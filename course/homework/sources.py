"""Short digests of a cell's code, which show whether it was changed after it ran."""

import ast
import hashlib
import warnings

MOST_PARSED = 50_000  # characters


def bare_code(source: str) -> str:
    """The code without its lines of comment and its white space."""
    lines = (line for line in source.splitlines() if not line.lstrip().startswith("#"))
    return "".join("".join(lines).split())


def text_digest(source: str) -> str:
    """A digest of the code's characters."""
    return _digest(bare_code(source))


def syntax_digest(source: str) -> str:
    """A digest of what the code says, which no formatter changes. Empty if it cannot be parsed."""
    if len(source) > MOST_PARSED:
        return ""
    python = [line for line in source.splitlines() if not line.startswith(("%", "!"))]
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse("\n".join(python))
        # Not `ast.dump`, whose text differs between versions of Python.
        return _digest([_outline(node) for node in ast.walk(tree)])
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return ""


def _outline(node: ast.AST) -> list[object]:
    """A node's type, its number of children, and its own names and values."""
    fields = (value for name, value in ast.iter_fields(node) if name != "kind")
    values = [value for value in fields if not isinstance(value, ast.AST | list | None)]
    values = ["".join(value.split()) if isinstance(value, str) else value for value in values]
    return [type(node).__name__, len(list(ast.iter_child_nodes(node))), *values]


def _digest(content: object) -> str:
    return hashlib.sha256(ascii(content).encode()).hexdigest()[:8]
