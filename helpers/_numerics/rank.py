"""The one rule for when a column is redundant, shared by fitting, searching and validating.

What is new in a column is the column less multiples of the others: call those amounts its recipe.
Rounding blurs each ingredient in proportion to its size. If the ingredients are more than 10¹³
times the size of what they make, then what they make is only that blur.
"""

import numpy as np
from scipy.linalg.lapack import dtrtri

from .least_squares import Array

TOLERANCE = 1e-13


def is_redundant(recipes: Array) -> np.ndarray:
    """Each recipe is a column: the sizes of the ingredients that make a new part of length 1."""
    return ~(abs(recipes).sum(axis=0) < 1 / TOLERANCE)


def inverse(triangle: Array) -> Array:
    """The inverse of a triangle. A 0 on the diagonal makes its column huge, and is no error."""
    nudged = triangle + np.diag(1e-100 * (triangle.diagonal() == 0))
    return dtrtri(nudged)[0] if len(triangle) else triangle


def first_redundant(triangle: Array, sizes: Array) -> int | None:
    """The position of the first column that adds nothing to those before it."""
    with np.errstate(all="ignore"):
        found = is_redundant(sizes[:, None] * inverse(triangle)) | (triangle.diagonal() == 0)
    return int(found.argmax()) if found.any() else None


def ingredients(triangle: Array, sizes: Array, column: int) -> np.ndarray:
    """The positions of the earlier columns from which a redundant one can be computed."""
    parts = abs(inverse(triangle[:column, :column]) @ triangle[:column, column]) * sizes[:column]
    return np.flatnonzero(parts > 1e-7 * (sizes[column] + parts.sum()))
