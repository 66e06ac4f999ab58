"""What one cell of text is: nothing, a word or a figure, and which number it spells."""

import re
from collections.abc import Collection, Iterable
from itertools import filterfalse, islice
from unicodedata import normalize

import numpy as np

# The kinds of cell. A year counts as a figure, but may also be a column's name.
BLANK, MISSING, COMMENT, WORD, YEAR, FIGURE = range(6)

NO_LABEL = ["NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL"]
NO_NUMBER = [
    *NO_LABEL,
    *("na", "n.a.", "N/a", "NAN", "null", "Null", "missing", "Missing", "<NA>", "NaT"),
    *("?", ".", "..", "...", ":", "-", "--", "–", "—"),
    *("#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!"),
]
CODE = re.compile(r"0\d+|\d{16,}")  # as a number it would lose digits
UNIT = re.compile(r"\s*((?:US|[ACR])?\$|[€£¥₹₩%]|USD|EUR|GBP|CHF|kr\.?|zł)\s*")
_FIGURE = re.compile(
    rf"-?[\d.]*\d|[-+−(]?(?:{UNIT.pattern})?[-−.,]?\d(?:[\d\W]|[eET][-+]?\d|Z$|{UNIT.pattern})*+"
)
_COMMENT = re.compile(r"#+|#(?!\d).*[\s:=].*")
_KNOWN = {"": BLANK, "inf": FIGURE, "-inf": FIGURE, "Inf": FIGURE, "-Inf": FIGURE}
_KNOWN |= dict.fromkeys(map(str, range(1700, 2100)), YEAR)
_NUMBER = {
    mark: re.compile(
        rf"[-+]?(([1-9]\d{{0,2}}(,\d\d)*([{group}\s'’]\d{{3}})+|\d+)([{mark}]\d*)?|[{mark}]\d+)"
        r"(e[-+]?\d+)?|[-+]?inf(inity)?",
        re.IGNORECASE,
    )
    for mark, group in [(".", ","), (",", ".")]
}


def cleaned(texts: list[str]) -> list[str]:
    """The texts without padding, and with each accented letter spelt in one way."""
    if (joined := "".join(texts)).isascii() and "\0" not in joined and "\r" not in joined:
        return list(map(str.strip, texts))
    texts = [normalize("NFC", text.replace("\xa0", " ").replace("\r\n", "\n")) for text in texts]
    return [text.strip("\ufeff\u200b ").strip().strip("\0") for text in texts]


def kinds_of(texts: np.ndarray, missing: Iterable[object] = ()) -> np.ndarray:
    """The kind of each cell."""
    known = _KNOWN | dict.fromkeys([*NO_NUMBER, *map(str, missing)], MISSING)
    # A text that starts with a letter is a word, unless a currency or a known cell starts so too.
    initials, kinds = texts.astype("U1"), np.full(len(texts), WORD, np.int8)
    doubtful = [ord(text[0]) for text in [*"ACEGRUkz", *known] if text[:1].isalpha()]
    is_open = ~np.strings.isalpha(initials) | np.isin(initials.view(np.int32), doubtful)
    kinds[is_open] = [known[text] if text in known else _kind(text) for text in texts[is_open]]
    return kinds


def _kind(text: str) -> int:
    if text.isidentifier():
        return WORD
    return FIGURE if _FIGURE.fullmatch(text) else COMMENT if _COMMENT.fullmatch(text) else WORD


def shape(text: str) -> str:
    """The text with each run of letters as one a, or A, and each run of digits as one 9."""
    return re.sub(r"[^\W\d]+", lambda run: "aA"[run[0][0].isupper()], re.sub(r"\d+", "9", text))


def is_familiar(label: str, others: Collection[str]) -> bool:
    """Whether the label is among the others, or is an identifier like them, as p7 is like p12."""
    is_identifier = "9" in shape(label) and shape(label) in map(shape, others)
    return is_identifier or bool(label) and label in others


def number(text: str, decimal: str) -> float:
    """The number that a cell spells with this decimal mark, or NaN. 12% is 0.12."""
    if text.replace(decimal, "", 1).removeprefix("-").isdecimal():
        return float(text.replace(",", "."))
    bare = UNIT.sub("", text.replace("．", ".")).replace("−", "-")
    if negative := re.fullmatch(r"\((.+)\)|(.+)-", bare):
        bare = f"-{negative[1] or negative[2]}"
    if not _NUMBER[decimal].fullmatch(bare):
        return np.nan
    digits = re.sub(rf"[^-+\w{decimal}]", "", bare).replace(",", ".")
    return float(digits) / (100 if "%" in text else 1)


def decimal_mark(columns: Iterable[Collection[str]]) -> str | None:
    """The mark that most columns need: 12,5 needs a comma, but 1,250 could have either."""
    votes = []
    for figures in columns:
        cells = list(islice(filterfalse(str.isdecimal, figures), 30))
        marks = [mark for mark in ".," if not any(np.isnan(number(cell, mark)) for cell in cells)]
        votes += marks if len(marks) == 1 else []
    return max(".,", key=votes.count) if votes else None
