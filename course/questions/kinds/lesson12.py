"""Kinds of question for lesson 12: the steps of a search, its scores, and what it cannot show."""

import itertools
from collections.abc import Callable, Sequence

import numpy as np

from course.answers import mistakes
from course.keys.adjusted import adjust, regress
from course.keys.selection import bic_change_key, forward

from ..draw import Draw
from ..kind import Formula, Item, calculation, choice, kind, require
from ..printing import digits, fixed, frac, table
from .lesson03 import RES
from .lesson08 import ADJUSTED, adjustment
from .surveys import SURVEYS, records

BIC = Formula(
    "BIC, apart from a constant", r"\text{BIC} = n \log \frac{SS_\text{res}}{n} + k \log n"
)

STOP = "Stop, and keep the model."
CANDIDATES = "uvw"  # a model is written as its letters, in this order


@kind("A step of forward selection", lesson=12, facts=[41], minutes=4, formulas=[ADJUSTED])
def step_of_forward_selection(dice: Draw) -> Item:
    survey, n = dice.one(SURVEYS), dice.whole(22, 36)
    chosen, *left = survey.predictors[:3]
    category, levels, now = survey.nominal, dice.whole(4, 6), fixed(dice.between(0.35, 0.6), 3)
    slopes = {**dict.fromkeys(map(str, left), 1), str(category): levels - 1}
    most = dice.one([1, 2.5, 3])  # the largest F that a candidate may have
    shares = {}
    for term, added in slopes.items():
        f = most * dice.between(0.1, 1) ** (1 if added == 1 else 2)
        shares[term] = fixed(1 - (1 - now) / (1 + added * f / (n - added - 2)), 3)
    sizes = {STOP: (now, 1)} | {f"Add {t}.": (shares[t], 1 + slopes[t]) for t in slopes}
    scores = {move: adjust(share, n, k) for move, (share, k) in sizes.items()}
    right, second, *_ = sorted(scores, key=lambda move: -scores[move])
    require(scores[right] - scores[second] > 0.004)
    by_r_squared = max(sizes, key=lambda move: sizes[move][0])
    wrong: dict[str, object] = {
        f"Add {term}.": f"Adding {term} does not give the highest adjusted R²." for term in slopes
    }
    wrong[STOP] = "The search stops only when no term raises adjusted R²."
    wrong[by_r_squared] = mistakes.SELECTED_BY_R_SQUARED
    del wrong[right]
    labels = ["As it stands", *(f"With {term}" for term in slopes)]
    steps = [
        f"{label}: ${adjustment(share, n, k)} = {fixed(scores[move], 3)}$."
        for label, (move, (share, k)) in zip(labels, sizes.items())
    ]
    return choice(
        dice,
        setting=f"""
            {survey.opening(n)}, by forward selection on adjusted $R^2$. So far the model is
            {survey.formula([chosen])}, with $R^2 = {now}$. Each term that is left is tried beside
            it. The category {category} has {levels} levels, and the other terms are numbers.

            {table(["Term added", "$R^2$"], *shares.items())}
        """,
        question="What does the search do next?",
        right=right,
        wrong=wrong,
        working="\n\n".join(
            [
                f"Find each adjusted $R^2$. The category brings {levels - 1} slopes.",
                *steps,
                f"The highest decides. {right}",
            ]
        ),
    )


@kind("A step of backward elimination", lesson=12, facts=[42], minutes=2)
def step_of_backward_elimination(dice: Draw) -> Item:
    rows = records(dice, 24, 40, [1, *(dice.between(0.1, 0.9) for _ in range(3))])
    terms, now = rows.predictors, fixed(rows.full.rsquared_adj, 3)
    fits = {p: rows.fit([other for other in terms if other != p]) for p in terms}
    scores = {STOP: now} | {f"Drop {p}.": fixed(fit.rsquared_adj, 3) for p, fit in fits.items()}
    right, second, *_ = ranked = sorted(scores, key=lambda move: -scores[move])
    best, *_, worst = (move for move in ranked if move != STOP)
    require(scores[right] - scores[second] > 0.0025, now > 0.2)
    wrong: dict[str, object] = {
        f"Drop {p}.": f"Dropping {p} lowers adjusted R²."
        if scores[f"Drop {p}."] < now
        else f"Dropping {p} does no harm, but another move does better."
        for p in terms
    }
    wrong[STOP] = mistakes.SELECTED_BY_R_SQUARED
    wrong[worst] = "That removal gives the lowest score, so it is the term that is missed most."
    del wrong[right]
    lines = ([p, fixed(fit.rsquared, 3), scores[f"Drop {p}."]] for p, fit in fits.items())
    return choice(
        dice,
        setting=f"""
            {rows.story} The model with all four has $R^2 = {fixed(rows.full.rsquared, 3)}$, and
            an adjusted $R^2$ of {now}. Backward elimination tries it without each term in turn.

            {table(["Term left out", "$R^2$", "Adjusted $R^2$"], *lines)}
        """,
        question="What does the search do next?",
        right=right,
        wrong=wrong,
        working=f"No removal can raise $R^2$, so go by adjusted $R^2$. The best that a removal "
        f"gives is {scores[best]}, which is {'below' if right == STOP else 'above'} the present "
        f"{now}. {right}",
    )


@kind("Where a search ends", lesson=12, facts=[41, 42], minutes=3)
def end_of_a_search(dice: Draw) -> Item:
    n, names = dice.whole(15, 25), dice.some(CANDIDATES, 3)
    shared, own, third, noise = np.array([[dice.normal() for _ in range(n)] for _ in range(4)])
    columns = dict(zip(names, [shared + 0.1 * own, shared - 0.1 * own, third]))
    # Where y follows the difference between two columns, neither is of much use alone.
    y = dice.one([own, own, shared]) + dice.one([0, 0.8]) * third + 0.7 * noise
    scores = {"": fixed(0, 3)}
    for size in (1, 2, 3):
        for subset in itertools.combinations(CANDIDATES, size):
            fit = regress(np.column_stack([columns[name] for name in subset]), y)
            scores["".join(subset)] = fixed(fit.rsquared_adj, 3)
    require(len(set(scores.values())) == len(scores))

    def adding(terms: Sequence[str]) -> str:
        return "".join(sorted(terms))

    def dropping(terms: Sequence[str]) -> str:
        return "".join(name for name in CANDIDATES if name not in terms)

    def formula(model: str) -> str:
        return f"`y ~ {' + '.join(model) or 1}`"

    def search(model_after: Callable[[Sequence[str]], str]) -> list[str]:
        moves = forward(lambda terms: scores[model_after(terms)], CANDIDATES)
        return [model_after(moves[:step]) for step in range(len(moves) + 1)]

    paths = {"forward selection": search(adding), "backward elimination": search(dropping)}
    method, rival = dice.some(list(paths), 2)
    path, end, rival_end = paths[method], paths[method][-1], paths[rival][-1]
    # Mostly where the search misses the best model, so that the highest score is not enough.
    best = max(scores, key=lambda model: scores[model])
    require(end != best or dice.below(10) == 0)
    wrong: dict[str, object] = {
        model: f"The search passes through {formula(model)}, but a further move raises the score."
        if model in path
        else f"The search never reaches {formula(model)}. Follow it one move at a time."
        for model in scores
    }
    if CANDIDATES not in path:
        wrong[CANDIDATES] = mistakes.SELECTED_BY_R_SQUARED
    wrong[rival_end] = f"That is where {rival} ends. The two searches need not agree."
    likely = dict.fromkeys(
        [end, best, rival_end, CANDIDATES, *path[::-1], *dice.some(list(scores), 8)]
    )
    lines = ([formula(model), score] for model, score in scores.items())
    visited = [f"{formula(model)} ({scores[model]})" for model in path]
    return choice(
        dice,
        setting=f"""
            A table of {n} rows has three candidate predictors, so there are eight models.

            {table(["Formula", "Adjusted $R^2$"], *lines)}
        """,
        question=f"At which model does {method} by adjusted $R^2$ stop?",
        right=formula(end),
        wrong={formula(model): wrong[model] for model in list(likely)[1:4]},
        working=f"At each step, {method} takes the best single move, if that raises the score. It "
        f"starts at {', then goes to '.join(visited)}. No single "
        f"{'addition' if method.startswith('forward') else 'removal'} scores higher than that, so "
        f"it stops. {rival.capitalize()} ends at "
        f"{'the same model' if end == rival_end else formula(rival_end)}.",
    )


@kind("Which term to drop", lesson=12, facts=[43], minutes=2)
def term_to_drop_by_its_t(dice: Draw) -> Item:
    survey = dice.one(SURVEYS)
    category, (_, *levels) = survey.nominal, sorted(dice.some(survey.nominal.levels, 3))
    spans = [(1.15, 1.8), (3, 7), dice.one([(0.2, 0.85), (0.2, 0.85), (1.15, 1.8)])]
    ts = {
        p: fixed(np.sign(p.slope) * dice.between(*span), 2)
        for p, span in zip(survey.predictors, dice.some(spans, 3))
    }
    weak, strong = (f"`{category.dummy(level)}`" for level in dice.some(levels, 2))
    dummies = {
        weak: fixed(dice.one([-1, 1]) * dice.between(1.1, 1.7), 2),
        strong: fixed(dice.one([-1, 1]) * dice.between(3, 5), 2),
    }
    nothing = "Drop nothing, as no removal would raise it."
    wrong: dict[str, object] = {
        f"Drop {p}.": f"{p} has no star, but the size of its t is above 1."
        if abs(t) < 2
        else f"It is the size of t that counts, and that of {p} is far above 1."
        for p, t in ts.items()
    }
    wrong |= {f"Drop {weak}.": mistakes.SPLIT_DUMMIES, nothing: "Look for a t between −1 and 1."}
    small = next((p for p, t in ts.items() if abs(t) < 1), None)
    right = f"Drop {small}." if small else nothing
    del wrong[right]
    return choice(
        dice,
        setting=f"""
            {survey.story(dice.whole(60, 200), [*ts, category])}

            {table(["Coefficient", "$t$"], *sorted(dummies.items()), *ts.items())}
        """,
        question="You may drop one term, if that would raise adjusted $R^2$. What should you do?",
        right=right,
        wrong=wrong,
        working=f"Dropping a single column raises adjusted $R^2$ only when the size of its $t$ "
        f'is below 1, so "no star" is not enough. That holds for {small or "no term here"}. A '
        f"category leaves whole or not at all, and {category} has a dummy with a large $t$.",
    )


@kind("The change in BIC", lesson=12, facts=[41], minutes=3, formulas=[BIC])
def change_in_bic(dice: Draw) -> Item:
    survey, n, levels = dice.one(SURVEYS), dice.whole(40, 120), dice.whole(3, 6)
    after = digits(survey.sigma**2 * (n - levels - 2) * dice.between(0.85, 1.15))
    before = digits(after * np.exp(dice.between(4, 28) / n))
    key = bic_change_key(n, before, after, levels)
    require(abs(key.value) > 2)
    return calculation(
        setting=f"{survey.story(n, survey.predictors[:2])} The model has ${RES} = {before}$. "
        f"Adding {survey.nominal}, a category with {levels} levels, lowers that to {after}.",
        question="By how much does BIC change? Give the new value minus the old.",
        answer=key.value,
        slips=key.mistakes,
        working=rf"""
            The category brings ${levels} - 1 = {levels - 1}$ slopes, and each costs $\log n$. The
            logs are natural logs.

            $${n} \times \log {frac(after, before)} + {levels - 1} \times \log {n} =
            {digits(key.value)}$$

            Lower is better, so BIC {"takes" if key.value < 0 else "refuses"} the category.
        """,
    )


@kind("A star by luck", lesson=12, facts=[43], minutes=2)
def chance_of_a_false_star(dice: Draw) -> Item:
    survey, count, percent = dice.one(SURVEYS), dice.whole(6, 19), dice.one([5, 5, 1])
    level = fixed(percent / 100, 2)
    chance = 1 - (1 - level) ** count
    return calculation(
        setting=f"{survey.opening(dice.whole(100, 300))}, and tests {count} candidate predictors, "
        f"each at the {percent}% level. In truth they are all useless, and the tests are "
        "independent.",
        question="What is the probability that at least one is significant? Give a proportion.",
        answer=chance,
        slips={
            "That is the chance for one predictor, named in advance.": level,
            "That is the expected number of false alarms. Adding the chances counts a study with "
            "two alarms twice.": count * level,
            "That is the chance that not one is significant.": 1 - chance,
        },
        working=f"""
            Each test raises a false alarm with probability {level}. Find the chance that not one
            does, and take it from 1.

            $$1 - (1 - {level})^{{{count}}} = {digits(chance)}$$
        """,
    )


@kind("Evidence after a search", lesson=12, facts=[41, 43], minutes=2)
def evidence_after_a_search(dice: Draw) -> Item:
    survey, n, kept = dice.one(SURVEYS), 10 * dice.whole(8, 16), dice.whole(5, 9)
    fair = [
        "A search on half of the rows gives a model that predicts the other half well.",
        f"The chosen model predicts well for {survey.rows} that were recorded later.",
        "Cross-validation, with a new search inside each fold, beats the mean.",
    ]
    unfair = {
        dice.one(
            [
                f"Each of the {kept} chosen terms has a p-value below 0.01 in the final fit.",
                "The F test of the chosen model, on all of the rows, has a p-value below 0.001.",
            ]
        ): mistakes.P_AFTER_SELECTION,
        dice.one(
            [
                f"Cross-validation of the {kept} chosen terms, in ten folds, beats the mean.",
                "The chosen terms, fitted to half of the rows, predict the other half well.",
            ]
        ): mistakes.SELECTED_BEFORE_SPLIT,
        dice.one(
            [
                "Adjusted $R^2$ rose at every step of the search, and ended far above 0.",
                "The residuals of the chosen model show no pattern, and look normal.",
            ]
        ): "That happens in a search through pure noise too.",
    }
    right = dice.one(fair)
    return choice(
        dice,
        setting=f"{survey.opening(n)}. Forward selection is run on all of the rows, and keeps "
        f"{kept} of {10 * dice.whole(4, 7)} candidates.",
        question="Which result would be good evidence that a search finds more than luck here?",
        right=right,
        wrong=unfair,
        working="Selection is part of fitting, so a fair test needs rows that had no part in "
        f"choosing the terms. Only one result has them: {right[0].lower()}{right[1:]}",
    )
