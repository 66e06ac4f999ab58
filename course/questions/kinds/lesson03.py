"""Kinds of question for lesson 3: sums of squares, R² and the F test."""

from typing import TYPE_CHECKING

import numpy as np

from course.answers import mistakes
from helpers.style import DATA, FIT, GUIDE, RESIDUAL

from ..draw import Draw
from ..kind import Formula, Item, Picture, calculation, choice, kind, require
from ..printing import GAP, Printed, digits, fixed, frac, sqrt, table, trimmed
from .settings import Sample, sample

if TYPE_CHECKING:
    from matplotlib.figure import Figure

SS_TOT = Formula("The total sum of squares", r"SS_\text{tot} = \sum (y - \bar y)^2")
SS_REG = Formula("The regression sum of squares", r"SS_\text{reg} = \sum (\hat y - \bar y)^2")
PARTS = Formula("How the sums add up", r"SS_\text{tot} = SS_\text{reg} + SS_\text{res}")
R_SQUARED = Formula("R²", r"R^2 = \frac{SS_\text{reg}}{SS_\text{tot}}")
F_STATISTIC = Formula(
    "The F statistic of a line", r"F = \frac{SS_\text{reg} / 1}{SS_\text{res} / (n - 2)}"
)

TOT, REG, RES = r"SS_\text{tot}", r"SS_\text{reg}", r"SS_\text{res}"
Y_HAT = r"$\hat y$"
ANOVA = ["Source", "df", "Sum of squares", "Mean square", "$F$"]


def sums(rows: Sample) -> tuple[Printed, Printed, Printed]:
    """SS_tot, SS_reg and SS_res, printed so that they add up."""
    total = digits(rows.ss_tot)
    places = len(total.text.partition(".")[2])
    residual = fixed(rows.ss_res, places)
    require(0.15 < rows.r_squared < 0.92)
    return total, fixed(total - residual, places), residual


def _squares(values: list[Printed], mean: Printed) -> str:
    return " + ".join(f"{trimmed(value - mean):b}^2" for value in values)


@kind("The total sum of squares", lesson=3, facts=[11], minutes=3, formulas=[SS_TOT])
def ss_tot_from_values(dice: Draw) -> Item:
    rows = sample(dice, 5, 5)
    mean = trimmed(rows.y.mean())
    gaps = rows.y - mean
    return calculation(
        setting=f"""
            {rows.story} The baseline model ignores $x$, and predicts one value for all of them.

            {table(["$x$", *rows.xs], ["$y$", *rows.ys])}
        """,
        question=f"What sum of squares, ${TOT}$, does the baseline leave?",
        answer=float(gaps @ gaps),
        slips={
            mistakes.UNSQUARED_DEVIATIONS: 0,
            "That adds the sizes of the deviations. Square them.": np.abs(gaps).sum(),
            "That is Σy². Subtract the mean before you square.": rows.y @ rows.y,
            "That is the variance of y, an average. SS_tot is a sum.": gaps @ gaps / 4,
            "That is the spread of x. SS_tot is about y.": rows.s_xx,
        },
        working=rf"""
            The baseline is the mean, $\bar y = {frac(" + ".join(map(str, rows.ys)), 5)} = {mean}$.
            The deviations from it are {", ".join(str(trimmed(gap)) for gap in gaps)}.

            $${TOT} = {_squares(rows.ys, mean)} = {digits(gaps @ gaps)}$$
        """,
    )


@kind("The explained sum of squares", lesson=3, facts=[12], minutes=3, formulas=[SS_REG])
def ss_reg_from_fitted_values(dice: Draw) -> Item:
    rows = sample(dice, 5, 5)
    mean = trimmed(rows.y.mean())
    fitted = [fixed(value, rows.setting.y.places + 1) for value in rows.y - rows.residuals]
    require(0.3 < rows.r_squared < 0.92, abs(sum(fitted) - sum(rows.ys)) < 1e-9)
    gaps, misses = np.array(fitted) - mean, rows.y - fitted
    # The rounding of the fitted values must not make another sound route give another answer.
    for other in (rows.ss_tot - misses @ misses, rows.ss_tot - rows.ss_res):
        require(abs(gaps @ gaps / other - 1) < 0.0025)
    return calculation(
        setting=rf"""
            {rows.story} The mean of $y$ is {mean}, and $\hat y$ is from the least-squares line.

            {table(["$x$", *rows.xs], ["$y$", *rows.ys], [Y_HAT, *fitted])}
        """,
        question=f"What is ${REG}$?",
        answer=float(gaps @ gaps),
        slips={
            mistakes.UNSQUARED_DEVIATIONS: 0,
            "That is SS_res, from the data to the line. It is the part left unexplained.": (
                misses @ misses
            ),
            "That is SS_tot, from the data to the mean. Start from the fitted values.": rows.ss_tot,
        },
        working=f"""
            The line explains the gap from the mean to each fitted value. Those gaps are
            {", ".join(str(trimmed(gap)) for gap in gaps)}.

            $${REG} = {_squares(fitted, mean)} = {digits(gaps @ gaps)}$$
        """,
    )


@kind("Which gaps are drawn", lesson=3, facts=[11, 12, 13], minutes=1)
def gaps_in_a_plot(dice: Draw) -> Item:
    rows = sample(dice, 7, 9)
    require(0.5 < rows.r_squared < 0.8, len(set(rows.xs)) == rows.n)
    # A point on the line would make its bars for SS_tot and SS_reg look alike.
    require(np.abs(rows.residuals).min() > 0.15 * rows.s)
    point, line, mean = "point", "sloping line", "flat line"
    heights = {point: rows.y, line: rows.y - rows.residuals, mean: np.full(rows.n, rows.y.mean())}
    ends = {TOT: (point, mean), REG: (line, mean), RES: (point, line)}
    told = {
        TOT: "from the data to the mean",
        REG: "from the fitted values to the mean",
        RES: "from the data to the fitted values",
    }
    drawn = dice.one(list(ends))
    start, end = ends[drawn]

    def paint(figure: "Figure") -> None:
        ax = figure.subplots()
        ax.axhline(rows.y.mean(), color=GUIDE, linestyle="--", linewidth=1.5)
        ax.axline((rows.x.mean(), rows.y.mean()), slope=rows.slope, color=FIT)
        ax.vlines(rows.x, heights[start], heights[end], color=RESIDUAL, linewidth=2.5)
        ax.scatter(rows.x, rows.y, s=35, color=DATA, zorder=3)
        ax.set(xlabel=rows.setting.x.label, ylabel=rows.setting.y.label)

    return choice(
        dice,
        setting=f"{rows.story} The plot shows the least-squares line, and a dashed line at the "
        "mean of $y$.",
        picture=Picture(
            f"A scatter plot with a sloping line and a dashed flat line. At each x, a vertical bar "
            f"joins the {start} to the {end}.",
            paint,
        ),
        question="The lengths of the vertical bars are squared and added. What is the result?",
        right=f"${drawn}$",
        wrong={
            **{f"${name}$": f"Its gaps run {told[name]}." for name in ends if name != drawn},
            "$S_{xx}$": "Its gaps run across the plot, from each x to the mean of x.",
        },
        working=f"The bars run {told[drawn]}, so their squares add up to ${drawn}$.",
    )


@kind("Sums that cannot be right", lesson=3, facts=[13, 15], minutes=2, formulas=[PARTS])
def possible_sums(dice: Draw) -> Item:
    rows = sample(dice, 12, 40)
    total, explained, residual = sums(rows)
    places = len(total.text.partition(".")[2])
    require(abs(rows.r_squared - 0.5) > 0.05)
    gap = total * dice.between(0.1, 0.3)

    def listed(reg: float, res: float) -> str:
        return f"${REG} = {fixed(reg, places)}$ and ${RES} = {fixed(res, places)}$"

    return choice(
        dice,
        setting=f"{rows.story} They have ${TOT} = {total}$. A line with an intercept is fitted by "
        "least squares.",
        question="Which of these results is possible?",
        right=listed(explained, residual),
        wrong={
            listed(-gap, total + gap): "A sum of squares cannot be negative, and the fitted line "
            "cannot do worse than the mean.",
            listed(explained + gap, residual): "Those add up to more than SS_tot.",
            listed(0.7 * explained, 0.9 * residual): "Those add up to less than SS_tot, and there "
            "is no third part.",
        },
        working=f"Neither part can be negative, and together they make ${TOT}$ exactly: "
        f"${explained} + {residual} = {total}$.",
    )


@kind("R² from sums of squares", lesson=3, facts=[13, 14], minutes=2, formulas=[PARTS, R_SQUARED])
def r_squared_from_sums(dice: Draw) -> Item:
    rows = sample(dice, 10, 40, strength=dice.between(0.5, 1))
    total, explained, residual = sums(rows)
    given, step = dice.one(
        [
            (f"${TOT} = {total}$", f"{REG} = {total} - {residual} = {explained}"),
            (f"${REG} = {explained}$", f"{TOT} = {explained} + {residual} = {total}"),
        ]
    )
    share = explained / total
    return calculation(
        setting=f"{rows.story} The least-squares line has {given} and ${RES} = {residual}$.",
        question="What is $R^2$, as a proportion?",
        answer=share,
        slips={
            mistakes.UNEXPLAINED_SHARE: residual / total,
            mistakes.R_FOR_R_SQUARED: np.sqrt(share),
            "That is SS_reg/SS_res, one part over the other. A share is out of the whole.": (
                explained / residual
            ),
        },
        working=f"""
            First find the missing sum: ${step}$.

            $$R^2 = {frac(explained, total)} = {digits(share)}$$
        """,
    )


@kind("What R² leaves unexplained", lesson=3, facts=[13, 14], minutes=2, formulas=[R_SQUARED])
def ss_res_from_the_correlation(dice: Draw) -> Item:
    rows = sample(dice, 10, 40, strength=dice.between(0.5, 1))
    total, r = sums(rows)[0], fixed(np.sign(rows.slope) * np.sqrt(rows.r_squared), 2)
    answer = (1 - r**2) * total
    return calculation(
        setting=f"{rows.story} The correlation between $x$ and $y$ is {r}, and ${TOT} = {total}$.",
        question=f"What ${RES}$ does the least-squares line leave?",
        answer=answer,
        slips={
            "That takes r for the share explained. The share is r².": (1 - abs(r)) * total,
            "That is SS_reg, the part that the line explains.": r**2 * total,
            "That squares 1 − r. Square r first.": (1 - abs(r)) ** 2 * total,
        },
        working=rf"""
            For a line, $R^2$ is the square of the correlation: ${r:b}^2 = {trimmed(r**2)}$. The
            rest of the variation is unexplained.

            $${RES} = (1 - {trimmed(r**2)}) \times {total} = {digits(answer)}$$
        """,
    )


@kind("A claim about R²", lesson=3, facts=[14, 15], minutes=1)
def claim_about_r_squared(dice: Draw) -> Item:
    rows = sample(dice, 20, 40, **dice.one([{"strength": 0.3}, {"noise": 0.5}]))
    s, percent = rows.setting, round(100 * fixed(rows.r_squared, 2))
    require(5 < percent < 30 or 85 < percent < 98)
    if percent > 50:
        shape = "The true relation must be a straight line, or the fit could not be so close."
        why_not = "A curve can give a high R² too. Only the residuals show the shape."
    else:
        shape = "The true relation cannot be a straight line, or the fit would be closer."
        why_not = "A true straight line with wide scatter gives a low R²."
    right, reason = dice.one(
        [
            (
                f"The line accounts for {percent}% of the variation in {s.y.name}.",
                f"It is ${REG} / {TOT}$, the share of the variation that the line explains.",
            ),
            (
                f"The line's squared misses add up to {100 - percent}% of those of the flat mean "
                "line.",
                f"So ${RES} / {TOT}$ is {100 - percent}%, and the mean line leaves ${TOT}$.",
            ),
        ]
    )
    wrong = {
        shape: why_not,
        f"The line predicts the {s.y.name} correctly for {percent}% of the {s.rows}.": (
            "R² is a share of a sum of squares. It does not count rows."
        ),
        f"The correlation between the two is {fixed(np.sign(rows.slope) * percent / 100, 2)}.": (
            "R² is the square of the correlation."
        ),
        f"The line leaves {percent}% of the variation in {s.y.name} unexplained.": (
            mistakes.UNEXPLAINED_SHARE
        ),
    }
    return choice(
        dice,
        setting=f"{rows.story} The least-squares line has $R^2 = {fixed(percent / 100, 2)}$.",
        question="Which statement follows from that?",
        right=right,
        wrong={option: wrong[option] for option in [shape, *dice.some(list(wrong)[1:], 2)]},
        working=f"$R^2$ is {percent}%. {reason} It cannot tell whether a line is the right shape.",
    )


@kind("R² from a plot", lesson=3, facts=[15], minutes=1)
def r_squared_in_a_plot(dice: Draw) -> Item:
    # How each value looks, and the strength and the noise that give about that value.
    looks = {
        "0.1": ("a wide cloud that barely tilts", 0.2, 1.1),
        "0.6": ("a clear trend with a broad band of scatter", 0.8, 1.05),
        "0.98": ("points that hug the line", 1, 0.2),
    }
    value = dice.one(list(looks))
    look, strength, noise = looks.pop(value)
    rows = sample(dice, 30, 40, strength=strength, noise=noise)
    require(abs(rows.r_squared - float(value)) < (0.005 if value == "0.98" else 0.05))
    require(rows.slope * rows.truth.slope > 0)

    def paint(figure: "Figure") -> None:
        ax = figure.subplots()
        ax.scatter(rows.x, rows.y, color=DATA)
        ax.plot(rows.x, rows.y - rows.residuals, color=FIT)
        ax.set(xlabel=rows.setting.x.label, ylabel=rows.setting.y.label)

    way = "rises" if rows.slope > 0 else "falls"
    ratio = fixed(np.sqrt(1 - rows.r_squared), 2)
    return choice(
        dice,
        setting=f"{rows.story} The plot shows them with their least-squares line.",
        picture=Picture(
            f"A scatter plot with a line that {way}. The points' typical distance from the line is "
            f"{ratio} times their typical distance from the mean of y.",
            paint,
        ),
        question="Which of these is nearest to $R^2$?",
        right=value,
        wrong={
            **{other: f"That would show as {seen}." for other, (seen, *_) in looks.items()},
            f"-{dice.one([value, *looks])}": "With an intercept, R² lies from 0 to 1, whichever "
            "way the line slopes.",
        },
        working=f"Compare the scatter around the line with the whole spread of $y$. The plot shows "
        f"{look}, and $R^2$ is {fixed(rows.r_squared, 2)}.",
    )


@kind("F from an ANOVA table with gaps", lesson=3, facts=[16], minutes=3, formulas=[F_STATISTIC])
def f_from_an_anova_table(dice: Draw) -> Item:
    rows = sample(dice, 8, 30)
    n, (total, explained, residual) = rows.n, sums(rows)
    shown, step = dice.one(
        [
            ((explained, GAP), f"{RES} = {total} - {explained} = {residual}"),
            ((GAP, residual), f"{REG} = {total} - {residual} = {explained}"),
        ]
    )
    f = explained / (residual / (n - 2))
    anova = table(
        ANOVA,
        ["Regression", GAP, shown[0], GAP, GAP],
        ["Residual", GAP, shown[1], GAP, ""],
        ["Total", n - 1, total, "", ""],
    )
    return calculation(
        setting=f"{rows.story} This is part of the ANOVA table of the least-squares line."
        f"\n\n{anova}",
        question="What is $F$?",
        answer=f,
        slips={
            mistakes.DF_SWAPPED: explained / (n - 2) / residual,
            mistakes.DIVIDED_BY_N_MINUS_1: explained / (residual / (n - 1)),
            "That is SS_reg/SS_res. Divide each by its degrees of freedom first.": (
                explained / residual
            ),
            "That has SS_tot underneath. The yardstick is the noise alone.": (
                explained / (total / (n - 2))
            ),
        },
        working=f"""
            The sums add up, so ${step}$. The slope takes 1 degree of freedom, which leaves
            ${n - 1} - 1 = {n - 2}$ for the residuals.

            $$F = {frac(f"{explained} / 1", f"{residual} / {n - 2}")} = {digits(f)}$$
        """,
    )


@kind("The sample's size from an ANOVA table", lesson=3, facts=[16], minutes=2)
def rows_from_an_anova_table(dice: Draw) -> Item:
    rows = sample(dice, 8, 40)
    total, explained, residual = sums(rows)
    df = rows.n - 2
    mean_square = digits(residual / df)
    anova = table(
        ANOVA,
        ["Regression", 1, explained, explained, digits(explained / mean_square)],
        ["Residual", GAP, residual, mean_square, ""],
        ["Total", GAP, total, "", ""],
    )
    return calculation(
        setting=f"{rows.setting.story()} This is the ANOVA table of the least-squares line."
        f"\n\n{anova}",
        question=f"How many {rows.setting.rows} were there?",
        answer=rows.n,
        slips={
            "That is the residuals' degrees of freedom, n − 2.": df,
            "That is the total degrees of freedom, n − 1. The intercept uses one too.": df + 1,
        },
        working=f"""
            A mean square is a sum of squares over its degrees of freedom, so the residuals have
            ${frac(residual, mean_square)} = {df}$ of them. The two coefficients used two more:

            $$n = {df} + 2 = {rows.n}$$
        """,
    )


@kind("From F to t", lesson=3, facts=[16], minutes=1)
def t_from_f(dice: Draw) -> Item:
    rows = sample(dice, 10, 40, strength=dice.between(0.4, 1))
    line, f = rows.line, digits((rows.slope / rows.slope_error) ** 2)
    require(f > 3, line.slope * rows.truth.slope > 0)
    sign, minus = (1, "") if line.slope > 0 else (-1, "-")
    t = sign * np.sqrt(f)
    return calculation(
        setting=rf"{rows.story} The fitted line is $\hat y = {line}$, and its ANOVA table has "
        f"$F = {f}$ on 1 and {rows.n - 2} degrees of freedom.",
        question="What is the t statistic for testing that the true slope is 0?",
        answer=t,
        slips={
            "The size is right, but t has the sign of the slope.": -t,
            "That squares F. It is F that is the square of t.": sign * f**2,
            "That is F itself. The two tests agree, but on different scales.": sign * f,
        },
        working=f"""
            With one slope, $F = t^2$, and $t$ has the sign of the slope.

            $$t = {minus}{sqrt(f)} = {digits(t)}$$
        """,
    )
