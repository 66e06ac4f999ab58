"""Kinds of question for lesson 11: reading, choosing and keeping an interaction."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from course.answers import mistakes
from helpers.errors import listed
from helpers.style import DATA, FIT

from ..draw import Draw
from ..kind import Formula, Item, Picture, calculation, choice, kind, require
from ..printing import Printed, digits, fixed, frac, table, trimmed
from .surveys import SURVEYS, Predictor, Survey, coefficients

if TYPE_CHECKING:
    from matplotlib.figure import Figure

SLOPE_AT = Formula("The slope of x₁, with an interaction", r"\beta_1 + \beta_3 x_2")


@dataclass(frozen=True)
class OwnSlopes:
    """A model with a line for each level. `gaps` and `extras` leave out the base."""

    survey: Survey
    x: Predictor
    base: str
    slope: Printed
    gaps: dict[str, Printed]
    extras: dict[str, Printed]
    text: str


def _own_slopes(dice: Draw, count: int) -> OwnSlopes:
    survey = dice.one(SURVEYS)
    x, category = survey.predictors[0], survey.nominal
    base, *others = sorted(dice.some(category.levels, count))
    slope = x.any_slope(dice)
    extras = {g: digits(slope * dice.one([-1, 1]) * dice.between(0.2, 0.7), 3) for g in others}
    gaps = {g: digits(survey.gap(dice) - extras[g] * x.middle, 3) for g in others}
    estimates = {category.dummy(g): gap for g, gap in gaps.items()} | {x.name: slope}
    estimates |= {f"{x.name}:{category.dummy(g)}": extra for g, extra in extras.items()}
    text = f"""
        {survey.story(dice.whole(80, 240), [x, category])} The levels are {listed([base, *others])},
        and the formula is `{survey.y} ~ {x.name} * {category.name}`.

        {coefficients(survey.intercept(dice, {x: slope}), estimates)}
    """
    return OwnSlopes(survey, x, base, slope, gaps, extras, text)


@kind("The slope of one group", lesson=11, facts=[40], minutes=1)
def slope_of_a_group(dice: Draw) -> Item:
    model = _own_slopes(dice, 3)
    level = dice.one(list(model.extras))
    slope, extra = model.slope, model.extras[level]
    return calculation(
        setting=model.text,
        question=f"What is the slope of {model.x} when {model.survey.nominal} is {level}?",
        answer=slope + extra,
        slips={
            mistakes.INTERACTION_AS_SLOPE: extra,
            mistakes.MAIN_EFFECT_AS_AVERAGE: slope,
            "That adds the dummy's coefficient, which moves the intercept and not the slope.": (
                slope + model.gaps[level]
            ),
        },
        working=f"""
            The coefficient of {model.x} is the slope in the base level, {model.base}. The
            interaction is how far the slope in {level} differs from that.

            $${slope} {extra:+} = {trimmed(slope + extra)}$$
        """,
    )


@kind("The gap between two lines", lesson=11, facts=[39, 40], minutes=2)
def gap_between_groups_at_x(dice: Draw) -> Item:
    model = _own_slopes(dice, 2)
    [(level, gap)], [extra], at = model.gaps.items(), model.extras.values(), model.x.any(dice)
    answer = gap + extra * at
    require(abs(answer) > 0.4 * model.survey.sigma)
    return calculation(
        setting=model.text,
        question=f"When {model.x} is {at}, what is the predicted `{model.survey.y}` for {level}, "
        f"minus that for {model.base}?",
        answer=answer,
        slips={
            mistakes.MAIN_EFFECT_AS_AVERAGE: gap,
            "That is the interaction's share of the gap. Add the dummy's coefficient.": extra * at,
            "That adds the interaction once. It is multiplied by the predictor.": gap + extra,
            "That includes the base level's slope, which both lines share.": (
                answer + model.slope * at
            ),
        },
        working=rf"""
            The dummy's coefficient is the gap where {model.x} is 0. With each unit of {model.x},
            the gap changes by the interaction's coefficient.

            $${gap} {extra:+} \times {at} = {digits(answer)}$$
        """,
    )


@kind("A slope that depends on a number", lesson=11, facts=[39], minutes=2, formulas=[SLOPE_AT])
def slope_at_a_value(dice: Draw) -> Item:
    survey = dice.one(SURVEYS)
    first, second = survey.predictors[0], survey.predictors[2]
    change = dice.one([-1, 1]) * dice.between(0.5, 1) / (second.highest - second.lowest)
    product = digits(first.slope * change, 3)
    mains = {
        first: digits(first.any_slope(dice) - product * second.middle, 3),
        second: digits(second.any_slope(dice) - product * first.middle, 3),
    }
    intercept = digits(survey.intercept(dice, mains) - product * first.middle * second.middle)
    asked, other = dice.some([first, second], 2)
    at = other.any(dice)
    answer = mains[asked] + product * at
    require(answer / asked.slope > 0.2)
    estimates = {p.name: b for p, b in mains.items()} | {f"{first.name}:{second.name}": product}
    return calculation(
        setting=f"""
            {survey.story(dice.whole(80, 240), [first, second])} The model includes their product.

            {coefficients(intercept, estimates)}
        """,
        question=f"What is the slope of {asked} when {other} is {at}?",
        answer=answer,
        slips={
            mistakes.MAIN_EFFECT_AS_AVERAGE: mains[asked],
            mistakes.INTERACTION_AS_SLOPE: product,
            "That is the interaction's share of the slope. Add the main effect.": product * at,
            "That starts from the other variable's main effect.": mains[other] + product * at,
        },
        working=rf"""
            Gather the two terms that hold {asked}. Its main effect is its slope where {other} is
            0, and each unit of {other} adds the product's coefficient to that.

            $${mains[asked]} {product:+} \times {at} = {digits(answer)}$$
        """,
    )


@kind("An interaction from a plot", lesson=11, facts=[40], minutes=3)
def interaction_from_a_plot(dice: Draw) -> Item:
    who, x, y, column, levels, width = dice.one(
        [
            ("A grower", "Fertiliser (grams)", "Height (cm)", "seed", ["old", "new"], 20),
            ("A school", "Lessons", "Test score", "course", ["online", "classroom"], 10),
            ("A shop", "Adverts", "Daily orders", "season", ["winter", "summer"], 5),
            ("A clinic", "Weeks of exercise", "Mobility score", "group", ["home", "gym"], 8),
        ]
    )
    lines = {level: (10 * dice.whole(1, 4), 10 * dice.whole(5, 9)) for level in levels}
    base, other = dice.some(levels, 2)
    slopes = {level: trimmed((end - start) / width) for level, (start, end) in lines.items()}
    answer = slopes[other] - slopes[base]

    def paint(figure: "Figure") -> None:
        ax = figure.subplots()
        for (level, ends), colour, style in zip(lines.items(), [DATA, FIT], ["o-", "s--"]):
            ax.plot([0, width], ends, style, color=colour, label=level)
        ax.set(xlabel=x, ylabel=y, xticks=[0, width], ylim=(0, 100), yticks=range(0, 101, 10))
        ax.grid(axis="y")
        figure.legend(loc="outside right upper", title=column)

    runs = [f"the {level} line runs from {a} to {b}" for level, (a, b) in lines.items()]
    steps = [
        f"${frac(f'{end} - {start}', width)} = {slopes[level]}$ for {level}"
        for level, (start, end) in lines.items()
    ]
    return calculation(
        setting=f"{who} fits `y ~ x * {column}` to {dice.whole(40, 120)} rows, with `{base}` as "
        "the base level. The plot shows the two fitted lines.",
        picture=Picture(f"Two straight lines. As x goes from 0 to {width}, {listed(runs)}.", paint),
        question="What is the coefficient of the interaction term?",
        answer=answer,
        slips={
            "That is the other level's own slope. The interaction is a difference between "
            "slopes.": slopes[other],
            "That is the base level's slope, which is the main effect of x.": slopes[base],
            "That is the base's slope minus the other's. Measure from the base.": -answer,
            "That is the change in the gap across the whole plot. A slope is for one unit of x.": (
                answer * width
            ),
        },
        working=f"""
            In the plot, as $x$ goes from 0 to {width}, {listed(runs)}. So the slopes are
            {listed(steps)}. The interaction is the other level's slope minus the base's:

            $${slopes[other]} - {slopes[base]} = {trimmed(answer)}$$
        """,
    )


@kind("An interaction from four means", lesson=11, facts=[40], minutes=2)
def interaction_from_four_means(dice: Draw) -> Item:
    survey = dice.one(SURVEYS)
    nominal, ordinal = survey.nominal, survey.ordinal
    base, level = sorted(dice.some(nominal.levels, 2))
    low, high = ordinal.levels[0], ordinal.levels[2]
    starts = [digits(survey.middle + survey.gap(dice) / 2 - survey.sigma, 3) for _ in range(2)]
    ends = [digits(start + survey.sigma * dice.between(0.5, 3), 3) for start in starts]
    in_base, in_level = (trimmed(end - start) for start, end in zip(starts, ends))
    answer = in_level - in_base
    require(abs(answer) > 0.3 * survey.sigma)
    return calculation(
        setting=f"""
            {survey.story(dice.whole(80, 240), [nominal, ordinal])} Each has two levels here, and
            the formula is `{survey.y} ~ {nominal.name} * {ordinal.name}`. The base levels are
            {base} and {low}. These are the four groups' means.

            {table(["", low, high], *zip([base, level], starts, ends))}
        """,
        question="What is the coefficient of the interaction term?",
        answer=answer,
        slips={
            f"That is the gap within {level}. The interaction is a difference between gaps.": (
                in_level
            ),
            f"That is the gap within {base}, which is the main effect of {ordinal}.": in_base,
            "That is the gap between opposite corners, which holds both main effects as well.": (
                ends[1] - starts[0]
            ),
            "That takes the two gaps in the wrong order. Measure from the base.": -answer,
        },
        working=f"""
            From {low} to {high}, the mean changes by ${ends[0]} - {starts[0]} = {in_base}$ in
            {base}, and by ${ends[1]} - {starts[1]} = {in_level}$ in {level}. The interaction is
            the difference between those gaps.

            $${in_level} - {in_base} = {trimmed(answer)}$$
        """,
    )


@kind("What calls for an interaction", lesson=11, facts=[39], minutes=1)
def finding_that_calls_for_a_product(dice: Draw) -> Item:
    survey = dice.one(SURVEYS)
    first, second = dice.some(survey.predictors[:2], 2)
    y, rows = f"`{survey.y}`", survey.rows
    higher = "higher" if second.slope > 0 else "lower"
    right = dice.one(
        [
            f"The slope of {y} on {first} is steeper where {second} is high.",
            f"Where {second} is low, {y} changes less with each unit of {first}.",
            f"Lines of {y} on {first} fan out, when drawn for low and for high {second}.",
        ]
    )
    wrong = {
        f"The {rows} with high {second} tend to have {'high' if survey.link > 0 else 'low'} "
        f"{first}.": mistakes.INTERACTION_AS_CORRELATION,
        dice.one(
            [
                f"The gap in {y} between low and high {second} is the same at any {first}.",
                f"Lines of {y} on {first} are parallel, and lie {higher} for high {second}.",
            ]
        ): "A gap that is the same everywhere is a main effect, which the additive model has.",
        f"Both {first} and {second} have three stars in the model for {y}.": (
            "Stars say that each predictor adds something. They do not say that one changes the "
            "other's slope."
        ),
    }
    return choice(
        dice,
        setting=survey.story(dice.whole(80, 240), [first, second]),
        question=f"Which finding would be a reason to try the term `{first.name}:{second.name}`?",
        right=right,
        wrong=wrong,
        working=f"Two predictors interact when the relation between $y$ and one of them depends "
        f"on the other. Only one finding says that: {right[0].lower()}{right[1:]}",
    )


@kind("Which terms may go", lesson=11, facts=[39], minutes=2)
def terms_to_keep_with_a_product(dice: Draw) -> Item:
    survey = dice.one(SURVEYS)
    pair = survey.predictors[0], survey.predictors[2]
    weak, strong = dice.some(pair, 2)
    product, interacts = f"`{pair[0].name}:{pair[1].name}`", dice.below(2) == 0
    p_values = {
        weak: fixed(dice.between(0.35, 0.9), 3),
        strong: fixed(dice.between(0.002, 0.03), 3),
    }
    of_product = fixed(dice.between(0.001, 0.008) if interacts else dice.between(0.4, 0.9), 3)
    lines = [*([p, p_values[p]] for p in pair), [product, of_product]]
    keep, drop = (
        "Keep all three terms, and read them together.",
        f"Drop {product}, and fit the model again.",
    )
    right, other = (keep, drop) if interacts else (drop, keep)
    return choice(
        dice,
        setting=f"""
            {survey.story(dice.whole(80, 240), pair)} The model includes their product, and its
            residuals look good.

            {table(["Term", "p-value"], *lines)}
        """,
        question="The simplest sound model is wanted. What is the next step?",
        right=right,
        wrong={
            other: "Begin with the p-value of the product, which tests whether one slope depends "
            "on the other predictor.",
            f"Drop {weak}, as its average effect is small.": mistakes.MAIN_EFFECT_AS_AVERAGE,
            f"Drop both {weak} and {product} at once.": "A main effect's p-value means something "
            "else once the product has gone. Judge the product first.",
        },
        working=f"Judge the product first, and keep both main effects for as long as it is in. "
        f"Its p-value is {of_product}, which is {'good' if interacts else 'no'} evidence of an "
        f"interaction. The p-value of {weak} tests only its slope where {strong} is 0. {right}",
    )
