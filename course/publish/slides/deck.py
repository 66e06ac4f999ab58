"""An outline as a PowerPoint file. Text is fitted here, since few programs shrink it on opening."""

import io
import re
import textwrap
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from PIL import Image
from pptx import Presentation
from pptx.enum.text import MSO_ANCHOR, MSO_AUTO_SIZE, PP_ALIGN
from pptx.opc.constants import RELATIONSHIP_TYPE
from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls
from pptx.util import Pt

from .blocks import Figure, Formula, Picture, Table
from .outline import Slide
from .text import Paragraph, plain

# Lengths are in points.
SLIDE_WIDTH, SLIDE_HEIGHT = 960, 540
LEFT, TOP, WIDTH, HEIGHT = 48, 88, 864, 428
GAP, INDENT, LINE, SPACE = 14, 44, 1.2, 0.5
LEAST_FIGURE_HEIGHT, MOST_TABLE_HEIGHT, TEXT_BESIDE_FIGURE = 270, 330, 400
TEXT_SIZES, TABLE_SIZES = (28, 24, 22, 20, 18), (22, 20, 18, 16, 14)
CODE_SIZE = 22  # at which a line of 60 characters is not broken
FONT, CODE_FONT = "Arial", "Courier New"
LETTER_WIDTH, CODE_WIDTH = 0.5, 0.61  # in ems, a little over the fonts' averages
HEADING_LAYOUT, TEXT_LAYOUT, EXHIBIT_LAYOUT = 0, 1, 5


def powerpoint(outline: list[Slide]) -> bytes:
    deck = _empty_deck()
    deck.core_properties.title = outline[0].title.text
    for slide in outline:
        for part in _parts(slide):
            _draw(deck, part)
    file = io.BytesIO()
    deck.save(file)
    return file.getvalue()


def _empty_deck() -> Any:
    """python-pptx's template, widened. Its master holds the style, for an instructor to change."""
    deck: Any = Presentation()
    wider = Pt(SLIDE_WIDTH) / deck.slide_width
    deck.slide_width, deck.slide_height = Pt(SLIDE_WIDTH), Pt(SLIDE_HEIGHT)
    deck.core_properties.author = deck.core_properties.last_modified_by = ""
    deck.core_properties.comments = ""
    master = deck.slide_master
    for page in [master, *deck.slide_layouts]:
        for element in page.element.xpath(".//p:sp//a:off | .//p:sp//a:xfrm/a:ext"):
            name = "x" if "x" in element.attrib else "cx"
            element.set(name, str(round(int(element.get(name)) * wider)))
    for font in master.element.xpath(".//a:latin"):
        font.set("typeface", FONT)
    (title,) = master.element.xpath(".//p:titleStyle/a:lvl1pPr")
    title.set("algn", "l")
    title.find("{*}defRPr").attrib.update({"sz": "3000", "b": "1"})
    title.find(".//{*}schemeClr").set("val", "tx2")
    _place(master.placeholders[0], LEFT, 20, WIDTH, TOP - 28)
    _place(master.placeholders[1], LEFT, TOP, WIDTH, HEIGHT)
    _place(deck.slide_layouts[HEADING_LAYOUT].placeholders[0], LEFT, 180, WIDTH, 160)
    # PowerPoint expects a deck with notes to list their master, which python-pptx does not do.
    relation = deck.part.relate_to(deck.notes_master.part, RELATIONSHIP_TYPE.NOTES_MASTER)
    listed = f'<p:notesMasterIdLst {nsdecls("p", "r")}><p:notesMasterId r:id="{relation}"/>'
    deck.element.insert(1, parse_xml(f"{listed}</p:notesMasterIdLst>"))
    return deck


def _place(shape: Any, *box: float) -> None:
    shape.left, shape.top, shape.width, shape.height = map(Pt, box)


def _ems(paragraph: Paragraph) -> float:
    return sum(
        len(run.text) * (CODE_WIDTH if run.code else LETTER_WIDTH * (1.1 if run.bold else 1))
        for run in paragraph.runs
    )


def _lines(paragraph: Paragraph, size: int, width: float) -> int:
    if not paragraph.text:
        return 1
    room = width - (INDENT if paragraph.marker else 0)
    letters = max(1, int(room / size / _ems(paragraph) * len(paragraph.text)))
    return sum(len(textwrap.wrap(line, letters)) or 1 for line in paragraph.text.split("\n"))


def _height(text: list[Paragraph], size: int, width: float) -> float:
    return GAP + size * sum(LINE * _lines(each, size, width - GAP) + SPACE for each in text)


def _is_beside(slide: Slide) -> bool:
    """Options go beside the figure that they ask about, and other text above or below."""
    return isinstance(slide.exhibit, Figure) and any(each.marker == "a." for each in slide.text)


def _text_room(slide: Slide) -> tuple[float, float]:
    if _is_beside(slide):
        return TEXT_BESIDE_FIGURE, HEIGHT
    if isinstance(slide.exhibit, Table):
        return WIDTH, HEIGHT - sum(_rows(slide.exhibit, _table_size(slide.exhibit) or 0))
    return WIDTH, HEIGHT - (LEAST_FIGURE_HEIGHT if slide.exhibit else 0)


def _text_size(slide: Slide, least: int = TEXT_SIZES[-1]) -> int | None:
    """The largest size at which the text fits, if there is one. A figure comes before its text."""
    width, height = _text_room(slide)
    most = 24 if isinstance(slide.exhibit, Formula) else 20 if slide.exhibit else TEXT_SIZES[0]
    if any(all(run.code for run in each.runs) for each in slide.text):
        most = min(most, CODE_SIZE)
    sizes = [size for size in TEXT_SIZES if least <= size <= most]
    return next((size for size in sizes if _height(slide.text, size, width) <= height), None)


def _columns(table: Table, size: int) -> list[float]:
    """The columns' widths. If they cannot all be had, the widest give way and wrap."""
    widths = [GAP + size * (1 + 1.15 * max(map(_ems, column))) for column in zip(*table.rows)]
    while sum(widths) > WIDTH:
        widths[widths.index(max(widths))] -= 1
    return widths


def _rows(table: Table, size: int) -> list[float]:
    widths = _columns(table, size)
    return [
        8 + size * LINE * max(_lines(cell, size, width - GAP) for cell, width in zip(row, widths))
        for row in table.rows
    ]


def _table_size(table: Table) -> int | None:
    """The largest size at which the table fits with no word broken, if there is one."""
    for size in TABLE_SIZES:
        longest = [
            max(len(word) for cell in column for word in cell.text.split(" "))
            for column in zip(*table.rows)
        ]
        needed = [GAP + size * CODE_WIDTH * letters for letters in longest]
        is_whole = all(need <= width for need, width in zip(needed, _columns(table, size)))
        if is_whole and sum(_rows(table, size)) <= MOST_TABLE_HEIGHT:
            return size
    return None


def _parts(slide: Slide) -> Iterator[Slide]:
    """The slide, or its halves if it holds too much. The notes stay with each."""
    if isinstance(slide.exhibit, Table) and not _table_size(slide.exhibit):
        halves = [replace(slide, exhibit=half) for half in _halves(slide.exhibit)]
    elif len(slide.text) > 1 and not _text_size(slide, 22 if _is_list(slide) else 18):
        middle = len(slide.text) // 2
        halves = [replace(slide, text=half) for half in (slide.text[:middle], slide.text[middle:])]
    else:
        yield slide
        return
    for half in halves:
        yield from _parts(half)


def _is_list(slide: Slide) -> bool:
    return not slide.exhibit and all(each.marker == "•" for each in slide.text)


def _halves(table: Table) -> list[Table]:
    """Cut a tall table across, or a wide one down, and repeat its labels."""
    head, *body = table.rows
    if len(body) > 1 and sum(_rows(table, TABLE_SIZES[-1])) > MOST_TABLE_HEIGHT:
        middle = (len(body) + 1) // 2
        return [Table([head, *body[:middle]]), Table([head, *body[middle:]])]
    if len(head) <= 2:
        raise ValueError("A table in this lesson has a cell that is too long for a slide.")
    middle = len(head) // 2 + 1
    return [
        Table([row[:middle] for row in table.rows]),
        Table([row[:1] + row[middle:] for row in table.rows]),
    ]


def _draw(deck: Any, slide: Slide) -> None:
    layout = TEXT_LAYOUT if slide.text else EXHIBIT_LAYOUT if slide.exhibit else HEADING_LAYOUT
    page = deck.slides.add_slide(deck.slide_layouts[layout])
    title, *others = page.placeholders
    _write(title.text_frame.paragraphs[0], slide.title, 44 if slide.is_heading else None)
    _write_all(page.notes_slide.notes_text_frame, slide.notes)
    room: tuple[float, ...] = LEFT, TOP, WIDTH, HEIGHT
    for body in others:
        if slide.text:
            room = _draw_text(body, slide)
        else:
            body.element.getparent().remove(body.element)
    if isinstance(slide.exhibit, Table):
        _draw_table(page, slide.exhibit, *room)
    elif slide.exhibit:
        _draw_picture(page, slide.exhibit, *room)


def _draw_text(body: Any, slide: Slide) -> tuple[float, ...]:
    """Fill the body, and return the room that is left."""
    size = _text_size(slide) or TEXT_SIZES[-1]
    body.text_frame.auto_size = MSO_AUTO_SIZE.NONE
    _write_all(body.text_frame, slide.text, size)
    height = _height(slide.text, size, WIDTH)
    if _is_beside(slide):
        _place(body, LEFT, TOP, TEXT_BESIDE_FIGURE, HEIGHT)
        return LEFT + TEXT_BESIDE_FIGURE, TOP, WIDTH - TEXT_BESIDE_FIGURE, HEIGHT
    if isinstance(slide.exhibit, Figure):
        _place(body, LEFT, TOP + HEIGHT - height, WIDTH, height)
        return LEFT, TOP, WIDTH, HEIGHT - height
    if slide.exhibit:
        _place(body, LEFT, TOP, WIDTH, height)
    return LEFT, TOP + height, WIDTH, HEIGHT - height


def _draw_picture(page: Any, picture: Picture, *room: float) -> None:
    left, top, most_width, most_height = room
    across, down = Image.open(io.BytesIO(picture.png)).size
    scale = min(most_width / across, most_height / down, 72 / picture.dpi)
    width, height = across * scale, down * scale
    shape = page.shapes.add_picture(io.BytesIO(picture.png), 0, 0)
    _place(shape, left + (most_width - width) / 2, top + (most_height - height) / 3, width, height)
    shape.element.nvPicPr.cNvPr.set("descr", picture.description)


def _draw_table(page: Any, table: Table, *room: float) -> None:
    left, top, most_width, most_height = room
    size = _table_size(table) or TABLE_SIZES[-1]
    widths, heights = _columns(table, size), _rows(table, size)
    corner = left + (most_width - sum(widths)) / 2, top + (most_height - sum(heights)) / 3
    box = map(Pt, (*corner, sum(widths), sum(heights)))
    grid = page.shapes.add_table(len(heights), len(widths), *box).table
    for column, width in zip(grid.columns, widths):
        column.width = Pt(width)
    is_numeric = [_is_numeric(column) for column in zip(*table.rows)]
    for row, height, texts in zip(grid.rows, heights, table.rows):
        row.height = Pt(height)
        for cell, text, to_the_right in zip(row.cells, texts, is_numeric):
            cell.vertical_anchor = MSO_ANCHOR.MIDDLE
            (line,) = cell.text_frame.paragraphs
            line.alignment = PP_ALIGN.RIGHT if to_the_right else PP_ALIGN.LEFT
            _write(line, text if text.text else plain(" "), size)


def _is_numeric(column: tuple[Paragraph, ...]) -> bool:
    return all(re.fullmatch(r"[-−+\d.,e%]*|NaN", cell.text) for cell in column[1:])


def _write_all(frame: Any, text: list[Paragraph], size: int | None = None) -> None:
    for index, paragraph in enumerate(text):
        line = frame.add_paragraph() if index else frame.paragraphs[0]
        line.space_after, line.space_before = Pt(SPACE * (size or 12)), Pt(0)
        _mark(line, paragraph.marker)
        _write(line, paragraph, size)


def _mark(line: Any, marker: str) -> None:
    """Give a paragraph its bullet, number or letter."""
    place = marker.removesuffix(".")
    if place.isdigit():
        bullet = f'buAutoNum type="arabicPeriod" startAt="{place}"'
    elif place.isalpha():
        bullet = f'buAutoNum type="alphaLcPeriod" startAt="{ord(place) - ord("a") + 1}"'
    else:
        bullet = f'buChar char="{marker}"' if marker else "buNone"
    indent = Pt(INDENT if marker else 0)
    style = line._p.get_or_add_pPr()
    style.attrib.update({"marL": str(indent), "indent": str(-indent)})
    style.append(parse_xml(f'<a:buFont typeface="{FONT}" {nsdecls("a")}/>'))
    style.append(parse_xml(f"<a:{bullet} {nsdecls('a')}/>"))


def _write(line: Any, paragraph: Paragraph, size: int | None) -> None:
    for run in paragraph.runs:
        for index, text in enumerate(run.text.split("\n")):
            if index:
                line.add_line_break()
            drawn = line.add_run()
            drawn.text = text
            font = drawn.font
            font.bold, font.italic = run.bold or None, run.italic or None
            font.size = Pt(size) if size else None
            font.name = CODE_FONT if run.code else None
            if run.rise:
                font._element.set("baseline", str(25_000 * run.rise))
