"""Which parts of a lesson go on slides. All of its prose goes in the speaker's notes."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import takewhile
from pathlib import Path

from bs4 import Tag

from course.answers import Choice
from course.exercises.registry import Exercise

from ..stored import exercise_named
from .blocks import Block, Figure, Formula, Picture, Printed, Table, cells_of, prose
from .text import Paragraph, Run, paragraphs, plain

PREDICT = "Predict first. "
MOST_ANSWER_BLOCKS = 3
LONGEST_CAPTION = 220
ABOUT_A_FIGURE = re.compile(r"\b(the|this|these|both) (plot|figure|panel)s?\b")
HEADINGS = ("h1", "h2", "h3", "h4")
LISTS = ("ul", "ol")
NOT_FOR_LECTURES = ("Flashcards", "Practice")


@dataclass
class Slide:
    title: Paragraph
    text: list[Paragraph] = field(default_factory=list)
    exhibit: Picture | Table | None = None
    notes: list[Paragraph] = field(default_factory=list)

    @property
    def is_heading(self) -> bool:
        return not (self.text or self.exhibit)


def outline(path: Path) -> list[Slide]:
    return _Lecture(cells_of(path)).slides


def _is(block: Block | None, *names: str) -> bool:
    return isinstance(block, Tag) and block.name in names


def _text(*blocks: Block) -> list[Paragraph]:
    return paragraphs(*(block for block in blocks if isinstance(block, Tag)))


def _lead(before: list[Block]) -> list[Paragraph]:
    """The words that introduce a formula or a table."""
    if before and _is(before[-1], "p", *LISTS):
        return [_text(before[-1])[-1].closing(LONGEST_CAPTION)]
    return []


class _Lecture:
    """One pass through a lesson. Prose joins the notes of the slide that is showing."""

    def __init__(self, cells: list[list[Block]]) -> None:
        (title, *opening), *rest = cells
        self.section = _text(title)[0]
        self.slides = [Slide(self.section)]
        self.prediction = False  # whether a "Predict first" awaits its answer
        self.figure: Figure | None = None  # the last, unless a heading or exercise came after it
        self.shown: Block | None = None  # a table or formula that an exercise has shown already
        cells = [self._open(opening), *rest]
        for cell in cells:
            for index, block in enumerate(cell):
                if _is(block, *HEADINGS) and _text(block)[0].text in NOT_FOR_LECTURES:
                    return
                self._read(block, cell[:index], cell[index + 1 :])

    def _add(self, slide: Slide) -> None:
        last = self.slides[-1]
        if last.is_heading and not last.notes and len(self.slides) > 1:
            self.slides.pop()
        self.slides.append(slide)

    def _open(self, cell: list[Block]) -> list[Block]:
        """Give the lesson's question and aims their slides, and return the rest of the cell."""
        opening = list(takewhile(lambda block: not _is(block, *HEADINGS), cell))
        question = _text(*opening[: 2 if _is(opening[1], "ol") else 1])
        asks = any("?" in paragraph.text for paragraph in question)
        self._add(Slide(plain("The question" if asks else "To begin"), question))
        for block, following in zip(opening, [*opening[1:], None]):
            self.slides[-1].notes += _text(block)
            if following is not None and _is(following, "ul"):
                lead = _text(block)[-1].closing(0)
                self._add(Slide(plain("Aims"), [lead, *_text(following)]))
        return cell[len(opening) :]

    def _read(self, block: Block, before: list[Block], after: list[Block]) -> None:
        if block is self.shown:
            return
        if isinstance(block, Printed):
            self.slides[-1].notes.append(Paragraph([Run(block.text, code=True)]))
        elif isinstance(block, Formula | Table):
            self._add(Slide(self.section, _lead(before), block))
        elif isinstance(block, Figure):
            self.figure = block
            if not self.prediction:
                self._add(Slide(self.section, exhibit=block))
            elif "panel" in self.slides[-1].text[-1].text:
                # A still may give the answer away, so only a question that points at it shows it.
                self.slides[-1].exhibit = block
        elif _is(block, *HEADINGS):
            self.section, self.figure = _text(block)[0], None
            if _is(block, "h1") or _is(block, "h2") or not self.slides[-1].is_heading:
                self._add(Slide(self.section))
        else:
            self._read_prose(block, before, after)

    def _read_prose(self, block: Block, before: list[Block], after: list[Block]) -> None:
        text = _text(block)
        if self.prediction and self.figure:
            self._answer_prediction([block, *after])
        elif text[0].text.startswith(PREDICT):
            self._add(Slide(plain("Predict first"), [text[0].cut(len(PREDICT))]))
            self.prediction, self.figure = True, None
        elif text[0].text.startswith("Exercise "):
            self._ask([block, *after])
        elif self.section.text == "Summary" and _is(block, *LISTS):
            self._add(Slide(self.section, text))
        elif not before and _is(block, "p"):
            self._caption(text[0])
        self.slides[-1].notes += text

    def _caption(self, paragraph: Paragraph) -> None:
        """Put what the lesson says next under a figure or table that has just appeared."""
        slide, opening = self.slides[-1], paragraph.opening(LONGEST_CAPTION)
        is_new = all(run.code for note in slide.notes for run in note.runs)
        if slide.exhibit and is_new and opening.text and not slide.text:
            slide.text = [opening]

    def _answer_prediction(self, blocks: list[Block]) -> None:
        """The answer is what follows the explorer, until the lesson turns to something else."""
        answer: list[Paragraph] = []
        for block, following in zip(blocks[:MOST_ANSWER_BLOCKS], [*blocks[1:], None]):
            if not _is(block, "p", *LISTS) or (answer and isinstance(following, Formula)):
                break
            if _text(block)[0].text.startswith(("Exercise ", PREDICT)):
                break
            answer += _text(block)
        self._add(Slide(plain("What happens"), answer, self.figure))
        self.prediction = False

    def _ask(self, blocks: list[Block]) -> None:
        """An exercise gets a slide if it has options to choose from, or something to look at."""
        stem, *rest = _text(*blocks)
        figure, self.figure = self.figure, None
        exhibit = next((block for block in blocks if isinstance(block, Table | Formula)), None)
        if not (exercise := exercise_named(stem.text)):
            raise ValueError(f"There is no key for '{stem.text[:40]}…'.")
        title = f"Exercise {exercise.label}"
        self.shown = exhibit
        if any(paragraph.marker == "a." for paragraph in rest):
            stem, *rest = _text(*_with_formulas_in_line(blocks))
            shown: Table | Figure | None = exhibit if isinstance(exhibit, Table) else None
            if ABOUT_A_FIGURE.search(stem.text):
                shown = shown or figure
            self._add(Slide(plain(title), [stem.cut(len(title) + 1), *rest], shown))
            self._add(_answer(exercise, rest))
        elif exhibit:
            self._add(Slide(plain(title), [stem.cut(len(title) + 1), *rest], exhibit))
        elif figure:
            self._caption(stem)


def _with_formulas_in_line(blocks: list[Block]) -> Iterator[Block]:
    for block in blocks:
        yield from prose(f"${block.description}$") if isinstance(block, Formula) else [block]


def _answer(exercise: Exercise, options: list[Paragraph]) -> Slide:
    """The right option and why. The notes say what is wrong with each of the others."""
    key = exercise.key()
    if not isinstance(key, Choice):
        raise ValueError(f"Exercise {exercise.label} has options, but its key is not a Choice.")
    (right,) = [option for option in options if option.marker == f"{key.value}."]
    in_bold = replace(right, runs=[replace(run, bold=True) for run in right.runs])
    wrong = "\n\n".join(f"**Not {letter}.** {why}" for why, letter in key.mistakes.items())
    return Slide(
        plain(f"Exercise {exercise.label}: the answer"),
        [in_bold, *_text(*prose(exercise.right))],
        notes=_text(*prose(wrong)),
    )
