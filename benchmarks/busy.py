"""The helpers with three busy processes to a core, beside their time with BLAS on one thread."""

import os
import subprocess
import sys
from collections.abc import Iterator

from threadpoolctl import threadpool_limits

import helpers as h

from .timing import Row, fastest, random_table


def rows() -> Iterator[Row]:
    data = random_table(2930, 150)
    model = h.fit("y ~ .", data)
    jobs = {
        "A backward search": lambda: h.select("y ~ .", data, "backward").score,
        "`cross_validate`": lambda: h.cross_validate("y ~ .", data)["rmse"],
        "`bootstrap`": lambda: h.bootstrap(model, 50).iloc[0, 0],
    }
    spin = [sys.executable, "-c", "while True: pass"]
    busy = [subprocess.Popen(spin) for _ in range(3 * (os.cpu_count() or 1))]
    try:
        for name, job in jobs.items():
            ours, result = fastest(job)
            with threadpool_limits(1):
                theirs, expected = fastest(job)
            assert result == expected
            yield (
                f"{name}, 2,930 × 150, busy machine",
                "itself, on one thread",
                ours,
                theirs,
                1 / 1.5,
            )
    finally:
        for process in busy:
            process.kill()
            process.wait()
