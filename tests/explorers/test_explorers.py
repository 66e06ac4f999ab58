"""Every explorer survives the extremes of its controls, and returns to where it began."""

import itertools
import warnings

import ipywidgets as widgets
import pytest
from sweeps import slow_but_for

from course import explore
from course.explorers import Explorer, Scene, explorer_names, slider
from course.fingerprint import fingerprint


def extremes(control):
    if isinstance(control, widgets.Dropdown):
        return list(control.options)
    if isinstance(control, widgets.Checkbox):
        return [False, True]
    return [control.min, control.max]


@pytest.mark.parametrize("name", slow_but_for("least_squares", explorer_names()))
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


def lookup(figure):
    figure.subplots()
    names = {0.0: "log", 1.5: "three halves"}
    controls = {"power": slider("Power", -1, 2, 0, 0.5)}
    return Scene("A test.", controls, [], lambda power: f"{power} is {names[power]}")


def test_a_slider_gives_its_stops_exactly():
    explorer = Explorer(lookup)
    explorer.controls["power"].value = 1.5000000000000004
    assert explorer.reading == "1.5 is three halves"
    explorer.controls["power"].value = -2e-16
    assert explorer.reading == "0.0 is log"


def test_a_failing_explorer_says_so_and_recovers():
    explorer = Explorer(lookup)
    with pytest.raises(KeyError):
        explorer.controls["power"].value = 1
    assert "could not draw" in explorer.picture.value and "<img" not in explorer.picture.value
    explorer.controls["power"].value = 1.5
    assert "three halves" in explorer.picture.value and "<img" in explorer.picture.value
