"""Selection agrees with R, stored by r/selection.R, and with refitting every candidate."""

import itertools
import json
import re
from functools import cache
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
import tqdm
from hypothesis import given
from hypothesis import strategies as st

import helpers as h
from helpers._numerics import subsets

R = json.loads((Path(__file__).parents[1] / "r" / "selection.json").read_text())
METHODS = ["forward", "backward", "both", "exhaustive"]
CRITERIA = ["adj_r2", "aic", "bic"]
pytestmark = pytest.mark.filterwarnings("ignore::helpers.RegressionNote")


def label(case):
    return f"{case['data']}-{case['method']}-{case['criterion']}"


def from_r(text):
    return text.replace("^", "**").replace("factor(", "C(")


def unordered(terms):
    return [sorted(from_r(term).split(":")) for term in terms]


def select_as_r_did(case):
    data = h.load(case["data"]).dropna()
    found = h.select(from_r(case["formula"]), data, case["method"], case["criterion"])
    assert sorted(unordered(found.terms)) == sorted(unordered(case["terms"]))
    return found


@pytest.mark.parametrize("case", R["step"], ids=label)
def test_every_move_agrees_with_step(case):
    path = select_as_r_did(case).path
    assert unordered(path["term"][1:]) == unordered(move[2:] for move in case["moves"])
    np.testing.assert_allclose(path["score"], case["scores"], rtol=1e-8)


@pytest.mark.parametrize("case", R["regsubsets"], ids=label)
def test_the_choice_agrees_with_regsubsets(case):
    assert select_as_r_did(case).score == pytest.approx(case["score"], rel=1e-8)


def noise(n, p, seed=0):
    values = np.random.default_rng(seed).normal(size=(n, p + 1))
    return pd.DataFrame(values, columns=[*(f"x{j}" for j in range(p)), "y"])


class Refitting:
    """Scores any set of terms from its own dummies and its own least-squares fit."""

    def __init__(self, data, terms, criterion):
        self.terms, self.criterion, self.y = terms, criterion, data["y"].to_numpy()
        self.parts = {
            name: pd.get_dummies(data[[name]], drop_first=True).to_numpy(float).T for name in data
        }
        self.score = cache(self.score)

    def score(self, model):
        """None for a model that breaks the hierarchy or cannot be estimated."""
        n, columns = len(self.y), [np.ones(len(self.y))]
        for term in model:
            names = term.split(":")
            if any(set(t.split(":")) < set(names) and t not in model for t in self.terms):
                return None
            columns += [np.prod(c, 0) for c in itertools.product(*map(self.parts.get, names))]
        _, ss_res, rank, _ = np.linalg.lstsq(np.transpose(columns), self.y, rcond=1e-10)
        if rank < len(columns) or rank >= n:
            return None
        if self.criterion == "adj_r2":
            return 1 - ss_res[0] / (n - rank) / self.y.var(ddof=1)
        charge = 2 if self.criterion == "aic" else np.log(n)
        return n * np.log(2 * np.pi * np.e * ss_res[0] / n) + charge * (rank + 1)

    def best(self, models):
        scores = [score for score in map(self.score, models) if score is not None]
        return max(scores) if self.criterion == "adj_r2" else min(scores)

    def best_of_all(self):
        picks = itertools.product([False, True], repeat=len(self.terms))
        return self.best(frozenset(itertools.compress(self.terms, pick)) for pick in picks)


@st.composite
def problems(draw):
    """Related numbers, two categories, interactions, an exact sum and perhaps an empty cell."""
    rng, n = np.random.default_rng(draw(st.integers(0, 10**6))), draw(st.integers(26, 60))
    a, b, c = rng.normal(size=(3, n)) + draw(st.sampled_from([0, 1, 5])) * rng.normal(size=n)
    g, f = rng.permutation(n) % 3, np.minimum(rng.permutation(n) % 7, 1)
    effects = np.array([a, b, c, g == 1, f, a * b, a * (g == 2), f * g])
    y = rng.normal(size=8) * rng.integers(0, 2, 8) @ effects + rng.normal(size=n)
    data = pd.DataFrame({"a": a, "b": b, "c": c, "total": a + b, "y": y})
    data = data.assign(g=np.array(list("pqr"))[g], f=np.array(list("uv"))[f])
    extra = st.lists(
        st.sampled_from(["total", "a:b", "a:g", "g:f", "c:f"]), unique=True, max_size=4
    )
    return data, ["a", "g", "b", "f", "c", *draw(extra)]


@pytest.mark.slow
@given(problems(), st.sampled_from(METHODS[:3]), st.sampled_from(CRITERIA))
def test_every_candidate_at_every_step_matches_a_refit(problem, method, criterion):
    data, terms = problem
    found = h.select("y ~ " + " + ".join(terms), data, method, criterion)
    refit = Refitting(data, terms, criterion)
    model = frozenset(found.terms)
    for number, step in reversed(list(found.steps.groupby("step"))[1:]):
        made = step[step["chosen"]].squeeze()
        model ^= {made["term"]} - {""}
        allowed = {"forward": set(terms) - model, "backward": model, "both": terms}[method]
        options = {"": model} | {term: model ^ {term} for term in allowed}
        expected = {t: refit.score(m) for t, m in options.items() if refit.score(m) is not None}
        assert dict(zip(step["term"], step["score"])) == pytest.approx(expected, abs=1e-8), number
        assert made["score"] == pytest.approx(refit.best(options.values()), abs=1e-8)
    if method == "backward":
        assert all(refit.score(model | {term}) is None for term in set(terms) - model)
    else:
        assert not model
    assert found.model.df_model == found.path["k"].iloc[-1]


@pytest.mark.slow
@given(problems(), st.sampled_from(CRITERIA))
def test_no_subset_of_mixed_terms_beats_the_exhaustive_search(problem, criterion):
    data, terms = problem
    found = h.select("y ~ " + " + ".join(terms), data, "exhaustive", criterion)
    refit = Refitting(data, terms, criterion)
    assert refit.score(frozenset(found.terms)) == pytest.approx(refit.best_of_all(), abs=1e-8)
    assert found.score == pytest.approx(refit.best_of_all(), abs=1e-8)


@pytest.mark.slow
def test_the_exhaustive_search_finds_what_stepwise_searches_miss():
    missed = 0
    for seed, criterion in zip(range(18), itertools.cycle(CRITERIA)):
        data, rng = noise(16, 9, seed), np.random.default_rng(seed)
        data.iloc[:, :9] += rng.normal(size=(16, 2)) @ rng.normal(0, 3, size=(2, 9))
        data["y"] += data.iloc[:, :9] @ rng.normal(0, 0.2, 9)
        best = pytest.approx(Refitting(data, list(data)[:9], criterion).best_of_all(), abs=1e-8)
        assert h.select("y ~ .", data, "exhaustive", criterion).score == best
        missed += h.select("y ~ .", data, "backward", criterion).score != best
    assert missed >= 2


@pytest.mark.parametrize("criterion", CRITERIA)
def test_the_score_is_that_of_goodness_of_fit_on_the_same_rows(criterion):
    data = noise(40, 3).rename(columns={"x0": "floor area"})
    data["y"] += 3 * data["floor area"]
    data.loc[:4, "x2"] = np.nan
    with pytest.warns(h.RegressionNote, match="5 in 'x2'"):
        found = h.select("y ~ .", data, criterion=criterion)
    data["y"] = 0
    goodness = h.goodness_of_fit(found.model)
    assert "floor area" in found.terms and goodness["n"] == 35
    assert found.score == pytest.approx(goodness[criterion.replace("r2", "r_squared")])


def test_forward_and_backward_can_disagree():
    data = {
        "a": [1, 2, 3, 4, 5, 6],
        "b": [1.5, 1.5, 2.5, 4.5, 5.5, 5.5],
        "y": [1.1, -0.9, -1, 0.9, 1, -1.1],
    }
    forward, backward = h.select("y ~ a + b", data), h.select("y ~ a + b", data, "backward")
    assert forward.terms == [] and list(forward.model.params.index) == ["Intercept"]
    assert list(forward.steps["score"].round(3)) == [0, 0, -0.216, -0.231]
    assert backward.terms == ["a", "b"] and round(backward.score, 3) == 0.997


@pytest.mark.parametrize("method", METHODS)
def test_copies_and_constants_are_skipped_and_the_earlier_twin_wins(method):
    data = noise(30, 2).assign(copy=lambda d: d["x0"] * 2.54 + 7, same=0.1, level="only")
    data["y"] += 2 * data["x0"]
    for first, second in [("x0", "copy"), ("copy", "x0")]:
        with pytest.warns(h.RegressionNote, match=f"Skipped 'same', '{second}' and 'level'"):
            found = h.select(f"y ~ same + {first} + {second} + level", data, method)
        assert found.terms == [first]


@pytest.mark.parametrize("method", METHODS)
def test_nothing_is_added_to_a_perfect_fit(method):
    data = noise(30, 8).assign(y=lambda d: 100 + d["x2"] - 3 * d["x5"])
    assert h.select("y ~ .", data, method).terms == ["x2", "x5"]


@pytest.mark.parametrize("method", METHODS)
def test_a_redundancy_hidden_by_rounding_does_not_reach_the_model(method):
    for seed in range(8):
        data = noise(30, 2, seed)
        data = data.assign(start=1e11 + 10 * data["x0"], end=1e11 + 10 * data["x0"] + data["x1"])
        data["y"] += 5 * data["x0"] + 5 * data["x1"]
        assert h.select("y ~ start + end + x1", data, method).model.df_model == 2


def test_forward_search_takes_more_candidates_than_rows():
    data = noise(30, 80)
    data["y"] += 6 * data["x70"]
    with pytest.warns(h.RegressionNote, match="30 rows were too few"):
        found = h.select("y ~ .", data)
    assert found.path["term"][1] == "x70" and found.model.df_resid == 1


def test_a_long_search_shows_progress_and_a_short_one_is_silent(monkeypatch, capsys):
    h.select("y ~ .", noise(30, 5), "exhaustive")
    assert capsys.readouterr().err == ""
    monkeypatch.setattr(subsets, "PATIENCE", 0)
    h.select("y ~ .", noise(30, 5), "exhaustive")
    assert "Searching subsets" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("formula", "options", "message"),
    [
        ("y ~ x0 + x0:x1", {}, "x0:x1 can be chosen only together with 'x1'"),
        ("y ~ x0 + x1 - 1", {}, "needs an intercept"),
        ("y ~ 1", {}, "no terms"),
        ("y ~ x0", {"method": "backwards"}, "Did you mean 'backward'"),
        ("y ~ x0", {"criterion": "AIC"}, "Did you mean 'aic'"),
        ("y ~ .", {"method": "backward"}, '20 rows are too few.*"forward"'),
        ("y ~ .", {"method": "exhaustive"}, 'at most 50 terms.*"forward"'),
    ],
)
def test_refusals(formula, options, message):
    with pytest.raises(h.RegressionError, match=message):
        h.select(formula, noise(20, 51), **options)


@pytest.mark.parametrize("method", METHODS)
def test_the_plot_shows_the_scores_of_the_search(method):
    found = h.select("strength ~ .", h.load("concrete"), method, "bic")
    ax = h.plot_selection(found)
    drawn = np.concatenate([line.get_xdata() for line in ax.lines])
    assert set(drawn.round(6)) == set(found.steps["score"].round(6))
    labels = " ".join(tick.get_text() for tick in ax.get_yticklabels())
    assert all(term in labels for term in found.path["term"])
    with pytest.raises(h.RegressionError, match="result of select"):
        h.plot_selection(found.model)


@pytest.mark.slow
@given(problems(), st.sampled_from(CRITERIA), st.sampled_from([[], ["c"], ["g", "a"]]))
def test_no_subset_beats_the_best_of_its_size(problem, criterion, keep):
    data, terms = problem
    found = h.select("y ~ " + " + ".join(terms), data, "exhaustive", criterion, keep)
    refit, expected = Refitting(data, terms, criterion), {}
    for size in range(len(terms) + 1):
        models = [frozenset(m) for m in itertools.combinations(terms, size) if set(keep) <= set(m)]
        if any(refit.score(model) is not None for model in models):
            expected[size] = refit.best(models)
    assert found.by_size["score"].to_dict() == pytest.approx(expected, abs=1e-8)
    assert refit.best(map(frozenset, found.by_size["terms"])) == pytest.approx(
        found.score, abs=1e-8
    )


@pytest.mark.parametrize("method", METHODS)
def test_kept_terms_stay_with_their_main_effects(method):
    data = noise(60, 4).assign(copy=lambda d: d["x2"], y=lambda d: d["y"] + 3 * d["x3"])
    found = h.select("y ~ . + x0:x1", data, method, "bic", keep=["x1 : x0", "copy"])
    assert found.terms == ["x0", "x1", "x3", "copy", "x0:x1"]
    for keep, words in [("X3", "Did you mean 'x3'"), (["x2", "copy"], "cannot all be kept")]:
        with pytest.raises(h.RegressionError, match=words):
            h.select("y ~ .", data, method, keep=keep)


@pytest.mark.slow
def test_a_long_search_soon_gives_a_range_that_holds_the_time_left(monkeypatch):
    shown, splits, split = [], [], subsets.BestSubset._split

    def clock():  # a second for every 500 branches, on any machine
        return len(splits) / 500

    monkeypatch.setattr(subsets.BestSubset, "_split", lambda *a: splits.append(1) or split(*a))
    monkeypatch.setattr(subsets, "time", SimpleNamespace(monotonic=clock))
    monkeypatch.setattr(tqdm.std, "time", clock)
    monkeypatch.setattr(subsets.Progress, "display", lambda bar, **_: shown.append(str(bar)))
    h.select("y ~ .", noise(90, 44, seed=2), "exhaustive")
    so_far, least, most = (60 * int(m) + int(s) for m, s in re.findall(r"(\d+):(\d+)", shown[0]))
    assert so_far < 4 and least <= clock() - so_far <= most < 15 * (clock() - so_far)
