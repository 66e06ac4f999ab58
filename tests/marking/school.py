"""A class folder driven through the `course` command, as an instructor would."""

import contextlib
import copy
import csv
import io
import json
import os
import zipfile
from functools import cache

from bs4 import BeautifulSoup
from homework.fabricate import submission

from course.cli import main
from course.marking.page.desk import Desk
from course.marking.store import open_store
from course.questions.plans import stock_plan
from course.questions.problems import problem

CODE = "spring"
AUTO = [f"q{number}" for number in range(1, 9)]
PLOT, WRITTEN = "q9", "q10"


def course(*words, status=0):
    """What `course homework ...` prints."""
    printed = io.StringIO()
    with contextlib.redirect_stdout(printed), contextlib.redirect_stderr(printed):
        assert main(["homework", *map(str, words)]) == status, printed.getvalue()
    return printed.getvalue()


def work(student_id, homework=1, code=CODE, **answers):
    """A saved notebook that is right wherever `answers` says nothing."""
    if answers:
        return submission(homework, code, student_id, answers)
    return copy.deepcopy(_all_right(homework, code, student_id))


@cache
def _all_right(homework, code, student_id):
    return submission(homework, code, student_id)


def keys(student_id):
    return {q.id: q.key.value for q in problem(stock_plan(1), CODE, student_id).questions if q.key}


def answer_cell(notebook, question):
    return next(cell for cell in notebook.cells if f'hw.answer("{question}"' in cell.source)


def cleared(notebook):
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.update(outputs=[], execution_count=None)
    return notebook


def as_bytes(content):
    return content if isinstance(content, bytes) else json.dumps(content).encode()


def zipped(files, day=1):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            item = zipfile.ZipInfo(name, (2030, 1, day, 0, 0, 0))
            archive.writestr(item, as_bytes(content), zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def read_csv(path):
    return list(csv.DictReader(io.StringIO(path.read_text("utf-8-sig"))))


def give(store, student_id, question, mark, comment="", marker="you"):
    """Give a mark as the page does, in a class's store or a share."""
    with open_store(store) as opened:
        desk = Desk(opened, marker, student_id)
        shown = desk.answer(question, "", "stay", names=False)
        return desk.save(entry(shown, mark, comment))


def entry(shown, mark, comment=""):
    """What the page sends about the answer that it shows."""
    about = {part: shown[part] for part in ("handle", "answer", "seen")}
    typed = {"mark": str(mark), "comment": comment, "ticks": []}
    return about | typed | {"question": shown["question"]["id"]}


class School:
    """A homework, set to a list of IDs or to the text of a roster."""

    def __init__(self, root, roster, *options, homework=1):
        self.root, self.folder, self.inbox = root, root / "class", root / "inbox"
        self.roster, self.store = root / "roster.csv", self.folder / "marks.db"
        root.mkdir(parents=True, exist_ok=True)
        text = roster if isinstance(roster, str) else "\n".join(["student_id", *roster])
        self.roster.write_bytes(text.encode())
        options = ["--roster", self.roster, "--class-code", CODE, *options]
        stock = [] if "--plan" in options else ["--homework", homework]
        self.run("new", *stock, *options)

    def run(self, command, *words, status=0):
        return course(command, self.folder, *words, status=status)

    def put(self, files):
        """Add files to the inbox, each an hour newer than the one before."""
        for hour, (name, content) in enumerate(files.items()):
            path = self.inbox / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(as_bytes(content))
            os.utime(path, (1.7e9 + 3600 * hour,) * 2)

    def mark(self, files, *options):
        self.put(files)
        return self.run("mark", self.inbox, *options)

    def mark_zip(self, files, name="submissions.zip", day=1):
        (self.root / name).write_bytes(zipped(files, day))
        return self.run("mark", self.root / name)

    def grades(self):
        self.run("export", self.root / "grades.csv")
        return {row["student_id"]: row for row in read_csv(self.root / "grades.csv")}

    def cases(self, kind="file"):
        """The review list, by file name."""
        rows = read_csv(self.folder / "review.csv")
        return {row["file_name"]: row for row in rows if row["kind"] == kind}

    def settle(self, name, *decision, status=0):
        return self.run("settle", self.cases()[name]["file"], *decision, status=status)

    def by_hand(self, student_id, **marks):
        for question, points in marks.items():
            give(self.store, student_id, question, points)

    def feedback(self, *options, status=0):
        """The files in the zip of feedback, and what the command printed."""
        path = self.root / "feedback.zip"
        printed = self.run("feedback", path, *options, status=status)
        if status:
            return {}, printed
        with zipfile.ZipFile(path) as archive:
            return {name: archive.read(name).decode() for name in archive.namelist()}, printed

    def page(self, name):
        return BeautifulSoup((self.folder / name).read_text("utf-8"), "html.parser")


def is_blank(row):
    return not any(row[column] for column in ["auto_score", "score", *AUTO, PLOT, WRITTEN])
