"""Runs a notebook and stores its outputs, in a form that is the same from run to run."""

import configparser
import json
import os
import re
import tempfile
from pathlib import Path

import nbformat
from nbclient import NotebookClient

from course.display import drop_widget_views


def refresh(path: Path) -> bool:
    """Run the notebook from the top and save it. Returns whether the file changed."""
    before = nbformat.read(path, as_version=4)
    notebook = nbformat.read(path, as_version=4)
    with tempfile.TemporaryDirectory() as scratch:
        NotebookClient(
            notebook,
            kernel_name="python3",
            extra_arguments=["--log-level=ERROR"],
            record_timing=False,
            coalesce_streams=True,
            store_widget_state=False,
            resources={"metadata": {"path": path.parent}},
        ).execute(env=os.environ | {"REGRESSION_COURSE_DATA": scratch})
    drop_widget_views(notebook)
    notebook.metadata = nbformat.from_dict(
        {
            "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
            "language_info": {"name": "python", "pygments_lexer": "ipython3"},
        }
    )
    for old, new in zip(before.cells, notebook.cells):
        if new.cell_type == "code" and _timeless(old.outputs) == _timeless(new.outputs):
            new.outputs = old.outputs
    if notebook != before:
        nbformat.write(notebook, path)
    return notebook != before


def _timeless(outputs: object) -> str:
    """The outputs as text, without the parts that nbval is told to ignore."""
    rules = configparser.ConfigParser()
    rules.read(Path(__file__).with_name("sanitize.cfg"))
    text = json.dumps(outputs, sort_keys=True)
    for name in rules.sections():
        text = re.sub(rules[name]["regex"], rules[name]["replace"], text)
    return text
