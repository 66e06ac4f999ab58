"""A notebook as one sequence of prose, formulas, figures, tables and printed results."""

import base64
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import nbformat
import resvg_py
import ziamath
from bs4 import BeautifulSoup, Tag
from nbformat import NotebookNode

from course.marking.rendering import lesson_markdown

from ..stored import caption, description, is_figure
from .text import Paragraph, paragraphs, plain

FORMULA_POINTS = 36
FORMULA_DPI = 216
FIGURE_DPI = 72  # The most that a stored figure can be enlarged, and still look sharp.


@dataclass(frozen=True)
class Picture:
    png: bytes
    description: str
    dpi: int


class Figure(Picture):
    """A stored figure, or an explorer's still."""


class Formula(Picture):
    """A displayed formula, whose description is its LaTeX."""


@dataclass(frozen=True)
class Table:
    rows: list[list[Paragraph]]


@dataclass(frozen=True)
class Printed:
    text: str


Block = Tag | Picture | Table | Printed


def cells_of(path: Path) -> list[list[Block]]:
    """The blocks of each cell. Code is left out, and so are the replies of `check`."""
    cells = nbformat.read(path, as_version=4).cells
    return [
        list(_outputs(cell, cells[index + 1 :]) if cell.cell_type == "code" else prose(cell.source))
        for index, cell in enumerate(cells)
    ]


def prose(source: str) -> Iterator[Block]:
    for index, piece in enumerate(re.split(r"\$\$(.+?)\$\$", source, flags=re.DOTALL)):
        if index % 2:
            yield _formula(piece)
            continue
        for tag in BeautifulSoup(lesson_markdown(piece), "html.parser").find_all(recursive=False):
            yield _table(tag) if tag.name == "table" else tag


def _formula(latex: str) -> Formula:
    svg = ziamath.Latex(latex, size=FORMULA_POINTS * FORMULA_DPI / 72, margin=12).svg()
    png = resvg_py.svg_to_bytes(svg_string=svg, background="white", skip_system_fonts=True)
    return Formula(bytes(png), latex.strip(), FORMULA_DPI)


def _outputs(cell: NotebookNode, later_cells: list[NotebookNode]) -> Iterator[Block]:
    for output in cell.outputs:
        data = output.get("data", {})
        if is_figure(output):
            png = base64.b64decode(data["image/png"])
            yield Figure(png, description(output, later_cells), FIGURE_DPI)
            if line := caption(output):
                yield Printed(line)
        elif table := BeautifulSoup(data.get("text/html", ""), "html.parser").table:
            yield _table(table)
        elif "text/markdown" not in data:
            yield Printed(output.get("text", data.get("text/plain", "")).rstrip())


def _table(table: Tag) -> Table:
    rows = []
    for line in table.find_all("tr"):
        row = []
        for cell in line.find_all(["th", "td"]):
            row += paragraphs(cell) + [plain("")] * (int(str(cell.get("colspan", "1"))) - 1)
        rows.append(row)
    # pandas leaves a row short where a label on its left spans several rows.
    width = max(map(len, rows))
    return Table([[plain("")] * (width - len(row)) + row for row in rows])
