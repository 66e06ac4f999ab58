"""Values that a quantity cannot take. The name of an exercise's answer says which it is."""

import math
import re

from course.answers.rounding import Vector

_RANGES = [
    ("p|p_value", 0, 1, "A p-value lies between 0 and 1"),
    ("chance|share|proportion|coverage", 0, 1, "A proportion lies between 0 and 1"),
    ("adjusted", -math.inf, 1, "Adjusted R² is never above 1"),
    ("r_squared", 0, 1, "The R² of a least-squares fit lies between 0 and 1"),
    ("leverage", 0, 1, "A leverage lies between 0 and 1"),
    ("correlation", -1, 1, "A correlation lies between −1 and 1"),
    ("vif", 1, math.inf, "A VIF is never below 1"),
    ("f", 0, math.inf, "An F statistic is never negative"),
    ("variance|s_squared", 0, math.inf, "A variance is never negative"),
    ("s_xx|ss_res|ss_reg|ss_tot", 0, math.inf, "A sum of squares is never negative"),
    ("se|rmse|sigma|margin", 0, math.inf, "A measure of spread is never negative"),
]


def impossible(name: str, answer: Vector, right: Vector) -> str:
    """Why the answer called `name` cannot be right, or nothing if it can."""
    for endings, low, high, rule in _RANGES:
        if re.search(rf"(^|_)({endings})$|^({endings})_of_", name):
            holds = ((low <= right) & (right <= high)).all()
            is_broken = ((answer < low) | (high < answer)).any()
            return f"{rule}, so that cannot be right." if holds and is_broken else ""
    return ""
