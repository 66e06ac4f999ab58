"""The student's side of a homework: it asks, records, and never says what is right."""

import base64
import json
import reprlib
import time
from collections.abc import Mapping, Sequence
from html import escape
from inspect import cleandoc
from typing import Any

import pandas as pd
from IPython import get_ipython
from IPython.display import display

from course.answers import FormError, is_blank
from helpers.errors import RegressionError, suggestion

from .forms import FORMS, read_letter
from .problems import draw_variant, homework_set, personal_prompt
from .records import CLOCK, PREFIX, source_digest
from .tasks import fill

Entry = dict[str, Any] | None


class Sheet:
    """One student's homework, as `hw` in the notebook."""

    def __init__(
        self, homework: int, class_code: str, student_id: str, extra: Mapping[str, str]
    ) -> None:
        if not isinstance(student_id, str) or is_blank(student_id):
            raise RegressionError(
                'Type your student ID between the quotes, as in STUDENT_ID = "0012345", '
                "and run this cell again."
            )
        self._set = homework_set(homework)
        self._variant = draw_variant(homework, class_code, student_id)
        self._tasks = {task.id: task for task in self._set.tasks}
        self._forms = {task.id: task.form for task in self._set.tasks} | dict(extra)
        self._option_counts = {task.id: len(task.options) for task in self._set.tasks}
        self._owner: dict[str, Any] = {
            "student": student_id.strip(),
            "homework": homework,
            "class": class_code,
            "problem": self._variant.digest,
        }
        # Running the first cell again must not forget what this kernel has recorded.
        self._entries = _recorded.setdefault(self._variant.digest, {})

    def __repr__(self) -> str:
        return f"<Homework {self._set.number} for {self._owner['student']}>"

    @property
    def data(self) -> pd.DataFrame:
        """A fresh copy of your sample."""
        return self._variant.data.copy()

    def introduce(self) -> None:
        """Say whose homework this is, and describe the sample."""
        self._record(
            {},
            f"<p>Homework {self._set.number} for <b>{escape(self._owner['student'])}</b>. "
            "If that is not exactly your ID, correct it now: it decides your data.</p>",
        )
        self._say(fill(cleandoc(self._set.story), self._variant.choices))

    def ask(self, question: str, prompt: str = "", options: Sequence[str] = ()) -> None:
        """Show your version of a question. An instructor's own brings its words with it."""
        self._form(question)
        if task := self._tasks.get(question):
            prompt, options = task.prompt, task.options
        self._option_counts[question] = len(options)
        self._say(personal_prompt(question, prompt, options, self._variant))

    def answer(self, question: str, answer: Any) -> None:
        """Record an answer in this cell's output, and say whether it has the right form."""
        entry, png = self._read(question, answer)
        if entry or question not in self._entries:
            self._entries[question] = entry
        words = _describe(entry)
        if self._forms[question] == "proportion" and (entry or {}).get("value", [0])[0] > 1:
            words += ". That is above 1, and this asks for a proportion."
        if entry is None and self._entries[question]:
            words += " An answer that another cell shows as recorded still counts."
        self._record({question: entry}, f"<p><b>{question}.</b> {words}</p>", png, _running_cell())

    def summary(self) -> None:
        """List what will be handed in."""
        rows = "".join(
            f'<tr><th>{question}</th><td style="text-align: left">'
            + (_describe(self._entries[question]) if question in self._entries else _NOT_RUN)
            + "</td></tr>"
            for question in self._forms
        )
        done = {q: entry for q, entry in self._entries.items() if entry and "fault" not in entry}
        self._record(
            {question: entry for question, entry in done.items() if "value" in entry},
            f"<p>Homework {self._set.number} for <b>{escape(self._owner['student'])}</b>: "
            f"{len(done)} of {len(self._forms)} answers recorded.</p><table>{rows}</table>"
            "<p>Now save the notebook, and hand in the .ipynb file.</p>",
        )

    def _form(self, question: str) -> str:
        if not isinstance(question, str) or question not in self._forms:
            raise RegressionError(
                f"There is no question {question!r}. They are {', '.join(map(repr, self._forms))}."
            )
        return self._forms[question]

    def _read(self, question: str, answer: Any) -> tuple[Entry, bytes | None]:
        wanted, read = FORMS[self._form(question)]
        if is_blank(answer):
            return None, None
        count = self._option_counts.get(question)
        try:
            value = read_letter(answer, count) if count else read(answer)
            if question in self._tasks and self._forms[question] in ("name", "names"):
                self._check_columns(value)
        except Exception as error:
            # An answer can be any object at all, and none of them may stop the notebook.
            why = str(error) if isinstance(error, FormError) else f"This asks for {wanted}."
            return {"fault": f"{why} You gave {_short.repr(answer)}."}, None
        return ({"plot": True}, value) if isinstance(value, bytes) else ({"value": value}, None)

    def _check_columns(self, names: list[str]) -> None:
        columns = list(self._variant.data)
        for name in names:
            if name not in columns:
                raise FormError(f"No column is called '{name}'. {suggestion(name, columns)}")

    def _record(
        self, answers: dict[str, Entry], html: str, png: bytes | None = None, cell: str = ""
    ) -> None:
        record = self._owner | {"answers": answers, "cell": cell and source_digest(cell)}
        bundle = {"text/plain": PREFIX + json.dumps(record)}
        if png:
            self._show({"text/html": html, "text/plain": "Plot recorded."}, {})
            bundle["image/png"] = base64.b64encode(png).decode()
        else:
            bundle["text/html"] = html
        self._show(bundle, {CLOCK: time.time()})

    def _say(self, markdown: str) -> None:
        self._show({"text/markdown": markdown, "text/plain": markdown}, {})

    def _show(self, bundle: dict[str, str], metadata: dict[str, float]) -> None:
        display(bundle, metadata=metadata, raw=True)


_recorded: dict[str, dict[str, Entry]] = {}
_short = reprlib.Repr()
_short.maxstring = _short.maxother = 120
_NOT_RUN = "<b>Not run</b> since the kernel started. Run its cell."


def _running_cell() -> str:
    request = getattr(get_ipython(), "parent_header", None) or {}
    return request.get("content", {}).get("code", "")


def _describe(entry: Entry) -> str:
    if entry is None:
        return "Not answered yet."
    if "fault" in entry:
        return f"<b>Not in the right form.</b> {escape(entry['fault'].replace('`', ''))}"
    if "plot" in entry:
        return "Recorded: your plot."
    value = entry["value"]
    if isinstance(value, str):
        # Outside <pre>, Jupyter would set whatever lies between two dollar signs as mathematics.
        text = f'<pre style="white-space: pre-wrap; word-break: normal">{escape(value)}</pre>'
        return f"Recorded, {len(value.split())} words:{text}"
    shown = [part if isinstance(part, str) else f"{part:z.6g}" for part in value]
    return f"Recorded: <code>{escape(', '.join(shown))}</code>"
