"""`course cards export`, checked by Anki's own importer, a CSV reader and a browser."""

import csv
import dataclasses
import re
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

from course.cards import anki as package
from course.cards import revisions
from course.cards.deck import load_deck
from course.cards.markup import MATHS, displayed, to_html
from course.cli import main

CARDS = load_deck()


def export(path):
    assert main(["cards", "export", str(path)]) == 0
    return path


@pytest.mark.slow
def test_anki_imports_the_deck_and_a_second_import_updates_it(tmp_path, monkeypatch):
    anki = pytest.importorskip("anki.collection")
    monkeypatch.setattr(revisions, "LEDGER", Path(shutil.copy(revisions.LEDGER, tmp_path)))
    revisions.stamp()
    collection = anki.Collection(str(tmp_path / "collection.anki2"))

    def import_deck():
        path = str(export(tmp_path / "deck.apkg"))
        collection.import_anki_package(anki.ImportAnkiPackageRequest(package_path=path))
        assert collection.note_count() == collection.card_count() == len(CARDS)

    def card_asking(words):
        [found] = collection.find_cards(f'"Question:*{words}*"')
        return collection.get_card(found)

    import_deck()
    assert len(collection.find_notes("tag:regression::lesson-04")) == sum(
        card.lesson == 4 for card in CARDS
    )
    assert r"\[e = y - \hat y\]" in card_asking("What is a residual?").answer()
    [picture] = re.findall(r'src="(.*?)"', card_asking("Is it the right model?").question())
    assert Path(collection.media.dir(), picture).read_bytes().startswith(b"\x89PNG")
    media = collection.media.check()
    assert not media.missing and not media.unused

    studied = card_asking(CARDS[0].question)
    collection.sched.set_due_date([studied.id], "9")
    studied.load()
    own = card_asking("What is a residual?").note()
    own["Answer"], own.tags = "My own words.", ["mine"]
    collection.update_note(own)
    edited = (dataclasses.replace(CARDS[0], question="Reworded?"), *CARDS[1:])
    monkeypatch.setattr(package, "load_deck", lambda: edited)
    later = time.time() + 60  # Anki takes a note only if it is newer, by the second
    monkeypatch.setattr(time, "time", lambda: later)
    import_deck()
    assert (card_asking("Reworded?").id, card_asking("Reworded?").due) == (studied.id, studied.due)
    own.load()
    assert (own["Answer"], own.tags) == ("My own words.", ["mine"])
    collection.close()


def test_every_card_is_dated():
    assert not revisions.undated(), "Run `course cards stamp`."


def test_the_csv_holds_every_card_and_no_cell_is_a_spreadsheet_formula(tmp_path):
    with export(tmp_path / "deck.CSV").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert [(row["id"], row["answer"]) for row in rows] == [(c.id, c.answer) for c in CARDS]
    assert sum("Picture: " in row["question"] for row in rows) == sum(
        bool(c.picture) for c in CARDS
    )
    assert not any(cell.startswith(tuple("=+-@")) for row in rows for cell in row.values())


@pytest.fixture(scope="module")
def sheet(tmp_path_factory):
    return export(tmp_path_factory.mktemp("sheet") / "sheet.html")


def test_the_sheet_has_every_formula_and_needs_nothing_from_outside(sheet):
    page = sheet.read_text(encoding="utf-8")
    formulas, cards = page.split('<section id="cards">')
    assert formulas.count('class="display"') == sum(len(displayed(card.answer)) for card in CARDS)
    pieces = sum(len(MATHS.findall(f"{card.question} {card.answer}")) for card in CARDS)
    assert cards.count("data:image/svg+xml") == pieces and cards.count("<article") == len(CARDS)
    assert not re.search(r'\$|<script|<link|src="(?!data:)', page)


@pytest.mark.browser
def test_the_sheet_draws_offline(sheet, page):
    page.context.set_offline(True)
    page.goto(sheet.as_uri())
    assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)")
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_markdown_leaves_the_mathematics_alone():
    html = to_html(r"*a* $x^* y^* z_1 w_2$ `b < c`", lambda latex, display: f"[{latex}]")
    assert html == "<p><em>a</em> [x^* y^* z_1 w_2] <code>b &lt; c</code></p>"


@pytest.mark.parametrize("name, words", [("deck.pdf", ".apkg"), ("absent/deck.csv", "no folder")])
def test_a_bad_name_is_refused_in_a_line(tmp_path, capsys, name, words):
    assert main(["cards", "export", str(tmp_path / name)]) == 1
    assert words in capsys.readouterr().err and not list(tmp_path.iterdir())


def test_the_command_loads_nothing_heavy_until_it_runs():
    code = "import sys, course.cards.commands; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"numpy", "ipywidgets", "fsrs", "genanki"} & set(loaded)
