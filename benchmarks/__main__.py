"""Prints each benchmark's table. Name some to run only those: `python -m benchmarks models`."""

import sys
from importlib import import_module

BESIDE_A_PEER = ["selection", "models", "reading", "busy", "explorers", "homework"]
ALONE = ["exhaustive", "waiting", "practice", "sliders", "hub"]

for name in sys.argv[1:] or BESIDE_A_PEER + ALONE:
    module = import_module(f"benchmarks.{name}")
    if name in ALONE:
        module.main()
        continue
    print("\n| Job | Peer | Ours (s) | Peer (s) | Ratio | Target |\n|---|---|---|---|---|---|")
    for job, peer, ours, theirs, target in module.rows():
        goal = f"{target:.3g}×" + ("" if theirs / ours >= target else ", missed")
        print(
            f"| {job} | {peer} | {ours:.3g} | {theirs:.3g} | {theirs / ours:,.1f}× | {goal} |",
            flush=True,
        )
