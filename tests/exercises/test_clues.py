"""What the student's own code shows, when its number matches no known slip."""

import numpy as np
import pytest

from course.exercises.clues import clue
from course.exercises.place import Place

QUESTION = "**Exercise 2.7** With 1,500 rows of `ten`, test a slope of 4.10 against 3."
PLACE = Place(QUESTION, "t", "", "", frozenset({"np", "n", "se", "ten"}), frozenset())
SOLUTION = "n = 1500\nt = (4.1 - 3) / (ten.std() / np.sqrt(n))\nprint(2.7)"


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("t = (4.1 - 3) / (ten.std() / np.sqrt(n))", "takes `n` from"),
        ("t = 1.1 / se * n", "takes `n` and `se` from"),
        ("n = 1500\nt = 4.1 / (ten.std() / np.sqrt(n))", "no use of `3`, which"),
        ("n = 1500\nt = (4.1 - 3) * n", None),
        ("t = 12.5", None),
        ("%time t = n", None),
    ],
)
def test_clues(code, words):
    said = clue(f'{code}\n\ncheck("2.7", t)', SOLUTION, PLACE, {"np": np, "n": 465, "se": 0.05})
    assert words in said if words else said == ""
