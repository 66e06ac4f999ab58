"""Runs a homework's cells in this process, which is many times quicker than a kernel."""

import matplotlib
from homework.fabricate import captured


def run_here(notebook):
    """The notebook, with the outputs that `hw` gives it. An error in any cell is raised."""
    shown, names = [], {}
    with captured(shown) as running, matplotlib.rc_context():
        for count, cell in enumerate((c for c in notebook.cells if c.cell_type == "code"), 1):
            running.return_value = cell.source
            exec(cell.source.replace("\nsetup()", ""), names)
            cell.update(execution_count=count, outputs=shown.copy())
            shown.clear()
    return notebook
