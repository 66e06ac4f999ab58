"""Selections of the bundled data that several exercises and explorers share."""

import numpy as np
import pandas as pd

import helpers as h

INGREDIENTS = ["cement", "slag", "water"]


def laboratory() -> tuple[pd.DataFrame, pd.DataFrame]:
    """Lesson 8: the 40 concrete mixes and the fresh ones, each with 36 columns of noise."""
    concrete = h.load("concrete")
    tested = concrete[concrete["age"] == 28]
    noise = np.random.default_rng(7).normal(size=(len(tested), 36))
    tested = tested.join(pd.DataFrame(noise, index=tested.index).add_prefix("noise"))
    mixes = tested.sample(40, random_state=2)
    return mixes, tested.drop(mixes.index)


def children(sex: str) -> pd.DataFrame:
    """The sons ("M") or the daughters ("F")."""
    galton = h.load("galton")
    return galton[galton["sex"] == sex]
