"""Geometry that several scenes share."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike


def segments(x0: ArrayLike, y0: ArrayLike, x1: ArrayLike, y1: ArrayLike) -> Any:
    """Lines from (x0, y0) to (x1, y1), in the form that a LineCollection takes."""
    return np.stack(np.broadcast_arrays(x0, y0, x1, y1), axis=-1).reshape(-1, 2, 2)
