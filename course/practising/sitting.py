"""The practice widget: pose a problem, judge two tries, show the working, offer another."""

import secrets
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from html import escape
from typing import Any

import ipywidgets as widgets

from course.answers import Judgement
from course.display import widget_view
from course.journal import data_folder
from course.questions.draw import Draw
from course.questions.forms import LETTERS
from course.questions.kind import Item, Kind

from . import pages
from .history import Attempt, read_attempts, record
from .mastery import Mastery

TRIES = 2
LONGEST_ANSWER = 100
GIVE_UP, REPEAT = "?", "r"


@dataclass(frozen=True)
class Problem:
    """A draw that is ready to show, with its picture painted."""

    kind: Kind
    item: Item
    text: str

    @classmethod
    def fresh(cls, kind: Kind) -> "Problem":
        item = kind.pose("practice", secrets.token_hex())
        return cls(kind, item, item.markdown())


class Practice:
    """A sitting with some kinds of problem."""

    def __init__(self, kinds: Sequence[Kind]) -> None:
        self.kinds = kinds
        self._folder = data_folder()
        self._unsaved: list[Attempt] = []
        self._why_unsaved = ""
        self._count = 0

        self.status, self.keys, self.notice = (widgets.HTML() for _ in range(3))
        self.reply, self.question, self.working, self.progress = (
            widgets.Output() for _ in range(4)
        )
        # A one-line box reports Enter apart from its text, which may arrive later. Here Enter
        # is a line break in the text, so an answer is never judged before all of it has come.
        self.box = widgets.Textarea(
            description="Answer",
            rows=1,
            style={"description_width": "initial"},
            layout={"width": "15em"},
        )
        self.box.observe(self._typed, names="value")
        self.check = self._button("Check", lambda: self._enter(self.box.value))
        self.show = self._button("Show working", lambda: self._enter(GIVE_UP))
        self.another = self._button("Another like it", lambda: self._enter(REPEAT))
        self.next = self._button("Next problem", lambda: self._enter(""))
        self.check.button_style = self.next.button_style = "primary"

        controls = widgets.Box(
            [self.box, self.check, self.show, self.another, self.next],
            layout={"flex_flow": "row wrap"},
        )
        frame = {"border": "1px solid #8888", "padding": "0.6em 1em", "max_width": "56em"}
        # The box stands above the problem and never moves. Below it, the page would follow the
        # cursor, and leave the start of the next problem out of sight.
        parts = [self.notice, self.status, controls, self.keys]
        parts += [self.reply, self.question, self.working]
        self.widget = widgets.VBox([widgets.VBox(parts, layout=frame), self.progress])
        self._take_stock()
        self._pose(Problem.fresh(self._next_kind()))

    def _button(self, label: str, action: Callable[[], None]) -> widgets.Button:
        def press(button: widgets.Button) -> None:
            # The second click of a double-click can arrive after the first has disabled it.
            if not button.disabled:
                action()
            # After a click, a digit would otherwise turn the cell into a heading.
            if hasattr(self.box, "focus"):  # ipywidgets 8
                self.box.focus()

        button = widgets.Button(description=label, layout={"width": "auto"})
        button.on_click(press)
        return button

    def _typed(self, change: dict[str, Any]) -> None:
        finished, enter, _ = change["new"].rpartition("\n")
        if enter:
            # The box may not have been emptied yet, so only its last line is new.
            self._enter(finished.strip().rpartition("\n")[2])

    def _enter(self, text: str) -> None:
        text = text.strip()
        self.box.value = ""
        if not self.is_finished:
            self._answer(text)
        elif text.lower() == REPEAT:
            self._pose(self._like_it)
        elif not text:
            self._pose(self._coming)

    def _answer(self, text: str) -> None:
        if text == GIVE_UP:
            self._note(right=False)
            self._finish("The working is below.")
            return
        judgement = self._judge(text)
        if judgement.outcome == "form":
            _write(self.reply, f"> **That does not count as a try.** {judgement.message}")
        elif judgement.outcome == "right":
            self._note(right=True)
            self._finish("**Right.**")
        elif judgement.outcome != "blank":
            self._note(right=False)
            self._miss(text, judgement)

    def _judge(self, text: str) -> Judgement:
        item = self.problem.item
        if len(text) > LONGEST_ANSWER:
            return Judgement("form", f"An answer may have {LONGEST_ANSWER} characters at most.")
        judgement = item.key.judge(text)
        if item.options and judgement.outcome == "form":
            return Judgement("form", f"{_what_to_type(item)}.")
        return judgement

    def _miss(self, text: str, judgement: Judgement) -> None:
        self._misses.add(text.lower())
        why = judgement.message or "That matches none of the usual slips, so check each step."
        said = f"You answered `{text.replace('`', '')}`. {why}"
        if len(self._misses) < TRIES:
            _write(self.reply, f"> **Not yet.** {said} Try once more.")
        else:
            self._finish(f"**Not this time.** {said}")

    def _note(self, right: bool) -> None:
        """Record how the problem went, if this is its first answer."""
        if self._misses:
            return
        attempt = Attempt(self.problem.kind.name, right, datetime.now(UTC))
        try:
            record(attempt, self._folder)
        except OSError as problem:
            self._unsaved.append(attempt)
            self._why_unsaved = str(problem)
        self._take_stock()

    def _take_stock(self) -> None:
        # Read afresh each time, since another notebook may have added attempts.
        attempts, problems = read_attempts(self._folder)
        self.mastery = Mastery(self.kinds, attempts + self._unsaved, datetime.now(UTC))
        _write(self.progress, pages.progress(self.mastery))
        warnings = [
            f"Part of your history could not be read. In {path}, {problem}. That file is kept as "
            "it is, any sound lines in it still count, and new answers go beside it."
            for path, problem in problems.items()
        ]
        if self._unsaved:
            warnings.append(
                f"{len(self._unsaved)} of your answers could not be saved, and will count only in "
                f"this sitting: {self._why_unsaved}."
            )
        style = "line-height:1.4;border-left:4px solid #E69F00;padding-left:0.6em"
        self.notice.value = "".join(
            f'<p role="alert" style="{style}">{escape(warning)}</p>' for warning in warnings
        )

    def _next_kind(self) -> Kind:
        return self.mastery.next_kind(Draw(secrets.token_hex()))

    def _pose(self, problem: Problem) -> None:
        self.problem = problem
        self._misses: set[str] = set()
        self._count += 1
        again = " · a kind that you missed last time" * self.mastery.is_missed(problem.kind)
        self.status.value = f"<b>Problem {self._count}</b> · lesson {problem.kind.lesson}{again}"
        _write(self.question, problem.text)
        _write(self.reply, "")
        _write(self.working, "")
        keys = (
            f"{_what_to_type(problem.item)}, and press Enter. <b>{GIVE_UP}</b> shows the working."
        )
        self._offer(keys, is_finished=False)

    def _finish(self, verdict: str) -> None:
        kind, item = self.problem.kind, self.problem.item
        _write(self.reply, f"> {verdict}")
        _write(self.working, f"---\n\n{pages.working(item)}\n\n{pages.source(kind)}")
        keys = (
            f"Press Enter for the next problem, or <b>{REPEAT}</b> and Enter for another like it."
        )
        self._offer(keys, is_finished=True)
        # A picture takes a while to paint, so that is done while the student reads the working.
        self._coming = Problem.fresh(self._next_kind())
        self._like_it = Problem.fresh(kind)

    def _offer(self, keys: str, is_finished: bool) -> None:
        self.is_finished = is_finished
        self.keys.value = f'<div role="status" style="line-height:1.6;opacity:0.8">{keys}</div>'
        self.check.disabled = self.show.disabled = is_finished
        self.another.disabled = self.next.disabled = not is_finished

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        # The still form is stored in the notebook, so it must owe nothing to history or chance.
        return {
            "text/plain": "<Practice problems>",
            "text/markdown": pages.sample(self.kinds),
            **widget_view(self.widget),
        }


def _what_to_type(item: Item) -> str:
    if item.options:
        return f"Type a letter from a to {LETTERS[len(item.options) - 1]}"
    return "Type a number, to at least three significant digits if it is not whole"


def _write(output: widgets.Output, markdown: str) -> None:
    shown = {"output_type": "display_data", "data": {"text/markdown": markdown}, "metadata": {}}
    output.outputs = (shown,) if markdown else ()
