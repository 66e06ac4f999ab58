"""The catalogue of classic mistakes. Checks, homework reports and flashcards all draw on it."""

from .key import Mistake

UNSQUARED_RESIDUALS = Mistake(
    "Summed the residuals without squaring",
    1,
    "Those residuals were added without being squared, so the misses above the line cancel "
    "those below it.",
)
X_AND_Y_SWAPPED = Mistake(
    "Swapped x and y",
    1,
    "That comes from predicting x from y. Which variable is the dependent one?",
)
FITTED_MINUS_OBSERVED = Mistake(
    "Took fitted minus observed",
    1,
    "That is fitted minus observed. A point above the line has a positive residual.",
)
CORRELATION_AS_SLOPE = Mistake(
    "Gave the correlation as the slope",
    1,
    "That is the correlation, which has no units. A slope is in units of y per unit of x.",
)
DIVIDED_BY_N = Mistake(
    "Divided SS_res by n",
    2,
    "That divides SS_res by n. How many coefficients did the fit estimate?",
)
DIVIDED_BY_N_MINUS_1 = Mistake(
    "Divided SS_res by n − 1",
    2,
    "That divides SS_res by n − 1, as for the variance around a mean. A line estimates more "
    "than a mean does.",
)
MISSING_BRACKETS = Mistake(
    "Wrote SS_res/n − 2",
    2,
    "That is `SS_res/n - 2`, which divides first and subtracts afterwards. The divisor needs "
    "brackets.",
)
S_FOR_S_SQUARED = Mistake(
    "Gave s for s²",
    2,
    "That uses s, the standard deviation, where the variance s² belongs.",
)
NORMAL_FOR_T = Mistake(
    "Used 1.96 for t",
    2,
    "That uses the normal distribution. Since σ was estimated, the t distribution applies.",
)
ONE_SIDED_P = Mistake(
    "Gave a one-sided p-value",
    2,
    "That counts one tail. An estimate as far off in the other direction would be just as "
    "surprising.",
)
P_AS_CHANCE_OF_NULL = Mistake(
    "Read p as the chance that the null is true",
    2,
    "A p-value is computed by assuming the null hypothesis, so it cannot be the chance that the"
    " null is true.",
)
UNEXPLAINED_SHARE = Mistake(
    "Gave SS_res/SS_tot for R²",
    3,
    "That is SS_res/SS_tot, the share that the model leaves unexplained.",
)
R_FOR_R_SQUARED = Mistake(
    "Gave r for R²",
    3,
    "That is the correlation r. A share of a sum of squares is on the squared scale.",
)
UNSQUARED_DEVIATIONS = Mistake(
    "Left the deviations unsquared",
    3,
    "Those deviations were not squared before they were added.",
)
DF_SWAPPED = Mistake(
    "Swapped the degrees of freedom",
    3,
    "The two degrees of freedom are swapped. The first counts slopes, and the second belongs to"
    " the residuals.",
)
RESIDUALS_AGAINST_Y = Mistake(
    "Plotted residuals against y",
    4,
    "Each residual is part of its own y, so the two are correlated even in a perfect model. Use"
    " the fitted values.",
)
RAW_RESIDUALS_ON_QQ = Mistake(
    "Held raw residuals to a 45° line",
    4,
    "Raw residuals are in the units of y. They follow the 45° line only once they are "
    "standardized.",
)
DELETED_FOR_DISTANCE = Mistake(
    "Deleted a point only for being far off",
    4,
    "Being far from the line is a reason to look into a point. It is not evidence that the "
    "point is wrong.",
)
LOG10_FOR_LN = Mistake(
    "Used log10 for the natural log",
    5,
    "That uses base-10 logs. In this course, and in numpy, log means the natural log.",
)
HUNDRED_BETA = Mistake(
    "Gave 100β for 100(e^β − 1)",
    5,
    "That is 100 times the change in log y, a short cut that holds only for small changes. Undo "
    "the log first.",
)
R_SQUARED_ACROSS_SCALES = Mistake(
    "Compared R² across scales of y",
    5,
    "One R² is a share of the variation in y and the other of the variation in log y, so they "
    "cannot be compared.",
)
CARET_FOR_POWER = Mistake(
    "Wrote x^2 in a formula",
    5,
    "In Python `^` is not a power. In a formula a square is written `I(x**2)`.",
)
INTERVAL_FOR_MEAN = Mistake(
    "Left out the 1 under the root",
    6,
    "That is for the mean at this x. A new observation also varies around that mean.",
)
WRONG_SXX = Mistake(
    "Took Sxx as Σx² − n·Σx²",
    6,
    "That takes Sxx as Σx² − n·Σx², which is negative. What is subtracted is n times the square"
    " of the mean.",
)
S_SQUARED_FOR_S = Mistake(
    "Used s² for s",
    2,
    "That uses the variance s² where the standard deviation s belongs.",
)
ONE_TAIL_QUANTILE = Mistake(
    "Used t(0.95) for a 95% interval",
    2,
    "That quantile leaves the whole miss rate in each tail, so the interval misses twice as often "
    "as it should. For 95%, leave 2.5% in each tail.",
)
LEFT_ON_LOG_SCALE = Mistake(
    "Left the answer on the log scale",
    6,
    "That is still on the log scale. Undo the log to get back to the units of y.",
)
RANKED_RAW_COEFFICIENTS = Mistake(
    "Ranked raw coefficients",
    7,
    "That goes by the raw coefficients, whose sizes depend on each predictor's unit. Compare "
    "them for a comparable change.",
)
N_MINUS_2_WITH_SEVERAL = Mistake(
    "Used n − 2 with several predictors",
    7,
    "That uses n − 2, which is for one slope. Every estimated coefficient costs a degree of "
    "freedom.",
)
SIMPLE_FOR_PARTIAL = Mistake(
    "Gave the simple slope for the partial one",
    7,
    "That comes from this predictor alone. The question holds the other predictors fixed.",
)
ADJUSTED_WITHOUT_ONE_MINUS = Mistake(
    'Left the "1 −" off adjusted R²',
    8,
    "That is (1 − R²)(n − 1)/(n − k − 1), the adjusted share left *unexplained*.",
)
ADJUSTED_MISBRACKETED = Mistake(
    "Misplaced a bracket in adjusted R²",
    8,
    "That is (1 − (n − 1)(1 − R²))/(n − k − 1). The leading 1 stands outside the fraction.",
)
INTERCEPT_IN_K = Mistake(
    "Counted the intercept in k",
    8,
    "That counts the intercept in k. The formula's own −1 has already allowed for it.",
)
DIFFERENT_ROWS = Mistake(
    "Compared models on different rows",
    8,
    "Those models were fitted to different rows, so the change mixes the new variable with the "
    "change of data.",
)
R_UNSQUARED = Mistake(
    "Used r for r²",
    9,
    "That has r where r² belongs.",
)
VIF_FROM_MODEL = Mistake(
    "Took VIF from the model's own R²",
    9,
    "That uses the R² of the model for y. A VIF uses the R² of one predictor on the other "
    "predictors.",
)
DROPPED_BOTH_TWINS = Mistake(
    "Dropped two collinear predictors at once",
    9,
    "Each looks needless only because the other is there. Dropping both loses what they share.",
)
M_DUMMIES = Mistake(
    "Used m dummies for m levels",
    10,
    "That gives every level a dummy. With an intercept, one level is the base and needs none.",
)
ROWS_MINUS_1_DUMMIES = Mistake(
    "Used rows − 1 dummies",
    10,
    "That counts rows. The number of dummies depends on the number of levels.",
)
CODES_AS_SLOPE = Mistake(
    "Fitted category codes as a slope",
    10,
    "That treats the category's codes as amounts, which forces equal steps between the levels.",
)
DUMMY_AS_MEAN = Mistake(
    "Read a dummy's coefficient as the group's mean",
    10,
    "That is the dummy's coefficient, which is a difference from the base level.",
)
INTERACTION_AS_SLOPE = Mistake(
    "Read the interaction as the group's slope",
    11,
    "That is the interaction coefficient, which is a *difference* between slopes.",
)
MAIN_EFFECT_AS_AVERAGE = Mistake(
    "Read a main effect as an average effect",
    11,
    "With an interaction in the model, a main effect holds only where the other variable is 0 "
    "or at its base level.",
)
INTERACTION_AS_CORRELATION = Mistake(
    "Confused interaction with correlated predictors",
    11,
    "Correlation is about how the predictors vary together. Interaction is about how one "
    "changes the other's slope.",
)
SELECTED_BY_R_SQUARED = Mistake(
    "Selected by R²",
    12,
    "That is the choice that plain R² makes, and R² never falls when a term is added.",
)
SPLIT_DUMMIES = Mistake(
    "Split a category's dummies",
    12,
    "That judges a category's dummies one at a time. A category enters and leaves whole.",
)
P_AFTER_SELECTION = Mistake(
    "Trusted p-values after selection",
    12,
    "Those terms were kept because they looked good on these rows, so their p-values are too "
    "small.",
)
SELECTED_BEFORE_SPLIT = Mistake(
    "Selected before the split",
    12,
    "The test rows helped to choose the terms, so they are no longer fresh data.",
)

CLASSIC = {name: value for name, value in dict(vars()).items() if isinstance(value, Mistake)}
