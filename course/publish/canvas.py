"""A QTI 1.2 package for Canvas: one quiz, with a random group for each kind.

Canvas gives full marks for every number that a question lists, so slips go only in its feedback.
"""

import hashlib
import io
import zipfile
from collections.abc import Sequence

from course.questions.kind import Item, tolerance

from .groups import Group
from .rendering import render

PICTURES = "%24IMS-CC-FILEBASE%24/images/"
FINEST = 0.0001  # Canvas keeps four decimal places


def margin(value: float) -> float:
    return max(tolerance(value), FINEST) if tolerance(value) else 0


def can_mark(item: Item) -> bool:
    """Whether four decimal places can tell the answer from 0, and from every slip."""
    if item.options:
        return True
    right = item.key.value
    gaps = (abs(right - slip) - margin(slip) for slip in item.key.mistakes.values())
    return not 0 < abs(right) < 10 * FINEST and all(gap > margin(right) for gap in gaps)


def package(groups: Sequence[Group], title: str) -> bytes:
    idents = " ".join(group.ident for group in groups)
    ident = "q" + hashlib.sha256(idents.encode()).hexdigest()[:16]
    pictures = {
        f"images/{name}": png
        for group in groups
        for question in group.questions
        for name, png in question.pictures.items()
    }
    files = {
        "imsmanifest.xml": render("imsmanifest.xml", ident=ident, pictures=pictures),
        f"{ident}.xml": render("canvas.xml", ident=ident, title=title, groups=groups),
    }
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in (files | pictures).items():
            archive.writestr(name, data)
    return content.getvalue()
