"""Kinds of question for lesson 8: what an added variable does, adjusted R² and nested models."""

from course.answers import mistakes
from course.keys.adjusted import adjust, adjustment_key, divisor_slips

from ..draw import Draw
from ..kind import Formula, Item, calculation, choice, kind, require
from ..printing import GAP, digits, fixed, frac, t_value, table, trimmed
from .lesson03 import PARTS, RES, TOT
from .surveys import SURVEYS, records

ADJUSTED = Formula("Adjusted R²", r"R^2_\text{adj} = 1 - (1 - R^2)\,\frac{n - 1}{n - k - 1}")
NESTED_F = Formula(
    "The F test for q added slopes",
    r"F = \frac{(SS_\text{res, smaller} - SS_\text{res, larger}) / q}{s^2_\text{larger}}",
)


def adjustment(r_squared: float, n: int, k: int) -> str:
    """The arithmetic of adjusted R², in LaTeX."""
    return rf"1 - (1 - {r_squared}) \times {frac(f'{n} - 1', f'{n} - {k} - 1')}"


@kind("R² before and after a new variable", lesson=8, facts=[27, 28], minutes=1)
def r_squared_after_adding(dice: Draw) -> Item:
    survey, n = dice.one(SURVEYS), dice.whole(30, 60)
    *old, new = survey.predictors[:3]
    before, change = fixed(dice.between(0.45, 0.8), 3), dice.between(0.004, 0.015)
    error = "There is a mistake in these figures, since they cannot both be true."
    unfair = f"The change cannot be put down to {new}, as the two fits differ in more than that."
    unsure = f"The change was bound to go this way, even if {new} is of no use."
    lost, sign, right, reason = dice.one(
        [
            (
                0, 1, unsure,
                "The rows are the same, so $R^2$ could not fall. By chance even a useless column "
                "gets a coefficient other than 0, and raises it.",
            ),
            (
                0, -1, error,
                f"The rows are the same, and the larger model could give {new} a coefficient of "
                "0. So its $R^2$ cannot be the lower.",
            ),
            (
                dice.whole(5, 11), dice.one([-1, 1]), unfair,
                f"The rows with no {new} were left out of the second fit. The two $R^2$ are shares "
                "of different totals, and either can be the higher.",
            ),
        ]
    )  # fmt: skip
    verb = "improves" if sign > 0 else "harms"
    at_face_value = f"The change shows that {new} really {verb} the predictions of `{survey.y}`."
    wrong = {
        error: "R² can rise on any rows, and it can fall when the rows change.",
        unfair: "Both models were fitted to the same rows, so only the model changed.",
        unsure: "That is for a rise on the same rows. Check the rows, and the direction.",
        at_face_value: mistakes.DIFFERENT_ROWS
        if lost
        else "On the same rows R² never falls, whether the new variable is useful or not.",
    }
    del wrong[right]
    fits = [
        [survey.formula(old), n, before],
        [survey.formula([*old, new]), n - lost, fixed(before + sign * change, 3)],
    ]
    return choice(
        dice,
        setting=f"""
            {survey.opening(n)}, and reports two least-squares fits.

            {table(["Formula", "Rows used", "$R^2$"], *fits)}
        """,
        question="What can be said about the change in $R^2$?",
        right=right,
        wrong=wrong,
        working=f"{reason} {right}",
    )


@kind("What noise adds to R²", lesson=8, facts=[27, 28], minutes=2)
def r_squared_after_noise(dice: Draw) -> Item:
    survey, n, k = dice.one(SURVEYS), dice.whole(16, 32), dice.whole(2, 4)
    before, added = fixed(dice.between(0.35, 0.7), 2), dice.whole(4, 10)
    df = n - k - 1
    answer = before + added * (1 - before) / df
    return calculation(
        setting=f"{survey.story(n, survey.predictors[:k])} The model has $R^2 = {before}$. Then "
        f"{added} columns of random numbers are added to it, and it is fitted again.",
        question="Over many draws of those columns, what will the new $R^2$ be on average?",
        answer=answer,
        slips={
            "That is the old R². The noise's coefficients average 0, but their gains cannot "
            "cancel.": before,
            "That is for one column of noise.": before + (1 - before) / df,
            "That shares the unexplained part among n rows. Share it among the residuals' degrees "
            "of freedom.": before + added * (1 - before) / n,
            "That is the gain alone. Add it to the old R².": answer - before,
        },
        working=rf"""
            The residuals have ${n} - {k} - 1 = {df}$ degrees of freedom, so {df} columns of noise
            would remove all of the unexplained share. On average each removes an equal part.

            $${before} + {added} \times {frac(f"1 - {before}", df)} = {digits(answer)}$$
        """,
    )


@kind("Adjusted R² from R²", lesson=8, facts=[29], minutes=2, formulas=[ADJUSTED])
def adjusted_from_r_squared(dice: Draw) -> Item:
    survey, n, k = dice.one(SURVEYS), dice.whole(12, 24), dice.whole(3, 7)
    r_squared = fixed(dice.between(0.45, 0.85), 2)
    key = adjustment_key(r_squared, n, k)
    require(key.value > 0.15)
    return calculation(
        setting=f"{survey.opening(n)}. The model has an intercept and {k} slopes, and "
        f"$R^2 = {r_squared}$.",
        question="What is its adjusted $R^2$, as a proportion?",
        answer=key.value,
        slips={**key.mistakes, **divisor_slips(r_squared, n, k)},
        working=f"""
            Enlarge the unexplained share by the penalty, and take the result from 1.

            $${adjustment(r_squared, n, k)} = {digits(key.value)}$$
        """,
    )


@kind(
    "Adjusted R² from an ANOVA table", lesson=8, facts=[29], minutes=3, formulas=[ADJUSTED, PARTS]
)
def adjusted_from_an_anova_table(dice: Draw) -> Item:
    rows = records(dice, 12, 22, [0.6] * dice.whole(3, 4))
    n, k, total = rows.n, len(rows.predictors), digits(rows.full.centered_tss)
    places = len(total.text.partition(".")[2])
    explained = fixed(rows.full.ess, places)
    residual = fixed(total - explained, places)
    key = adjustment_key(explained / total, n, k)
    require(0.15 < key.value < 0.85)
    anova = table(
        ["Source", "df", "Sum of squares"],
        ["Regression", GAP, explained],
        ["Residual", GAP, GAP],
        ["Total", n - 1, total],
    )
    ratio = frac(f"{residual} / {n - k - 1}", f"{total} / {n - 1}")
    return calculation(
        setting=f"{rows.story} This is part of the model's ANOVA table.\n\n{anova}",
        question="What is adjusted $R^2$, as a proportion?",
        answer=key.value,
        slips={**key.mistakes, **divisor_slips(explained / total, n, k)},
        working=f"""
            The residual row has ${RES} = {total} - {explained} = {residual}$, on
            ${n - 1} - {k} = {n - k - 1}$ degrees of freedom. Divide both ${RES}$ and ${TOT}$ by
            their degrees of freedom.

            $$1 - {ratio} = {digits(key.value)}$$
        """,
    )


@kind("How the penalty moves", lesson=8, facts=[29, 30], minutes=3, formulas=[ADJUSTED])
def r_squared_to_break_even(dice: Draw) -> Item:
    survey, n, k = dice.one(SURVEYS), dice.whole(16, 30), dice.whole(2, 4)
    r_squared, added = fixed(dice.between(0.4, 0.75), 2), dice.whole(3, 6)
    before, after = n - k - 1, n - k - added - 1
    answer = 1 - (1 - r_squared) * after / before
    return calculation(
        setting=f"{survey.story(n, survey.predictors[:k])} The model has $R^2 = {r_squared}$. "
        f"A colleague wants to add {added} more slopes.",
        question="What $R^2$ must the larger model pass, for its adjusted $R^2$ to be the higher?",
        answer=answer,
        slips={
            "That has the denominator growing with k. As k grows, n − k − 1 falls.": (
                1 - (1 - r_squared) * (before + added) / before
            ),
            "That is the smaller model's adjusted R². Which plain R² would match it?": (
                adjust(r_squared, n, k)
            ),
            "Any added slopes will pass the old R². They must also pay a larger penalty.": (
                r_squared
            ),
            "That is the share that may be left unexplained. Take it from 1.": 1 - answer,
        },
        working=rf"""
            The denominator $n - k - 1$ falls from ${n} - {k} - 1 = {before}$ to
            ${before} - {added} = {after}$, so the penalty grows. To make up for that, $1 - R^2$
            must fall in the same proportion.

            $$1 - (1 - {r_squared}) \times {frac(after, before)} = {digits(answer)}$$
        """,
    )


@kind("A new column's t, and adjusted R²", lesson=8, facts=[27, 30], minutes=2)
def adjusted_and_a_new_t(dice: Draw) -> Item:
    survey, n = dice.one(SURVEYS), dice.whole(40, 120)
    *old, new = survey.predictors[: dice.whole(3, 4)]
    falls = "Adjusted $R^2$ fell, and the new slope is not significant."
    weak = "Adjusted $R^2$ rose, but the new slope is not significant."
    strong = "Adjusted $R^2$ rose, and the new slope is also significant."
    cases = {
        falls: (0.3, 0.85, "below 1"),
        weak: (1.15, 1.75, "between 1 and about 2"),
        strong: (2.4, 3.5, "above about 2"),
    }
    right = dice.one([weak, *cases])
    lowest, highest, size = cases.pop(right)
    slope = new.any_slope(dice)
    error = digits(abs(slope) / dice.between(lowest, highest), 3)
    df = n - len(old) - 2
    return choice(
        dice,
        setting=f"{survey.story(n, old)} Then {new} is added, on the same rows. Its estimate is "
        f"{slope}, with a standard error of {error}.",
        t_rows=[df],
        question="What happened to adjusted $R^2$, and is the slope significant at the 5% level?",
        right=right,
        wrong={
            **{o: f"That is for a t whose size is {span}." for o, (*_, span) in cases.items()},
            "Adjusted $R^2$ fell, yet the new slope is also significant.": "That cannot happen. "
            "A t that is large enough to be significant is larger than 1.",
        },
        working=f"""
            $$t = {frac(slope, error)} = {digits(slope / error, 3)}$$

            One more column raises adjusted $R^2$ exactly when the size of its $t$ is above 1, and
            significance needs $t(0.975, {df}) = {t_value(0.975, df)}$. This one is {size}. {right}
        """,
    )


@kind("The F test for added variables", lesson=8, facts=[28], minutes=3, formulas=[NESTED_F])
def f_for_added_variables(dice: Draw) -> Item:
    rows = records(dice, 16, 36, [1, 1, dice.between(0, 1), dice.between(0, 1)])
    n, kept = rows.n, dice.whole(1, 2)
    added, df, smaller = 4 - kept, n - 5, rows.predictors[:kept]
    before, after = digits(rows.fit(smaller).ssr), digits(rows.full.ssr)
    fall, variance = before - after, after / df
    f = fall / added / variance
    require(f > 0.5)
    fits = [[rows.survey.formula(smaller), before], [rows.survey.formula(rows.predictors), after]]
    return calculation(
        setting=f"""
            {rows.survey.opening(n)}, and fits two models. Every predictor is a number.

            {table(["Formula", f"${RES}$"], *fits)}
        """,
        question="What is $F$, for testing that the added slopes are all 0?",
        answer=f,
        slips={
            "That uses the whole fall in SS_res. Share it among the slopes that were added.": (
                fall / variance
            ),
            "That divides by the smaller model's s². The yardstick is the larger model's.": (
                fall / added / (before / (df + added))
            ),
            "That divides by the larger model's SS_res. Turn it into s² first.": (
                fall / added / after
            ),
            mistakes.N_MINUS_2_WITH_SEVERAL: fall / added / (after / (n - 2)),
        },
        working=f"""
            The larger model adds {added} slopes, and has ${n} - 4 - 1 = {df}$ degrees of freedom.
            They lower ${RES}$ by ${before} - {after} = {trimmed(fall)}$.

            $$F = {frac(f"{trimmed(fall)} / {added}", f"{after} / {df}")} = {digits(f)}$$
        """,
    )
