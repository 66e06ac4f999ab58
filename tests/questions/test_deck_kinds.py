"""The kinds of lessons 4 to 12: what they cover, and their answers found again by other means."""

import re

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from questions.test_first_kinds import fit, numbers, row
from scipy import optimize, stats
from statsmodels.stats.diagnostic import het_breuschpagan, linear_reset

from course.answers.mistakes import CLASSIC
from course.questions import bank
from course.questions.draw import Draw
from course.questions.kind import IllPosed
from course.questions.kinds.patterns import LOOKS, pattern
from course.questions.kinds.settings import SETTINGS

pytestmark = pytest.mark.slow

LESSONS = range(4, 13)
SEEDS = 12


def test_every_fact_has_a_kind_and_every_classic_mistake_is_a_slip():
    kinds = bank.kinds(LESSONS)
    assert {fact for kind in kinds for fact in kind.facts} == set(range(17, 44))
    slips = {s.diagnosis for kind in kinds for seed in range(8) for s in kind.pose(seed).slips}
    assert not {m.name for m in CLASSIC.values() if m.lesson in LESSONS and m not in slips}


def table(item):
    """The first table of a setting, as its figures by the label of their row."""
    lines = re.search(r"(?:^\|.*\n?)+", item.setting, re.M)[0].splitlines()[2:]
    cells = (line.split("|", 2)[1:] for line in lines)
    return {label.strip(" `"): numbers(rest) for label, rest in cells}


def letter(item, words):
    [found] = [name for name, option in zip("abcde", item.options) if words in option]
    return found


def model_with(n, k, ss_res, ss_reg=1.0):
    """A real fit that has these sums of squares."""
    basis = np.linalg.qr(sm.add_constant(np.random.default_rng(0).normal(size=(n, n - 1))))[0]
    y = np.sqrt(ss_reg) * basis[:, 1] + np.sqrt(ss_res) * basis[:, -1]
    return sm.OLS(y, sm.add_constant(basis[:, 1 : k + 1])).fit()


def line_with(n, mean, s_xx, s, intercept=0, slope=0):
    """A real line that has these summaries."""
    x = mean + stats.zscore(np.arange(n)) * np.sqrt(s_xx / n)
    e = fit(x, np.arange(n) ** 2).resid
    return fit(x, intercept + slope * x + e * s * np.sqrt((n - 2) / (e @ e)))


def leverage_of_a_row(item):
    x = row(item, "$x$")
    return fit(x, row(item, "$y$")).get_influence().hat_matrix_diag[x == numbers(item.question)][0]


def percent_change_from_an_elasticity(item):
    _, intercept, slope = numbers(item.setting)
    change = numbers(item.question)[0] / (100 if "higher" in item.question else -100)
    before, after = np.exp(intercept + slope * np.log([7, 7 * (1 + change)]))
    return 100 * (after / before - 1)


def turn_of_a_parabola(item):
    return np.polynomial.Polynomial(numbers(item.setting)[-3:]).deriv().roots()[0]


def prediction_margin_from_totals(item):
    n, total, squares, variance, at = numbers(item.setting)
    model = line_with(int(n), total / n, squares - total**2 / n, np.sqrt(variance))
    return np.ptp(model.get_prediction([1, at]).conf_int(obs=True)) / 2


def end_of_an_interval_at_x(item):
    n, intercept, slope, s, mean, s_xx = numbers(item.setting)
    model = line_with(int(n), mean, s_xx, s, intercept, slope)
    at = model.get_prediction([1, numbers(item.question)[-1]])
    return at.conf_int(obs="one new" in item.question)[0, int("upper" in item.question)]


def variance_with_several_predictors(item):
    n, ss_res = numbers(item.setting)
    return model_with(int(n), item.setting.count("(in ") - 1, ss_res).scale


def adjusted_from_r_squared(item):
    n, k, share = numbers(item.setting)
    return model_with(int(n), int(k), 1 - share, share).rsquared_adj


def r_squared_to_break_even(item):
    n, share, added = numbers(item.setting)
    n, k = int(n), item.setting.count("(in ") - 1
    target = model_with(n, k, 1 - share, share).rsquared_adj
    return optimize.brentq(
        lambda r: model_with(n, k + int(added), 1 - r, r).rsquared_adj - target, 0.01, 0.999
    )


def r_squared_after_noise(item):
    n, share, added = numbers(item.setting)
    left = n - (item.setting.count("(in ") - 1) - added - 1
    return share + (1 - share) * stats.beta(added / 2, left / 2).mean()


def t_for_a_correlation(item):
    n, r = numbers(item.setting)
    return np.sign(r) * np.sqrt(model_with(int(n), 1, 1 - r**2, r**2).fvalue)


def interaction_from_four_means(item):
    cells = pd.DataFrame({"a": list("ppqq"), "b": list("rsrs")})
    cells["y"] = np.concatenate(list(table(item).values()))
    return smf.ols("y ~ a * b", cells).fit().params.iloc[-1]


def interaction_from_a_plot(item):
    _, width, *ends = numbers(item.picture.alt)
    first, second = re.findall(r"the (\w+) line", item.picture.alt)
    lines = pd.DataFrame({"x": [0, width] * 2, "y": ends, "g": [first, first, second, second]})
    base = re.search(r"with `(\w+)` as", item.setting)[1]
    return smf.ols(f"y ~ x * C(g, Treatment('{base}'))", lines).fit().params.iloc[-1]


def change_in_bic(item):
    n, before, levels, after = numbers(item.setting)
    return model_with(int(n), 1 + int(levels), after).bic - model_with(int(n), 2, before).bic


def chance_of_a_false_star(item):
    _, count, percent = numbers(item.setting)
    return stats.binom.sf(0, count, percent / 100)


def step_of_forward_selection(item):
    n, now, levels = numbers(item.setting.split("\n")[0])
    sizes = zip(table(item).items(), [2, 2, int(levels)])
    moves = {"Stop": (now, 1)} | {f"`{term}`": (share[0], k) for (term, share), k in sizes}
    fits = {move: model_with(int(n), k, 1 - r, r) for move, (r, k) in moves.items()}
    return letter(item, min(fits, key=lambda move: fits[move].scale))


def end_of_a_search(item):
    names = {frozenset(re.findall("[uvw]", formula)): formula for formula in table(item)}
    scores = {model: table(item)[formula][0] for model, formula in names.items()}
    adds = "forward" in item.question
    model = frozenset("" if adds else "uvw")
    while True:
        near = [m for m in scores if len(m ^ model) == 1 and (m > model) == adds]
        best = max([model, *near], key=scores.get)
        if best == model:
            return letter(item, f"`{names[model]}`")
        model = best


@pytest.mark.parametrize(
    ("solve", "share"),
    [
        (leverage_of_a_row, 1e-9),
        (percent_change_from_an_elasticity, 1e-9),
        (turn_of_a_parabola, 1e-9),
        (prediction_margin_from_totals, 1e-3),  # the table of t has three decimals
        (end_of_an_interval_at_x, 1e-3),
        (variance_with_several_predictors, 1e-9),
        (adjusted_from_r_squared, 1e-9),
        (r_squared_to_break_even, 1e-9),
        (r_squared_after_noise, 1e-9),
        (t_for_a_correlation, 1e-9),
        (interaction_from_four_means, 1e-9),
        (interaction_from_a_plot, 1e-9),
        (change_in_bic, 1e-9),
        (chance_of_a_false_star, 1e-9),
        (step_of_forward_selection, 0),
        (end_of_a_search, 0),
    ],
)
def test_another_method_gives_the_same_answer(solve, share):
    kind = bank.find(solve.__name__)
    for seed in range(SEEDS):
        item = kind.pose(seed)
        assert item.key.value == (pytest.approx(solve(item), rel=share) if share else solve(item))


def highest_score(item):
    best = max(item.options, key=lambda option: table(item)[option.strip("`")][0])
    return letter(item, best)


def smallest_gap(item):
    return letter(item, min(table(item), key=lambda pair: table(item)[pair][0]).lower())


@pytest.mark.parametrize(
    ("name", "short_cut"),
    [("end_of_a_search", highest_score), ("merge_that_raises_adjusted", smallest_gap)],
)
def test_a_short_cut_that_skips_the_idea_is_mostly_wrong(name, short_cut):
    items = [bank.find(name).pose(seed) for seed in range(100)]
    assert np.mean([short_cut(item) == item.answer for item in items]) < 0.5


@pytest.mark.parametrize("fault", LOOKS)
def test_invented_residuals_have_the_fault_that_they_claim(fault):
    found = []
    for seed in range(40):
        try:
            drawn = pattern(Draw(seed), SETTINGS[seed % len(SETTINGS)], 70, fault)
        except IllPosed:
            continue
        model = fit(drawn.fitted, drawn.fitted + drawn.residuals)
        signs = {
            "curve": linear_reset(model, 2, use_f=True).pvalue < 0.001,
            "fan": het_breuschpagan(model.resid, model.model.exog)[1] < 0.01,
            "outlier": abs(model.get_influence().resid_studentized_external).max() > 5,
        }
        found.append(signs[fault] if fault in signs else not any(signs.values()))
    assert len(found) > 10 and all(found)
