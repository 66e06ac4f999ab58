"""The deck covers the course, and each card leads to the section that teaches it."""

import re
import tomllib

import nbformat
import numpy as np
import pytest
import statsmodels.api as sm
from matplotlib.figure import Figure

from course.answers.mistakes import CLASSIC
from course.cards.deck import FACTS, by_lesson, load_deck
from course.cards.markup import displayed
from course.cards.pictures import DRAWINGS, SEED
from course.lessons import NOTEBOOKS, lesson_paths

CARDS = load_deck()


def test_cards_are_many_distinct_and_in_order():
    assert len(CARDS) >= 100
    assert len({card.id for card in CARDS}) == len({card.question for card in CARDS}) == len(CARDS)
    assert all(re.fullmatch(r"[a-z0-9-]+", card.id) and card.answer for card in CARDS)
    assert [card.lesson for card in CARDS] == sorted(card.lesson for card in CARDS)
    assert set(by_lesson()) == set(lesson_paths()) - {0, 14}


def test_every_fact_has_a_card():
    facts = set(map(int, tomllib.loads(FACTS.read_text(encoding="utf-8"))["facts"]))
    assert {card.fact for card in CARDS if card.fact} == facts == set(range(1, 44))


def test_every_classic_mistake_has_a_card_once_it_is_taught():
    cards = [card for card in CARDS if card.mistake]
    assert {card.mistake for card in cards} == set(CLASSIC)
    assert all(card.lesson >= CLASSIC[card.mistake].lesson for card in cards)
    assert all(card.front.startswith("**What is wrong here?**") for card in cards)


def test_every_displayed_formula_has_a_name_for_the_sheet():
    assert [card.id for card in CARDS if bool(displayed(card.answer)) != bool(card.formula)] == []


@pytest.mark.parametrize("lesson", by_lesson(), ids="lesson{:02d}".format)
def test_links_lead_to_one_heading_of_the_lesson(lesson):
    cards = by_lesson()[lesson]
    cells = nbformat.read(NOTEBOOKS / cards[0].link.partition("#")[0], as_version=4).cells
    text = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    anchors = [heading.replace(" ", "-") for heading in re.findall(r"(?m)^##+ (.*)", text)]
    assert [card.id for card in cards if anchors.count(card.link.partition("#")[2]) != 1] == []


def test_every_picture_is_used_and_described():
    assert {card.picture for card in CARDS if card.picture} == set(DRAWINGS)
    assert all(draw.__doc__ for draw in DRAWINGS.values())


def plotted(name):
    ax = Figure().add_subplot()
    DRAWINGS[name](ax, np.random.default_rng(SEED))
    return [line.get_xydata().T for line in ax.lines]


def test_pictures_show_what_their_cards_say():
    x, y = plotted("curve_with_line")[0]
    assert np.corrcoef(x, y)[0, 1] ** 2 > 0.9
    x, y = plotted("two_outliers")[0]
    a, b = sm.OLS(y, sm.add_constant(x)).fit().get_influence().cooks_distance[0][-2:]
    assert b > 10 * a
    (_, r_squared), (_, adjusted) = plotted("noise_columns")
    assert (np.diff(r_squared) >= 0).all() and set(np.sign(np.diff(adjusted))) == {-1, 1}
