"""Inputs that plain pandas and statsmodels get wrong. The right numbers are from R 4.2."""

import io
import json
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import helpers as h

CASES = json.loads(Path(__file__).with_name("pitfalls.json").read_text(encoding="utf-8"))


def run(case, data):
    if case["call"] == "select":
        return {"terms": sorted(h.select(case["formula"], data).terms)}
    model = h.fit(case["formula"], data)
    if case["call"] == "predict":
        return h.predict(model, pd.DataFrame(case["new"]))
    if case["call"] == "compare":
        return h.compare(h.fit(case["smaller"], data), model)
    if case["call"] == "anova":
        return h.anova(model)
    if case["call"] == "vif":
        return h.vif(model)["vif"]
    return {
        **h.goodness_of_fit(model),
        "df_resid": model.df_resid,
        "coefficients": sorted(model.params),
        "std_errors": sorted(model.bse),
    }


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_pitfall(case, tmp_path):
    with warnings.catch_warnings(record=True) as notes:
        warnings.simplefilter("always")
        try:
            if case["reader"] == "helpers.read_table":
                (tmp_path / "data.csv").write_bytes(case["csv"].encode())
                data = h.read_table(tmp_path / "data.csv")
            else:
                data = pd.read_csv(io.StringIO(case["csv"]))
            names = {"data": data, "np": np, "pd": pd}
            exec(case.get("setup", ""), names)
            result = run(case, names["data"])
        except h.RegressionError as refusal:
            assert case["outcome"] != "result", refusal
            assert all(name in str(refusal) for name in case["names"]), refusal
            return
    assert case["outcome"] != "refusal"
    for name, right in case["right"].items():
        if name == "terms":
            assert result[name] == right
        else:
            np.testing.assert_allclose(result[name], np.array(right, dtype=float), rtol=1e-8)
    assert all(issubclass(note.category, h.RegressionNote) for note in notes)
    if "note" in case:
        assert any(all(word in str(note.message) for word in case["note"]) for note in notes)
