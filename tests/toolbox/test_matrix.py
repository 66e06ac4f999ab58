"""The design matrix, beside the one that patsy fills in."""

import numpy as np
import pandas as pd
import patsy
import pytest
from hypothesis import given
from hypothesis import strategies as st

import helpers as h
from helpers._formula.matrix import Matrix

FACTORS = ["x", "count", "g", "C(k, Sum)", "yes", "bs(z, df=4)", "np.log(z)"]
rng = np.random.default_rng(0)
TABLE = pd.DataFrame(
    {
        "x": rng.normal(size=30),
        "z": rng.uniform(1, 2, 30),
        "count": rng.integers(10**10, size=30),
        "g": rng.choice(list("abc"), 30),
        "k": rng.integers(4, size=30),
        "yes": rng.random(30) < 0.5,
    }
)
terms = st.lists(st.sampled_from(FACTORS), min_size=1, max_size=3, unique=True).map(":".join)


@given(st.lists(terms, max_size=4), st.sampled_from(["1", "0 + x"]), st.lists(st.integers(0, 29)))
def test_any_rows_are_patsys(terms, start, rows):
    expected = patsy.dmatrix(" + ".join([start, *terms]), TABLE)
    matrix = Matrix(expected.design_info, TABLE)
    for these in (slice(None), slice(7, 99, 3), np.array(rows, int)):
        np.testing.assert_array_equal(matrix[these], np.asarray(expected)[these])


@pytest.mark.parametrize("call", [h.fit, h.select, h.cross_validate])
def test_a_value_that_is_not_finite_is_named_however_the_rows_are_read(call):
    table = TABLE.assign(z=TABLE["z"].mask(TABLE.index == 21, 0))
    with pytest.raises(h.RegressionError, match="in 1 row.*first in row 21, where z is 0"):
        call("x ~ g + log(z)", table)
