"""Galton's children, whom several lessons' exercises share."""

import pandas as pd

import helpers as h


def children(sex: str) -> pd.DataFrame:
    """The sons ("M") or the daughters ("F")."""
    galton = h.load("galton")
    return galton[galton["sex"] == sex]
