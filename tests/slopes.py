"""The models of r/slopes.R, fitted with the helpers and checked against R."""

import json
from functools import cache
from pathlib import Path

import numpy as np
from scipy.cluster.hierarchy import fclusterdata

import helpers as h
from course.samples import children, laboratory

FROM_R = json.loads((Path(__file__).parent / "r" / "slopes.json").read_text(encoding="utf-8"))


def weakest(rows):
    return rows.nsmallest(int(0.8 * len(rows)), "strength")


def ordinary_training_sales():
    ames = h.load("ames")
    training = ames.drop(ames.sample(frac=0.25, random_state=13).index)
    sales = training[training["sale_condition"] == "Normal"]
    neighbours = sales.groupby("neighbourhood")["price"].transform("size")
    return sales.assign(
        age=sales["year_sold"] - sales["year_built"],
        district=sales["neighbourhood"].where(neighbours >= 20, "Other"),
        state=sales["condition"].astype(str).replace(["Very_Poor", "Poor", "Fair"], "Run_down"),
    )


@cache
def tables():
    concrete = h.load("concrete")
    amounts = concrete.iloc[:, :7]
    concrete["recipe"] = amounts.groupby(list(amounts)).ngroup()
    concrete["near_recipe"] = fclusterdata(amounts, 0.95, "distance", "chebyshev")
    standard = concrete[concrete["age"] == 28]
    mixes, _ = laboratory()
    houses = ordinary_training_sales()
    one_family = houses[houses["building_type"] == "OneFam"]
    relevant = one_family[one_family["bedrooms"].isin([3, 4])]
    return {
        **{name: h.load(name) for name in ["cars", "abalone", "schools", "sacramento"]},
        "sons": children("M"),
        "concrete": concrete,
        "standard": standard,
        "weaker_standard": weakest(standard),
        "mixes": mixes,
        "weaker_mixes": weakest(mixes),
        "catch": h.load("abalone").sample(100, random_state=1),
        "possible_shells": h.load("abalone").query("diameter <= length"),
        "houses": houses,
        "one_family": one_family,
        "relevant": relevant,
        "near_their_size": relevant[relevant["living_area"].between(1200, 1800)],
    }


@cache
def slopes(name):
    """The estimate and 95% limits of each slope in a model, which must agree with R's."""
    case = FROM_R[name]
    model = h.fit(case["formula"], tables()[case["table"]], cluster=case["cluster"])
    table = h.coefficients(model).rename(lambda term: term.replace(" / ", "/"))  # as R spells it
    table = table.loc[list(case["slopes"]), ["estimate", "lower", "upper"]]
    np.testing.assert_allclose(table, list(case["slopes"].values()), rtol=1e-6)
    return table


def sign(name, term):
    """1 or -1 if a slope's interval is clear of zero, and otherwise 0."""
    _, lower, upper = slopes(name).loc[term]
    return int(lower > 0) - int(upper < 0)


def width(name):
    return slopes(name)["upper"] - slopes(name)["lower"]
