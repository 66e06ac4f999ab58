"""The commands that write the course in other forms. Each imports what it needs when it runs."""

import argparse
import secrets
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from string import ascii_uppercase
from typing import TYPE_CHECKING, Any

from course.lessons import lesson_paths

if TYPE_CHECKING:
    from course.questions.kind import Kind

MOST_MINUTES = 600
MOST_QUIZ_VERSIONS = 200
LONGEST_TEXT = 100


def add_commands(subparsers: Any) -> None:
    _add_exam(subparsers)
    _add_quiz(subparsers)
    _add_rubric(subparsers)
    _add_slides(subparsers)
    _add_site(subparsers)


def _add_exam(subparsers: Any) -> None:
    exam = _command(subparsers, "exam", _exam, "write exam papers to print, each with a key")
    exam.add_argument("folder", type=Path, metavar="DIR", help="the folder to write them in")
    _add_drawing_options(exam, versions=4, most_versions=len(ascii_uppercase))
    exam.add_argument(
        "--minutes",
        type=_whole(5, MOST_MINUTES),
        help="the time allowed (default: 60, or as much as the lessons fill)",
    )
    exam.add_argument(
        "--title", type=_line, default="Linear regression", help="the heading of every paper"
    )


def _add_quiz(subparsers: Any) -> None:
    quiz = _command(subparsers, "quiz", _quiz, "write questions to import into Moodle or Canvas")
    quiz.add_argument("file", type=Path, metavar="FILE", help=".xml for Moodle, .zip for Canvas")
    _add_drawing_options(quiz, versions=20, most_versions=MOST_QUIZ_VERSIONS)
    quiz.add_argument(
        "--title",
        type=_line,
        default="Regression",
        help="the quiz's name in Canvas, or the top category in Moodle",
    )


def _add_rubric(subparsers: Any) -> None:
    rubric = _command(subparsers, "rubric", _rubric, "write the rubric for lesson 14's project")
    rubric.add_argument("file", type=Path, metavar="FILE", help="ending in .html")


def _add_slides(subparsers: Any) -> None:
    slides = _command(subparsers, "slides", _slides, "write a lesson's lecture slides")
    last = max(lesson_paths())
    slides.add_argument("lesson", type=_whole(0, last), metavar="LESSON", help=f"0 to {last}")
    slides.add_argument("file", type=Path, metavar="FILE", help="ending in .pptx")


def _add_site(subparsers: Any) -> None:
    site = _command(subparsers, "site", _site, "write the course as a web site")
    site.add_argument("folder", type=Path, metavar="DIR", help="a new or empty folder")


def _command(
    subparsers: Any, name: str, run: Callable[[argparse.Namespace], None], purpose: str
) -> argparse.ArgumentParser:
    parser = subparsers.add_parser(
        name, help=f"for instructors: {purpose}", description=f"{purpose[0].upper()}{purpose[1:]}."
    )
    parser.add_argument("--overwrite", action="store_true", help="replace what it wrote before")
    parser.set_defaults(run=run)
    return parser


def _add_drawing_options(
    parser: argparse.ArgumentParser, versions: int, most_versions: int
) -> None:
    parser.add_argument("--lessons", help="such as 3, 1-6 or 1,4,7-9 (default: all)")
    parser.add_argument(
        "--versions",
        type=_whole(1, most_versions),
        default=versions,
        help="how many draws of each question (default: %(default)s)",
    )
    parser.add_argument(
        "--without",
        action="append",
        default=[],
        metavar="KIND",
        help="leave out a kind of question; may be repeated",
    )
    # Students have the same program, so a fixed default would give them the answers.
    parser.add_argument(
        "--seed",
        type=_line,
        default=secrets.token_hex(6),
        help="the seed of an earlier run, to draw the same again (default: a new one)",
    )


def _whole(least: int, most: int) -> Callable[[str], int]:
    def number(text: str) -> int:
        if not (text.isdecimal() and least <= int(text) <= most):
            raise argparse.ArgumentTypeError(
                f"give a whole number from {least} to {most}, not {text!r}"
            )
        return int(text)

    return number


def _line(text: str) -> str:
    line = " ".join(text.split())
    if not (0 < len(line) <= LONGEST_TEXT and line.isprintable()):
        raise argparse.ArgumentTypeError(f"give 1 to {LONGEST_TEXT} printable characters")
    return line


def _kinds(args: argparse.Namespace) -> list["Kind"]:
    from course.questions import bank
    from course.questions.choosing import chosen_kinds

    kinds = chosen_kinds(args.lessons)
    unwanted = [bank.find(name) for name in args.without]
    if wanted := [kind for kind in kinds if kind not in unwanted]:
        return wanted
    raise ValueError("--without leaves no questions in those lessons.")


def _check_free(path: Path, overwrite: bool) -> None:
    if path.is_dir():
        raise ValueError(f"'{path}' is a folder. Give the name of a file.")
    if not path.parent.is_dir():
        raise ValueError(f"There is no folder '{path.parent}' to write in.")
    if path.exists() and not overwrite:
        raise ValueError(f"'{path}' already exists. Choose another name, or add --overwrite.")


def _exam(args: argparse.Namespace) -> None:
    from course.questions.choosing import in_words

    from .exam import set_exam
    from .papers import earlier_files, write_papers

    if args.folder.exists() and not args.folder.is_dir():
        raise ValueError(f"'{args.folder}' is a file. Give the name of a folder.")
    for path in earlier_files(args.folder):
        _check_free(path, args.overwrite)
    kinds = _kinds(args)
    exam = set_exam(kinds, args.minutes, args.versions, args.seed, args.title)
    write_papers(exam, args.folder)
    print(
        f"Wrote a paper and a key for each version ({', '.join(exam.versions)}) to {args.folder}.\n"
        f"Questions: {len(exam.kinds)}. Marks: {exam.marks}. Minutes: {exam.minutes}."
    )
    if missing := {kind.lesson for kind in kinds} - {kind.lesson for kind in exam.kinds}:
        print(f"There was no time for a question on {in_words(missing)}.")
    print(f"To draw the same again, add --seed {args.seed}. Keep that from your students.")


def _quiz(args: argparse.Namespace) -> None:
    from course.marking.disk import write

    from .quiz import draw_groups, system_for

    system = system_for(args.file)
    _check_free(args.file, args.overwrite)
    kinds = _kinds(args)
    groups = draw_groups(kinds, args.versions, args.seed, system)
    write(args.file, system.package(groups, args.title))
    count = sum(len(group.questions) for group in groups)
    print(f"Wrote {args.file} for {system.name}. Kinds: {len(groups)}. Questions: {count:,}.")
    written = {group.name for group in groups}
    if left_out := [kind.name for kind in kinds if kind.name not in written]:
        print(f"Left out, as {system.name} cannot mark numbers so small: {', '.join(left_out)}.")
    print(f"To draw the same again, add --seed {args.seed}. Keep that from your students.")


def _rubric(args: argparse.Namespace) -> None:
    from course.marking.disk import write

    from .rubric import rubric_page

    if args.file.suffix.lower() != ".html":
        raise ValueError(f"The rubric is a page to print, so end '{args.file.name}' in .html.")
    _check_free(args.file, args.overwrite)
    write(args.file, rubric_page())
    print(f"Wrote the rubric to {args.file}.")


def _check_installed(*modules: str) -> None:
    if missing := [module for module in modules if not find_spec(module)]:
        raise ValueError(
            f"This needs the publish extra, and {missing[0]} is not installed. In the course's "
            'folder, begin with `uv run --extra publish`, or run `pip install ".[publish]"`.'
        )


def _slides(args: argparse.Namespace) -> None:
    if args.file.suffix.lower() != ".pptx":
        raise ValueError(f"The slides are a PowerPoint file, so end '{args.file.name}' in .pptx.")
    _check_free(args.file, args.overwrite)
    _check_installed("pptx", "ziamath", "resvg_py")

    from course.marking.disk import write

    from .slides.deck import powerpoint
    from .slides.outline import outline

    write(args.file, powerpoint(outline(lesson_paths()[args.lesson])))
    print(f"Wrote lesson {args.lesson} to {args.file}. Its prose is in the speaker's notes.")


def _site(args: argparse.Namespace) -> None:
    folder = args.folder
    if folder.exists() and not folder.is_dir():
        raise ValueError(f"'{folder}' is a file. Give the name of a folder.")
    if not folder.parent.is_dir():
        raise ValueError(f"There is no folder '{folder.parent}' to write in.")
    _check_installed("myst_nb", "furo", "ziamath")

    from .site.building import build, is_site

    if is_site(folder):
        _check_free(folder / "index.html", args.overwrite)
    elif any(folder.glob("[!.]*")):
        raise ValueError(f"'{folder}' holds other files. Give a new or empty folder.")
    build(folder)
    print(f"Wrote the site. Open {folder / 'index.html'}, or put the folder on any web server.")
