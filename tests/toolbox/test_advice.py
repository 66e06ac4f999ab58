"""A refusal's advice can be followed, and a result that is easy to misread comes with a note."""

import ast
import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from published import r_data

import helpers as h

pytestmark = pytest.mark.filterwarnings("ignore::helpers.RegressionNote", "error::RuntimeWarning")


def table(**changes):
    rng = np.random.default_rng(2)
    data = pd.DataFrame(rng.uniform(1, 9, (60, 3)), columns=["y", "x", "z"])
    return data.assign(g=list("abc") * 20).assign(**changes)


def refusal(call, *arguments):
    with pytest.raises(h.RegressionError) as caught:
        call(*arguments)
    return str(caught.value)


def offered(message):
    return ast.literal_eval(message.rpartition("This formula works: ")[2])


FAULTY = {
    "row id": lambda d: "S" + d.index.astype(str),
    "remarks": ["late"] + [None] * 59,
    "same": 0.1,
    "site": "north",
    "total": lambda d: d.x + d.z,
    "G": lambda d: d.g.str.upper(),
    "when": ["01/02/2024", "02/02/2024"] * 30,
}


@pytest.mark.slow
@given(st.sets(st.sampled_from(sorted(FAULTY)), min_size=1))
def test_one_refusal_names_every_fault_and_gives_a_formula_that_works(names):
    data = table(**{name: FAULTY[name] for name in names})
    message = refusal(h.fit, "y ~ .", data)
    assert all(f"'{name}" in message for name in names)
    pd.testing.assert_series_equal(
        h.fit(offered(message), data).params, h.fit("y ~ .", table()).params
    )


@pytest.mark.slow
def test_the_raw_ames_table_takes_two_attempts():
    ames = r_data("openintro", "ames").drop(columns="rownames")
    message = refusal(h.fit, "price ~ .", ames)
    assert all(f"'{name}" in message for name in ["Pool.QC", "Alley", "Fence", "Total.Bsmt.SF"])
    with pytest.warns(h.RegressionNote, match="base level of .*'Roof.Matl'"):
        model = h.fit(offered(message), ames)
    assert model.nobs > 2600 and h.vif(model).loc["Neighborhood", "vif_per_df"] < 5
    found = h.select(offered(message), ames)
    assert len(h.plot_selection(found).get_yticklabels()) == len(found.path) + 1 > 41


@pytest.mark.parametrize("term", ["I(x.diff())", "np.cumsum(x)", "x.shift(1)", "I(y - y.shift())"])
def test_a_term_that_looks_at_neighbours_is_never_computed_across_a_gap(term):
    formula = f"{term} ~ z" if "y" in term else f"y ~ z + {term}"
    message = refusal(h.fit, formula, table(z=lambda d: d.z.mask(d.index == 30)))
    assert "neighbouring rows" in message and "whole table first" in message


def test_such_a_term_is_fitted_when_no_row_is_missing():
    expected = h.fit("y ~ total", table(total=lambda d: d.x.cumsum()))
    np.testing.assert_allclose(h.fit("y ~ np.cumsum(x)", table()).params, expected.params)
    assert "neighbouring rows" in refusal(h.fit, "y ~ I(x.diff())", table())


def test_a_number_that_is_also_a_column():
    data = table().set_axis([2014, 1990, 1960, 1], axis="columns")
    assert "`1960` in backticks" in refusal(h.fit, "`2014` ~ I(`1990` - 1960)", data)
    assert "`2014` in backticks" in refusal(h.fit, "2014 ~ 1960", data)
    expected = h.fit("y ~ I(x - z) + I(x - 1960) - 1", table())
    model = h.fit("`2014` ~ I(`1990` - `1960`) + I(`1990`**1 - 1960.0) - 1", data)
    np.testing.assert_allclose(model.params, expected.params)


@pytest.mark.parametrize(
    ("term", "slopes"), [("poly(x, 5)", 5), ("cr(x, df=4)", 4), ("ns(x, df=4)", 4)]
)
def test_a_curve_in_rs_words(term, slopes):
    advice = re.search(r"Write (.*)\.$", refusal(h.fit, f"y ~ {term}", table()))[1]
    assert h.fit(f"y ~ {advice}", table()).df_model == slopes


def test_predicting_beyond_a_b_spline():
    message = refusal(h.predict, h.fit("y ~ bs(x, df=4)", table()), {"x": 12})
    for advice in re.findall(r"(?:bs|cr)\(x, df=4, .*?\)", message):
        assert h.predict(h.fit(f"y ~ {advice}", table()), {"x": 12}).notna().all(axis=None)
    assert "lower_bound" in message and "constraints" in message


@pytest.mark.parametrize(
    ("right", "words"),
    [
        ("lag(x)", ".shift(1)"),
        ("bs(x, knots=c(3, 5))", "[10, 20]"),
        ("x + (1|g)", 'cluster="g"'),
        ("x and z", "Join terms with +"),
    ],
)
def test_other_habits(right, words):
    assert words in refusal(h.fit, f"y ~ {right}", table())


def test_numbers_with_flags():
    data = table(z=lambda d: d.z.round(1).astype(str).mask(d.index == 4, "18.2 b"))
    exec(re.search(r"with (data\[.*'\))\. ", refusal(h.fit, "y ~ z", data))[1], {"data": data})
    assert h.fit("y ~ z", data).model.exog[4, 1] == 18.2


@pytest.mark.parametrize(
    ("columns", "formula"), [(5002, "x0 ~ ."), (31, "x0 ~ (.)**5"), (90, "x0 ~ .*.")]
)
def test_too_many_terms_are_refused_before_they_are_spelt_out(columns, formula):
    data = pd.DataFrame(np.eye(3, columns)).add_prefix("x")
    assert "limit is 5,000" in refusal(h.fit, formula, data)


def test_a_constant_is_found_among_very_many_rows():
    x = np.random.default_rng(0).normal(size=300_000)
    assert "same in every row" in refusal(h.fit, "y ~ x + c", {"y": x**2, "x": x, "c": x * 0 + 0.1})


def test_gappy_candidates():
    data = table(y=lambda d: d.y + 9 * d.x, z=lambda d: d.z.mask(d.index > 19))
    found = h.select("y ~ log(x) + z", data, criterion="bic")
    with pytest.warns(h.RegressionNote, match="20 rows.*could use 60"):
        assert found.model.nobs == 20
    whole, gappy = (ax.collections[0].get_offsets() for ax in h.plot_data("y ~ log(x) + z", data))
    np.testing.assert_allclose(whole, np.c_[np.log(data.x), data.y])
    assert len(gappy) == 20


def test_each_group_is_drawn_at_its_own_typical_values():
    penguins = h.load("penguins").dropna()
    model = h.fit("body_mass_g ~ flipper_length_mm + bill_depth_mm + species", penguins)
    for line, (_, birds) in zip(h.plot_fit(model).lines, penguins.groupby("species"), strict=True):
        middle = np.interp(birds.flipper_length_mm.mean(), *line.get_data())
        assert middle == pytest.approx(birds.body_mass_g.mean())
