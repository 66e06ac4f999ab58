"""The `course homework` commands. Each imports what it needs only when it runs."""

import argparse
import getpass
import io
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .classroom import Classroom
    from .report import Tally

MOST_CASES_SHOWN = 15


def add_commands(subparsers: Any) -> None:
    """Add `homework` and its commands to the `course` command."""
    homework = subparsers.add_parser("homework", help="for instructors: set and mark homework")
    commands = homework.add_subparsers(required=True, metavar="COMMAND")

    def command(
        name: str, run: Callable[..., None], purpose: str, folder: str = "the class folder"
    ) -> argparse.ArgumentParser:
        description = purpose[0].upper() + purpose[1:] + "."
        parser = commands.add_parser(name, help=purpose, description=description)
        if folder:
            parser.add_argument("folder", type=Path, metavar="DIR", help=folder)
        parser.set_defaults(run=partial(_run, run))
        return parser

    _add_setting(command)
    _add_marking(command)
    _add_returning(command)


def _add_setting(command: Callable[..., argparse.ArgumentParser]) -> None:
    plan = command("plan", _plan, "print a stock plan to edit", folder="")
    which = plan.add_mutually_exclusive_group(required=True)
    which.add_argument("number", type=int, nargs="?", metavar="N", help="a stock homework")
    which.add_argument("--list", action="store_true", help="print the questions of the bank")

    new = command("new", _new, "make a class folder and the notebook to hand out")
    which = new.add_mutually_exclusive_group(required=True)
    which.add_argument("--homework", type=int, metavar="N", help="a stock homework")
    which.add_argument("--plan", type=Path, metavar="FILE", help="a plan of your own")
    new.add_argument("--roster", type=Path, required=True, metavar="FILE")
    new.add_argument("--questions", type=Path, metavar="FILE", help="your own, with --homework")
    new.add_argument("--class-code", metavar="CODE", help="default: a random one")

    roster = command("roster", _roster, "add late joiners, sections and Moodle's lateness")
    roster.add_argument("roster", type=Path, metavar="FILE")
    for parser in (new, roster):
        parser.add_argument("--id-column", metavar="TITLE", help="the ID that students will type")

    solution = command("solution", _solution, "write one student's worked notebook")
    solution.add_argument("student_id", metavar="STUDENT_ID")
    solution.add_argument("out", type=Path, metavar="OUT.ipynb")


def _add_marking(command: Callable[..., argparse.ArgumentParser]) -> None:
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

    review = command("review", _review, "open the marking page", "the class folder, or a share")
    review.add_argument("--marker", metavar="NAME", help="default: the share's, or your login")
    review.add_argument("--student", metavar="ID", help="show only this student, for a regrade")
    review.add_argument("--port", type=int)
    review.add_argument("--no-browser", action="store_true", help="only print the page's address")

    share = command("share", _share, "write a file with an assistant's share of the marking")
    share.add_argument("out", type=Path, metavar="OUT.share")
    share.add_argument("--questions", nargs="+", metavar="Q", help="default: all")
    share.add_argument("--section", nargs="+", metavar="NAME", help="default: all")
    share.add_argument("--part", metavar="K/N", help="one of N equal parts of those students")
    share.add_argument("--marker", metavar="NAME", help="default: the file's name")

    merge = command("merge", _merge, "take in the marks of shares that have come back")
    merge.add_argument("shares", type=Path, nargs="+", metavar="FILE.share")

    adjust = command("adjust", _adjust, "give a student a lasting penalty or bonus")
    adjust.add_argument("student_id", metavar="STUDENT_ID")
    adjust.add_argument("points", type=float, metavar="POINTS", help="such as -2; 0 removes it")
    adjust.add_argument("--reason", required=True, metavar="TEXT", help="shown in the feedback")

    void = command("void", _void, "take a question out of everyone's total")
    void.add_argument("question", metavar="QUESTION", help="such as q4")
    void.add_argument("--reason", default="", metavar="TEXT", help="shown in the feedback")
    void.add_argument("--undo", action="store_true", help="let it count again")


def _add_returning(command: Callable[..., argparse.ArgumentParser]) -> None:
    export = command("export", _export, "write the grades, and bring the feedback up to date")
    export.add_argument("out", type=Path, metavar="OUT.csv")
    lms = export.add_mutually_exclusive_group()
    lms.add_argument("--canvas", type=Path, metavar="FILE", help="your gradebook export")
    lms.add_argument("--moodle", type=Path, metavar="FILE", help="your grading worksheet")
    export.add_argument("--column", metavar="TITLE", help="the column of that file to fill in")

    feedback = command("feedback", _feedback, "write everyone's feedback as one zip to upload")
    feedback.add_argument("out", type=Path, metavar="OUT.zip")
    lms = feedback.add_mutually_exclusive_group()
    for name in ("canvas", "moodle"):
        purpose = f"as {name.title()} takes it back"
        lms.add_argument(f"--{name}", dest="lms", action="store_const", const=name, help=purpose)
    feedback.add_argument("--changed", action="store_true", help="only what is new since last time")
    feedback.add_argument("--link", metavar="URL", help="a lesson's address, with {lesson} in it")

    term = command("term", _term, "join class folders into a gradebook and a page", folder="")
    term.add_argument("folders", type=Path, nargs="+", metavar="DIR", help="the class folders")
    term.add_argument("--out", type=Path, default=Path("term"), help="a folder (default: term)")


def _run(command: Callable[[argparse.Namespace], None], args: argparse.Namespace) -> int:
    try:
        command(args)
    except KeyboardInterrupt:
        print("\nStopped. Nothing is lost: give the same command to finish.", file=sys.stderr)
        return 130
    return 0


def _plan(args: argparse.Namespace) -> None:
    from course.questions.bank import listing
    from course.questions.plans import stock_text

    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # a plan must be UTF-8, also on Windows
    print((listing() if args.list else stock_text(args.number)).rstrip())


def _new(args: argparse.Namespace) -> None:
    from course.questions.plans import read_plan, stock_plan

    from .classroom import create
    from .roster import read_roster

    if args.plan and args.questions:
        raise ValueError('--questions goes with --homework. In a plan, write python = "FILE".')
    students, which_id = read_roster(args.roster, args.id_column)
    plan = read_plan(args.plan) if args.plan else stock_plan(args.homework, args.questions)
    handout = create(args.folder, plan, students, args.class_code)
    print(f"Homework {plan.number}, {plan.out_of:g} points, for a class of {len(students)}.")
    print(f"Hand out {handout}\n{which_id}")


def _roster(args: argparse.Namespace) -> None:
    from .classroom import opened
    from .report import publish
    from .roster import read_roster

    with opened(args.folder) as room:
        before = len(room.roster.students)
        room.roster = room.roster.joined_by(read_roster(args.roster, args.id_column)[0])
        room.save()
        size = len(room.roster.students)
        print(f"Added {size - before}, which makes a class of {size}.")
        if room.files:
            _summarise(room, publish(room))


def _solution(args: argparse.Namespace) -> None:
    from .classroom import opened
    from .worked import write_solution

    with opened(args.folder) as room:
        write_solution(room, args.student_id, args.out)
    print(f"Wrote {args.out}")


def _mark(args: argparse.Namespace) -> None:
    from .auto_marks import mark_afresh, rerun_files
    from .classroom import opened
    from .intake import take_in
    from .report import publish

    given = {name: getattr(args, name) for name in ("seconds", "megabytes", "jobs")}
    limits = {name: value for name, value in given.items() if value is not None}
    if (limits or args.unconfined) and not args.rerun:
        raise ValueError("--unconfined, --seconds, --megabytes and --jobs go with --rerun.")
    with opened(args.folder) as room:
        print(f"New files: {take_in(room, args.submissions)}.", flush=True)
        mark_afresh(room)
        if args.rerun:
            rerun_files(room, confined=not args.unconfined, **limits)
        _summarise(room, publish(room), cases=True)


def _settle(args: argparse.Namespace) -> None:
    from .classroom import opened
    from .decisions import settle
    from .report import publish

    names = ["student", "accept", "accept_rerun", "score", "ignore", "reopen"]
    decision = {name: getattr(args, name) for name in names}
    if args.score is None and not any(decision.values()):
        raise ValueError("Give a decision: --student, --accept, --score, --ignore or --reopen.")
    with opened(args.folder) as room:
        for number in args.numbers:
            print(settle(room, number, **decision))
        _summarise(room, publish(room), cases=True)


def _review(args: argparse.Namespace) -> None:
    from .classroom import STORE, opened
    from .report import publish

    if args.folder.is_file():
        _serve(args.folder, args.student, args)
        print(f"\nYour marks are in {args.folder}. Send that file back.")
        return
    with opened(args.folder) as room:
        publish(room)
        student = args.student and room.roster.require(args.student).id
    _serve(args.folder / STORE, student, args)
    with opened(args.folder) as room:
        _summarise(room, publish(room))


def _serve(path: Path, student: str | None, args: argparse.Namespace) -> None:
    from .page.desk import Desk
    from .page.server import serve
    from .store import open_store

    with open_store(path) as store:
        marker = args.marker or store.setting("marker") or getpass.getuser()
        desk = Desk(store, marker, student)
        if not any(question["total"] for question in desk.overview()["questions"]):
            raise ValueError(
                f"There is nothing to mark by hand{f' for {student}' if student else ''} yet. "
                "Run `course homework mark` first, and settle the review list."
            )
        serve(desk, path.parent, args.port, browser=not args.no_browser)


def _share(args: argparse.Namespace) -> None:
    from .auto_marks import catch_up
    from .classroom import opened
    from .shares import write_share

    marker = args.marker or args.out.stem
    with opened(args.folder) as room:
        catch_up(room)
        print(write_share(room, args.out, marker, args.questions, args.section, args.part))


def _merge(args: argparse.Namespace) -> None:
    from .auto_marks import catch_up
    from .classroom import opened
    from .report import publish
    from .shares import merge

    with opened(args.folder) as room:
        catch_up(room)
        for path in args.shares:
            print(merge(room, path))
        _summarise(room, publish(room), cases=True)


def _adjust(args: argparse.Namespace) -> None:
    from .classroom import opened
    from .decisions import adjust
    from .report import publish

    with opened(args.folder) as room:
        print(adjust(room, args.student_id, args.points, args.reason))
        _summarise(room, publish(room))


def _void(args: argparse.Namespace) -> None:
    from .classroom import opened
    from .decisions import void
    from .report import publish

    with opened(args.folder) as room:
        print(void(room, args.question, args.reason, args.undo))
        _summarise(room, publish(room))


def _export(args: argparse.Namespace) -> None:
    from .auto_marks import catch_up
    from .classroom import opened
    from .export import check_destination, export_plain, export_to_lms
    from .report import publish

    template = args.canvas or args.moodle
    if args.column and not template:
        raise ValueError("--column goes with --canvas or --moodle.")
    check_destination(args.out, template)
    with opened(args.folder) as room:
        catch_up(room)
        notes = []
        if template:
            lms = "canvas" if args.canvas else "moodle"
            notes = export_to_lms(room, args.out, lms, template, args.column)
        else:
            export_plain(room, args.out)
        print(f"Wrote {args.out}", *notes, sep="\n")
        _summarise(room, publish(room))


def _feedback(args: argparse.Namespace) -> None:
    from .auto_marks import catch_up
    from .classroom import opened
    from .feedback import set_lesson_link
    from .feedback_zip import write_zip
    from .report import publish

    with opened(args.folder) as room:
        catch_up(room)
        if args.link:
            set_lesson_link(room, args.link)
        print(*write_zip(room, args.out, args.lms, args.changed), sep="\n")
        _summarise(room, publish(room))


def _term(args: argparse.Namespace) -> None:
    from .term import write_term

    print(write_term(args.folders, args.out))


def _summarise(room: "Classroom", tally: "Tally", cases: bool = False) -> None:
    folder = room.folder
    statuses = ["marked", "needs_marking", "needs_review", "missing"]
    print(", ".join(f"{tally.statuses[status]} {status}" for status in statuses) + ".")
    if late := sum(bool(grade.late) for grade in tally.special):
        print(f"Late: {late}. The report names them.")
    if tally.regraded:
        print(f"Changed since they went out: {', '.join(tally.regraded)}.")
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
