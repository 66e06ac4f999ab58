"""The `course` command. Each subcommand imports what it needs only when it runs."""

import argparse
import sys
from pathlib import Path

from . import __version__
from .cards import commands as cards
from .lessons import NOTEBOOKS
from .marking import commands as homework
from .publish import commands as publish
from .workspace import become_hub_server, copy_notebooks, open_lab, update_notebooks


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
    parser.add_argument("--version", action="version", version=f"course {__version__}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    start = commands.add_parser(
        "start",
        help="copy the lessons to your own folder and open JupyterLab",
        epilog="Other options, such as --no-browser, go to JupyterLab.",
    )
    start.add_argument("folder", type=Path, nargs="?", default=Path("my-course"), metavar="DIR")
    start.add_argument("--port", type=int, help="default: the first free one from 8888")
    start.add_argument("--hub", action="store_true", help="for JupyterHub: be one user's server")
    start.set_defaults(run=_start)

    copy = commands.add_parser("copy", help="copy the lessons to a folder, keeping your work")
    copy.add_argument("folder", type=Path, metavar="DIR")
    copy.set_defaults(run=_copy)

    update = commands.add_parser("update", help="move your answers to the lessons' new editions")
    update.add_argument(
        "path", type=Path, nargs="?", default=Path("my-course"), help="a folder, or one lesson"
    )
    update.set_defaults(run=_update)

    cards.add_commands(commands)
    homework.add_commands(commands)
    publish.add_commands(commands)

    refresh = commands.add_parser("refresh", help="for authors: rerun lessons, storing outputs")
    refresh.add_argument("notebooks", type=Path, nargs="*", help="default: all of them")
    refresh.set_defaults(run=_refresh)
    return parser


def _copy(args: argparse.Namespace) -> None:
    print(copy_notebooks(args.folder), flush=True)


def _update(args: argparse.Namespace) -> None:
    kept = update_notebooks(args.path)
    for lesson, old in kept.items():
        print(f"{lesson} is the new edition, with your work. Your old file is {old.name}.")
    print("Run all the cells to check your answers again." if kept else "Your copy is up to date.")


def _start(args: argparse.Namespace) -> int:
    _copy(args)
    port = [f"--port={args.port}"] if args.port else []
    serve = become_hub_server if args.hub else open_lab
    return serve(args.folder, port + args.lab_options)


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
