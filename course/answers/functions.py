"""Answers that are a small function, judged by what it returns."""

import copy
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from .key import Diagnosis, FormError, Judgement, Key, is_blank
from .numbers import Vector, as_vector, how_many


@dataclass
class Function(Key):
    """A function that returns numbers. It is tried on each tuple of arguments in `cases`."""

    value: Callable[..., Any]
    cases: Sequence[tuple[Any, ...]]
    mistakes: Mapping[Diagnosis, Callable[..., Any]] = field(default_factory=dict)

    def read(self, answer: Any) -> list[Vector] | None:
        if not callable(answer):
            raise FormError("Pass the function itself: its name, without brackets after it.")
        try:
            results = [answer(*copy.deepcopy(case)) for case in self.cases]
        except Exception as error:
            if re.search(r"xor|for \^", str(error)):
                raise FormError("In Python `^` is not a power. Write `x**2`.") from None
            raise FormError(
                f"Your function raised `{type(error).__name__}: {str(error).replace('`', '')}`. "
                "Call it yourself on a small example to find the line."
            ) from None
        if all(is_blank(result) for result in results):
            return None
        if any(result is None for result in results):
            raise FormError("Your function returns nothing. Does it end with `return`?")
        return [as_vector(result) for result in results]

    def compare(self, answer: list[Vector] | None) -> Judgement:
        if answer is None:
            return Judgement("blank")
        if all(self._agreements(answer, self.value)):
            return Judgement("right")
        for mistake, function in self.mistakes.items():
            if all(self._agreements(answer, function)):
                return Judgement.diagnosed(mistake)
        wanted = np.size(self.value(*self.cases[0]))
        if answer[0].size != wanted:
            raise FormError(
                f"The shape is the problem: this asks for {how_many(wanted)}, "
                f"and your function returns {how_many(answer[0].size)}."
            )
        if all(self._agreements(answer, self.value, slack=1e-2)):
            return Judgement(
                "wrong", "That is close. If your function rounds, let it return all the digits."
            )
        return Judgement(
            "wrong",
            "It does not give the right result on every example. Check that it uses only its "
            "arguments, and try it on numbers small enough to work by hand.",
        )

    def _agreements(
        self, results: list[Vector], function: Callable[..., Any], slack: float = 1e-6
    ) -> list[bool]:
        expected = [as_vector(function(*copy.deepcopy(case))) for case in self.cases]
        return [
            got.shape == want.shape and np.allclose(got, want, rtol=slack, atol=slack / 1000)
            for got, want in zip(results, expected)
        ]
