"""The `course cards` command."""

import argparse
from pathlib import Path
from typing import Any


def add_commands(subparsers: Any) -> None:
    cards = subparsers.add_parser("cards", help="take the flashcards with you")
    actions = cards.add_subparsers(required=True, metavar="ACTION")
    export = actions.add_parser("export", help="write an Anki package, a CSV or a sheet to print")
    export.add_argument("file", type=Path, metavar="FILE", help="ending in .apkg, .csv or .html")
    export.set_defaults(run=_export)
    stamp = actions.add_parser("stamp", help="for authors: date the cards that have changed")
    stamp.set_defaults(run=_stamp)


def _export(args: argparse.Namespace) -> None:
    from .deck import load_deck
    from .export import export

    export(args.file)
    print(f"Wrote {len(load_deck())} cards to {args.file}.")


def _stamp(_args: argparse.Namespace) -> None:
    from .revisions import stamp

    print(f"Dated {stamp()} new or changed cards.")
