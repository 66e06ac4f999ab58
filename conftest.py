"""Settings for every test, the notebooks included."""

import os
import tempfile

# Kernels inherit these. No test may read or touch a real user's flashcard history.
_scratch = tempfile.TemporaryDirectory(prefix="regression-course-")
os.environ["REGRESSION_COURSE_DATA"] = _scratch.name
# The tests run side by side, and the problems are small.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
