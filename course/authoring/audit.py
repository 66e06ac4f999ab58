"""Finds what nbval cannot: cells that were never run, and prose that has gone stale."""

import re
from collections.abc import Iterator

from nbformat import NotebookNode

# Numbers that belong to the subject and are nobody's result.
CONVENTIONAL = "0 1 2 -1 −1 -2 100 5% 95% 100% 0.05 0.01 0.001 0.025 0.975 0.95 1.96"
LOOK_BACK = 2  # code cells above a passage whose outputs it may quote

_NUMBER = re.compile(r"(?<![\w.#])[-−]?(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?(?:e[-+]?\d+)?%?")
_GIVEN = re.compile(r"<!-- given:(.*?)-->", re.DOTALL)
_NOT_PROSE = re.compile(
    r"""<!--.*?--> | ```.*?``` | `[^`]*` | \]\([^)]*\)   # comments, code, link targets
    | ^\#[^\n]* | ^\s*\d+\.[ ] | \[\d+\.[ ]              # headings and numbered items
    | [_^]\{[^}]*\} | \^\d                               # subscripts and powers
    | (?:lesson|exercise)s?\s\d[\d.]*(?:(?:,\s|\sand\s|\sto\s)\d[\d.]*)*
    | \d+\sminutes""",
    re.VERBOSE | re.DOTALL | re.MULTILINE | re.IGNORECASE,
)


def audit(notebook: NotebookNode) -> list[str]:
    """Every problem with a stored notebook, as a sentence."""
    if not any(cell.cell_type == "code" for cell in notebook.cells):
        return []  # a page of text has no outputs to disagree with
    return [*_run_order(notebook), *_stale_numbers(notebook)]


def _run_order(notebook: NotebookNode) -> Iterator[str]:
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    if [cell.execution_count for cell in code] != list(range(1, len(code) + 1)):
        yield "The cells were not run once each, from the top. Run `course refresh`."
    if not any(cell.outputs for cell in code):
        yield "The outputs were cleared. Run `course refresh`."
    for cell in code:
        if re.search("nbval|raises-exception", f"{cell.source} {cell.metadata}", re.IGNORECASE):
            yield f"Cell {cell.execution_count} is marked so that nbval passes over it."


def _stale_numbers(notebook: NotebookNode) -> Iterator[str]:
    """Numbers in the prose that agree with no code cell nearby.

    A number must be a rounding of one in the code or output of the two cells above or the one
    below, repeat a number quoted earlier, or be declared with `<!-- given: 1886 -->`.
    """
    above: list[list[str]] = []
    quoted = set(CONVENTIONAL.split())
    for position, cell in enumerate(notebook.cells):
        if cell.cell_type == "code":
            if not re.search(r"^check\(", cell.source, re.MULTILINE):
                above.append(_numbers_in(cell))
            continue
        below = [c for c in notebook.cells[position:] if c.cell_type == "code"][:1]
        nearby = [v for values in [*above[-LOOK_BACK:], *map(_numbers_in, below)] for v in values]
        given = " ".join(_GIVEN.findall(cell.source)).split()
        for number in _NUMBER.findall(_NOT_PROSE.sub(" ", cell.source).replace(r"\%", "%")):
            if number in quoted or any(_is_rounding(number, value) for value in nearby):
                quoted.add(number)
            elif number not in given:
                yield f"{number} agrees with no output near the text '{cell.source[:50]}'."


def _numbers_in(cell: NotebookNode) -> list[str]:
    texts = [o.get("text") or o.get("data", {}).get("text/plain", "") for o in cell.outputs]
    text = re.sub(r"\d\d:\d\d:\d\d|\d\d [A-Z][a-z]{2} \d{4}", "", "\n".join([cell.source, *texts]))
    return _NUMBER.findall(text.replace("_000", "000"))


def _value(number: str) -> float:
    return float(number.replace("−", "-").replace(",", "").removesuffix("%"))


def _is_rounding(number: str, shown: str) -> bool:
    if "." in number and shown in ("0", "1", "2"):
        return False  # these stand in nearly every cell, and would vouch for any "1.0"
    quote, value = _value(number), _value(shown)
    digits, _, exponent = number.lstrip("-−").replace(",", "").removesuffix("%").partition("e")
    whole, _, decimals = digits.partition(".")
    # 3,500 may stand for 3,504, as long as two digits are left.
    zeros = min(len(whole) - len(whole.rstrip("0")), max(len(whole) - 2, 0))
    unit = 10.0 ** (int(exponent or 0) + (-len(decimals) if decimals else zeros))
    value = value if quote < 0 else abs(value)  # "falls by 0.3" quotes −0.3
    values = [value, 100 * value] if number.endswith("%") else [value]
    return any(abs(quote - v) <= unit * 0.5001 for v in values)
