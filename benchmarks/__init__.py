"""Times the course beside its peers. Run `python -m benchmarks`."""

import sys
from pathlib import Path

# Some benchmarks drive a browser, or make up a class, as the tests do.
sys.path.append(str(Path(__file__).parents[1] / "tests"))
