"""The rubric for the project of lesson 14, as a sheet to print for each student."""

import tomllib

from .rendering import TEMPLATES, render


def rubric_page() -> bytes:
    rubric = tomllib.loads((TEMPLATES / "rubric.toml").read_text(encoding="utf-8"))
    return render("rubric.html", **rubric)
