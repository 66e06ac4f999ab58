"""Keys for omitted variables and regression to the mean (lesson 19)."""

from course.answers import Mistake, Number

SIGN_OF_BIAS = Mistake(
    "Gave the bias the wrong sign",
    19,
    "That has the change in the wrong direction. The short slope is the long one plus the "
    "product of the two relations, with its sign.",
)
EVERYTHING_FIXED = Mistake(
    "Held everything fixed",
    19,
    "That holds everything fixed, including what came after the cause and may be a result of it.",
)
EVERY_ROW_AN_EFFECT = Mistake(
    "Read every coefficient as an effect",
    19,
    "That reads another variable's coefficient as an effect. Chance did not assign that variable, "
    "so it may be confounded.",
)
DELTA_REVERSED = "That regresses x on the omitted variable. δ has the omitted one as its response."


def short_slope_key(long: float, omitted: float, delta: float, reversed_delta: float) -> Number:
    """The slope of x with z left out. `delta` is the slope of z on x, and `omitted` is z's own."""
    return Number(
        long + omitted * delta,
        {
            SIGN_OF_BIAS: long - omitted * delta,
            DELTA_REVERSED: long + omitted * reversed_delta,
            "That is the change in the slope. Add it to the long slope.": omitted * delta,
            "That is the long slope. The omitted variable is related to both x and y, so the "
            "slope moves.": long,
        },
    )


def second_time_key(first: float, mean: float, r: float) -> Number:
    """What to expect of a second measurement that has the same mean and spread as the first."""
    gap = first - mean
    return Number(
        mean + r * gap,
        {
            "That expects their luck to repeat in full. The correlation is below 1.": float(first),
            "That expects all of the gap to be luck. The correlation is above 0.": float(mean),
            "That multiplies the value by r. Multiply its distance from the mean.": r * first,
            "That keeps the share 1 − r of the gap. It is the share r that lasts.": (
                mean + (1 - r) * gap
            ),
            "That uses r². Between measurements with equal spread, the slope is r.": (
                mean + r**2 * gap
            ),
        },
    )
