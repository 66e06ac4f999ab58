"""Files from this package's templates."""

import re
from pathlib import Path

import jinja2
from markupsafe import Markup

from course.marking.csv_files import points
from course.marking.rendering import markdown
from course.questions.forms import LETTERS
from course.questions.printing import trimmed

TEMPLATES = Path(__file__).with_name("templates")

_THIN_SPACE = '<mspace width="0.17em"></mspace>'
# Where a browser would set the converter's MathML otherwise than LaTeX does.
_FOR_PRINT = {
    # A font's own bar is too faint to survive a photocopier.
    '<mo stretchy="true">&#x000AF;</mo>': '<mspace class="bar" width="0.55em"></mspace>',
    "<mi>&#x000B1;</mi>": "<mo>±</mo>",
    "<mi>&#x0007E;</mi>": "<mo>∼</mo>",
    r"(&#x000(?:28|2C|3D);</mo>)<mo>&#x02212;": r'\1<mo form="prefix">−',
    r"(?<=</m[in]>)(?=<mi>(?:log|exp)<)": _THIN_SPACE,
    r"(?<=<mi>log</mi>)(?!<mo[ >])": _THIN_SPACE,
    "</mrow><mo>&#x0005E;</mo>": '</mrow><mo stretchy="true">&#x00302;</mo>',
    r"<math (?:(?!</math>).)*</math>[.,:;?)]": r'<span class="together">\g<0></span>',
    r"<mtext>([^<]*)</mtext>": r'<mi mathvariant="normal">\1</mi>',
}


def for_print(text: str) -> Markup:
    """The bank's Markdown as HTML, with mathematics that needs no script and no network."""
    html = str(markdown(text))
    for pattern, instead in _FOR_PRINT.items():
        html = re.sub(pattern, instead, html)
    return Markup(html)


_templates = jinja2.Environment(
    loader=jinja2.FileSystemLoader(TEMPLATES),
    autoescape=True,
    trim_blocks=True,
    lstrip_blocks=True,
    undefined=jinja2.StrictUndefined,
)
_templates.filters.update(markdown=for_print, points=points, trimmed=trimmed)
_templates.globals.update(LETTERS=LETTERS)


def render(template: str, **values: object) -> bytes:
    return _templates.get_template(template).render(values).encode()
