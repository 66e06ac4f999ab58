"""Every explorer survives the extremes of its controls, and returns to where it began."""

import itertools
import warnings

import ipywidgets as widgets
import pytest

from course import explore
from course.explorers import explorer_names
from course.fingerprint import fingerprint


def extremes(control):
    if isinstance(control, widgets.Dropdown):
        return list(control.options)
    if isinstance(control, widgets.Checkbox):
        return [False, True]
    return [control.min, control.max]


@pytest.mark.parametrize("name", explorer_names())
def test_controls_at_their_extremes(name):
    explorer = explore(name)
    controls = explorer.controls
    start = {key: control.value for key, control in controls.items()}
    first = explorer.picture.value, fingerprint(explorer.figure)
    pictures = {}
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        for corner in itertools.product(*map(extremes, controls.values())):
            for control, value in zip(controls.values(), corner):
                control.value = value
            assert explorer.reading and not {"nan", "inf"} & set(explorer.reading.split())
            pictures[corner] = explorer.picture.value

    for position, key in enumerate(controls):
        others = {corner[:position] + corner[position + 1 :] for corner in pictures}
        seen = {(c[:position] + c[position + 1 :], picture) for c, picture in pictures.items()}
        assert len(seen) > len(others), f"{key} changes nothing"

    for key, value in start.items():
        controls[key].value = value
    assert (explorer.picture.value, fingerprint(explorer.figure)) == first
