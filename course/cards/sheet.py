"""The printable revision sheet: one file, with no scripts and nothing to fetch."""

import base64
import io
from functools import cache
from html import escape
from pathlib import Path

import jinja2
import matplotlib as mpl
from matplotlib.font_manager import FontProperties
from matplotlib.mathtext import math_to_image

from .deck import by_lesson, lesson_name
from .markup import displayed, to_html
from .pages import image

POINTS = 10  # the size of the text in sheet.html
# Matplotlib sets fractions small, and spaces these signs otherwise than LaTeX does.
_FOR_MATPLOTLIB = {
    r"\frac": r"\dfrac",
    "^*": r"^{\!*\!}",
    r"^\top": r"^{\!\top\!}",
    r" \log": r"\,\log",
}


def revision_sheet() -> bytes:
    source = Path(__file__).with_name("sheet.html").read_text(encoding="utf-8")
    page = jinja2.Template(source, autoescape=True).render(
        lessons={lesson_name(lesson): cards for lesson, cards in by_lesson().items()},
        html=lambda text: to_html(text, typeset),
        displayed=displayed,
        typeset=typeset,
        image=image,
    )
    return page.encode()


@cache
def typeset(latex: str, display: bool) -> str:
    """The mathematics as a drawing, which needs no font or script of the reader's."""
    adapted = latex
    for usual, instead in _FOR_MATPLOTLIB.items():
        adapted = adapted.replace(usual, instead)
    font, file = FontProperties(size=POINTS * 1.05, math_fontfamily="cm"), io.BytesIO()
    with mpl.rc_context({"savefig.transparent": True, "svg.fonttype": "path"}):
        depth = math_to_image(f"${adapted}$", file, prop=font, format="svg")
    return (
        f'<img class="{"display" if display else "inline"}" alt="{escape(latex)}" '
        f'style="vertical-align:{-depth:.1f}pt" '
        f'src="data:image/svg+xml;base64,{base64.b64encode(file.getvalue()).decode()}">'
    )
