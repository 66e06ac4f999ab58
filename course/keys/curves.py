"""Keys for partial residuals, lack of fit and bent lines (lesson 18)."""

from course.answers import Mistake, Number, mistakes

ONE_COEFFICIENT = Mistake(
    "Read one coefficient of a curve by itself",
    18,
    "That reads one of a curve's coefficients by itself. Its columns move together, so no one "
    "coefficient gives the slope of a later piece.",
)
DEGREE_BY_R_SQUARED = Mistake(
    "Chose the degree by R²",
    18,
    "That has the highest R², as the highest degree always does. See how it predicts.",
)
EXTRAPOLATED_CURVE = Mistake(
    "Extrapolated a curve",
    18,
    "That reads the curve beyond the data, where its shape is ours and not theirs.",
)


def partial_residual_key(residual: float, slope: float, x: float, mean: float) -> Number:
    """e + β̂(x − x̄), for one row and one predictor."""
    part = slope * (x - mean)
    return Number(
        residual + part,
        {
            mistakes.FITTED_MINUS_OBSERVED: part - residual,
            "That takes the predictor's part out a second time. Add it back.": residual - part,
            "That is the ordinary residual. Now add the predictor's part.": residual,
            "That is the predictor's part alone. Add the residual.": part,
            "Some programs leave the predictor uncentred, as you have. Here, measure it from its "
            "mean.": residual + slope * x,
        },
    )


def lack_of_fit_key(
    ss_res: float, pure_error: float, n: int, levels: int, coefficients: int = 2
) -> Number:
    """F for a shape with so many coefficients, against a separate level for each value of x."""
    gain, extra, s_squared = ss_res - pure_error, levels - coefficients, pure_error / (n - levels)
    return Number(
        gain / extra / s_squared,
        {
            "That divides by the s² of the shape on trial, which includes its lack of fit. Use "
            "the pure error.": gain / extra / (ss_res / (n - coefficients)),
            "That counts every dummy as extra. Take off the slopes that the shape has already "
            "spent.": gain / (levels - 1) / s_squared,
            "That uses the whole fall in SS_res. Share it among the extra coefficients.": (
                gain / s_squared
            ),
        },
    )


def later_slope_key(first: float, change: float) -> Number:
    """The slope beyond the knot, from a bent line's two coefficients."""
    return Number(
        first + change,
        {
            ONE_COEFFICIENT: change,
            "That is the slope before the knot.": first,
            "That subtracts the change of slope. Add it, with its sign.": first - change,
        },
    )
