"""Evaluates the LaTeX of a card, so that tests check the very formula that a student reads."""

import re

import numpy as np
from scipy import stats

NUMBER = re.compile(r"\d+(\.\d+)?")
RELATION = re.compile(r"(=|\\approx|\\leq|\\sim)")
ENDS = ("+", "-", r"\pm", ")", "}", ",")
DISTRIBUTIONS = {
    "N(": lambda mean, variance: stats.norm(mean, np.sqrt(variance)),
    "t(": stats.t,
    "F(": stats.f,
}


def squeeze(latex):
    return re.sub(r"\s|\\[,;]|\\left|\\right", "", latex)


class Reader:
    """A recursive-descent reader. `symbols` gives the value of each name, spelt in LaTeX."""

    def __init__(self, latex, symbols):
        self.rest = squeeze(latex)
        self.symbols = {squeeze(name): value for name, value in symbols.items()}

    def take(self, token):
        found = self.rest.startswith(token)
        self.rest = self.rest.removeprefix(token)
        return found

    def arguments(self, closing):
        values = [self.sum()]
        while self.take(","):
            values.append(self.sum())
        if not self.take(closing):
            raise SyntaxError(f"expected {closing} before {self.rest}")
        return values

    def whole(self):
        self.rest += "}"
        [value] = self.arguments("}")
        return value

    def sum(self):
        value = 0 if self.rest.startswith("-") else self.product()
        while True:
            if self.take("+"):
                value = value + self.product()
            elif self.take("-"):
                value = value - self.product()
            elif self.take(r"\pm"):
                value = value + np.array([-1, 1]) * self.product()
            else:
                return value

    def product(self):
        value = self.power()
        while not self.rest.startswith(ENDS):
            if self.take("/"):
                value = value / self.power()
            else:
                self.take(r"\times") or self.take(r"\cdot")
                factor = self.power()
                is_matrix = isinstance(value, Matrix)
                value = (value @ factor).view(Matrix) if is_matrix else value * factor
        return value

    def power(self):
        value = self.atom()
        if self.take(r"^\top"):
            return value.T
        if isinstance(value, Matrix) and self.take("^{-1}"):
            return np.linalg.inv(value)
        if not self.take("^"):
            return value
        # Without braces, an exponent is one digit.
        self.rest = re.sub(r"^\d", r"{\g<0>}", self.rest)
        return value ** self.atom()

    def atom(self):
        for name in sorted(self.symbols, key=len, reverse=True):
            if self.take(name):
                value = self.symbols[name]
                return value(*self.arguments(")")) if callable(value) else value
        if number := NUMBER.match(self.rest):
            self.take(number[0])
            return np.float64(number[0])
        for opening, closing in ["()", "{}"]:
            if self.take(opening):
                return self.arguments(closing)[0]
        if self.take(r"\frac"):
            return self.atom() / self.atom()
        if self.take(r"\sqrt"):
            return np.sqrt(self.atom())
        if self.take(r"\log"):
            return np.log(self.atom())
        if self.take(r"\sum_j") or self.take(r"\sum"):
            return np.sum(self.product(), axis=0)
        raise SyntaxError(f"no value for {self.rest}")


class Matrix(np.ndarray):
    """An array that multiplies as a matrix does."""


def statements(latex):
    """The parts of the mathematics that assert something."""
    return [part for part in latex.split(r"\qquad") if RELATION.search(part)]


def holds(statement, symbols, draws):
    """Whether it is true. `draws` holds simulated values of whatever has a distribution."""
    first, *rest = RELATION.split(statement)
    if rest[0] == r"\sim":
        law = Reader(rest[1], symbols | DISTRIBUTIONS).whole()
        return stats.kstest(draws[squeeze(first)], law.cdf).pvalue > 0.001
    left = Reader(first, symbols).whole()
    for relation, side in zip(rest[::2], rest[1::2]):
        right = Reader(side, symbols).whole()
        if relation == r"\approx":
            true = f"{left:.{len(side.strip().partition('.')[2])}f}" == side.strip()
        elif relation == r"\leq":
            true = left <= right
        else:
            true = np.allclose(left, right, rtol=1e-7, atol=1e-9)
        if not true:
            return False
    return True
