"""Exercises for lesson 19, cause and effect."""

import helpers as h
from course.answers import Choice, Key, Names, Number
from course.answers.numbers import Vector
from course.keys.causes import second_time_key, short_slope_key

from .registry import exercise


@exercise(
    "19.1",
    hints=[
        "Here x is the area, and z is the distance.",
        "δ comes from regressing the omitted variable on the one that stays.",
        "Each square metre brings 0.05 kilometres with it, and each of those is worth −40.",
    ],
    solution="""
        # Delta is the slope of the omitted distance on the area.
        through_distance = -40 * 0.05  # = -2
        # The short slope is the long one plus that.
        short_slope = 9 + through_distance  # = 7
    """,
    right="Larger flats lie further out, which hides some of what their area is worth.",
)
def the_short_slope() -> Key:
    return short_slope_key(long=9.0, omitted=-40, delta=0.05, reversed_delta=6)


@exercise(
    "19.2",
    hints=[
        "Let z be earlier attainment. What is the sign of its effect on marks?",
        "Do students with more tutoring have a higher z, or a lower one? Multiply the two signs.",
    ],
    solution="""
        # Attainment raises marks, and is lower where there is more tutoring.
        # A positive times a negative pulls the slope down.
        answer = "b"
    """,
    right="Useful tutoring could even appear harmful, as hospitals do if we forget who goes there.",
)
def the_sign_of_the_bias() -> Key:
    return Choice(
        "b",
        a="Low attainment goes with low marks, which is a positive relation.",
        c="The two relations are multiplied, so they cannot cancel. One would have to be zero.",
        d="A larger sample shrinks the standard error, and leaves the bias as it was.",
    )


@exercise(
    "19.3",
    hints=[
        "Which columns were settled before the farmer chose?",
        "Could each of those affect both the choice and the harvest?",
    ],
    solution="""
        # Soil and wealth came first, and may affect both the choice and the harvest.
        # The leaves are a mediator, and the prize is a collider.
        to_hold_fixed = ["soil", "wealth"]
    """,
    right="The leaves and the prize would probably improve the fit most, and both must stay out.",
)
def what_to_hold_fixed() -> Key:
    confounders = ["soil", "wealth"]
    return Names(
        confounders,
        {
            "That holds everything fixed, including results of the fertiliser.": [
                *confounders,
                "leaves",
                "prize",
            ],
            "The fertiliser may work by growing larger leaves, which makes them a mediator.": [
                *confounders,
                "leaves",
            ],
            "The prize results from both the fertiliser and the harvest: it is a collider.": [
                *confounders,
                "prize",
            ],
            "Richer farmers can better afford the fertiliser, and much else that helps a crop.": [
                "soil"
            ],
            "The soil may guide the farmer's choice, and it surely affects the crop.": ["wealth"],
        },
    )


@exercise(
    "19.4",
    hints=[
        "Draw the diagram. There are two routes from training to speed.",
        "Multiply along a route, and add the routes. The one through weight is −0.5 times −0.8.",
    ],
    solution="""
        # Less weight means more speed, so the two negatives make a gain.
        through_weight = -0.5 * -0.8  # = 0.4
        # Add the direct route.
        total_effect = 0.3 + through_weight  # = 0.7
    """,
    right="A model that held weight fixed would report less than half of what training does.",
)
def direct_and_total() -> Key:
    direct, indirect = 0.3, -0.5 * -0.8
    return Number(
        direct + indirect,
        {
            "That is the direct effect, with weight held fixed. Add the other route.": direct,
            "That is the route through weight alone. Add the direct effect.": indirect,
            "Check the signs. Training lowers weight, and lower weight raises speed.": (
                direct - indirect
            ),
            "That adds the steps of the route through weight. Multiply them.": direct + 0.5 + 0.8,
        },
    )


@exercise(
    "19.5",
    hints=[
        "Sketch recovery against age, and mark who had the drug.",
        "How does the model know how an untreated patient of 75 would do?",
    ],
    solution="""
        # No age has both kinds of patient, so the model extends a line to compare them.
        answer = "c"
    """,
    right="If recovery bends with age, the model will report the bend as an effect of the drug.",
)
def no_overlap() -> Key:
    return Choice(
        "c",
        a="That is what holding age fixed is meant to do, but there are no such patients.",
        b="More patients of the same ages would narrow the interval, and leave the gap empty.",
        d="That is the coefficient without `age`. With it, the model subtracts what it expects "
        "from the difference in age.",
    )


@exercise(
    "19.6",
    hints=[
        "To halve a standard error takes four times the rows.",
        'Take the two from `.bse["treated"]`, unrounded. Their ratio is about 1.4.',
    ],
    solution="""
        # How many times larger is the plain model's standard error?
        se_ratio = plain.bse["treated"] / adjusted.bse["treated"]  # = 1.376
        # The rows must grow by the square of that.
        times_as_many = se_ratio**2  # = 1.894
    """,
    right="One measurement at the start was worth nearly as much as doubling the trial.",
)
def what_the_baseline_is_worth() -> Key:
    gums = h.load("gums").dropna(subset="after")
    plain, adjusted = (
        h.fit(formula, gums, robust=True).bse["group[T.T]"]
        for formula in ["after ~ group", "after ~ group + before"]
    )
    ratio = plain / adjusted
    return Number(
        ratio**2,
        {
            "That is the ratio of the standard errors. The rows go with its square.": ratio,
            "That takes the root of the ratio, where it needs the square.": ratio**0.5,
            "That is upside down. The plain model needs more women, and not fewer.": ratio**-2,
        },
        within=0.06,  # the printed standard errors have only two digits
    )


@exercise(
    "19.7",
    hints=[
        "`gums` lacks the women who missed the last visit. Which table has them all?",
        "Fit `birthweight ~ treated`, and read `lower` and `upper` from `h.coefficients`.",
        "There are 809 birthweights, and the estimate is 35.8 grams.",
    ],
    solution="""
        # Start from the whole trial, and keep every recorded birthweight.
        births = trial.dropna(subset="birthweight")
        by_group = h.coefficients(h.fit("birthweight ~ treated", births))
        # Read the treatment's row.
        weight_lower = by_group.loc["treated", "lower"]  # = -58.49
        weight_upper = by_group.loc["treated", "upper"]  # = 130.2
        weight_interval = (weight_lower, weight_upper)  # = (-58.49, 130.2)
    """,
    right="The treatment helped the gums, but the trial shows no clear effect on the babies' "
    "weight, and makes a gain of much over 130 grams unlikely. The association that prompted it "
    "may come from confounders, or this treatment may have been too little or too late.",
)
def the_effect_on_birthweight() -> Key:
    births = h.load("gums").dropna(subset="birthweight")

    def interval(formula: str, needed: str) -> Vector:
        table = h.coefficients(h.fit(formula, births.dropna(subset=needed)))
        return table.loc["group[T.T]", ["lower", "upper"]].to_numpy(dtype=float)

    right = interval("birthweight ~ group", "birthweight")
    return Number(
        right,
        {
            "That uses only the women who came to the last visit. An early birth could prevent "
            "that, so it chooses rows by an outcome. Use `trial`.": (
                interval("birthweight ~ group", "after")
            ),
            "That is control minus treated. The effect is treated minus control.": -right[::-1],
            "That adjusts for the baseline, which is sound, but the question asks for no other "
            "predictor.": interval("birthweight ~ group + before", "birthweight"),
        },
    )


@exercise(
    "19.8",
    hints=[
        "What exactly did chance decide in this trial?",
        "Which term would the model need, to let the drug's effect depend on coffee?",
    ],
    solution="""
        # Only the treatment was randomised. The coefficient of coffee is an association.
        answer = "a"
    """,
    right="Coffee is in the model to absorb scatter, and it can do that without being a cause.",
)
def the_other_coefficients() -> Key:
    return Choice(
        "a",
        b="That reads the coefficient as an effect. Chance did not decide who drank coffee.",
        c="That would be an interaction, and this model has no term that could measure one.",
        d="Randomising makes the treated like the controls. Coffee drinkers may still differ.",
    )


@exercise(
    "19.9",
    hints=[
        "Work with the distance from the mean, and not with the score itself.",
        "They were 25 below the mean. What share of that is expected to last?",
    ],
    solution="""
        # They are expected to stay r times as far from the mean.
        lasting = 0.7 * (35 - 60)  # = -17.5
        expected_score = 60 + lasting  # = 42.5
    """,
    right="The useless course appears to add 7.5 marks.",
)
def a_useless_course() -> Key:
    return second_time_key(first=35, mean=60, r=0.7)


@exercise(
    "19.10",
    hints=[
        "Compare those who quit with those who did not. How did they differ in 1971?",
        "Hold fixed what came before the choice, and nothing that came after. Try several models.",
        "Those who quit were 3.4 years older, on average. How does age go with the gain?",
    ],
    solution="""
        # Those who quit were older, and the two groups overlap well.
        smokers = h.load("smokers")
        print(smokers.groupby("quit")["age"].describe())
        # Hold fixed what was settled in 1971. The weight in 1982 is an outcome.
        earlier = "female + age + years_smoked + cigarettes_1971 + weight_1971"
        quitting = h.fit("gain ~ quit + " + earlier, smokers)
        h.plot_residuals(quitting)
        plt.show()
        quitting_effect = quitting.params["quit"]  # = 3.29
    """,
    right="The plain difference of 2.5 kilograms is too low. Those who quit were older, and older "
    "people gained less, so the bias is negative. Models that allow for age give a little over 3, "
    "with a margin of about 0.9. That is still not an experiment: an illness that made people "
    "both quit and lose weight would hide more of the effect, and those who died are missing.",
)
def giving_up_smoking() -> Key:
    smokers = h.load("smokers")

    def effect(held: str) -> float:
        return h.fit(f"gain ~ quit + {held}", smokers).params["quit"]

    return Number(
        effect("age + weight_1971"),
        {
            "That is near the plain difference between the groups. Either a confounder is still "
            "left out, or a result of quitting is held fixed.": effect("1"),
            "That is still a little low. Which difference between the groups have you not "
            "allowed for?": effect("female + years_smoked + cigarettes_1971 + weight_1971"),
            "That holds both weights fixed, and the gain is their difference, so nothing is left "
            "for quitting to explain. Which columns came after the choice?": 0.0,
            "That holds the weight in 1982 fixed, which is partly a result of quitting.": (
                effect("weight_1982")
            ),
            "That is about the mean gain of those who quit. The others gained weight too.": (
                smokers.loc[smokers["quit"] == 1, "gain"].mean()
            ),
        },
        within=0.27,  # any model that allows for age, and for nothing later than 1971
    )


@exercise(
    "19.11",
    hints=[
        "Put the variables in their order in time.",
        "By what route might a course raise someone's wage?",
    ],
    solution="""
        # A better job is one way in which the course raises wages. It is a mediator.
        answer = "b"
    """,
    right="That would compare people who ended in the same job, and hide the main benefit.",
)
def find_the_error() -> Key:
    return Choice(
        "b",
        a="That line is sound: earlier education may affect both who enrols and what they earn.",
        c="That line is sound: it checks the overlap.",
        d="That line is sound: it shows what the conclusion depends on.",
    )


@exercise(
    "19.12",
    hints=[
        "What would the ten worst junctions have done this year with no cameras?",
        "Look for junctions that should regress to the mean by the same amount.",
    ],
    solution="""
        # Junctions chosen by the same rule had the same bad luck, and lose it in the same way.
        answer = "d"
    """,
    right="Whatever fall those junctions show is the part that the cameras cannot claim.",
)
def cameras() -> Key:
    return Choice(
        "d",
        a="Last year was chosen for being bad, so a fall is expected even with no cameras, and "
        "the test does not know that.",
        b="Those regress upward, which would make the cameras look better still.",
        c="That allows for a trend across the city, but not for regression to the mean.",
    )
