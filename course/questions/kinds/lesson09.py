"""Kinds of question for lesson 9: testing a correlation, the VIF, and the remedies."""

import numpy as np

from course.answers import mistakes
from course.keys.adjusted import regress
from course.keys.collinearity import t_from_r_key

from ..draw import Draw
from ..kind import Formula, Item, calculation, choice, kind, require
from ..printing import Printed, digits, fixed, frac, sqrt, t_value, table
from .lesson02 import t_rows
from .surveys import SURVEYS, records

CORRELATION_T = Formula("The test of a correlation", r"t = r \sqrt{\frac{n - 2}{1 - r^2}}")
VIF = Formula("The variance inflation factor", r"\text{VIF}_j = \frac{1}{1 - R_j^2}")

# Who models what, from two measures of one thing and from a predictor unrelated to them.
TWINS = [
    ("A vet", "horses", "mass", "girth", "waist", "age"),
    ("A college", "students", "final_mark", "first_examiner", "second_examiner", "absence"),
    ("A clinic", "patients", "heart_mass", "left_arm_pressure", "right_arm_pressure", "height"),
    ("A café", "days", "sales", "noon_temperature", "afternoon_temperature", "discount"),
    ("A coach", "athletes", "jump", "left_leg_strength", "right_leg_strength", "mass"),
]


def _t_step(r: Printed, n: int) -> str:
    root = sqrt(frac(f"{n} - 2", f"1 - {r:b}^2"))
    return rf"$$t = {r} \times {root} = {digits(t_from_r_key(r, n).value)}$$"


def _pair(dice: Draw, n: int, lowest: float, highest: float) -> tuple[Printed, str]:
    """The correlation of two predictors, and the sentences that give it."""
    survey = dice.one(SURVEYS)
    r = fixed(survey.link * dice.between(lowest, highest), 2)
    story = survey.story(n, survey.predictors[:2])
    return r, f"{story} The correlation between the two predictors is {r}."


@kind("The t statistic of a correlation", lesson=9, facts=[32], minutes=2, formulas=[CORRELATION_T])
def t_for_a_correlation(dice: Draw) -> Item:
    n = dice.whole(10, 40)
    r, story = _pair(dice, n, 0.3, 0.9)
    key = t_from_r_key(r, n)
    return calculation(
        setting=story,
        question="What is the t statistic for testing that their true correlation is 0?",
        answer=key.value,
        slips=key.mistakes,
        working=f"The test has the $n - 2$ degrees of freedom of a fitted line.\n\n{_t_step(r, n)}",
    )


@kind("Significant, or harmful", lesson=9, facts=[32, 33], minutes=4, formulas=[CORRELATION_T, VIF])
def significance_and_harm(dice: Draw) -> Item:
    n, lowest, highest = dice.one(
        [(dice.whole(8, 14), 0.4, 0.75), (dice.one([200, 300, 400, 500]), 0.08, 0.2)]
    )
    r, story = _pair(dice, n, lowest, highest)
    t, critical = t_from_r_key(r, n).value, t_value(0.975, n - 2)
    require(abs(abs(t) / critical - 1) > 0.06)
    is_significant = abs(t) > critical
    vif, root = fixed(1 / (1 - r**2), 2), fixed(1 / np.sqrt(1 - r**2), 2)
    rival, why = dice.one(
        [
            (fixed(1 / (1 - abs(r)), 2), mistakes.R_UNSQUARED),
            (root, "That is the factor for the standard error, and not for the variance."),
        ]
    )
    require(abs(rival - vif) > 0.045)  # so that the choice does not turn on rounding

    def verdict(significant: bool, factor: float) -> str:
        finding = "is significant" if significant else "is not significant"
        return f"It {finding}, and it multiplies each slope's variance by {factor}."

    misjudged = "Set the size of t beside t(0.975, n − 2)."
    return choice(
        dice,
        setting=story,
        t_rows=t_rows(n) if n < 100 else [n - 2],
        question="Is that correlation significant at the 5% level, and how much harm does it do?",
        right=verdict(is_significant, vif),
        wrong={
            verdict(is_significant, rival): why,
            verdict(not is_significant, vif): f"The VIF is right, but not the test. {misjudged}",
            verdict(not is_significant, rival): f"Neither part is right. {misjudged} The VIF is "
            "1/(1 − r²).",
        },
        working=rf"""
            {_t_step(r, n)}

            Its size {"passes" if is_significant else "does not pass"}
            $t(0.975, {n - 2}) = {critical}$. The harm is a separate question, in which $n$ plays
            no part. With two predictors, $R_j^2$ is $r^2$:

            $$\text{{VIF}} = {frac(1, f"1 - {r:b}^2")} = {vif}$$
        """,
    )


@kind("A VIF from the right R²", lesson=9, facts=[33], minutes=2, formulas=[VIF])
def vif_from_r_squared(dice: Draw) -> Item:
    rows = records(dice, 25, 40, [1, 1, 1], link=dice.between(0.75, 0.95))
    asked, partner = dice.some(rows.predictors[:2], 2)
    third = rows.predictors[2]

    def on_others(name: int) -> tuple[str, Printed]:
        target = [asked, third][name]
        others = [p for p in rows.predictors if p != target]
        share = regress(rows.design(others), rows.columns[target]).rsquared
        return f"`{target.name} ~ {others[0].name} + {others[1].name}`", fixed(share, 3)

    fits = [(rows.survey.formula(rows.predictors), fixed(rows.full.rsquared, 3))]
    fits += [on_others(0), on_others(1)]
    (_, own), (formula, shared), (_, of_third) = fits
    vif = 1 / (1 - shared)
    return calculation(
        setting=f"""
            {rows.story} Three regressions are run on those rows.

            {table(["Formula", "$R^2$"], *dice.some(fits, 3))}
        """,
        question=f"What is the variance inflation factor of {asked}, in the model for "
        f"`{rows.survey.y}`?",
        answer=vif,
        slips={
            mistakes.VIF_FROM_MODEL: 1 / (1 - own),
            f"That is the VIF of {third}.": 1 / (1 - of_third),
            "That squares R², which is a square already.": 1 / (1 - shared**2),
            "That is the factor for the standard error. A VIF is the factor for the variance.": (
                np.sqrt(vif)
            ),
        },
        working=rf"""
            A VIF asks how well {partner} and {third} predict {asked}, so it comes from {formula}.

            $$\text{{VIF}} = {frac(1, f"1 - {shared}")} = {digits(vif)}$$
        """,
    )


@kind("What a VIF costs", lesson=9, facts=[31, 33], minutes=2, formulas=[VIF])
def error_without_inflation(dice: Draw) -> Item:
    rows = records(dice, 25, 40, [1, 1], link=dice.between(0.85, 0.97))
    asked, errors = dice.below(2), [digits(error, 3) for error in rows.full.bse[1:]]
    vif = digits(1 / (1 - np.corrcoef(list(rows.columns.values()))[0, 1] ** 2), 3)
    error = errors[asked]
    answer = error / np.sqrt(vif)
    require(answer > 0.001)
    lines = ([p, slope, se, vif] for (p, slope), se in zip(rows.slopes.items(), errors))
    return calculation(
        setting=f"""
            {rows.story}

            {table(["Predictor", "Estimate", "Standard error", "VIF"], *lines)}
        """,
        question=f"What would the standard error of {rows.predictors[asked]} be if the two "
        "predictors were unrelated, and all else stayed the same?",
        answer=answer,
        slips={
            "That divides by the VIF, which is the factor for the variance. Take its root.": (
                error / vif
            ),
            "That inflates it again. The table's standard error already has the inflation in it.": (
                error * np.sqrt(vif)
            ),
        },
        working=f"""
            The VIF multiplies the slope's variance, so its root multiplies the standard error.
            Undo that:

            $${frac(error, sqrt(vif))} = {digits(answer)}$$
        """,
    )


@kind("What related predictors do to a slope", lesson=9, facts=[31], minutes=2, formulas=[VIF])
def slopes_over_many_samples(dice: Draw) -> Item:
    slope, r = fixed(dice.between(1.5, 6), 1), fixed(dice.between(0.85, 0.98), 2)
    sd = fixed(slope * dice.between(0.08, 0.2), 2)
    wider, shrunk = fixed(sd / np.sqrt(1 - r**2), 2), fixed(slope * (1 - r / 2), 1)

    def outcome(mean: float, spread: float) -> str:
        return f"They average about {mean}, with a standard deviation of about {spread}."

    rival, why = dice.one(
        [
            (sd, "Related predictors leave less of each to estimate its slope from."),
            (fixed(sd / (1 - r**2), 2), "The VIF multiplies the variance. Take its root."),
        ]
    )
    biased = "Related predictors do not bias the slopes of a correct model."
    return choice(
        dice,
        setting=f"A computer draws thousands of samples of {dice.whole(4, 12) * 10} rows from a "
        f"model with two unrelated predictors, and fits that model to each. The estimates of the "
        f"first slope average {slope}, its true value, with a standard deviation of {sd}. The "
        f"simulation is run again with one change: the predictors have a correlation of {r}.",
        question="How do the estimates of the first slope behave now?",
        right=outcome(slope, wider),
        wrong={
            outcome(slope, rival): why,
            outcome(shrunk, wider): biased,
            outcome(shrunk, rival): f"{biased} {why}",
        },
        working=f"""
            The estimates are imprecise but not biased, so they still average {slope}. Their
            standard deviation grows by the root of the VIF.

            $${frac(sd, sqrt(f"1 - {r}^2"))} = {wider}$$
        """,
    )


@kind("Dropping a collinear predictor", lesson=9, facts=[31, 34], minutes=2)
def what_to_drop_among_twins(dice: Draw) -> Item:
    who, rows, y, *names = dice.one(TWINS)
    first, second, third = (f"`{name}`" for name in names)
    weaker, stronger = dice.some([first, second], 2)
    one, other = f"Drop {weaker}, and fit again.", f"Drop {third}, and fit again."
    is_harmful = dice.below(3) > 0
    if is_harmful:
        spans = {weaker: (0.2, 0.7), stronger: (0.8, 1.5), third: (2.3, 3.2)}
        right, reason = (
            one,
            (
                f"The high VIFs show that {first} and {second} share most of their information. "
                "Each has a small $t$ because the other is there, so only one should go."
            ),
        )
    else:
        spans = {weaker: (2.8, 3.5), stronger: (3.6, 5), third: (0.2, 0.7)}
        right, reason = (
            other,
            (
                f"The VIFs of {first} and {second} are high, yet each clearly adds to the other. "
                f"It is {third} that adds little, and its VIF is too low to be the reason."
            ),
        )
    vif = dice.between(14, 45) if is_harmful else dice.between(6, 9)
    vifs = {first: vif, second: vif + dice.between(-0.1, 0.1), third: dice.between(1, 1.1)}
    lines = ([p, fixed(dice.between(*spans[p]), 2), fixed(vifs[p], 1)] for p in vifs)
    wrong = {
        one: "A high VIF is no reason to drop a predictor that is clearly significant.",
        other: "That predictor is significant, and with a VIF near 1 it harms no other.",
        f"Drop both {first} and {second}.": mistakes.DROPPED_BOTH_TWINS
        if is_harmful
        else "Both are clearly significant, in spite of their VIFs.",
        f"Centre both {first} and {second}.": "Shifting two variables leaves their correlation as "
        "it was. Centring helps with a square or a product.",
    }
    del wrong[right]
    return choice(
        dice,
        setting=f"""
            {who} models the `{y}` of {dice.whole(40, 90)} {rows}. The model's F test has a
            p-value below 0.01, and its residuals look good.

            {table(["Predictor", "Size of $t$", "VIF"], *lines)}
        """,
        question="A simpler model is wanted, which fits about as well. What should be done?",
        right=right,
        wrong=wrong,
        working=f"{reason} {right}",
    )


@kind("Choosing a remedy", lesson=9, facts=[31, 34], minutes=2)
def remedy_for_collinearity(dice: Draw) -> Item:
    who, rows, y, first, second, third = dice.one(TWINS)
    vif = dice.whole(15, 60)
    twins = f"`{y} ~ {first} + {second} + {third}`. The first two predictors have VIFs near {vif}"
    centre = "Centre each predictor on its mean, and fit again."
    combine = "Replace the two collinear terms by their average."
    leave = "Leave the model as it is, with all of its terms."
    model, purpose, right, reason = dice.one(
        [
            (
                f"`{y} ~ {first} + I({first}**2)`. Both terms have a VIF of {vif}",
                "The aim is a first coefficient that is precise and has a useful meaning, with "
                "the same fitted curve.",
                centre,
                "A positive number and its square rise together. After centring they do not, and "
                "the first coefficient is the curve's slope at the mean.",
            ),
            (
                f"{twins}, and share a unit",
                "The aim is one precise slope for the thing that they both measure.",
                combine,
                "Their average uses both measurements, and does not try to tell them apart.",
            ),
            (
                twins,
                f"The only aim is to predict for new {rows} that are like these.",
                leave,
                "Predictions are unharmed, so long as new rows follow the pattern of the old.",
            ),
            (
                f"{twins}, and the third has a VIF of 1.1",
                f"The only aim is to estimate the slope of `{third}`.",
                leave,
                "The slope that matters has a low VIF, so the other two cost it almost nothing.",
            ),
        ]
    )
    wrong = {
        centre: "Centring helps only with terms that are built from a predictor, such as a square.",
        combine: "That is for when you want one precise slope for two measures of one thing.",
        leave: "The coefficient that is wanted is one of those with a high VIF.",
        "Drop both of the collinear terms, and fit again.": mistakes.DROPPED_BOTH_TWINS,
    }
    del wrong[right]
    return choice(
        dice,
        setting=f"{who} has data on {dice.whole(60, 200)} {rows}, and fits {model}. {purpose}",
        question="What is the least that must be done to meet that aim?",
        right=right,
        wrong=wrong,
        working=f"{reason} {right}",
    )
