"""What the tests of `read_table` share: small tables, and a user who pastes its advice."""

import ast
import re
import warnings

import pandas as pd

import helpers as h

CLEAN = "name,y,z\nZoë,12.5,7\nBo,1300.25,-3\nCy,18,8\n"
TABLE = pd.DataFrame({"name": ["Zoë", "Bo", "Cy"], "y": [12.5, 1300.25, 18], "z": [7, -3, 8]})


def column(cells, sep=","):
    return f"x{sep}g\n" + "".join(f'"{cell}"{sep}a\n' for cell in cells)


def same(table, expected):
    pd.testing.assert_frame_equal(table, expected, check_dtype=False, check_column_type=False)
    assert [kind.kind == "O" for kind in table.dtypes] == [k.kind == "O" for k in expected.dtypes]


def attempt(read, content, **options):
    """The table, or None if it is refused, and everything that was said."""
    with warnings.catch_warnings(record=True) as notes:
        warnings.simplefilter("always")
        try:
            table = read(content, **options)
        except h.RegressionError as refusal:
            return None, str(refusal)
    assert all(note.category is h.RegressionNote for note in notes)
    return table, " ".join(str(note.message) for note in notes)


def follow_advice(read, content, **options):
    """The table after pasting, once, the first advice of a refusal or of a note on stray cells."""
    table, said = attempt(read, content, **options)
    if table is None or "stays text" in said:
        advice = re.search(r"(skip|header|missing|flags)=(\[.*?\]|\w+)", said)
        assert advice, said
        table, said = attempt(read, content, **options | {advice[1]: ast.literal_eval(advice[2])})
        assert table is not None, said
    return table
