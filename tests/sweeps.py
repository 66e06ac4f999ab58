"""Tests that are run on every lesson, homework or explorer."""

import pytest


def slow_but_for(quick, cases):
    """The cases as parameters, of which only `quick` is part of the quick run."""
    assert quick in cases
    return [pytest.param(case, marks=() if case == quick else pytest.mark.slow) for case in cases]
