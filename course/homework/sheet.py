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
from course.questions import plan as planning
from course.questions.forms import FORMS, read_letter
from course.questions.plans import stock_plan
from course.questions.problems import deal, personal_prompt
from course.questions.tasks import Task, fill
from helpers.errors import RegressionError, suggestion

from .records import CLOCK, PREFIX
from .sources import syntax_digest, text_digest

Entry = dict[str, Any] | None


class Sheet:
    """One student's homework, as `hw` in the notebook. It keeps words and samples, and no keys."""

    def __init__(
        self,
        homework: int,
        class_code: str,
        student_id: str,
        extra: Mapping[str, str] | None = None,
        *,
        questions: Mapping[str, str] | None = None,
        data: str = "",
    ) -> None:
        if not isinstance(student_id, str) or is_blank(student_id):
            raise RegressionError(
                'Type your student ID between the quotes, as in STUDENT_ID = "0012345", '
                "and run this cell again."
            )
        plan = _plan(homework, extra or {}, questions, data)
        dealt = deal(plan, class_code, student_id)
        self._samples = dealt.samples
        self._stories = {
            name: fill(cleandoc(plan.study(name).story), dealt.samples[name].choices)
            for name in plan.samples
        }
        self._forms = {entry.id: entry.form for entry in plan.tasks}
        self._about = {entry.id: entry.sample for entry in plan.tasks}
        self._prompts = {question: item.markdown() for question, item in dealt.items.items()}
        self._option_counts = {q: len(item.options) for q, item in dealt.items.items()}
        for entry in plan.tasks:
            if entry.name and isinstance(task := entry.source, Task):
                sample, ids = dealt.samples[entry.sample], plan.ids_in(entry.sample)
                words = personal_prompt(task.id, task.prompt, task.options, sample, ids)
                self._prompts[entry.id] = words
                self._option_counts[entry.id] = len(task.options)
        self._owner: dict[str, Any] = {
            "student": student_id.strip(),
            "homework": homework,
            "class": class_code,
            "problem": dealt.digest,
        }
        # Running the first cell again must not forget what this kernel has recorded.
        self._entries, self._plots = _recorded.setdefault(dealt.digest, ({}, {}))

    def __repr__(self) -> str:
        return f"<Homework {self._owner['homework']} for {self._owner['student']}>"

    @property
    def data(self) -> pd.DataFrame:
        """A fresh copy of your sample, or of the first if you have several."""
        return next(iter(self._samples.values())).data.copy()

    def sample(self, name: str) -> pd.DataFrame:
        """Describe one of your samples, and give a fresh copy of it."""
        if name not in self._stories:
            raise RegressionError(f"There is no sample {name!r}. {suggestion(name, self._stories)}")
        self._say(self._stories[name])
        return self._samples[name].data.copy()

    def introduce(self) -> None:
        """Say whose homework this is, and describe the sample."""
        self._record(
            {},
            f"<p>{self._whose}. "
            "If that is not exactly your ID, correct it now: it decides your data.</p>",
        )
        if self._stories:
            self._say(next(iter(self._stories.values())))

    def ask(self, question: str, prompt: str = "", options: Sequence[str] = ()) -> None:
        """Show your version of a question. An instructor's own brings its words with it."""
        self._form(question)
        if question in self._prompts:
            self._say(self._prompts[question])
        else:
            self._option_counts[question] = len(options)
            sample = self._samples[self._about[question]]
            self._say(personal_prompt(question, prompt, options, sample, {}))

    def answer(self, question: str, answer: Any) -> None:
        """Record an answer in this cell's output, and say whether it has the right form."""
        entry, png = self._read(question, answer)
        if entry or question not in self._entries:
            self._entries[question] = entry
            self._plots[question] = png
        words = _describe(entry)
        if self._forms[question] == "proportion" and (entry or {}).get("value", [0])[0] > 1:
            words += ". That is above 1, and this asks for a proportion."
        if entry is None and self._entries[question]:
            words += " An answer that another cell shows as recorded still counts."
        self._record({question: entry}, f"<p><b>{question}.</b> {words}</p>", png, _running_cell())

    def summary(self) -> None:
        """List what will be handed in, and record it again in case an output has been cleared."""
        rows = "".join(
            f'<tr><th>{question}</th><td style="text-align: left">'
            + (_describe(self._entries[question]) if question in self._entries else _NOT_RUN)
            + "</td></tr>"
            for question in self._forms
        )
        done = {q: entry for q, entry in self._entries.items() if entry and "fault" not in entry}
        self._record(
            {question: entry for question, entry in done.items() if "value" in entry},
            f"<p>{self._whose}: "
            f"{len(done)} of {len(self._forms)} answers recorded.</p><table>{rows}</table>"
            "<p>Now save the notebook, and hand in the .ipynb file.</p>",
        )
        for question, entry in done.items():
            if png := self._plots[question]:
                self._record({question: entry}, f"<p><b>{question}.</b> Your plot:</p>", png)

    @property
    def _whose(self) -> str:
        return f"Homework {self._owner['homework']} for <b>{escape(self._owner['student'])}</b>"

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
            if question in self._prompts and self._forms[question] in ("name", "names"):
                self._check_columns(value, self._about[question])
        except Exception as error:
            # An answer can be any object at all, and none of them may stop the notebook.
            why = str(error) if isinstance(error, FormError) else f"This asks for {wanted}."
            return {"fault": f"{why} You gave {_short.repr(answer)}."}, None
        return ({"plot": True}, value) if isinstance(value, bytes) else ({"value": value}, None)

    def _check_columns(self, names: list[str], sample: str) -> None:
        columns = list(self._samples[sample].data)
        for name in names:
            if name not in columns:
                raise FormError(f"No column is called '{name}'. {suggestion(name, columns)}")

    def _record(
        self, answers: dict[str, Entry], html: str, png: bytes | None = None, cell: str = ""
    ) -> None:
        record = self._owner | {"answers": answers, "cell": cell and text_digest(cell)}
        if cell:
            record["syntax"] = syntax_digest(cell)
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


_recorded: dict[str, tuple[dict[str, Entry], dict[str, bytes | None]]] = {}
_short = reprlib.Repr()
_short.maxstring = _short.maxother = 120
_NOT_RUN = "<b>Not run</b> since the kernel started. Run its cell."


def _plan(
    number: int, extra: Mapping[str, str], questions: Mapping[str, str] | None, packed: str
) -> planning.Plan:
    """As much of the plan as a hand-out tells. Of the instructor's questions, that is the form."""
    if questions is None:
        entries = list(stock_plan(number).tasks)
    else:
        entries = [planning.from_bank(question, name) for question, name in questions.items()]
    for question, form in extra.items():
        outline = Task(id=question, title="", lesson=0, prompt="", form=form)
        entries.append(planning.Entry(question, outline.points, outline))
    entries.sort(key=lambda entry: int(entry.id[1:]))
    data = None
    if packed:
        from course.questions.own_data import OwnData

        data = OwnData.unpack(packed)
    tasks = planning.with_samples(entries, has_data=bool(data))
    return planning.Plan(number=number, title="", tasks=tasks, data=data)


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
