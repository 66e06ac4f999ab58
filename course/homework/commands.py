"""The `course homework` commands. Each imports what it needs only when it runs."""

import argparse
import sys
from collections.abc import Callable
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .instructor.report import Tally

MOST_CASES_SHOWN = 15


def add_commands(subparsers: Any) -> None:
    """Add `homework` and its commands to the `course` command."""
    homework = subparsers.add_parser("homework", help="for instructors: set and mark homework")
    commands = homework.add_subparsers(required=True, metavar="COMMAND")

    def command(name: str, run: Callable[..., None], purpose: str) -> argparse.ArgumentParser:
        parser = commands.add_parser(name, help=purpose, description=purpose.capitalize() + ".")
        parser.add_argument("folder", type=Path, metavar="DIR", help="the class folder")
        parser.set_defaults(run=partial(_run, run))
        return parser

    new = command("new", _new, "make a class folder and the notebook to hand out")
    new.add_argument("--homework", type=int, required=True, metavar="N", help="1 to 6")
    new.add_argument("--roster", type=Path, required=True, metavar="FILE")
    new.add_argument("--questions", type=Path, metavar="FILE", help="questions of your own")
    new.add_argument("--class-code", metavar="CODE", help="default: a random one")

    roster = command("roster", _roster, "add the students who joined late")
    roster.add_argument("roster", type=Path, metavar="FILE")
    for parser in (new, roster):
        parser.add_argument("--id-column", metavar="TITLE", help="the ID that students will type")

    solution = command("solution", _solution, "write one student's worked notebook")
    solution.add_argument("student_id", metavar="STUDENT_ID")
    solution.add_argument("out", type=Path, metavar="OUT.ipynb")

    mark = command("mark", _mark, "mark submissions, and write feedback and the class report")
    mark.add_argument("submissions", type=Path, metavar="SUBMISSIONS", help="a folder or LMS zip")
    mark.add_argument("--rerun", action="store_true", help="also run the notebooks, confined")
    limits = mark.add_argument_group("with --rerun")
    limits.add_argument("--unconfined", action="store_true", help="run them with all your rights")
    limits.add_argument("--seconds", type=float, metavar="N", help="for a notebook (default 120)")
    limits.add_argument("--megabytes", type=int, metavar="N", help="for a notebook (default 2048)")
    limits.add_argument("--jobs", type=int, metavar="N", help="notebooks at a time")

    settle = command("settle", _settle, "decide about files on the review list")
    settle.add_argument("numbers", type=int, nargs="+", metavar="FILE", help="its number")
    settle.add_argument("--student", metavar="ID", help="it is this student's")
    decision = settle.add_mutually_exclusive_group()
    decision.add_argument("--accept", action="store_true", help="mark it as it stands")
    decision.add_argument("--accept-rerun", action="store_true", help="mark what the rerun gave")
    decision.add_argument("--score", type=float, metavar="POINTS", help="give it this total")
    decision.add_argument("--ignore", action="store_true", help="set it aside")
    decision.add_argument("--reopen", action="store_true", help="undo your decisions about it")

    review = command("review", _review, "open the page for marking plots and written answers")
    review.add_argument("--port", type=int)
    review.add_argument("--no-browser", action="store_true", help="only print the page's address")

    export = command("export", _export, "write the grades, and bring the feedback up to date")
    export.add_argument("out", type=Path, metavar="OUT.csv")
    lms = export.add_mutually_exclusive_group()
    lms.add_argument("--canvas", type=Path, metavar="FILE", help="your gradebook export")
    lms.add_argument("--moodle", type=Path, metavar="FILE", help="your grading worksheet")
    export.add_argument("--column", metavar="TITLE", help="the column of that file to fill in")


def _run(command: Callable[[argparse.Namespace], None], args: argparse.Namespace) -> int:
    if find_spec("nbgrader") is None:
        raise ValueError(
            "The homework commands need the instructor extra. Use `uv run --extra instructor "
            'course homework ...`, or `pip install "nbgrader<0.10"`.'
        )
    try:
        command(args)
    except KeyboardInterrupt:
        print("\nStopped. Nothing is lost: give the same command to finish.", file=sys.stderr)
        return 130
    return 0


def _new(args: argparse.Namespace) -> None:
    from .instructor.classroom import create
    from .instructor.roster import read_roster

    students, which_id = read_roster(args.roster, args.id_column)
    room = create(args.folder, args.homework, students, args.class_code, args.questions)
    print(f"Homework {room.homework}, {room.out_of:g} points, for a class of {len(students)}.")
    print(f"Hand out {room.handout}\n{which_id}")


def _roster(args: argparse.Namespace) -> None:
    from .instructor.classroom import opened
    from .instructor.roster import read_roster

    with opened(args.folder) as room:
        added = room.enrol(read_roster(args.roster, args.id_column)[0])
        room.save()
    print(f"Added {added}, which makes a class of {len(room.roster.students)}.")


def _solution(args: argparse.Namespace) -> None:
    from .instructor.classroom import Classroom
    from .instructor.solution import write_solution

    write_solution(Classroom.open(args.folder), args.student_id, args.out)
    print(f"Wrote {args.out}")


def _mark(args: argparse.Namespace) -> None:
    from .instructor.classroom import opened
    from .instructor.gradebook import open_book
    from .instructor.intake import take_in
    from .instructor.marking import note_out_of_date, rerun_files
    from .instructor.report import publish

    given = {name: getattr(args, name) for name in ("seconds", "megabytes", "jobs")}
    limits = {name: value for name, value in given.items() if value is not None}
    if (limits or args.unconfined) and not args.rerun:
        raise ValueError("--unconfined, --seconds, --megabytes and --jobs go with --rerun.")
    with opened(args.folder) as room, open_book(room) as book:
        print(f"New files: {take_in(room, args.submissions)}.", flush=True)
        note_out_of_date(room)
        if args.rerun:
            rerun_files(room, confined=not args.unconfined, **limits)
        _summarise(args.folder, publish(room, book), cases=True)


def _settle(args: argparse.Namespace) -> None:
    from .instructor.classroom import opened
    from .instructor.gradebook import open_book
    from .instructor.report import publish
    from .instructor.review_list import settle

    names = ["student", "accept", "accept_rerun", "score", "ignore", "reopen"]
    decision = {name: getattr(args, name) for name in names}
    if args.score is None and not any(decision.values()):
        raise ValueError("Give a decision: --student, --accept, --score, --ignore or --reopen.")
    with opened(args.folder) as room, open_book(room) as book:
        for number in args.numbers:
            print(settle(room, book, number, **decision))
        _summarise(args.folder, publish(room, book), cases=True)


def _review(args: argparse.Namespace) -> None:
    from .instructor.classroom import Classroom
    from .instructor.formgrader import serve

    tally = _publish(args.folder)
    if not tally.statuses["marked"] + tally.statuses["needs_marking"]:
        raise ValueError("There is nothing to mark by hand yet. Run `course homework mark` first.")
    serve(Classroom.open(args.folder), args.port, browser=not args.no_browser)
    _summarise(args.folder, _publish(args.folder))


def _publish(folder: Path) -> "Tally":
    from .instructor.classroom import opened
    from .instructor.gradebook import open_book
    from .instructor.report import publish

    with opened(folder) as room, open_book(room) as book:
        return publish(room, book)


def _export(args: argparse.Namespace) -> None:
    from .instructor.classroom import opened, write
    from .instructor.export import fill_grades, plain_grades
    from .instructor.gradebook import open_book
    from .instructor.report import publish
    from .instructor.results import standings

    template = args.canvas or args.moodle
    if args.column and not template:
        raise ValueError("--column goes with --canvas or --moodle.")
    if args.out.suffix.lower() != ".csv":
        raise ValueError(f"The grades are a CSV file, so {args.out} should end in .csv.")
    if template and args.out.exists() and args.out.samefile(template):
        raise ValueError(f"That would overwrite {template}. Give the new file another name.")
    if not template and args.out.exists() and b"auto_score" not in args.out.read_bytes()[:100]:
        raise ValueError(
            f"That would overwrite {args.out}, which this command did not write. To fill in a "
            "file from Canvas or Moodle, give a new name and add --canvas FILE or --moodle FILE."
        )
    with opened(args.folder) as room, open_book(room) as book:
        tally, everyone = publish(room, book), standings(room, book)
        if template:
            lms = "canvas" if args.canvas else "moodle"
            content, notes = fill_grades(room, everyone, lms, template, args.column)
        else:
            content, notes = plain_grades(room, everyone), []
    write(args.out, content)
    print(f"Wrote {args.out}", *notes, sep="\n")
    _summarise(args.folder, tally)


def _summarise(folder: Path, tally: "Tally", cases: bool = False) -> None:
    statuses = ["marked", "needs_marking", "needs_review", "missing"]
    print(", ".join(f"{tally.statuses[status]} {status}" for status in statuses) + ".")
    for case in tally.cases[: MOST_CASES_SHOWN * cases]:
        text = f"{case.file.label}{case.student_id and ', '}{case.student_id}: {case.reason}"
        print("  " + "".join(c if c.isprintable() else " " for c in text))
        if case.kind == "file":
            print(f"      {case.remedy.replace('DIR', str(folder))}")
    if cases and len(tally.cases) > MOST_CASES_SHOWN:
        print(f"  ... and {len(tally.cases) - MOST_CASES_SHOWN} more.")
    if tally.cases:
        print(f"Review list: {folder / 'review.csv'} ({tally.describe_cases()})")
    print(f"Class report: {folder / 'report.html'}\nFeedback pages: {folder / 'feedback'}")
    if tally.statuses["needs_marking"]:
        print(f"To mark plots and written answers: course homework review {folder}")
