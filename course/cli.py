"""The `course` command. Each subcommand imports what it needs only when it runs."""

import argparse
import sys
from pathlib import Path

from .cards import commands as cards
from .lessons import NOTEBOOKS
from .marking import commands as homework
from .publish import commands as publish
from .workspace import copy_notebooks, open_lab


def main(argv: list[str] | None = None) -> int:
    """Run a subcommand, and return the exit status."""
    parser = _parser()
    args, unknown = parser.parse_known_args(argv)
    args.lab_options = unknown
    if args.lab_options and args.run is not _start:
        parser.error(f"unrecognized arguments: {' '.join(args.lab_options)}")
    try:
        return args.run(args) or 0
    except (OSError, ValueError) as problem:
        print(f"course: {problem}", file=sys.stderr)
        return 1


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="course", description="A course in linear regression.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    start = commands.add_parser(
        "start",
        help="copy the lessons to your own folder and open JupyterLab",
        epilog="Other options, such as --no-browser, go to JupyterLab.",
    )
    start.add_argument("folder", type=Path, nargs="?", default=Path("my-course"), metavar="DIR")
    start.add_argument("--port", type=int, help="default: the first free one from 8888")
    start.set_defaults(run=_start)

    copy = commands.add_parser("copy", help="copy the lessons to a folder, overwriting nothing")
    copy.add_argument("folder", type=Path, metavar="DIR")
    copy.set_defaults(run=_copy)

    cards.add_commands(commands)
    homework.add_commands(commands)
    publish.add_commands(commands)

    refresh = commands.add_parser("refresh", help="for authors: rerun lessons, storing outputs")
    refresh.add_argument("notebooks", type=Path, nargs="*", help="default: all of them")
    refresh.set_defaults(run=_refresh)
    return parser


def _copy(args: argparse.Namespace) -> None:
    copied = copy_notebooks(args.folder)
    print(f"Copied {len(copied)} notebooks to {args.folder}. Any already there were left alone.")


def _start(args: argparse.Namespace) -> int:
    _copy(args)
    port = [f"--port={args.port}"] if args.port else []
    return open_lab(args.folder, port + args.lab_options)


def _refresh(args: argparse.Namespace) -> int:
    import nbformat

    from .authoring.audit import audit
    from .authoring.refresh import refresh

    status = 0
    for path in args.notebooks or sorted(NOTEBOOKS.glob("*.ipynb")):
        print(f"{path.name}: {'updated' if refresh(path) else 'unchanged'}", flush=True)
        for problem in audit(nbformat.read(path, as_version=4)):
            print(f"  {problem}")
            status = 1
    return status
