"""Every kind of question, over hundreds of seeds. A new kind is tested here without being named."""

import itertools
import json
import re
import tomllib
from collections import Counter
from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from latex import Reader
from matplotlib.figure import Figure
from matplotlib.mathtext import MathTextParser
from questions import pin

from course.answers import Mistake
from course.answers.rounding import significant_digits
from course.cards.deck import FACTS
from course.questions import bank
from course.questions.kind import tolerance

pytestmark = pytest.mark.slow

SEEDS = 200
MOST_TRIES = 25  # draws for each one that is kept, on average
MATHS = re.compile(r"\$\$?([^$]+)\$\$?")
FIGURE = re.compile(r"\d+(?:\.\d+)?")


@pytest.fixture(scope="module", params=bank.kinds(), ids=lambda k: f"lesson{k.lesson:02}-{k.name}")
def kind(request):
    return request.param


@pytest.fixture(scope="module")
def items(kind):
    tries = itertools.count()

    def counted(dice):
        assert next(tries) < MOST_TRIES * SEEDS, "Too many draws are thrown away."
        return kind.write(dice)

    return [replace(kind, write=counted).pose(seed) for seed in range(SEEDS)]


def texts(item):
    return [item.markdown(picture=False), item.working, *(str(s.diagnosis) for s in item.slips)]


def test_it_says_where_it_belongs(kind):
    assert kind.write.__module__.endswith(f"lesson{kind.lesson:02}")
    assert [each.name for each in bank.kinds()].count(kind.name) == 1
    assert set(map(str, kind.facts)) <= set(tomllib.loads(FACTS.read_text("utf-8"))["facts"])
    assert 1 <= kind.minutes <= 10
    assert kind.facts or kind.lesson > 12


def test_it_is_well_posed(kind, items):
    for item in items:
        assert item.form == kind.form
        assert item.question and item.working and len(item.slips) >= 2
        assert item.key.judge(item.answer).outcome == "right"
        for text in texts(item):
            assert text.count("$") % 2 == 0, text
            assert not re.search(
                r"\b(nan|inf|None)\b|np\.|\de[-+]\d|[-+] [-+]\d|[\a\b\f\t\r]", text
            )
            words = MATHS.sub("", re.sub("`[^`]*`", "", text))
            assert not re.search(r"[\\{}]|\b[Aa] [aeio]", words), words
            assert not any("|" in latex for latex in MATHS.findall(text)), r"Write \lvert, \rvert."
            for rows in re.findall(r"(?:^\|.*\n?)+", text, re.M):
                assert len({row.count("|") for row in rows.splitlines()}) == 1, rows


def test_its_figures_are_realistic(items):
    for item in items:
        for figure in FIGURE.findall(item.markdown(picture=False) + item.working):
            assert len(figure.replace(".", "").strip("0")) <= 9, f"{figure} was not rounded."
        if item.form == "number":
            assert 0.001 <= abs(item.key.value) < 1e7, item.markdown(picture=False)


def test_every_slip_can_be_told_from_the_answer_and_from_the_others(kind, items):
    for item in items:
        for slip in item.slips:
            assert item.key.judge(slip.shown).mistake == slip.diagnosis, (item.setting, slip)
        if item.form == "number" and not item.key.is_count:
            rounded = float(f"{item.key.value:.3g}")
            # 0.170 arrives as 0.17, and the key may then ask for more digits.
            fair = {"right"} if significant_digits(rounded) == 3 else {"right", "form"}
            assert item.key.judge(rounded).outcome in fair, (item.setting, rounded)
            assert abs(rounded - item.key.value) <= tolerance(item.key.value)
    named = {s.diagnosis for item in items for s in item.slips if isinstance(s.diagnosis, Mistake)}
    assert all(mistake.lesson <= kind.lesson for mistake in named)


def test_it_varies_and_cannot_be_guessed(kind, items):
    assert len({item.markdown(picture=False) for item in items}) > 0.6 * SEEDS
    assert max(Counter(item.answer for item in items).values()) < 0.6 * SEEDS
    if kind.form == "letter":
        rights = [item.options["abcdefgh".index(item.key.value)] for item in items]
        assert max(Counter(rights).values()) < 0.7 * SEEDS, "One option is nearly always right."
        assert all(len(item.slips) == len(item.options) - 1 for item in items), "Repeated reasons."
        for extreme in (max, min):
            lengths = ([len(option) for option in item.options] for item in items)
            stands_out = [
                len(right) == extreme(sizes) and sizes.count(len(right)) == 1
                for right, sizes in zip(rights, lengths)
            ]
            assert np.mean(stands_out) < 0.6, f"The right option has the {extreme.__name__} length."


@cache
def value_of(latex):
    """The value of a piece of plain arithmetic, or None if it holds anything else."""
    try:
        return float(Reader(re.sub(r"\\ln\b", r"\\log", latex), {"e": np.e}).whole())
    except (SyntaxError, TypeError, ValueError):
        return None


def sums_in(working):
    """Each piece of arithmetic in a working, with the side of the equation that follows it."""
    for latex in MATHS.findall(working):
        for statement in latex.split(r"\qquad"):
            sides = [side.strip() for side in re.split(r"=|\\approx", statement)]
            for left, right in itertools.pairwise(sides):
                if FIGURE.search(left) and None not in (value_of(left), value_of(right)):
                    yield left, right


def test_the_working_is_true_and_starts_from_the_printed_figures(kind, items):
    for item in items:
        printed = item.markdown(picture=False)
        in_words = MATHS.sub("", item.working)  # such as a table of steps, or a value from a plot
        stated = " ".join(re.findall(r"= *(-?\d+) *\$", item.working))
        known = {float(f) for f in FIGURE.findall(f"{printed} {in_words} {stated}")}
        known |= {0, 1, 2, 3, 4, 100}
        results = []
        for left, right in sums_in(item.working):
            unknown = {float(figure) for figure in FIGURE.findall(left)} - known
            assert not unknown, f"{unknown} came from nowhere.\n{printed}\n{item.working}"
            places = len(right.partition(".")[2]) if FIGURE.fullmatch(right.lstrip("-")) else 9
            room = 0.5001 * 10.0**-places + 0.001 * abs(value_of(right))
            assert abs(value_of(left) - value_of(right)) <= room, f"{left} is not {right}"
            known |= {float(figure) for figure in FIGURE.findall(right)}
            results.append(value_of(right))
        if kind.form == "number":
            assert any(result == pytest.approx(item.key.value, rel=6e-4) for result in results), (
                f"No sum in the working gives {item.answer}.\n{item.working}"
            )


def test_the_t_values_that_it_uses_are_in_its_table(items):
    for item in items:
        used = re.findall(r"t\(0\.\d+, *(?:\\ )?(\d+)\) *=", item.working)
        assert {int(df) for df in used} <= set(item.t_rows)


def test_its_mathematics_and_its_picture_can_be_drawn(kind, items):
    for latex in [*MATHS.findall(" ".join(texts(items[0]))), *(f.latex for f in kind.formulas)]:
        if r"\begin" not in latex:  # which matplotlib does not know
            simpler = re.sub(r"\\[lr]vert", "|", " ".join(latex.split()))
            simpler = re.sub(r"([_^])(\\text\{[^}]*\})", r"\1{\2}", simpler)
            assert MathTextParser("path").parse(f"${simpler}$").width > 0
    pictures = [item.picture for item in items if item.picture]
    for picture in pictures:
        assert len(picture.alt) > 40 and not re.search(r"[\[\]$\n*]", picture.alt)
    for picture in pictures[:2]:
        figure = Figure()
        picture.paint(figure)
        assert all(ax.has_data() for ax in figure.axes)
        assert any(ax.get_xlabel() for ax in figure.axes) or figure.get_supxlabel()
    assert not pictures or pictures[0].png().startswith(b"\x89PNG")


def test_a_seed_gives_the_same_question_on_any_machine(kind, items):
    recorded = json.loads(pin.record_of(kind.lesson).read_bytes())
    assert recorded.get(kind.name) == pin.answers(kind), "See tests/questions/pin.py."
    assert kind.pose(0).markdown(picture=False) == items[0].markdown(picture=False)
