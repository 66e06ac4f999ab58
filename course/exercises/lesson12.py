"""Exercises for lesson 12, model selection."""

from typing import Any

import numpy as np
import pandas as pd

import helpers as h
from course.answers import Choice, Function, Key, Names, Number, mistakes
from course.keys.adjusted import regress
from course.keys.selection import (
    Score,
    backward_key,
    bic_change_key,
    cross_validation_key,
    forward,
    pure_noise,
)

from .registry import exercise

MEASURES = ["cylinders", "displacement", "horsepower", "weight", "acceleration", "year"]


@exercise(
    "12.1",
    hints=[
        "A star needs a t of about 2 in size. Adjusted R² has a different bar.",
        "Dropping a one-column term raises adjusted R² when its t lies between −1 and 1.",
    ],
    solution="""
        # Only these two have |t| < 1.
        droppable = ["garden", "floor"]
    """,
    right="Drop one and refit before you judge the other, since every t will change.",
)
def which_could_go() -> Key:
    t = {"area": 8.2, "age": -1.6, "garden": 0.7, "distance": -2.9, "garage": 1.2, "floor": -0.4}
    return Names(
        [name for name in t if abs(t[name]) < 1],
        {
            "Those are all the terms without a star. Adjusted R² sets a lower bar than a star "
            "does.": [name for name in t if abs(t[name]) < 2],
            "A large negative t is strong evidence too. Go by the size, whatever the sign.": [
                name for name in t if t[name] < 1
            ],
            "That removal would help most. Would any other help too?": ["floor"],
        },
    )


@exercise(
    "12.2",
    hints=[
        "There are five terms left. Fit a model for each, with `weight` and `year` in all five.",
        'Build each formula as `"log(mpg) ~ weight + year + " + term`, and take `.rsquared_adj`.',
        "As a check, adding `cylinders` should give 0.8714.",
    ],
    solution="""
        # Score each term that is left, beside weight and year.
        third_scores = pd.Series(dtype=float)
        for third in terms:
            if third not in ["weight", "year"]:
                candidate = h.fit("log(mpg) ~ weight + year + " + third, cars)
                third_scores[third] = candidate.rsquared_adj
        # The search takes the highest, which belongs to C(origin).
        best_third = third_scores.max()  # = 0.87484
    """,
    right="The winner is `C(origin)`, although its two slopes carry twice the penalty.",
)
def one_step_forward() -> Key:
    cars = h.load("cars")

    def adding(term: str) -> Any:
        return h.fit(f"log(mpg) ~ weight + year + {term}", cars)

    models = [adding(term) for term in [*{*MEASURES} - {"weight", "year"}, "C(origin)"]]
    return Number(
        max(model.rsquared_adj for model in models),
        {
            "That is plain R², which has no penalty for a slope.": max(m.rsquared for m in models),
            mistakes.SPLIT_DUMMIES: max(adding(f"I(origin == {k})").rsquared_adj for k in (2, 3)),
            mistakes.CODES_AS_SLOPE: adding("origin").rsquared_adj,
            "That is for `mpg`. This search is for `log(mpg)`.": (
                h.fit("mpg ~ weight + year + C(origin)", cars).rsquared_adj
            ),
        },
    )


def _numbered_terms(seed: int) -> tuple[Score, list[int]]:
    """A small search whose terms are numbers, since a function must return numbers."""
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(30, 6)) + rng.normal(size=(30, 1))
    y = X @ [0, 0.5, 0, -0.7, 1, 0] + rng.normal(size=30)
    return lambda chosen: regress(X[:, list(chosen)], y).rsquared_adj, list(range(6))


@exercise(
    "12.3",
    hints=[
        "Inside the loop, score `chosen + [term]` for each term that is not yet chosen.",
        "Keep those scores in a Series, as `try_adding` does. `.idxmax()` names the best.",
        "If the best is no higher than `score(chosen)`, `break`. Otherwise append its term.",
        "On the cars, `forward(score, terms)` should return 6 terms, beginning with `weight` and "
        "`year`.",
    ],
    solution="""
        def forward(score, terms):
            chosen = []
            for _ in terms:
                # Score the model with each term that is not yet in it.
                left = [term for term in terms if term not in chosen]
                scores = pd.Series({term: score(chosen + [term]) for term in left})
                # Stop if even the best of them does not beat the model so far.
                if scores.max() <= score(chosen):
                    break
                # Otherwise the best one goes in.
                chosen.append(scores.idxmax())
            return chosen
    """,
    right="That is the whole method. Run `forward(score, terms)` to see what it makes of the cars.",
)
def forward_loop() -> Key:
    def one_pass(score: Score, terms: list[int]) -> list[int]:
        chosen: list[int] = []
        for term in terms:
            if score([*chosen, term]) > score(chosen):
                chosen.append(term)
        return chosen

    return Function(
        forward,
        cases=[_numbered_terms(seed) for seed in (1, 2, 3)],
        mistakes={
            "That adds every term in the end. Stop when the best addition does not beat the "
            "model that you have.": lambda score, terms: forward(
                lambda chosen: score(chosen) + 10 * len(chosen), terms
            ),
            "That adds any term that helps, in the order given. Try them all, and add the best.": (
                one_pass
            ),
            "That takes one step. Repeat it until no term helps.": (
                lambda score, terms: forward(score, terms)[:1]
            ),
            "That chooses nothing yet. Append the best term to `chosen` on each pass.": (
                lambda score, terms: []
            ),
        },
    )


@exercise(
    "12.4",
    hints=[
        "Which models did the search fit before it stopped?",
        "What did forward selection make of `a` and `b` above?",
    ],
    solution="""
        # The search tried each left-out term alone, and never two together.
        # In the six made-up rows, that is how it missed the best model.
        answer = "b"
    """,
    right="When the search stops, we know only that no single addition raises the score.",
)
def no_guarantee() -> Key:
    return Choice(
        "b",
        a="It tried each one *singly*. Is that every way of adding them?",
        c="Backward elimination also looks just one step ahead, and can miss the best model too.",
        d=mistakes.SELECTED_BY_R_SQUARED,
    )


@exercise(
    "12.5",
    hints=[
        "The formula is `acceleration ~` followed by the seven candidates, joined by `+`.",
        'Pass `method="backward"` to `h.select`, and take `.terms` from the result.',
        "The search should drop 3 terms, beginning with `C(origin)`.",
    ],
    solution="""
        # List the seven candidates, with acceleration as the response.
        offered = (
            "acceleration ~ mpg + cylinders + displacement + horsepower"
            " + weight + year + C(origin)"
        )
        # Search backward. The score is adjusted R² unless you name another.
        elimination = h.select(offered, cars, method="backward")
        # elimination.path shows what was dropped, and .terms what is left.
        kept = elimination.terms
    """,
    right="`year` stays without a star, since its t is more than 1 in size.",
)
def backward_for_acceleration() -> Key:
    terms = ["mpg", *(name for name in MEASURES if name != "acceleration"), "C(origin)"]
    return backward_key("acceleration", terms, h.load("cars"))


@exercise(
    "12.6",
    hints=[
        "How many slopes does a category with four levels add?",
        "Work out n log(SS_res/n) + k log n for each model, with any k for the first. Subtract.",
        "The misfit alone should change by −8.126.",
    ],
    solution="""
        # The misfit is n log(SS_res / n), before and after.
        old_misfit = 50 * np.log(200 / 50)  # = 69.315
        new_misfit = 50 * np.log(170 / 50)  # = 61.189
        # Four levels need three dummies, and the penalty for each is log n.
        extra_penalty = 3 * np.log(50)  # = 11.736
        # Add the change in misfit to the change in penalty.
        bic_change = new_misfit - old_misfit + extra_penalty  # = 3.6101
    """,
    right="BIC rises, so it rejects the category. AIC, with its smaller penalty, would let it in.",
)
def change_in_bic() -> Key:
    return bic_change_key(50, 200, 170, levels=4)


@exercise(
    "12.7",
    hints=[
        "BIC is in the right-hand panel. Is a good BIC high or low?",
        "Find the lowest dot of all, at a BIC of about 2,082, and read the axis below it.",
    ],
    solution="""
        # Lower is better for BIC, so find the lowest dot in the right-hand panel.
        # It stands above k = 4: weight, year and the two dummies for origin.
        bic_slopes = 4
    """,
    right="Beyond that, no slope improves the fit by enough to cover BIC's penalty.",
)
def read_the_subsets() -> Key:
    formula, cars = "mpg ~ C(origin) + " + " + ".join(MEASURES), h.load("cars")

    def slopes(criterion: str) -> int:
        return int(h.select(formula, cars, "exhaustive", criterion).model.df_model)

    return Number(
        slopes("bic"),
        {
            "That is the choice of adjusted R², in the other panel.": slopes("adj_r2"),
            mistakes.SELECTED_BY_R_SQUARED: int(h.fit(formula, cars).df_model),
            "That counts terms, or reads one place too soon. A category can be several slopes.": (
                slopes("bic") - 1
            ),
            "That counts the intercept, or reads one place too far. Look for the lowest dot.": (
                slopes("bic") + 1
            ),
        },
    )


@exercise(
    "12.8",
    hints=[
        "Start from the opposite event: not one of the columns gets a star.",
        "Each column goes without a star with probability 0.95, and the tests are independent.",
        "With only two columns, the chance of no star at all would be 0.9025.",
    ],
    solution="""
        # Each column goes without a star with probability 0.95. The tests are
        # independent, so the chance that all fifteen do is the product.
        no_star_at_all = 0.95**15  # = 0.46329
        # At least one star is the opposite event.
        chance_of_a_star = 1 - no_star_at_all  # = 0.53671
    """,
    right="That is more likely than not, with only fifteen columns. A search would go straight to "
    "the one with the star.",
)
def at_least_one_star() -> Key:
    columns, level = 15, 0.05
    return Number(
        1 - (1 - level) ** columns,
        {
            "That is the chance for one column, named in advance. Here there are many.": level,
            "That is the average number of stars. Adding chances counts twice the samples that "
            "have two.": columns * level,
            "That is the chance of no star at all.": (1 - level) ** columns,
            "That is the chance of exactly one star. Two or more would count as well.": (
                columns * level * (1 - level) ** (columns - 1)
            ),
        },
    )


@exercise(
    "12.9",
    hints=[
        "What would the same search have reported if none of the genes mattered?",
        "Which evidence could not have been produced by the search itself?",
    ],
    solution="""
        # A search through noise gives small p-values too. Only rows that played no part in the
        # search can tell the two apart.
        answer = "c"
    """,
    right="With the genes named in advance, the p-values from new patients mean what they say.",
)
def stars_after_a_search() -> Key:
    return Choice(
        "c",
        a=mistakes.P_AFTER_SELECTION,
        b="The F test knows nothing of the search either. It passed our model of pure noise.",
        d="That goes too far. Some of the genes may matter, but these p-values cannot say so.",
    )


@exercise(
    "12.10",
    hints=[
        'The search must start from all the candidates in each fold, so the formula is `"y ~ ."`.',
        'Pass `select="forward"` and `criterion="bic"`, and take `"rmse"` from the result.',
        "In the same result, `mae` should be 0.760.",
    ],
    solution="""
        # Offer every column, and have the search repeated inside each fold.
        by_bic = h.cross_validate("y ~ .", noise, select="forward", criterion="bic")
        # Take the RMSE of the predictions for the held-out rows.
        bic_rmse = by_bic["rmse"]  # = 0.95602
    """,
    right="That is still worse than the mean alone. A stricter score lets in less noise, but it "
    "lets in some.",
)
def validate_the_search() -> Key:
    noise = pure_noise(np.random.default_rng(1), 100)
    key = cross_validation_key("y ~ .", noise, "bic")
    by_default = h.cross_validate("y ~ .", noise, select="forward")["rmse"]
    return Number(
        key.value, {**key.mistakes, "That search went by adjusted R². Ask for BIC.": by_default}
    )


@exercise(
    "12.11",
    hints=[
        "For each line, ask which rows it looks at.",
        "Had the test rows influenced the model in any way before line d?",
    ],
    solution="""
        # The search saw every row. Split first, and give `select` the training rows alone.
        answer = "a"
    """,
    right="Choosing terms is part of fitting, so it must come after the split.",
)
def find_the_leak() -> Key:
    return Choice(
        "a",
        b="A random split is sound, provided that nothing has yet been learned from the rows.",
        c="That line is sound: it estimates the coefficients from the training rows alone.",
        d="That line is sound: it measures the errors on the test rows.",
    )


@exercise(
    "12.12",
    hints=[
        "What does the star on a dummy compare, and what happens to a level whose dummy goes?",
        "Which of the four would give a different model if the base level were changed?",
    ],
    solution="""
        # A dummy's star depends on the base level, and dropping it merges its level with the
        # base. A search moves a category whole.
        answer = "d"
    """,
    right="Merging levels is a separate decision, and it needs a reason.",
)
def find_the_error() -> Key:
    return Choice(
        "d",
        a="That line is sound: every score depends on the rows as well as on the terms.",
        b="That line is sound: AIC and BIC measure misfit plus a penalty.",
        c="That line is sound: a term with a t of 1.5 has no star, yet it raises adjusted R².",
    )


@exercise(
    "12.13",
    hints=[
        "A search will give you an answer at once. Look at its residuals before you accept it.",
        "When a row stands far from the rest, read everything that the table says about it. Was "
        "the same thing for sale?",
        "On the rows that belong, the chosen model has a residual standard error of about 4.9 "
        "dollars.",
    ],
    solution="""
        # A search on all the rows keeps only wheels, and leaves two huge residuals.
        auctions = h.load("auctions")
        on_offer = "price ~ condition + wheels + days + bids + stock_photo"
        h.plot_residuals(h.select(on_offer, auctions, criterion="bic").model)
        # Their titles show that those two lots held a console or many other games.
        print(auctions.nlargest(2, "price")["title"].tolist())
        # They are not sales of this game, which is a reason to leave them out.
        one_game = auctions.drop(auctions.nlargest(2, "price").index)
        # Search again, and check the residuals again.
        auction_search = h.select(on_offer, one_game, criterion="bic")
        h.plot_residuals(auction_search.model)
        auction_terms = auction_search.terms
    """,
    right="Two listings were bundles, one with a console and one with ten games, as their titles "
    "show. Both were marked used, and they hide the effect of condition from a search by "
    "BIC. Without them, a new copy sells for about 5.60 dollars more than a used one. Each "
    "wheel goes with 7.20 dollars on average, but the steps are unequal: about 4 for the "
    "first wheel and 9 for the second. A report should say which rows were left out, and why. Many "
    "listings share a title, and probably a seller, so the usual standard errors are "
    "somewhat too small.",
)
def terms_for_the_auctions() -> Key:
    auctions = h.load("auctions")
    one_game = auctions.drop(auctions.nlargest(2, "price").index)
    candidates = ["condition", "wheels", "days", "bids", "stock_photo"]

    def chosen(rows: pd.DataFrame, criterion: str) -> list[str]:
        return h.select("price ~ " + " + ".join(candidates), rows, criterion=criterion).terms

    return Names(
        chosen(one_game, "bic"),
        {
            "That is what BIC chooses from all the rows. Would you defend that model after "
            "seeing its residual plots?": chosen(auctions, "bic"),
            "That is the choice of a more lenient score, on all the rows. Use BIC, and look at "
            "the residual plots.": chosen(auctions, "aic"),
            mistakes.SELECTED_BY_R_SQUARED: candidates,
        },
    )
