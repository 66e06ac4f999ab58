"""What every kind of answer key has in common."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal


@dataclass(frozen=True)
class Mistake:
    """A classic wrong turn: its name, the lesson that mends it, and what to tell the student."""

    name: str
    lesson: int
    message: str

    def __str__(self) -> str:
        return self.message


# A slip that belongs to one question alone is just its message.
Diagnosis = Mistake | str
# Each Diagnosis, and the answer that it leads to.
Mistakes = Mapping[Any, Any]


class FormError(ValueError):
    """The answer cannot be compared: it has the wrong type or shape, or too few digits."""


@dataclass(frozen=True)
class Judgement:
    """What a key makes of an answer. The message never holds the right value."""

    outcome: Literal["blank", "right", "mistake", "wrong", "form"]
    message: str = ""
    mistake: Diagnosis | None = None

    @classmethod
    def diagnosed(cls, mistake: Diagnosis, *alike: Diagnosis) -> "Judgement":
        """The mistake, and any others that lead to the same answer."""
        also = [f"Another slip gives the same answer. {other}" for other in alike]
        return cls("mistake", " ".join([str(mistake), *also]), mistake)


class Key(ABC):
    """The right answer to a question, and the answer that each known mistake leads to."""

    value: Any
    mistakes: Mistakes

    @abstractmethod
    def read(self, answer: Any) -> Any:
        """The answer in a plain form, or a `FormError`. It says nothing of being right."""

    def interpret(self, answer: Any) -> Any:
        """Like `read`, but free to look at the key to settle what the student meant."""
        return self.read(answer)

    @abstractmethod
    def compare(self, answer: Any) -> Judgement:
        """Judge an answer that `read` has returned."""

    def judge(self, answer: Any) -> Judgement:
        """Judge an answer as the student gave it."""
        if is_blank(answer):
            return Judgement("blank")
        try:
            return self.compare(self.interpret(answer))
        except FormError as problem:
            return Judgement("form", str(problem))


def is_blank(answer: Any) -> bool:
    """Whether the answer is still `...`, or a list or pair that holds one."""
    if isinstance(answer, list | tuple):
        return any(part is ... for part in answer)
    return answer is ... or (isinstance(answer, str) and answer.strip() in ("", "..."))
