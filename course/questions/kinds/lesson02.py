"""Kinds of question for lesson 2: the errors' variance, standard errors, intervals and tests."""

import numpy as np
from scipy import stats

from course.answers import mistakes
from course.keys.uncertainty import t_key

from ..draw import Draw
from ..kind import Formula, Item, calculation, choice, kind, require
from ..printing import GAP, Printed, digits, fixed, frac, sqrt, t_value, table, trimmed
from .settings import Sample, sample

VARIANCE = Formula("The errors' variance, for a line", r"s^2 = \frac{SS_\text{res}}{n - 2}")
SLOPE_ERROR = Formula("The standard error of the slope", r"SE(\hat\beta) = \frac{s}{\sqrt{S_{xx}}}")
T_STATISTIC = Formula(
    "The t statistic", r"t = \frac{\text{estimate} - \text{hypothesised value}}{SE}"
)
INTERVAL = Formula(
    "A 95% interval for a coefficient of a line", r"\text{estimate} \pm t(0.975,\ n - 2) \times SE"
)

STARS = "Stars: `***` below 0.001, `**` below 0.01, `*` below 0.05."


def estimates(rows: Sample) -> dict[str, tuple[Printed, Printed]]:
    """The estimate and standard error of the intercept and of the slope, as a table prints them."""
    return {
        "intercept": (digits(rows.intercept), digits(rows.intercept_error, 3)),
        "slope": (digits(rows.slope), digits(rows.slope_error, 3)),
    }


def estimates_table(rows: Sample) -> str:
    lines = ([term.capitalize(), *figures] for term, figures in estimates(rows).items())
    return table(["", "Estimate", "Standard error"], *lines)


def t_rows(n: int) -> list[int]:
    """Enough rows of the t table that the student must choose the degrees of freedom."""
    return [n - 2, n - 1, n]


@kind("The errors' variance", lesson=2, facts=[7, 9], minutes=1, formulas=[VARIANCE])
def variance_from_ss_res(dice: Draw) -> Item:
    rows = sample(dice, 8, 30)
    n, ss_res = rows.n, digits(rows.ss_res)
    variance = ss_res / (n - 2)
    return calculation(
        setting=rf"{rows.story} The least-squares line leaves $SS_\text{{res}} = {ss_res}$.",
        question=r"What is the unbiased estimate of the errors' variance $\sigma^2$?",
        answer=variance,
        slips={
            mistakes.DIVIDED_BY_N: ss_res / n,
            mistakes.DIVIDED_BY_N_MINUS_1: ss_res / (n - 1),
            mistakes.MISSING_BRACKETS: ss_res / n - 2,
            mistakes.S_FOR_S_SQUARED: np.sqrt(variance),
        },
        working=rf"""
            Two coefficients were estimated, which leaves $n - 2$ degrees of freedom.

            $$s^2 = {frac(ss_res, f"{n} - 2")} = {digits(variance)}$$
        """,
    )


@kind("The typical miss, from residuals", lesson=2, facts=[7], minutes=3, formulas=[VARIANCE])
def s_from_residuals(dice: Draw) -> Item:
    rows = sample(dice, 5, 7)
    n = rows.n
    residuals = [fixed(e, rows.setting.y.places + 1) for e in rows.residuals]
    require(abs(sum(residuals)) < 1e-9)  # as a careful student will expect
    ss_res = sum(e**2 for e in residuals)
    s = np.sqrt(ss_res / (n - 2))
    squares = " + ".join(f"{e:b}^2" for e in residuals)
    return calculation(
        setting=f"""
            {rows.story} These are the residuals from the least-squares line.

            {table(["$x$", *rows.xs], ["$e$", *residuals])}
        """,
        question=r"What is $s$, the usual estimate of the errors' standard deviation $\sigma$?",
        answer=s,
        slips={
            mistakes.DIVIDED_BY_N: np.sqrt(ss_res / n),
            mistakes.DIVIDED_BY_N_MINUS_1: np.sqrt(ss_res / (n - 1)),
            mistakes.S_SQUARED_FOR_S: s**2,
        },
        working=rf"""
            Square the residuals and add them. Then divide by the $n - 2$ degrees of freedom that a
            line leaves, and take the root.

            $$SS_\text{{res}} = {squares} = {trimmed(ss_res)}$$

            $$s = {sqrt(frac(trimmed(ss_res), f"{n} - 2"))} = {digits(s)}$$
        """,
    )


@kind("Why n − 2", lesson=2, facts=[8], minutes=2, formulas=[VARIANCE])
def average_with_a_divisor(dice: Draw) -> Item:
    rows = sample(dice, 5, 14)
    n, setting, sigma = rows.n, rows.setting, digits(rows.sigma, 2)
    lost = dice.one([0, 1])
    divisor, worked = ("n", f"{n}") if lost == 0 else ("(n - 1)", f"{n} - 1")
    expected = rf"({n} - 2) \times {sigma}^2"
    answer = (n - 2) * sigma**2 / (n - lost)
    return calculation(
        setting=rf"""
            A computer simulates thousands of samples, each of {n} {setting.rows}, from a straight
            line with normal errors. The errors have the standard deviation $\sigma = {sigma}$.
            It fits a line to each sample, and works out $SS_\text{{res}} / {divisor}$.
        """,
        question="What will the average of those results be close to?",
        answer=answer,
        slips={
            "That is σ², which is the average only when the divisor is n − 2.": sigma**2,
            "That has the fraction upside down. Too large a divisor gives too small a result.": (
                (n - lost) * sigma**2 / (n - 2)
            ),
            "That uses σ where σ² belongs. A sum of squares is on the squared scale.": (
                (n - 2) * sigma / (n - lost)
            ),
        },
        working=rf"""
            The fitted line lies closer to its own sample than the true line does. Dividing by
            $n - 2$ makes up for that exactly, so $SS_\text{{res}}$ averages $(n - 2)\,\sigma^2$.
            With the divisor that was used, the average is too small:

            $${frac(expected, worked)} = {digits(answer)}$$
        """,
    )


@kind("The three estimates", lesson=2, facts=[9], minutes=2)
def three_estimates(dice: Draw) -> Item:
    rows = sample(dice, 12, 40)
    (intercept, _), (slope, error) = estimates(rows).values()
    s = digits(rows.s, 3)
    variance = digits(s**2, 3)
    require(abs(s - 1) > 0.1)

    def listed(*values: float) -> str:
        return r"$\hat\alpha = {}$, $\hat\beta = {}$, $s^2 = {}$".format(*values)

    return choice(
        dice,
        setting=f"""
            {rows.story} A program prints this for the least-squares line.

            {estimates_table(rows)}

            Residual standard error: {s} on {rows.n - 2} degrees of freedom.
        """,
        question=r"Fitting the model means estimating $\alpha$, $\beta$ and $\sigma^2$. What are "
        "the three estimates?",
        right=listed(intercept, slope, variance),
        wrong={
            listed(intercept, slope, s): mistakes.S_FOR_S_SQUARED,
            listed(intercept, slope, digits(error**2, 3)): "That squares the slope's standard "
            "error, which measures doubt about the slope and not the scatter of the points.",
            listed(intercept, slope, digits(s**2 * (rows.n - 2), 3)): "That is SS_res, a total. "
            "A variance is an average.",
        },
        working=rf"The first column gives $\hat\alpha$ and $\hat\beta$. The residual standard "
        f"error is $s$, so $s^2 = {s}^2 = {variance}$.",
    )


@kind(
    "The slope's standard error", lesson=2, facts=[10], minutes=3, formulas=[VARIANCE, SLOPE_ERROR]
)
def slope_error_from_totals(dice: Draw) -> Item:
    rows = sample(dice, 7, 18)
    n, ss_res, s_xx = rows.n, digits(rows.ss_res), digits(rows.s_xx)
    s = np.sqrt(ss_res / (n - 2))
    error = s / np.sqrt(s_xx)
    return calculation(
        setting=rf"{rows.story} They have $S_{{xx}} = {s_xx}$, and the least-squares line leaves "
        rf"$SS_\text{{res}} = {ss_res}$.",
        question="What is the standard error of the slope?",
        answer=error,
        slips={
            mistakes.DIVIDED_BY_N: np.sqrt(ss_res / n / s_xx),
            mistakes.DIVIDED_BY_N_MINUS_1: np.sqrt(ss_res / (n - 1) / s_xx),
            mistakes.S_SQUARED_FOR_S: s * error,
            "That divides s by Sxx. It is the root of Sxx that is wanted.": s / s_xx,
            "That is s/√n, the standard error of a mean. A slope's depends on the spread of x.": (
                s / np.sqrt(n)
            ),
        },
        working=rf"""
            First estimate $\sigma$, on $n - 2$ degrees of freedom. Then divide by the root of
            $S_{{xx}}$.

            $$s = {sqrt(frac(ss_res, f"{n} - 2"))} = {digits(s)}$$

            $$SE(\hat\beta) = {frac(digits(s), sqrt(s_xx))} = {digits(error)}$$
        """,
    )


def _claim(dice: Draw, estimate: float, error: float) -> Printed:
    """A round value, other than 0, that somebody might claim for the coefficient."""
    claim = digits(estimate + dice.one([-1, 1]) * dice.between(0.5, 4) * error, 2)
    require(claim * estimate > 0, 0.5 < abs(estimate - claim) / error < 5)
    return claim


@kind("A t statistic for a claim", lesson=2, facts=[10], minutes=2, formulas=[T_STATISTIC])
def t_for_a_claim(dice: Draw) -> Item:
    rows = sample(dice, 10, 40)
    term = dice.one(["slope", "slope", "intercept"])
    estimate, error = estimates(rows)[term]
    claim = _claim(dice, estimate, error)
    key = t_key(estimate, error, claim)
    return calculation(
        setting=f"""
            {rows.story} An earlier report put the true {term} at {claim}.

            {estimates_table(rows)}
        """,
        question="What is the t statistic for testing that value?",
        answer=key.value,
        slips=key.mistakes,
        working=rf"""
            Count the standard errors from the claimed value to the estimate.

            $$t = {frac(f"{estimate} - {claim:b}", error)} = {digits(key.value)}$$
        """,
    )


@kind("An interval for the slope", lesson=2, facts=[10], minutes=2, formulas=[INTERVAL])
def end_of_a_slope_interval(dice: Draw) -> Item:
    rows = sample(dice, 6, 14)
    df, (slope, error) = rows.n - 2, estimates(rows)["slope"]
    end, sign, side = dice.one([("upper", "+", 1), ("lower", "-", -1)])
    t = t_value(0.975, df)
    answer = slope + side * t * error
    require(abs(answer) > 0.3 * abs(slope))
    return calculation(
        setting=f"""
            {rows.story}

            {estimates_table(rows)}
        """,
        t_rows=t_rows(rows.n),
        question=f"What is the {end} end of the 95% confidence interval for the slope?",
        answer=answer,
        slips={
            mistakes.NORMAL_FOR_T: slope + side * 1.96 * error,
            mistakes.ONE_TAIL_QUANTILE: slope + side * t_value(0.95, df) * error,
            "That reaches one standard error. It needs a multiplier.": slope + side * error,
            "That is the other end of the interval.": slope - side * t * error,
        },
        working=rf"""
            There are ${rows.n} - 2 = {df}$ degrees of freedom. A 95% interval leaves 2.5% in each
            tail, so the multiplier is $t(0.975, {df}) = {t}$.

            $${slope} {sign} {t} \times {error} = {digits(answer)}$$
        """,
    )


@kind("A gap in the table of coefficients", lesson=2, facts=[10], minutes=1, formulas=[T_STATISTIC])
def gap_in_the_coefficients(dice: Draw) -> Item:
    rows = sample(dice, 10, 40)
    figures = {term: [b, se, fixed(b / se, 2)] for term, (b, se) in estimates(rows).items()}
    term, column = dice.one(list(figures)), dice.below(3)
    estimate, error, t = figures[term]
    require(abs(t) > 2)
    name, answer, arithmetic, slips = [
        (
            "estimate", t * error, rf"{t} \times {error}",
            {"That divides t by the standard error.": t / error,
             "That divides the standard error by t.": error / t},
        ),
        (
            "standard error", estimate / t, frac(estimate, t),
            {"That multiplies the estimate by t.": estimate * t,
             "That divides t by the estimate.": t / estimate},
        ),
        (
            "t statistic", estimate / error, frac(estimate, error),
            {"That divides the standard error by the estimate.": error / estimate,
             "That divides by the square of the standard error.": estimate / error**2},
        ),
    ][column]  # fmt: skip
    lines = [
        [
            label.capitalize(),
            *(GAP if (label, at) == (term, column) else f for at, f in enumerate(row)),
        ]
        for label, row in figures.items()
    ]
    return calculation(
        setting=f"""
            {rows.story} One figure is missing from the table of coefficients.

            {table(["", "Estimate", "Standard error", "$t$"], *lines)}
        """,
        question=f"What is the missing {name}?",
        answer=answer,
        slips=slips,
        working=f"""
            The table tests each coefficient against 0, so in each row $t$ is the estimate divided
            by its standard error. The missing {name} is

            $${arithmetic} = {digits(answer)}$$
        """,
    )


@kind("The verdict of a test", lesson=2, facts=[10], minutes=3, formulas=[T_STATISTIC])
def verdict_of_a_t_test(dice: Draw) -> Item:
    rows = sample(dice, 8, 24)
    df, (slope, error) = rows.n - 2, estimates(rows)["slope"]
    claim, (level, column) = _claim(dice, slope, error), dice.one([(5, 0.975), (1, 0.995)])
    t, critical = (slope - claim) / error, t_value(column, df)
    require(abs(abs(t) / critical - 1) > 0.08)
    reject = f"Reject it: an estimate so far from {claim} would be rare if the claim were true."
    keep = f"Do not reject it: a true slope of {claim} could well have given this estimate."
    right, wrong = (reject, keep) if abs(t) > critical else (keep, reject)
    return choice(
        dice,
        setting=f"""
            {rows.story} A colleague claims that the true slope is {claim}.

            {estimates_table(rows)}
        """,
        t_rows=t_rows(rows.n),
        question=f"Test the claim, two-sided, at the {level}% level. Which conclusion is right?",
        right=right,
        wrong={
            wrong: "Measure t from the claimed value, and set its size beside the quantile that "
            "leaves half of the level in each tail.",
            f"Reject it: the chance that the true slope is {claim} has been shown to be below "
            f"{level}%.": mistakes.P_AS_CHANCE_OF_NULL,
            f"Do not reject it: these data show that the true slope is {claim}.": (
                "A test can fail to find fault with a value. It cannot show that value to be true."
            ),
        },
        working=rf"""
            Count the standard errors from the claimed slope to the estimate.

            $$t = {frac(f"{slope} - {claim:b}", error)} = {digits(t)}$$

            With ${rows.n} - 2 = {df}$ degrees of freedom, the size of $t$ must pass
            $t({column}, {df}) = {critical}$. It {"does" if right == reject else "does not"}.
            {right}
        """,
    )


@kind("What a p-value says", lesson=2, facts=[10], minutes=1)
def meaning_of_a_p_value(dice: Draw) -> Item:
    rows = sample(dice, 12, 30, strength=0.25)
    slope = digits(rows.slope, 3)
    p = fixed(2 * stats.t.sf(abs(rows.slope / rows.slope_error), rows.n - 2), 3)
    require(0.004 < p < 0.4)
    share, rest = trimmed(100 * p), trimmed(100 - 100 * p)
    wrong = {
        f"Given these data, the chance that the true slope is 0 is about {share}%, and that it is "
        f"not is {rest}%.": mistakes.P_AS_CHANCE_OF_NULL,
        f"If the true slope were 0, about {share}% of samples would give a t this far "
        f"{'above' if slope > 0 else 'below'} 0, or further.": "That describes one tail. "
        "A two-sided p-value counts both directions.",
        f"If the study were repeated, about {rest}% of samples would give a slope close to "
        f"{slope}.": "A p-value is worked out for a true slope of 0. It does not forecast what "
        "other samples will give.",
        f"The line leaves about {share}% of the variation in {rows.setting.y.name} unexplained.": (
            "A p-value measures evidence against a slope of 0, and not how well the line fits."
        ),
    }
    return choice(
        dice,
        setting=f"{rows.story} The estimated slope is {slope}, with a two-sided p-value of {p}.",
        question="What does that p-value mean?",
        right=f"If the true slope were 0, about {share}% of samples would give a t this far "
        "from 0, or further.",
        wrong={option: wrong[option] for option in dice.some(list(wrong), 3)},
        working="A p-value assumes that the null hypothesis is true. It is the chance, on that "
        f"assumption, of a t at least as far from 0 as this one, in either direction. "
        f"Here it is {share}%.",
    )


@kind("Stars from a one-tailed area", lesson=2, facts=[10], minutes=1)
def stars_for_a_slope(dice: Draw) -> Item:
    rows = sample(dice, 15, 40, strength=0.35)
    t = fixed(rows.slope / rows.slope_error, 2)
    tail = digits(stats.t.sf(abs(t), rows.n - 2), 2)
    bands = {"Three stars.": 0.001, "Two stars.": 0.01, "One star.": 0.05, "No star.": 1}

    def stars(p: float) -> str:
        return next(name for name, limit in bands.items() if p < limit)

    right = stars(2 * tail)
    require(0.0001 < tail < 0.1, trimmed(2 * tail) not in bands.values())
    require(stars(tail) != right or dice.below(3) == 0)  # mostly where doubling matters
    ranges = ["below 0.001", "from 0.001 to 0.01", "from 0.01 to 0.05", "of 0.05 or more"]
    return choice(
        dice,
        setting=f"{rows.story} The slope has $t = {t}$. On {rows.n - 2} degrees of freedom, the "
        f"area of the t distribution {'above' if t > 0 else 'below'} {t} is {tail}. {STARS}",
        question="How many stars does the usual table of coefficients give the slope?",
        right=right,
        wrong={
            name: mistakes.ONE_SIDED_P if name == stars(tail) else f"That is for a p-value {span}."
            for name, span in zip(bands, ranges)
            if name != right
        },
        working=rf"The table's test is two-sided, so $p = 2 \times {tail} = {trimmed(2 * tail)}$. "
        f"That earns {right.lower()}",
    )
