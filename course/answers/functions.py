"""Answers that are a small function, judged by what it returns."""

import copy
import dis
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from types import CodeType, ModuleType
from typing import Any

import numpy as np

from .forms import as_vector, how_many
from .key import Diagnosis, FormError, Judgement, Key, is_blank
from .rounding import Vector

LONGEST_SHOWN = 12  # values of an argument or a result


@dataclass
class Function(Key):
    """A function that returns numbers. It is tried on each tuple of arguments in `cases`."""

    value: Callable[..., Any]
    cases: Sequence[tuple[Any, ...]]
    mistakes: Mapping[Diagnosis, Callable[..., Any]] = field(default_factory=dict)

    def judge(self, answer: Any) -> Judgement:
        judgement = super().judge(answer)
        if judgement.outcome in ("wrong", "form") and (names := outside_names(answer)):
            listed = " and ".join(f"`{name}`" for name in names)
            outside = (
                f"Your function uses {listed} from the cells above, which will not change with "
                "its arguments. Work out what it needs inside the function."
            )
            if judgement.outcome == "wrong":
                return Judgement.diagnosed(outside)
            return Judgement("form", f"{judgement.message} {outside}")
        return judgement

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
        if slips := [m for m, f in self.mistakes.items() if all(self._agreements(answer, f))]:
            return Judgement.diagnosed(*slips)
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
        return Judgement("wrong", self._counterexample(answer))

    def _counterexample(self, results: list[Vector]) -> str:
        """The smallest case that the function gets wrong, with what it gave and should give."""
        agreements = self._agreements(results, self.value)
        wrong = [each for *each, agrees in zip(self.cases, results, agreements) if not agrees]
        case, result = min(wrong, key=lambda each: sum(map(np.size, each[0])))
        wanted = as_vector(self.value(*copy.deepcopy(case)))
        return (
            f"Given `{', '.join(map(_shown, case))}`, your function returns {_shown(result)}, and "
            f"it should return {_shown(wanted)}. Follow that example through it, line by line."
        )

    def _agreements(
        self, results: list[Vector], function: Callable[..., Any], slack: float = 1e-6
    ) -> list[bool]:
        expected = [as_vector(function(*copy.deepcopy(case))) for case in self.cases]
        return [
            got.shape == want.shape and np.allclose(got, want, rtol=slack, atol=slack / 1000)
            for got, want in zip(results, expected)
        ]


def _shown(value: Any) -> str:
    """An argument or a result, briefly."""
    if callable(value):
        return "a function"
    if np.ndim(value) > 1:
        return f"[{', '.join(map(_shown, np.asarray(value)[:LONGEST_SHOWN]))}]"
    parts = [f"{v:.5g}" if isinstance(v, float) else repr(v) for v in np.ravel(value).tolist()]
    if len(parts) > LONGEST_SHOWN:
        parts[LONGEST_SHOWN:] = ["…"]
    return parts[0] if len(parts) == 1 else f"[{', '.join(parts)}]"


def outside_names(function: Any) -> list[str]:
    """The notebook's variables that a function reads, other than modules and functions."""
    if not hasattr(function, "__code__"):
        return []
    variables = {
        name
        for name, value in function.__globals__.items()
        if not callable(value) and not isinstance(value, ModuleType)
    }
    return sorted(_globals_read(function.__code__) & variables)


def _globals_read(code: CodeType) -> set[str]:
    own = {step.argval for step in dis.get_instructions(code) if step.opname == "LOAD_GLOBAL"}
    inner = [_globals_read(part) for part in code.co_consts if isinstance(part, CodeType)]
    return own.union(*inner)
