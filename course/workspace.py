"""A student's own copy of the notebooks, and JupyterLab opened on it."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from .lessons import NOTEBOOKS, lesson_paths


def copy_notebooks(folder: Path) -> list[Path]:
    """Copy the notebooks that the folder lacks, and return them. Nothing is overwritten."""
    folder.mkdir(parents=True, exist_ok=True)
    copied = []
    for source in sorted(NOTEBOOKS.glob("*.ipynb")):
        target = folder / source.name
        if not os.path.lexists(target):
            # Renaming last means that an interrupted copy is not taken for the student's work.
            partial = shutil.copyfile(source, folder / f".{source.name}.partial")
            copied.append(partial.rename(target))
    return copied


def open_lab(folder: Path, options: list[str]) -> int:
    """Run JupyterLab on the folder, open at the first lesson, until it is stopped."""
    command = [
        *(sys.executable, "-m", "jupyterlab"),
        f"--ServerApp.root_dir={folder.resolve()}",
        f"--LabApp.default_url=/lab/tree/{lesson_paths()[0].name}",
        "--FileContentsManager.pre_save_hook=course.display.before_save",
        # The course needs no network, so JupyterLab need not look for news or updates.
        f"--LabApp.app_settings_dir={Path(__file__).with_name('lab_settings')}",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        *options,
    ]
    with subprocess.Popen(command) as lab:
        while True:
            try:
                return lab.wait()
            except KeyboardInterrupt:
                continue  # JupyterLab receives Ctrl-C too, and asks before it stops
