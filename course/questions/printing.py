"""Figures as a question prints them, so that its answer is worked out from what the reader sees."""

from collections.abc import Iterable, Sequence
from decimal import ROUND_HALF_UP, Decimal
from typing import Any, Self

from scipy import special

T_COLUMNS = (0.95, 0.975, 0.995)
GAP = "?"


class Printed(float):
    """A number that has exactly the value that it prints as.

    `f"{x:b}"` puts a negative one in brackets, and `f"{x:+}"` writes it as a term: "- 1.50".
    """

    text: str

    def __new__(cls, text: str) -> Self:
        number = super().__new__(cls, text)
        number.text = text
        return number

    def __getnewargs__(self) -> tuple[Any]:
        return (self.text,)

    def __str__(self) -> str:
        return self.text

    def __format__(self, style: str) -> str:
        if style == "b":
            return f"({self.text})" if self < 0 else self.text
        if style == "+":
            return f"{'-' if self < 0 else '+'} {self.text.removeprefix('-')}"
        return super().__format__(style) if style else self.text


def fixed(value: Any, places: int) -> Printed:
    """The value to so many decimal places, with halves rounded away from 0."""
    rounded = _decimal(value).quantize(Decimal(10) ** -places, ROUND_HALF_UP)
    return Printed(f"{rounded:zf}")


def digits(value: Any, count: int = 4) -> Printed:
    """The value to so many significant digits, and with all of its whole part."""
    return fixed(value, max(0, count - 1 - _decimal(value).adjusted()))


def trimmed(value: Any, count: int = 6) -> Printed:
    """The value to so many significant digits, with no zeros at the end: for exact steps."""
    return Printed(f"{Decimal(digits(value, count).text).normalize():f}")


def _decimal(value: float) -> Decimal:
    # Ten digits, so that the last bits, in which machines differ, never decide a half.
    return Decimal(f"{value:.10g}")


def frac(top: object, bottom: object) -> str:
    """A fraction in LaTeX."""
    return rf"\frac{{{top}}}{{{bottom}}}"


def sqrt(inside: object) -> str:
    """A square root in LaTeX."""
    return rf"\sqrt{{{inside}}}"


def table(header: Sequence[object], *rows: Sequence[object]) -> str:
    """A Markdown table. Its first column holds labels, and the rest are aligned as numbers."""
    rule = [":--", *["--:"] * (len(header) - 1)]
    return "\n".join(f"| {' | '.join(map(str, row))} |" for row in [header, rule, *rows])


def t_value(probability: float, df: int) -> Printed:
    """t(probability, df) as `t_table` prints it."""
    if probability not in T_COLUMNS:
        raise ValueError(f"The table of t has the columns {T_COLUMNS}, and not {probability}.")
    return fixed(special.stdtrit(df, probability), 3)


def t_table(dfs: Iterable[int]) -> str:
    """A table of t quantiles, with a row for each of these degrees of freedom."""
    rows = [[df, *(t_value(p, df) for p in T_COLUMNS)] for df in sorted(set(dfs))]
    return table(["df", *(f"$t({p})$" for p in T_COLUMNS)], *rows)
