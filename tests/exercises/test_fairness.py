"""The checker's rates on batches of model-written answers."""

import pytest
from exercises.corpus import BATCHES, of_kind, report

pytestmark = [pytest.mark.slow, pytest.mark.parametrize("batch", BATCHES, ids=lambda b: b.stem)]

MOST_STOCK = 0.07


def lines(answers):
    return "\n".join(f"{each.line}\n    {each.message}" for each in answers)


def test_no_wrong_answer_is_accepted(batch):
    report(batch)  # shown by `pytest -s -n0`
    accepted = [each for each in of_kind(batch, "slip") if each.is_accepted]
    assert not accepted, lines(accepted)


@pytest.mark.parametrize(("kind", "least"), [("hand", 0.8), ("form", 0.9)])
def test_right_answers_are_accepted(batch, kind, least):
    answers = of_kind(batch, kind)
    refused = [each for each in answers if not each.is_accepted]
    assert len(answers) - len(refused) >= least * len(answers), lines(refused)


def test_few_slips_get_the_stock_reply(batch):
    slips = of_kind(batch, "slip")
    stock = [each for each in slips if each.is_stock]
    assert len(stock) / len(slips) < MOST_STOCK, lines(stock)


def test_a_whole_table_or_series_is_met_with_how_to_pick_from_it(batch):
    assert all(".loc[" in each.message for each in of_kind(batch, "pick"))
