"""The script that `workbooks` runs. It prints a sheet as CSV, or null, and a message, in JSON.

Past a limit it prints nothing. It imports nothing from the package, so that it starts quickly.
"""

import csv
import io
import json
import re
import sys
import zipfile
from contextlib import suppress
from typing import Any
from xml.etree.ElementTree import ParseError, fromstring

import python_calamine as calamine

MOST_CELLS = 10**7
ODS = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


def unpack(path: str, sheet: str | int | None, decimal: str) -> tuple[str | None, str]:
    book = calamine.load_workbook(path)
    names = book.sheet_names
    if sheet is None:
        names = [name for name in names if book.get_sheet_by_name(name).height] or names[:1]
        sheet = names[0] if len(names) == 1 else None
    name = dict(enumerate(names)).get(sheet) if isinstance(sheet, int) else sheet
    if name not in names:
        fault = "has several sheets" if sheet is None else f"has no sheet '{sheet}'"
        return None, f"{fault}. Give " + " or ".join(f'sheet="{name}"' for name in names) + "."
    cells = book.get_sheet_by_name(name)
    if cells.total_height * cells.total_width > MOST_CELLS:
        raise MemoryError
    rows = cells.to_python(skip_empty_area=False)
    merged = _merged_in_ods(path, name) if path.lower().endswith(".ods") else []
    with suppress(calamine.MergedCellsNotSupported):
        merged = merged or cells.merged_cell_ranges or []
    for (top, left), (bottom, _) in merged:
        for row in rows[top + 1 : bottom + 1]:
            row[left : left + 1] = rows[top][left : left + 1]
    text = io.StringIO()
    used = [n for n, column in enumerate(zip(*rows)) if any(str(cell).strip() for cell in column)]
    width = max(used, default=0) + 1
    csv.writer(text).writerows([_as_text(cell, decimal) for cell in row[:width]] for row in rows)
    with suppress(zipfile.BadZipFile, KeyError, ParseError):  # only .xlsx and .xlsm can be searched
        return text.getvalue(), _unsaved_formulas(path, name)
    return text.getvalue(), ""


def _as_text(cell: object, decimal: str) -> str:
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0").replace(".", decimal)
    return str(cell)


def _merged_in_ods(path: str, name: str) -> list[Any]:
    """The first and last cell of each merged range, which the engine does not give for .ods."""
    with zipfile.ZipFile(path) as parts:
        tables = fromstring(parts.read("content.xml")).iter(f"{ODS}table")
    merged, top = [], 0
    for row in next(t for t in tables if t.get(f"{ODS}name") == name).iter(f"{ODS}table-row"):
        left = 0
        for cell in row:
            if height := cell.get(f"{ODS}number-rows-spanned"):
                merged.append(((top, left), (top + int(height) - 1, left)))
            left += int(cell.get(f"{ODS}number-columns-repeated", 1))
        top += int(row.get(f"{ODS}number-rows-repeated", 1))
    return merged


def _unsaved_formulas(path: str, name: str) -> str:
    """A message if a program wrote formulas into the sheet and nothing has yet calculated them."""
    with zipfile.ZipFile(path) as parts:
        sheets = fromstring(parts.read("xl/workbook.xml")).iterfind(".//{*}sheet")
        keys = next(sheet.attrib.values() for sheet in sheets if sheet.get("name") == name)
        links = fromstring(parts.read("xl/_rels/workbook.xml.rels"))
        target = next(link.attrib["Target"] for link in links if link.get("Id") in keys)
        xml = parts.read("xl/" + target.removeprefix("/xl/"))
    bare = re.search(rb'<c r="(\w+)"(?![^>]*t="str")[^>]*><f[^<]*(</f>)?(<v ?/>|<v></v>)?</c>', xml)
    advice = "which are read as missing. Open it in a spreadsheet program and save it again."
    return f"has formulas with no stored value, as in {bare[1].decode()}, {advice}" if bare else ""


if __name__ == "__main__":
    try:
        reply = unpack(*json.loads(sys.argv[1]))
    except (calamine.CalamineError, OSError) as error:
        if "limit exceeded" in str(error):  # the engine's own, on cells
            raise
        reply = None, f"does not open as a workbook ({error}). Save it again as .xlsx or CSV."
    sys.stdout.write(json.dumps(reply))
