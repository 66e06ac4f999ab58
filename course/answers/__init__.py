"""One comparison of answers, and one catalogue of mistakes, for exercises and homework alike."""

from .functions import Function
from .key import FormError, Judgement, Key, Mistake, is_blank
from .numbers import Number
from .rounding import Rounding
from .words import Choice, Names

__all__ = [
    "Choice",
    "FormError",
    "Function",
    "Judgement",
    "Key",
    "Mistake",
    "Names",
    "Number",
    "Rounding",
    "is_blank",
]
