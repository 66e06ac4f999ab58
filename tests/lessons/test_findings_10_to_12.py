"""What lessons 10 to 12 say survives a rival model does survive, and the rest dissolves."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import helpers as h
from course import check, explore

R = json.loads((Path(__file__).parents[1] / "r" / "findings_10_to_12.json").read_text("utf-8"))

# For each finding, whether it has a star under each of its models, in the R script's order.
STARS = {
    "gentoo_gap": [True, True, True],
    "japan_gap": [True, False, False],
    "japan_against_europe": [False, False, False],
    "eight_against_six": [True, False, False],
    "steps_of_cut": [True] * 12,
    "premium_step": [True, False],
    "ideal_step": [True, True],
    "one_virgin": [False, True, True, True],
    "penguin_slopes": [True, False, False, False],
    "crab_slopes": [True] * 5,
    "weight_by_year": [True, False, False, False],
    "species_by_sex": [True, True, True],
    "displacement": [True, False],
    "condition": [False, True, True],
}


def table(name):
    if name == "one_game":
        return h.load("auctions").query("price < 100")
    if name == "small_stones":
        return h.load("diamonds").query("carat < 0.5")
    if name == "larger_stones":
        return h.load("diamonds").query("carat >= 0.5")
    if name == "penguins":
        return h.load(name).dropna()
    return h.load(name)


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:The base level of 'clarity'")
@pytest.mark.parametrize("finding", R["findings"])
def test_finding_survives_or_dissolves_as_the_lesson_says(finding):
    for case, has_star in zip(R["findings"][finding], STARS[finding], strict=True):
        data = table(case["table"])
        smaller = h.fit(case["model"], data)
        larger = h.fit(f"{case['model']} + {case['term']}", data)
        p_value = h.compare(smaller, larger)["p_value"]
        assert p_value == pytest.approx(case["p"], rel=1e-5, abs=0), case
        assert (p_value < 0.05) == has_star, case
        if case["estimate"] is not None:
            estimate = larger.params.drop(smaller.params.index).item()
            assert estimate == pytest.approx(case["estimate"]), case


def test_ideal_stones_cost_less_than_premium_only_when_small():
    small, larger = R["findings"]["ideal_step"]
    assert small["estimate"] < 0 < larger["estimate"]


def test_lead_of_imported_cars_has_no_star_with_years_as_clusters():
    cars = h.load("cars").eval("imported = 1 * (origin > 1)")
    with pytest.warns(h.RegressionNote, match="13 clusters"):
        model = h.fit("mpg ~ weight + I(weight**2) + year + imported", cars, cluster="year")
    assert model.pvalues["imported"] == pytest.approx(R["imports_clustered_p"])
    assert model.pvalues["imported"] > 0.05


def test_two_terms_in_logs_beat_the_search_on_whole_years_held_out():
    cars = h.load("cars")
    winner = "mpg ~ cylinders + displacement + horsepower + weight + year + C(origin)"
    searched = h.cross_validate(winner, cars, folds=13, groups="year")["rmse"]
    errors = []
    for _, test in cars.groupby("year"):
        model = h.fit("log(mpg) ~ log(weight) + year", cars.drop(test.index))
        errors.extend(test["mpg"] - np.exp(model.predict(test)))
    in_logs = np.sqrt(np.mean(np.square(errors)))
    assert {"searched": searched, "in_logs": in_logs} == pytest.approx(R["rmse_by_year"])
    assert in_logs < 0.9 * searched


@pytest.mark.parametrize(
    "formula",
    [
        "gas ~ temperature * period + I(temperature**2)",
        "gas ~ (temperature + I(temperature**2)) * period",
        "log(gas) ~ temperature * period",
        "log(gas) ~ temperature + period",
    ],
)
def test_any_sound_model_of_the_insulation_is_accepted(formula):
    model = h.fit(formula, h.load("insulation"))
    fitted = model.predict(pd.DataFrame({"temperature": [0, 0], "period": ["Before", "After"]}))
    before, after = np.exp(fitted) if formula.startswith("log") else fitted
    assert check("11.12", before - after).status == "right"


def test_merging_explorer_shows_the_gap_of_eight_cylinders_dissolve():
    explorer = explore("merging_levels")
    straight, curved, _ = (case["p"] for case in R["findings"]["eight_against_six"])
    assert "rises" in explorer.reading and f"p = {curved:.3f}" in explorer.reading
    explorer.controls["shape"].value = "a straight line"
    assert straight < 0.001 and "p < 0.001" in explorer.reading


def test_only_one_merge_of_cylinders_raises_adjusted_r_squared():
    gains = explore("merging_levels").scene.moving[3].get_ydata()
    assert len(gains) == 16 and sum(gain > 0 for gain in gains) == 1


def test_stepwise_explorer_names_the_step_on_its_slider():
    explorer = explore("stepwise")
    for method in explorer.controls["method"].options:
        explorer.controls["method"].value = method
        for step in range(1, 8):
            explorer.controls["step"].value = step
            assert explorer.reading.startswith(f"Step {step}:")
    assert "The backward search stopped at step 2" in explorer.reading


@pytest.mark.slow
def test_every_sample_of_noise_ends_in_a_significant_model():
    update = explore("selecting_noise").scene.update
    for sample in range(1, 31):
        reading = update(steps=35, columns=50, sample=sample)
        assert float(reading.split("p = ")[1].split(". ")[0]) < 0.05, sample


def test_the_second_wheel_goes_with_more_than_the_first():
    # R: lm(price ~ condition + factor(wheels), subset(auctions, price < 100))
    model = h.fit("price ~ condition + C(wheels)", table("one_game"))
    from_no_wheel = model.params[["C(wheels)[T.1]", "C(wheels)[T.2]"]].tolist()
    assert from_no_wheel == pytest.approx([3.9336637, 13.3726456])
    assert model.t_test("2 * C(wheels)[T.1] = C(wheels)[T.2]").pvalue < 0.01
