"""HTML and MathML as paragraphs of styled text, which any presentation program can edit."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from bs4 import Comment, Tag
from bs4.element import PageElement

from ..stored import SENTENCE_END

ACCENTS = {"^": "\u0302", "¯": "\u0304", "~": "\u0303"}
SPACED = set("=+−±×·<>≤≥≈∼")


@dataclass(frozen=True)
class Run:
    text: str = ""
    bold: bool = False
    italic: bool = False
    code: bool = False
    rise: int = 0  # 1 for a superscript, and -1 for a subscript


@dataclass(frozen=True)
class Paragraph:
    runs: list[Run]
    marker: str = ""  # "•", or the place in a list, such as "2." or "b."

    @property
    def text(self) -> str:
        return "".join(run.text for run in self.runs)

    def closing(self, most: int) -> "Paragraph":
        """Its last sentence, and any before it that keep it within `most` characters."""
        starts = [0] + [end.end() for end in SENTENCE_END.finditer(self.text)]
        return self.cut(next((at for at in starts if len(self.text) - at <= most), starts[-1]))

    def opening(self, most: int) -> "Paragraph":
        """As many of its first sentences as have `most` characters, which may be none."""
        ends = [end.start() for end in SENTENCE_END.finditer(self.text)]
        if self.text.endswith((".", "?", "!")):
            ends.append(len(self.text))
        return self.cut(0, max((end for end in ends if end <= most), default=0))

    def cut(self, start: int, end: int | None = None) -> "Paragraph":
        end = len(self.text) if end is None else end
        runs = []
        for run in self.runs:
            if text := run.text[max(start, 0) : max(end, 0)]:
                runs.append(replace(run, text=text))
            start, end = start - len(run.text), end - len(run.text)
        return Paragraph(runs)


def plain(text: str) -> Paragraph:
    return Paragraph([Run(text)])


def paragraphs(*blocks: Tag) -> list[Paragraph]:
    return [paragraph for block in blocks for paragraph in _paragraphs(block)]


def _paragraphs(block: Tag) -> Iterator[Paragraph]:
    if block.name in ("ul", "ol"):
        first = int(str(block.get("start", "1")))
        for number, item in enumerate(block.find_all("li", recursive=False), first):
            paragraph = Paragraph(list(_runs(item, Run())))
            if option := re.match(r"([a-z]\.) ", paragraph.text):
                yield replace(paragraph.cut(option.end()), marker=option[1])
            else:
                yield replace(paragraph, marker="•" if block.name == "ul" else f"{number}.")
    elif block.name == "pre":
        yield Paragraph([Run(block.get_text().rstrip(), code=True)])
    else:
        yield Paragraph(list(_runs(block, Run())))


def _runs(node: PageElement, style: Run) -> Iterator[Run]:
    if not isinstance(node, Tag):
        if not isinstance(node, Comment):
            yield replace(style, text=str(node).replace("\n", " "))
        return
    parts = list(node.children)
    match node.name:
        case "strong" | "th":
            yield from _each(parts, replace(style, bold=True))
        case "em":
            yield from _each(parts, replace(style, italic=True))
        case "code":
            yield from _each(parts, replace(style, code=True))
        case "mi" | "mo":
            yield _symbol(node, style)
        case "mspace":
            yield replace(style, text=" ")
        case "msub" | "munder" | "msubsup" | "munderover":
            for part, rise in zip(parts, [style.rise, -1, 1]):
                yield from _runs(part, replace(style, rise=rise))
        case "mover" if parts[1].get_text() in ACCENTS:
            *start, last = _runs(parts[0], style)
            yield from [*start, replace(last, text=last.text + ACCENTS[parts[1].get_text()])]
        case "msup" | "mover":
            yield from _runs(parts[0], style)
            yield from _runs(parts[1], replace(style, rise=1))
        case "mfrac":
            yield from _grouped(parts[:1], style)
            yield replace(style, text="/")
            yield from _grouped(parts[1:], style)
        case "msqrt":
            yield replace(style, text="√")
            yield from _grouped(parts, style)
        case _:
            yield from _each(parts, style)


def _each(nodes: Iterable[PageElement], style: Run) -> Iterator[Run]:
    for node in nodes:
        yield from _runs(node, style)


def _grouped(nodes: list[PageElement], style: Run) -> list[Run]:
    """In brackets, if it is more than one symbol."""
    runs = list(_each(nodes, style))
    if sum(run.rise == style.rise for run in runs) == 1:
        return runs
    return [replace(style, text="("), *runs, replace(style, text=")")]


def _symbol(node: Tag, style: Run) -> Run:
    text, before, after = node.get_text(), node.previous_sibling, node.next_sibling
    is_sign = before is None or before.get_text() in {*"(,", *SPACED}
    if text in SPACED and not is_sign and not style.rise:
        return replace(style, text=f"\u00a0{text}\u00a0")
    if text == "," or (len(text) > 1 and after and not after.get_text().startswith("(")):
        is_thousands = (
            text == "," and after is not None and re.fullmatch(r"\d{3}", after.get_text())
        )
        return replace(style, text=text if is_thousands else f"{text}\u00a0")
    return replace(style, text=text, italic=style.italic or (len(text) == 1 and text.isalpha()))
