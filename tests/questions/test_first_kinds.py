"""The kinds of lessons 1 to 3, solved again from their printed text by other means."""

import pickle
import re

import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from course.questions import bank
from course.questions.draw import Draw
from course.questions.kind import IllPosed, calculation
from course.questions.kinds.settings import sample
from course.questions.printing import digits, fixed, t_table, trimmed


def numbers(text):
    found = re.findall(r"(?<![\w^.])-?\d+(?:\.\d+)?", text.replace("−", "-").replace("- ", "-"))
    return np.array(found, dtype=float)


def row(item, label):
    line = next(line for line in item.setting.splitlines() if line.startswith(f"| {label} |"))
    return numbers(line)


def fit(x, y):
    return sm.OLS(y, sm.add_constant(x)).fit()


def slope_from_totals(item):
    n, x, y, xx, _, xy = numbers(item.setting.splitlines()[-1])
    return np.linalg.solve([[n, x], [x, xx]], [y, xy])[1]


def residual_from_a_plot(item):
    x, y = numbers(item.picture.alt)[:10].reshape(5, 2).T
    return fit(x, y).resid[x == numbers(item.question)[0]][0]


def end_of_a_slope_interval(item):
    ends = stats.t.interval(0.95, numbers(item.setting)[0] - 2, *row(item, "Slope"))
    return ends["upper" in item.question]


def f_from_an_anova_table(item):
    df, total = row(item, "Total")
    explained, residual = row(item, "Regression"), row(item, "Residual")
    share = explained[0] / total if explained.size else 1 - residual[0] / total
    return share / (1 - share) * (df - 1)


def average_with_a_divisor(item):
    n, sigma = numbers(item.setting)[:2]
    return stats.chi2(n - 2, scale=sigma**2).mean() / (n - ("(n - 1)" in item.setting))


def ss_tot_from_values(item):
    return fit(row(item, "$x$"), row(item, "$y$")).centered_tss


def ss_reg_from_fitted_values(item):
    return fit(row(item, "$x$"), row(item, "$y$")).ess


def verdict_of_a_t_test(item):
    n, claim = numbers(item.setting)[:2]
    slope, error = row(item, "Slope")
    rejected = 200 * stats.t.sf(abs(slope - claim) / error, n - 2) < numbers(item.question)[0]
    words = "would be rare" if rejected else "could well have"
    return next(letter for letter, option in zip("abcd", item.options) if words in option)


@pytest.mark.parametrize(
    ("solve", "share"),
    [
        (slope_from_totals, 1e-9),
        (residual_from_a_plot, 1e-9),
        (end_of_a_slope_interval, 1e-3),  # the table of t has three decimals
        (f_from_an_anova_table, 1e-9),
        (average_with_a_divisor, 1e-9),
        (ss_tot_from_values, 1e-9),
        (verdict_of_a_t_test, 0),
    ],
)
def test_another_method_gives_the_same_answer(solve, share):
    for seed in range(30):
        item = bank.find(solve.__name__).pose(seed)
        assert item.key.value == (pytest.approx(solve(item), rel=share) if share else solve(item))


def test_a_student_who_fits_the_printed_rows_afresh_is_right_too():
    for seed in range(100):
        item = bank.find("ss_reg_from_fitted_values").pose(seed)
        assert item.key.judge(ss_reg_from_fitted_values(item)).outcome == "right"


@given(st.integers(0, 10**6))
def test_a_samples_figures_are_those_of_statsmodels(seed):
    try:
        rows = sample(Draw(seed), 5, 30)
    except IllPosed:
        return
    model = fit(rows.x, rows.y)
    ours = rows.intercept, rows.slope, rows.intercept_error, rows.slope_error, rows.r_squared
    assert ours == pytest.approx([*model.params, *model.bse, model.rsquared])


def test_draws_have_the_distributions_that_they_claim():
    dice = Draw("distributions")
    assert stats.kstest([dice.normal(3, 2) for _ in range(2000)], "norm", (3, 2)).pvalue > 0.01
    assert {dice.whole(-1, 1) for _ in range(50)} == {-1, 0, 1}


@pytest.mark.parametrize(
    ("printed", "text"),
    [
        (fixed(12.25, 1), "12.3"),
        (fixed(np.nextafter(12.25, 0), 1), "12.3"),
        (fixed(-0.004, 2), "0.00"),
        (digits(0.0123449), "0.01234"),
        (digits(1234567.8), "1234568"),
        (digits(2), "2.000"),
        (trimmed(0.1 + 0.2), "0.3"),
        (trimmed(1200), "1200"),
    ],
)
def test_a_figure_equals_what_it_prints(printed, text):
    assert (f"{printed}", printed) == (text, float(text))
    assert str(pickle.loads(pickle.dumps(printed))) == text


def test_the_t_table_is_the_published_one():
    assert t_table([10, 4]).splitlines()[2:] == [
        "| 4 | 2.132 | 2.776 | 4.604 |",
        "| 10 | 1.812 | 2.228 | 3.169 |",
    ]


def test_a_draw_whose_slip_looks_like_the_answer_is_thrown_away():
    words = {"setting": "", "question": "", "working": ""}
    assert calculation(answer=2.5, slips={"slip": 2.55}, **words).slips[0].shown == "2.550"
    for slip in (2.51, np.nan):
        with pytest.raises(IllPosed):
            calculation(answer=2.5, slips={"slip": slip}, **words)


def test_the_first_three_lessons_kinds_cover_their_facts():
    assert {fact for kind in bank.kinds([1, 2, 3]) for fact in kind.facts} == set(range(1, 17))
