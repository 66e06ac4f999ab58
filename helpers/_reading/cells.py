"""What a column of text cells means: numbers, dates, yes-or-no, or labels."""

import re
import unicodedata
from collections.abc import Iterable

import pandas as pd

from ..errors import RegressionError, note

NO_LABEL = ["NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL"]
NO_NUMBER = [
    *NO_LABEL,
    *("na", "n.a.", "N/a", "NAN", "null", "Null", "missing", "Missing", "<NA>", "NaT"),
    *("?", ".", "..", "-", "--", "–", "—"),
    *("#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!"),
]
CODE = r"0\d+|\d{16,}"  # as a number it would lose digits
_CURRENCY = re.compile(r"\s*((?:US|[ACR])?\$|[€£¥₹₩%]|USD|EUR|GBP|CHF|kr\.?|zł)\s*")
_NUMBER = {
    mark: re.compile(
        rf"[-+]?(([1-9]\d{{0,2}}(,\d\d)*([{group}\s'’]\d{{3}})+|\d+)([{mark}]\d*)?|[{mark}]\d+)"
        r"(e[-+]?\d+)?|[-+]?inf(inity)?",
        re.IGNORECASE,
    )
    for mark, group in [(".", ","), (",", ".")]
}
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_TIME = r"(?:[T, ]+\d\d?:\d\d.*)?"
_CLEAR_DATE = (
    r"(?i)(?:\d{4}[-/.](?:0?\d|1[012])[-/.]\d\d?"
    rf"|\d\d?[- ]{_MONTH}[- ](?:\d\d){{1,2}}|{_MONTH} \d\d?,? \d{{4}}){_TIME}"
)
_DATE_IN_DIGITS = rf"^(\d\d?)[-/.](\d\d?)[-/.](\d{{4}}|(?<=/)\d\d){_TIME}$"


def clean(text: str) -> str:
    """The text without padding, and with each accented letter spelt in one way."""
    return unicodedata.normalize("NFC", text.replace("\xa0", " ")).strip().strip("\ufeff\u200b\0")


def number(text: str, decimal: str) -> float | None:
    """The number that a cell spells with this decimal mark, if any. 12% is 0.12."""
    bare = _CURRENCY.sub("", text).replace("−", "-")
    if negative := re.fullmatch(r"\((.+)\)|(.+)-", bare):
        bare = f"-{negative[1] or negative[2]}"
    if not _NUMBER[decimal].fullmatch(bare):
        return None
    digits = re.sub(rf"[^-+\w{decimal}]", "", bare).replace(",", ".")
    return float(digits) / (100 if "%" in text else 1)


def decimal_mark(columns: Iterable[Iterable[str]]) -> str | None:
    """The mark that most columns need: 12,5 needs a comma, but 1,250 could have either."""
    votes = [marks for column in columns if len(marks := _marks(column)) == 1]
    return max(".,", key=votes.count) if votes else None


def interpret(
    cells: pd.Series, decimal: str | None, dayfirst: bool | None, missing: list[str] | None
) -> pd.Series:
    """A column of text, indexed by row number, in the type that all of its cells share."""
    codes, distinct = cells.factorize(use_na_sentinel=False)
    # Each distinct cell is read once, and is indexed by the first row that holds it.
    first_rows = cells.index[~pd.Index(codes).duplicated()]
    text = pd.Series(map(clean, distinct.fillna("")), first_rows, "str", cells.name)
    filled = text[~text.isin(["", *NO_NUMBER, *(missing or [])])]
    values = pd.Series(dtype=float) if filled.empty else _booleans(filled)
    if values is None:
        values = _dates(filled, dayfirst)
    if values is None:
        values = _numbers(filled, decimal)
    if values is None:
        values = _labels(text, missing)
    return values.reindex(first_rows).take(codes).set_axis(cells.index)


def where(cells: pd.Series) -> str:
    """The first of these cells, for a message."""
    return f"'{cells.iloc[0]}' in row {cells.index[0]} of column '{cells.name}'"


def _marks(cells: Iterable[str]) -> str:
    """The decimal marks under which every cell is a number, or missing."""
    filled = [
        text for text in set(cells) if text and not text.isdecimal() and text not in NO_NUMBER
    ]
    return "".join(mark for mark in ".," if all(number(text, mark) is not None for text in filled))


def _booleans(text: pd.Series) -> pd.Series | None:
    if len(text) < 10 and text.str.lower().isin(["true", "false"]).all():
        return (text.str.lower() == "true").astype("boolean")
    return None


def _numbers(text: pd.Series, decimal: str | None) -> pd.Series | None:
    if text.head(200).map(lambda cell: not _marks([cell])).mean() > 0.5:
        return None
    if text.str.fullmatch(CODE).any() or text.str.fullmatch(r"\(\d\)").all():
        return None
    readings = [text.apply(number, decimal=mark).astype(float) for mark in decimal or ".,"]
    values = max(readings, key=pd.Series.count)
    units = text.str.extract(_CURRENCY, expand=False).fillna("")
    usual = units.mode()[0]
    stray = values.isna() | ((units != usual) & ((units != "") | (usual == "%")))
    if stray.any():
        _note_stray(text[stray], "number")
        return None
    if readings[-1].notna().all() and (differ := values != readings[-1]).any():
        raise RegressionError(
            f"{where(text[differ])} could have a decimal mark or a thousands separator. "
            'Name the decimal mark of the file, with decimal="." or decimal=",".'
        )
    whole = ((values % 1 == 0) & (values.abs() < 2**53)).all()
    return values.astype(int) if whole else values


def _dates(text: pd.Series, dayfirst: bool | None) -> pd.Series | None:
    if re.match(_DATE_IN_DIGITS, text.iloc[0]):
        parts = text.str.extract(_DATE_IN_DIGITS).astype(float)
        if (stray := parts[0].isna()).any():
            _note_stray(text[stray], "date")
            return None
        possible = [order for order in (True, False) if (parts[int(order)] <= 12).all()]
        # With a two-digit year, the year might be the part that comes first.
        if dayfirst is None and len(possible) == 1 and parts[2].min() > 99:
            dayfirst = possible[0]
        if dayfirst not in possible:
            note(
                f"The order of day and month is unclear for dates such as {where(text)}, so they "
                "are left as text. If all have one order, give dayfirst=True or dayfirst=False."
            )
            return None
    elif re.fullmatch(_CLEAR_DATE, text.iloc[0]) and text.str.fullmatch(_CLEAR_DATE).all():
        dayfirst = False
    else:
        return None
    dates = pd.to_datetime(text, format="mixed", dayfirst=dayfirst, utc=True, errors="coerce")
    return dates.dt.tz_localize(None) if dates.notna().all() else None


def _note_stray(cells: pd.Series, kind: str) -> None:
    note(
        f"{where(cells)} is not a {kind} like the others, so the column stays text. "
        f"Correct the cell, or leave its row out with skip=[{cells.index[0]}]."
    )


def _labels(text: pd.Series, missing: list[str] | None) -> pd.Series:
    if missing is None:
        missing = NO_LABEL
        if len(absent := text[text.isin(missing)]):
            # Among two-letter codes, NA is North America or Namibia.
            if text.str.fullmatch("[A-Z]{2}|").all():
                missing = []
                note(f'{where(absent)} is kept as a label. To blank it, give missing=["NA"].')
            else:
                note(f"{where(absent)} is read as missing. To keep it, give missing=[].")
    return text[~text.isin(["", *missing])]
