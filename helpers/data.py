"""The data sets that come with the course."""

from pathlib import Path

import pandas as pd

from ._reading.table import read_table as read_table
from .errors import RegressionError, suggestion

# An installed copy carries the data inside the package; a checkout keeps it alongside.
_PACKAGE = Path(__file__).parent
DATA = _PACKAGE / "_data" if (_PACKAGE / "_data").is_dir() else _PACKAGE.parent / "data"

# The levels of each ordinal column, lowest first.
ORDINAL = {
    "diamonds": {
        "cut": "Fair, Good, Very Good, Premium, Ideal",
        "color": "J, I, H, G, F, E, D",
        "clarity": "I1, SI2, SI1, VS2, VS1, VVS2, VVS1, IF",
    },
    "ames": {
        "condition": "Very_Poor, Poor, Fair, Below_Average, Average, Above_Average, Good, "
        "Very_Good, Excellent",
        "heating_quality": "Poor, Fair, Typical, Good, Excellent",
        "lot_shape": "Regular, Slightly_Irregular, Moderately_Irregular, Irregular",
        "paved_drive": "Dirt_Gravel, Partial_Pavement, Paved",
    },
}


def data_file(name: str) -> Path:
    """Where the CSV file of a bundled data set is."""
    names = sorted(path.stem for path in DATA.glob("*.csv"))
    if name not in names:
        raise RegressionError(
            f"No data set is called '{name}'. {suggestion(name, names)} "
            "For a file of your own, use read_table."
        )
    return DATA / f"{name}.csv"


def load(name: str) -> pd.DataFrame:
    """A bundled data set, such as "galton". Ordinal columns are ordered categories."""
    ordered = {
        column: pd.CategoricalDtype(levels.split(", "), ordered=True)
        for column, levels in ORDINAL.get(name, {}).items()
    }
    return pd.read_csv(data_file(name), dtype=ordered)
