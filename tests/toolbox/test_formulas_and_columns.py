"""Each kind of awkward table or formula gives the clean table's result, or a refusal by name."""

import datetime
import decimal
import pickle
import warnings

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from hypothesis import given
from hypothesis import strategies as st

import helpers as h

pytestmark = pytest.mark.filterwarnings("ignore::helpers.RegressionNote", "error::RuntimeWarning")
close = np.testing.assert_allclose


def table(**changes):
    rng = np.random.default_rng(5)
    x, z = np.arange(1, 25), rng.uniform(1, 9, 24).round(1)
    y = (10 + 2 * x + z + rng.normal(0, 2, 24)).round(1)
    columns = {"y": y, "x": x, "z": z, "g": list("abc") * 8, "k": [1, 1, 2, 3] * 6}
    return pd.DataFrame(columns).assign(**changes)


def plain(formula, data=None):
    return smf.ols(formula, table() if data is None else data).fit()


NAMES = ["floor area", "leaf.width", "x-ray", "2nd", "class", "lambda", "C", "I", "Q", "log", "np"]
NAMES += ["Weight (kg)", "% fat", "a+b", "price $", "größe", "it's", 'a "b"', "m^2", "a~b", "km/h"]
NAMES += ["No.", "#", "center", "None", "in", "1e5x", "Treatment", "a\\b", "µg", "line\nbreak"]


@pytest.fixture(scope="module")
def expected():
    return plain("y ~ x + I(x**2) + np.log(z) + C(k)")


@pytest.mark.parametrize("name", NAMES)
def test_column_names_as_people_have_them(name, expected):
    data = table().rename(columns={"x": name})
    for written in {f"`{name}`", name} - {"#"}:
        model = h.fit(f"y ~ {written} + I({written}**2) + np.log(z) + C(k)", data)
        close(model.params, expected.params)
        assert list(h.anova(model).index[:2]) == [name, f"I({name} ** 2)"]
        close(h.predict(model, data)["fit"], expected.fittedvalues)
        close(model.predict(data), expected.fittedvalues)
    assert h.fit(f"`{name}` ~ z", data).model.endog_names == name


@pytest.mark.slow
@given(st.text(min_size=1, max_size=8).map(str.strip).filter(lambda s: s not in ("", "y")))
def test_any_name_is_text_and_never_code(name):
    data = table()[["y", "x"]].rename(columns={"x": name})
    close(h.fit("y ~ .", data).params, plain("y ~ x").params)
    close(h.select("y ~ .", data).model.params, plain("y ~ x").params)


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ("y ~ . - g - k", "y ~ x + z"),
        ("log(y) ~ . - g + sqrt(z) - z", "np.log(y) ~ x + k + np.sqrt(z)"),
        ("y/x ~ z", "I(y/x) ~ z"),
        ("y - x ~ z", "I(y - x) ~ z"),
        ("y ~ (x + z)**2", "y ~ x*z"),
        ("y ~ I(x**-1) + I(.5 * z)", "y ~ I(1/x) + I(z/2)"),
        ("y ~ x + factor(k)", "y ~ x + C(k)"),
        ("y ~ C(g, Treatment(reference='b'))", "y ~ C(g, Treatment('b'))"),
        ("y ~ C(k, Sum) + I(g == 'a')", "y ~ C(k, Sum) + I(g == 'a')"),
        ("y ~ C(g, levels=['c', 'a', 'b'])", "y ~ C(g, levels=['c', 'a', 'b'])"),
        ("y ~ Q('x') + g.isin(['a', 'b'])", "y ~ x + g.isin(['a', 'b'])"),
        ("y ~ center(x) * standardize(z)", "y ~ center(x) * standardize(z)"),
        ("y ~ bs(x, df=4)", "y ~ bs(x, df=4)"),
        ("y ~ x +\n z", "y ~ x + z"),
        ("y ~ 1", "y ~ 1"),
        ("y ~ I((x > 9) + (z > 5))", "y ~ I(1 * (x > 9) + 1 * (z > 5))"),
        ("y ~ log(x, 10) + log(z, base=2)", "y ~ np.log10(x) + np.log2(z)"),
        ("y ~ scale(x)", "y ~ I((x - 12.5) / 50**0.5)"),
        ("y ~ sin(pi * x / 1E1)", "y ~ np.sin(np.pi * x / 10)"),
        ("y ~ x*g - g:x", "y ~ x + g"),
    ],
)
def test_formulas(ours, theirs):
    model = h.fit(ours, table())
    close(model.params, plain(theirs).params)
    close(h.predict(model, table())["fit"], plain(theirs).fittedvalues)
    assert h.anova(model)["sum_sq"].sum() == pytest.approx(model.centered_tss)


DAYS = pd.Series(pd.to_datetime(np.arange(1, 25), unit="D"))
FORMS_OF_X = {
    "int8": lambda d: d.x.astype("int8"),
    "Int64": lambda d: d.x.astype("Int64"),
    "Float32": lambda d: d.x.astype("Float32"),
    "text": lambda d: d.x.astype(str),
    "padded text": lambda d: " " + d.x.astype(str),
    "half text": lambda d: [str(v) if v % 2 else v for v in d.x],
    "decimal": lambda d: [decimal.Decimal(v) for v in d.x],
    "datetime": DAYS,
    "with a zone": DAYS.dt.tz_localize("UTC").dt.tz_convert("Asia/Tokyo"),
    "date": DAYS.dt.date,
    "period": DAYS.dt.to_period("D"),
    "ISO text": DAYS.astype(str),
    "timedelta": lambda d: [datetime.timedelta(days=v) for v in d.x],
}


@pytest.mark.parametrize("form", FORMS_OF_X)
def test_a_column_of_any_type(form):
    data, expected = table(x=FORMS_OF_X[form]), plain("y ~ x + I(x**2)")
    model = h.fit("y ~ x + I(x**2)", data)
    close(model.params, expected.params)
    close(h.predict(model, data)["fit"], expected.fittedvalues)
    close(h.plot_fit(model).lines[0].get_ydata()[0], expected.fittedvalues[0])
    data.loc[3, "x"] = None if form != "int8" else 4
    assert h.fit("y ~ x", data).nobs == 23 + (form == "int8")


@pytest.mark.parametrize("kind", [bool, "boolean", object])
def test_yes_or_no_on_either_side(kind):
    data = table(b=lambda d: (d.z > 5).astype(kind), n=lambda d: (d.z > 5) * 1)
    model = h.fit("y ~ b", data)
    close(model.params, plain("y ~ n", data).params)
    close(h.predict(model, {"b": [True, None]})["fit"], [model.params.sum(), np.nan])
    close(h.fit("b ~ x", data).params, plain("n ~ x", data).params)


def test_missing_rows_go_before_any_transform_whatever_the_index():
    data = table(z=lambda d: d.z.mask(d.x > 20), g=lambda d: d.g.mask(d.x == 1, " "))
    data.index = [7] * 24
    with pytest.warns(h.RegressionNote, match="5 of 24 rows.*4 in 'z', 1 in 'g'"):
        model = h.fit("y ~ center(x) + z + g", data)
    close(model.params, plain("y ~ center(x) + z + g", table()[1:20]).params)
    assert h.predict(model, data)["fit"].isna().tolist() == [True] + [False] * 19 + [True] * 4
    assert len(h.influence(model)) == 19
    assert h.fit("y ~ . - z - g", data).nobs == 24


def test_the_table_is_left_as_it_was():
    data = table(x=lambda d: d.x.astype(str), z=lambda d: d.z.mask(d.x == "3"))
    before = data.copy(deep=True)
    model = h.fit("y ~ .", data)
    pd.testing.assert_frame_equal(data, before)
    data = table()
    model = h.fit("y ~ x", data)
    data.loc[:, "y"] = 0.0
    close(h.influence(model)["residual"], plain("y ~ x").resid)
    close(model.centered_tss, plain("y ~ x").centered_tss)


@pytest.mark.parametrize(
    ("formula", "changes", "words"),
    [
        ("y ~ x^2", {}, ["I(x**2)"]),
        ("y ~ log(z)**2", {}, ["I(log(z)**2)"]),
        ("y ~ x + z*z", {}, ["I(z**2)"]),
        ("y ~ x/z", {}, ["I(x / z)"]),
        ("y ~ x - z", {}, ["I(x - z)"]),
        ("y ~ g + x - z", {}, ["z", "I("]),
        ("y ~ 2*x", {}, ["I("]),
        ("y ~ (x + z", {}, ["cannot be read"]),
        ("y ~ x z", {}, ["cannot be"]),
        ("y = x", {}, ["~"]),
        ("~ x", {}, ["response"]),
        ("y ~ y + x", {}, ["'y'", "both sides"]),
        ("y ~ ln(x)", {}, ["'ln'"]),
        ("y ~ X", {}, ["'X'", "'x'"]),
        ("y ~ leaf.widht", {"leaf.width": 1}, ["'leaf.widht'", "'leaf.width'"]),
        ("y ~ x-z", {"x-z": 1}, ["backticks"]),
        ("y ~ log(g)", {}, ["log(g)"]),
        ("y ~ sqrt(x - 3)", {}, ["sqrt", "x is 1"]),
        ("y ~ I(1/(x - 3))", {}, ["x is 3"]),
        ("y ~ z", {"z": lambda d: d.z.mask(d.x == 2, np.inf)}, ["z is inf"]),
        ("y ~ z", {"z": lambda d: "$" + d.z.astype(str)}, ["'z'", "$", "read_table"]),
        ("y ~ z", {"z": lambda d: d.z.astype(str).str.replace(".", ",")}, ["'z'", "numbers"]),
        ("y ~ z", {"z": lambda d: d.z.astype(str) + " kg"}, ["'z'", "kg"]),
        ("y ~ k", {"k": lambda d: d.k.astype(str)}, ["C(k)", "to_numeric"]),
        ("y ~ k", {"k": lambda d: d.k.astype(str).mask(d.x == 2, "n/a")}, ["'n/a'"]),
        ("y ~ k", {"k": ["1", "?", "-", "1", "1", "1"] * 4}, ["'?'"]),
        ("y ~ d", {"d": ["01/02/2024", "02/02/2024"] * 12}, ["'d'", "to_datetime"]),
        ("y ~ .", {"id": lambda d: "S" + d.x.astype(str)}, ["'id'", "ID"]),
        ("y ~ C(x)", {}, ["'x'", "ID"]),
        ("y ~ x + c", {"c": "same"}, ["'c'", "one level"]),
        ("y ~ x + c", {"c": 0.1}, ["'c'", "same in every row"]),
        ("y ~ x + c", {"c": True}, ["'c"]),
        ("y ~ z + f", {"f": lambda d: d.z * 1.8 + 32}, ["'f'", "'z'"]),
        ("y ~ g + u", {"u": lambda d: d.g.str.upper()}, ["'u[T.B]'", "'g[T.b]'"]),
        ("y ~ x * g", {"g": ["a"] * 23 + ["b"]}, ["x:g", "g is 'b'"]),
        ("y ~ g * C(k)", {"k": [1, 1, 1, 2, 2, 1] * 4}, ["g is 'c' and k is '2'"]),
        ("y ~ .", {"notes": ["late"] + [None] * 23}, ["23 in 'notes'"]),
        ("g ~ x", {}, ["'g'", "number"]),
        ("y ~ x ~ z", {}, ["one ~"]),
        ("y ~ x - x.mean()", {}, ["I(x - x.mean())"]),
        ("y ~ x - (z + k)", {}, ["I(x - (z + k))"]),
        ("y ~ (x + z)/k", {}, ["I((x + z) / k)"]),
        ("y ~ x + (x - 1)**2", {}, ["I((x - 1)**2)"]),
        ("y ~ g*x*x", {}, ["I(x**2)"]),
        ("y ~ x²", {}, ["I(x**2)"]),
        ("y ~ (x + z + k)^2", {}, ["(a + b + c)**2"]),
        ("y ~ I(x > 5 & b)", {"b": lambda d: d.z > 5}, ["brackets"]),
        ("y ~ I(2 < x < 9)", {}, ["brackets"]),
        ("y ~ poly(x, 2)", {}, ["'poly'", "center(x) + I(center(x)**2)"]),
        ("y ~ as.factor(k)", {}, ["'as.factor'", "C(x)"]),
        ("y ~ LOG(x)", {}, ["log10(x)"]),
        ("df$y ~ df$x", {}, ["just y"]),
        ("y ~ 'x'", {}, ["quotes"]),
        ("y ~ x, z", {}, ["+"]),
        ("y ~ C(d.dt.month)", {"d": DAYS}, ["d.dt.month", "column"]),
        ("y ~ c", {"c": [f"{i}.5 mg/L" for i in range(12)] * 2}, ["'c'", "mg/L"]),
        ("y ~ c", {"c": [datetime.time(i) for i in range(12)] * 2}, ["'c'", "00:00"]),
    ],
)
def test_refusals_name_the_cause(formula, changes, words):
    with pytest.raises(h.RegressionError) as refusal:
        h.fit(formula, table(**changes))
    assert all(word in str(refusal.value) for word in words), refusal.value
    assert "_fn_" not in str(refusal.value) and "_column" not in str(refusal.value)
    assert len(refusal.value._render_traceback_()) == 1


def test_a_design_past_the_limit_is_refused_before_it_is_built():
    rng = np.random.default_rng(0)
    data = pd.DataFrame(rng.integers(0, 100, (5000, 3)), columns=["y", "a", "b"])
    with pytest.raises(h.RegressionError, match="limits"):
        h.fit("y ~ C(a) * C(b)", data)


@pytest.mark.parametrize("fit", [h.fit, plain])
@pytest.mark.parametrize(
    ("formula", "new", "words"),
    [
        ("y ~ x + g", {"x": 1, "g": "d"}, ["'g'", "'d'"]),
        ("y ~ C(k)", {"k": 7}, ["'k'", "'7'"]),
        ("y ~ x + z", {"x": 1}, ["'z'"]),
        ("y ~ x", {"x": "five"}, ["'x'", "'five'"]),
        ("y ~ np.log(x)", {"x": [1, 0]}, ["log", "x is 0"]),
        ("y ~ I(x / x.std())", {"x": [1, 2]}, ["center"]),
        ("y ~ I(x - np.mean(x))", {"x": 3}, ["center"]),
        ("y ~ I(x > x.median())", {"x": [1] * 9}, ["center"]),
    ],
)
def test_prediction_refusals(fit, formula, new, words):
    with pytest.raises(h.RegressionError) as refusal:
        h.predict(fit(formula, table()), new)
    assert all(word in str(refusal.value) for word in words), refusal.value


def test_new_rows_in_any_form():
    model = h.fit("log(y) ~ x + C(k) + g", table())
    expected = plain("np.log(y) ~ x + C(k) + g").get_prediction(table()[2:3]).conf_int(obs=True)
    row = {"x": 3, "k": 2.0, "g": " c"}
    for new in [row, [row], pd.Series(row), pd.DataFrame([row]).convert_dtypes(), row | {"x": [3]}]:
        close(h.predict(model, new, original_scale=True).iloc[:, 1:], np.exp(expected))
    assert h.predict(model, table()[:0]).shape == (0, 3)
    assert h.predict(model, row | {"x": None}).isna().all(axis=None)


def test_extrapolation_is_noted_and_interpolation_is_not():
    model = h.fit("y ~ x + w", table(w=lambda d: d.x + d.z / 9))
    with pytest.warns(h.RegressionNote, match="combine 'x' and 'w'"):
        h.predict(model, {"x": 2, "w": 23})
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        h.predict(model, table(w=lambda d: d.x + d.z / 9))


def test_compare_takes_merged_levels_and_refuses_what_is_not_nested():
    data = table(merged=lambda d: d.g.replace("c", "b"))
    full = h.fit("y ~ x + g", data)
    expected = full.f_test("g[T.b] = g[T.c]")
    close(h.compare(h.fit("y ~ x + merged", data), full), [1, expected.fvalue, expected.pvalue])
    for other, words in [("y ~ z", "lacks 'z'"), ("log(y) ~ x", "responses"), ("y ~ x*g", "first")]:
        with pytest.raises(h.RegressionError, match=words):
            h.compare(h.fit(other, data), full)


def test_the_result_is_a_real_statsmodels_object():
    model, expected = h.fit("y ~ x + g", table()), plain("y ~ x + g")
    assert type(model) is type(expected)
    assert str(model.summary().tables[1]) == str(expected.summary().tables[1])
    for ask in [
        lambda m: m.get_robustcov_results("HC3").bse,
        lambda m: m.model.fit(cov_type="HC1").bse,
        lambda m: m.get_influence().summary_frame(),
        lambda m: m.get_prediction(table()).summary_frame(),
        lambda m: sm.stats.anova_lm(m, typ=2),
        lambda m: sm.stats.anova_lm(m),
        lambda m: m.outlier_test(),
        lambda m: [m.condition_number, m.aic, m.fvalue],
        lambda m: pickle.loads(pickle.dumps(m)).predict(table()),
    ]:
        close(ask(model), ask(expected))


def test_a_plain_fit_that_lost_a_term_is_not_passed_on():
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        model = plain("y ~ t", table(t=lambda d: 1.7e12 + 8.64e7 * d.x))
    with pytest.raises(h.RegressionError, match="helpers.fit"):
        h.coefficients(model)


def test_a_name_in_the_index_or_with_a_hard_space():
    with pytest.raises(h.RegressionError, match="'x'.*reset_index"):
        h.fit("y ~ x", table().set_index("x"))
    close(h.fit("y ~ a b", table(**{"a\xa0b": table().x})).params, plain("y ~ x").params)


def test_labels_are_the_same_however_they_are_stored():
    padded = table(g=lambda d: d.g.mask(d.x == 2, " b").astype("category"))
    close(h.fit("y ~ g", padded).params, plain("y ~ g").params)
    ranked = table(g=lambda d: pd.Categorical(d.g + " ", ["c ", "a ", "b "], ordered=True))
    assert list(h.fit("y ~ g", ranked).params.index[1:]) == ["g[T.a]", "g[T.b]"]
    close(h.predict(plain("y ~ g", ranked), ranked)["fit"], plain("y ~ g").fittedvalues)
    codes = table(k=lambda d: d.k.astype(str))
    close(h.fit("y ~ factor(k)", codes).params, plain("y ~ C(k)").params)


def test_new_values_as_people_give_them():
    line = plain("y ~ x")
    close(h.predict(line, table().x)["fit"], line.fittedvalues)
    spans = h.fit("y ~ x", table(x=lambda d: pd.to_timedelta(d.x, unit="D")))
    close(h.predict(spans, {"x": [3, "4 days"]})["fit"], line.fittedvalues[2:4])
    dummy = h.fit("y ~ b", table(b=lambda d: d.z > 5))
    close(h.predict(dummy, {"b": [0, 1]})["fit"], dummy.params.cumsum())
    with pytest.raises(h.RegressionError, match="afresh"):
        h.predict(h.fit("y ~ np.cumsum(x)", table()), {"x": 3})


def test_compare_goes_by_the_rows_and_not_by_their_order_or_labels():
    line = h.fit("y ~ x", table())
    f, p_value, df = plain("y ~ x + z").compare_f_test(plain("y ~ x"))
    for data in [table().sort_values("z"), table().set_index(["g", "k"])]:
        close(h.compare(line, h.fit("y ~ x + z", data)), [df, f, p_value])
    resampled = table().sample(frac=1, replace=True, random_state=0)
    with pytest.raises(h.RegressionError, match="different rows"):
        h.compare(line, h.fit("y ~ x + z", resampled))


def test_a_plain_fit_keeps_its_rows_when_the_table_changes():
    expected, model = plain("y ~ x"), plain("y ~ x")
    model.model.data.frame = table().sort_values("z")  # as sorting in place leaves it
    pd.testing.assert_frame_equal(h.influence(model), h.influence(expected))
    for changed in [table()[2:], table(x=lambda d: 2 * d.x)]:
        model = plain("y ~ x")
        model.model.data.frame = changed
        with pytest.raises(h.RegressionError, match="changed"):
            h.predict(model, {"x": 3})


def test_robust_standard_errors_are_kept():
    robust = plain("y ~ x").get_robustcov_results("HC3")
    close(h.coefficients(robust)[["lower", "upper"]], robust.conf_int())


def test_a_category_inside_an_expression_is_drawn_as_groups():
    model = h.fit("y ~ x + I(g == 'a')", table())
    assert [line.get_label() for line in h.plot_fit(model).lines] == ["a", "b", "c"]


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda m: h.anova(m, m), "compare"),
        (lambda m: h.coefficients(m, "95%"), "proportion"),
        (lambda m: h.plot_fit(m, table().x), "names of columns"),
        (lambda m: h.plot_fit(m, ax=np.empty((2, 2))), "one Axes"),
        (lambda m: h.vif(smf.rlm("y ~ x", table()).fit()), "ordinary"),
        (lambda m: h.coefficients(plain("y ~ I(x^2)")), "not a power"),
        (lambda m: h.anova(smf.ols("y ~ x + z", table(), drop_cols=["x"]).fit()), "drop_cols"),
        (lambda m: h.predict(plain("y ~ DAYS.dt.day"), {"x": 1}), "not taken from a column"),
    ],
)
def test_misuse_is_named(call, words):
    with pytest.raises(h.RegressionError, match=words):
        call(h.fit("y ~ x", table()))
