"""Times the course beside its peers. Run `python -m benchmarks`."""
