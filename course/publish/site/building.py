"""Sphinx's settings, and the few hooks that it needs. This module is also the extension."""

import shutil
import sys
import tempfile
from importlib.resources import files
from pathlib import Path
from typing import Any

from bs4 import BeautifulSoup
from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.docutils import docutils_namespace, patch_docutils

from ..rendering import for_print
from .pages import write_sources

STYLE = Path(__file__).with_name("course.css")
# Many phones have no font that can stretch a root sign or a bracket.
MATHS_FONT = files("ziamath.fonts") / "STIXTwoMath-Regular.ttf"


def heading_anchor(heading: str) -> str:
    """JupyterLab's rule, which the notebooks' links follow."""
    return heading.replace(" ", "-")


SETTINGS = {
    "project": "Linear regression",
    "extensions": ["myst_nb", "sphinx.ext.autodoc", "sphinx.ext.napoleon", __name__],
    "nb_execution_mode": "off",
    "myst_enable_extensions": ["dollarmath"],
    "myst_dmath_double_inline": True,
    "myst_heading_anchors": 4,
    "myst_heading_slug_func": f"{__name__}.heading_anchor",
    "autodoc_typehints": "none",
    "add_module_names": False,
    "napoleon_use_rtype": False,
    "default_role": "literal",
    "smartquotes_action": "D",
    "pygments_style": "a11y-high-contrast-light",
    "html_theme": "furo",
    "html_title": "Linear regression",
    "html_math_renderer": "mathml",
    "html_static_path": [str(STYLE), str(MATHS_FONT)],
    "html_css_files": [STYLE.name],
    "html_copy_source": False,
    "html_show_copyright": False,
    "html_use_index": False,
}


def is_site(folder: Path) -> bool:
    """Whether `build` has written in this folder."""
    return (folder / "_static" / STYLE.name).is_file()


def build(folder: Path) -> None:
    """Write the site once all of it is made. Other files in `folder` stay."""
    with tempfile.TemporaryDirectory() as scratch, patch_docutils(), docutils_namespace():
        sources, trees, site = (Path(scratch, name) for name in ["sources", "trees", "site"])
        sources.mkdir()
        write_sources(sources)
        Sphinx(sources, None, site, trees, "html", dict(SETTINGS), None, sys.stderr).build()
        # Without this file, GitHub Pages drops the folders that begin with an underscore.
        (site / ".nojekyll").touch()
        shutil.copytree(site, folder, dirs_exist_ok=True)


def setup(app: Sphinx) -> None:
    app.add_html_math_renderer("mathml", (_inline_maths, None), (_display_maths, None))
    app.connect("html-page-context", _make_accessible, priority=900)  # after the theme


def _inline_maths(writer: Any, node: nodes.math) -> None:
    writer.body.append(_mathml(f"${node.astext().strip()}$"))
    raise nodes.SkipNode


def _display_maths(writer: Any, node: nodes.math_block) -> None:
    writer.body.append(_mathml(f"$${node.astext().strip()}$$"))
    raise nodes.SkipNode


def _mathml(formula: str) -> str:
    return str(for_print(formula)).strip().removeprefix("<p>").removesuffix("</p>")


def _make_accessible(app: Sphinx, name: str, template: str, page: dict[str, Any], _: Any) -> None:
    for part in ["body", "furo_navigation_tree"]:
        if page.get(part):
            page[part] = _accessible(page[part])


def _accessible(html: str) -> str:
    body = BeautifulSoup(html, "html.parser")
    for style in body.select("style"):
        style.decompose()
    for heading in body.select("th"):
        if not heading.get_text(strip=True):
            heading.name = "td"
    # What may scroll sideways on a narrow screen must be within reach of the keyboard.
    for wide in body.select("pre, .table-wrapper, .math-wrapper, .text_html:has(table)"):
        wide["tabindex"] = "0"
    for caption in body.select("[role=heading]"):
        caption["aria-level"] = "2"
    # On a phone, a wide table of words becomes a list, with its headings as labels.
    for table in body.select("table.docutils:has(th:nth-child(4))"):
        labels = [heading.get_text() for heading in table.select("thead > tr > *")]
        for row in table.select("tbody > tr"):
            for label, cell in zip(labels, row.select("td")):
                cell["data-label"] = label
    return str(body)
