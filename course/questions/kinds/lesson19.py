"""Kinds of question for lesson 19: omitted variables, what to hold fixed, and experiments."""

from dataclasses import dataclass

from course.keys.causes import (
    EVERY_ROW_AN_EFFECT,
    EVERYTHING_FIXED,
    SIGN_OF_BIAS,
    second_time_key,
    short_slope_key,
)
from helpers.errors import listed

from ..draw import Draw
from ..kind import Formula, Item, calculation, choice, kind, require
from ..printing import digits, fixed, table

OMITTED = Formula(
    "The omitted-variable formula",
    r"\text{short slope} = \text{long slope} + \hat\beta_z \, \hat\delta",
)


@dataclass(frozen=True)
class Confounded:
    """A study of y on x, in which z came first. The numbers are typical sizes."""

    rows: str
    y: str
    x: str
    z: str
    units: str
    slope: float
    z_slope: float
    spread_ratio: float  # z's standard deviation over x's


CONFOUNDED = [
    Confounded(
        "flats", "rent", "floor area", "distance from the centre",
        "euros, square metres and kilometres", 9, -40, 0.15,
    ),
    Confounded(
        "fields", "yield", "fertiliser", "soil depth",
        "kilograms a hectare for the first two, and centimetres", 12, 25, 0.4,
    ),
    Confounded(
        "students", "exam mark", "tutoring", "earlier attainment",
        "points, hours and points", 0.8, 0.6, 2.5,
    ),
    Confounded(
        "adults", "blood pressure", "weekly exercise", "age",
        "millimetres of mercury, hours and years", -1.5, 0.5, 4,
    ),
    Confounded(
        "runners", "race time", "weekly training", "age",
        "minutes, kilometres and years", -0.25, 0.3, 0.7,
    ),
]  # fmt: skip


@kind("The omitted-variable formula", lesson=19, minutes=2, formulas=[OMITTED])
def short_slope_from_the_long(dice: Draw) -> Item:
    c, r = dice.one(CONFOUNDED), dice.one([-1, 1]) * dice.between(0.25, 0.65)
    long, omitted = (digits(usual * dice.between(0.7, 1.3), 3) for usual in (c.slope, c.z_slope))
    delta, reversed_delta = digits(r * c.spread_ratio, 2), digits(r / c.spread_ratio, 2)
    key = short_slope_key(long, omitted, delta, reversed_delta)
    require(abs(key.value) > 0.1 * abs(long))
    sides = [["$z$ on $x$", delta, ""], ["$x$ on $z$", "", reversed_delta]]
    lines = ["$y$ on $x$ and $z$", long, omitted], *dice.some(sides, 2)
    return calculation(
        setting=f"""
            A study of {dice.whole(80, 300)} {c.rows} records {c.y} $y$, {c.x} $x$ and {c.z} $z$.
            The units are {c.units}.

            {table(["Regression", "Slope of $x$", "Slope of $z$"], *lines)}
        """,
        question="What is the slope in the regression of $y$ on $x$ alone?",
        answer=key.value,
        slips=key.mistakes,
        working=rf"""
            Each unit of $x$ brings $\hat\delta = {delta}$ units of $z$ along with it: that is the
            slope of $z$ on $x$. The short model credits $x$ with both routes.

            $${long} {omitted:+} \times {delta:b} = {digits(key.value)}$$
        """,
    )


@kind("The direction of a bias", lesson=19, minutes=2, formulas=[OMITTED])
def direction_of_the_bias(dice: Draw) -> Item:
    c, link = dice.one(CONFOUNDED), dice.one([-1, -1, 0, 1, 1])
    slope = digits(c.slope * dice.between(0.7, 1.3), 2)
    relations = {
        1: f"The {c.rows} with more {c.x} tend to have greater {c.z}.",
        -1: f"The {c.rows} with more {c.x} tend to have lower {c.z}.",
        0: f"Among {c.rows} like these, {c.z} is unrelated to {c.x}.",
    }
    options = {1: f"Below {slope}.", -1: f"Above {slope}.", 0: f"Still near {slope}."}
    z_sign = 1 if c.z_slope > 0 else -1
    bias, signs = link * z_sign, {1: "positive", -1: "negative", 0: "about 0"}
    if bias:
        wrong = {
            options[-bias]: SIGN_OF_BIAS,
            options[0]: "The two relations are multiplied, so one of them would have to be 0.",
        }
    else:
        wrong = {
            options[side]: f"That needs a {signs[side]} product. Is either of the two relations 0?"
            for side in (1, -1)
        }
    return choice(
        dice,
        setting=f"A study of {100 * dice.whole(4, 30)} {c.rows} regresses {c.y} on {c.x} alone, "
        f"and finds a slope of {slope}. It did not record {c.z}. {relations[link]} With {c.x} held "
        f"fixed, greater {c.z} goes with a {'higher' if z_sign > 0 else 'lower'} {c.y}.",
        question=f"Where would you expect the slope of {c.x} to be, if {c.z} were held fixed?"
        + " (Above means nearer to 0, or past it.)" * (slope < 0),
        right=options[bias],
        wrong=wrong,
        working=rf"The short slope is the long slope plus $\hat\beta_z \hat\delta$. Here "
        rf"$\hat\beta_z$ is {signs[z_sign]} and $\hat\delta$ is {signs[link]}, so their product is "
        f"{signs[bias]}. The long slope is {slope} *minus* that product, which "
        f"puts it {options[bias].lower()}",
    )


@dataclass(frozen=True)
class Choices:
    """Rows that chose a treatment, and third variables in each of the three roles."""

    story: str
    confounders: tuple[str, str]
    mediator: str
    collider: str


CHOICES = [
    Choices(
        "Some of {} orchards chose to install irrigation. You want its total effect on the crop.",
        ("the soil's depth, which guided the choice and matters to the trees",
         "the owner's savings the year before, which pay for irrigation and for pruning"),
        "the moisture of the soil in midsummer",
        "a prize that is given to irrigated orchards with large crops",
    ),
    Choices(
        "Some of {} workers chose to take a course. You want its total effect on later wages.",
        ("their schooling, which makes enrolling likelier and raises wages",
         "their age, since the young enrol more often and earn less"),
        "the skills that they showed in a test after the course",
        "a place in the college's brochure, which features former students who earn well",
    ),
    Choices(
        "Some of {} households chose to insulate the roof. You want its total effect on the "
        "heating bill.",
        ("the house's age, since old houses are insulated more often and cost more to heat",
         "the local climate, which sways both the choice and the bill"),
        "the hours for which the boiler ran in the winter that followed",
        "a rebate that is paid to insulated homes with low bills",
    ),
    Choices(
        "Some of {} shops chose to advertise. You want the total effect on their sales.",
        ("their floor space, since large shops advertise more and sell more",
         "their sales the year before, which set the budget and tend to persist"),
        "the number of visitors after the advertisements ran",
        "an award from the advertising agency, for its clients with the best sales",
    ),
]  # fmt: skip


@kind("What to hold fixed", lesson=19, minutes=2)
def which_to_hold_fixed(dice: Draw) -> Item:
    c = dice.one(CHOICES)
    good = dice.some(c.confounders, dice.whole(1, 2))
    bad = dice.some([c.mediator, c.collider], 3 - len(good))
    names = dict(zip(dice.some([*good, *bad], 3), "PQR"))

    def option(*variables: str) -> str:
        letters = listed(sorted(names[variable] for variable in variables))
        return f"{letters}." if len(variables) > 1 else f"{letters} only."

    roles = dict.fromkeys(c.confounders, "came first and affects both, so it is a confounder")
    roles[c.mediator] = "carries part of the effect, so it is a mediator"
    roles[c.collider] = "is a result of both the choice and the outcome, so it is a collider"
    bullets = "\n".join(f"- **{name}**: {variable}." for variable, name in names.items())
    reasons = " ".join(f"{name} {roles[variable]}." for variable, name in names.items())
    return choice(
        dice,
        setting=f"""
            {c.story.format(10 * dice.whole(15, 90))} Three more variables were recorded, and each
            improves the fit.

            {bullets}
        """,
        question="Which of them should be held fixed?",
        right=option(*good),
        wrong={
            option(*names): EVERYTHING_FIXED,
            option(good[0], bad[0]): f"{names[bad[0]]} {roles[bad[0]]}. Leave it out.",
            option(
                bad[-1]
            ): "That leaves a confounder out, and holds fixed a result of the choice.",
        },
        working=f"{reasons} For a total effect, hold the confounders fixed and leave out the "
        "rest. How well a variable fits says nothing of its role.",
    )


@kind("The rows of an experiment's table", lesson=19, minutes=2)
def reading_an_experiment(dice: Draw) -> Item:
    rows, treatment, y, units, habit = dice.one(
        [
            ("students", "a revision app", "exam mark", "points", "a library card"),
            ("adults", "a coaching plan", "daily walking", "minutes", "a dog"),
            ("pupils", "a reading scheme", "reading score", "points", "a desk at home"),
            ("clerks", "a typing course", "typing speed", "words a minute", "a home computer"),
        ]
    )
    effect, other = (fixed(dice.between(3, 9), 1) for _ in range(2))
    require(abs(effect - other) > 0.5)
    lines = (
        [f"Was given {treatment}", effect, fixed(effect / dice.between(3, 5), 1)],
        [f"Already had {habit}", other, fixed(other / dice.between(3, 5), 1)],
    )
    right = dice.one(
        [
            f"Giving {treatment} raises the mean {y} by about {effect} {units}.",
            f"Having {habit} goes with about {other} {units} more, for reasons unknown.",
        ]
    )
    return choice(
        dice,
        setting=f"""
            A lottery gives {treatment} to half of {20 * dice.whole(10, 40)} {rows}. One model for
            their later {y}, in {units}, has two dummies.

            {table(["", "Estimate", "Standard error"], *dice.some(lines, 2))}
        """,
        question="Which conclusion do these results support?",
        right=right,
        wrong={
            f"Giving {habit} raises the mean {y} by about {other} {units}.": EVERY_ROW_AN_EFFECT,
            f"Giving {treatment} raises everybody's {y} by about {effect} {units}.": (
                "The coefficient is an average. Some may gain much more, and others nothing."
            ),
            f"The {effect} {units} may just reflect who chose to have {treatment}.": (
                "Nobody chose. The lottery makes the groups alike, apart from the chance that the "
                "standard error measures."
            ),
        },
        working=f"Chance decided who got {treatment}, so its {effect} estimates an average effect. "
        f"Chance did not decide who had {habit}. Those {rows} may differ in other ways, so the "
        f"{other} is only an association.",
    )


@kind("Regression to the mean", lesson=19, minutes=2)
def expected_second_time(dice: Draw) -> Item:
    rows, measure, usual, spread = dice.one(
        [
            ("pupils", "test score", 58, 14),
            ("patients", "cholesterol level", 205, 38),
            ("shops", "weekly number of complaints", 30, 8),
            ("junctions", "yearly number of crashes", 18, 5),
        ]
    )
    mean, r = fixed(usual * dice.between(0.9, 1.1), 0), fixed(dice.between(0.3, 0.85), 2)
    extreme, side = dice.one([("highest", 1), ("lowest", -1)])
    first = fixed(mean + side * spread * dice.between(1.4, 2), 0)
    key = second_time_key(first, mean, r)
    return calculation(
        setting=f"For each of many {rows}, the {measure} is recorded twice, with nothing done in "
        f"between. Both times the mean is {mean} and the spread is the same, and the correlation "
        f"between the two is {r}. The first time, the {rows} with the {extreme} values averaged "
        f"{first}.",
        question=f"What average do you expect of those same {rows} the second time?",
        answer=key.value,
        slips=key.mistakes,
        working=rf"""
            They were chosen partly for luck, which does not repeat. Expect them to be only $r$
            times as far from the mean.

            $${mean} + {r} \times ({first} - {mean}) = {digits(key.value)}$$
        """,
    )
