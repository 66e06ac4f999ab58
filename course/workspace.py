"""A student's own copy of the notebooks, and JupyterLab opened on it."""

import itertools
import json
import os
import shutil
import subprocess
import sys
from dataclasses import dataclass, field
from importlib.util import find_spec
from pathlib import Path

from .editions import Edition, Notebook, carry_over, is_edition, origin, stamped
from .lessons import NOTEBOOKS, lesson_paths

LAB = Path(__file__).with_name("lab")
NOTICE = "NEWER-EDITIONS.txt"


@dataclass
class Delivery:
    """What `copy_notebooks` did in a folder."""

    folder: Path
    copied: list[Path] = field(default_factory=list)
    replaced: list[Path] = field(default_factory=list)
    outdated: list[Path] = field(default_factory=list)  # worked in, and so left alone
    foreign: list[Path] = field(default_factory=list)  # a lesson's name, but not a copy of it

    def __str__(self) -> str:
        lines = [f"Copied {_notebooks(self.copied)} to {self.folder}."]
        if self.replaced:
            lines += [f"Replaced {_notebooks(self.replaced)} that you had not changed."]
        lines += [f"Left {path} alone: it is not a copy of that lesson." for path in self.foreign]
        if self.outdated:
            lines += ["", _notice(self.folder, self.outdated)]
        return "\n".join(lines)


def copy_notebooks(folder: Path) -> Delivery:
    """Give the folder the latest edition of each notebook, unless the student has worked in it."""
    folder.mkdir(parents=True, exist_ok=True)
    delivery = Delivery(folder)
    for name in _names():
        target, lesson = folder / name, _lesson(name)
        if not os.path.lexists(target):
            _write(target, lesson)
            delivery.copied.append(target)
            continue
        copy, edition = _read_copy(target, lesson)
        if not edition:
            delivery.foreign.append(target)
        elif is_edition(lesson, edition):
            continue
        elif is_edition(copy, edition):
            _write(target, lesson)
            delivery.replaced.append(target)
        else:
            delivery.outdated.append(target)
    # On a hub the student sees no terminal, and elsewhere JupyterLab's log soon fills it.
    if delivery.outdated:
        notice = _notice(folder.resolve(), delivery.outdated)
        (folder / NOTICE).write_text(notice, encoding="utf-8")
    else:
        (folder / NOTICE).unlink(missing_ok=True)
    return delivery


def update_notebooks(path: Path) -> dict[Path, Path]:
    """Move the work in a lesson, or in a folder's lessons, to the latest edition.

    Returns each lesson that was moved, and the name under which its old file is kept.
    """
    folder = path if path.is_dir() else path.parent
    if not path.exists():
        raise FileNotFoundError(f"There is no {path}. Name your folder of lessons, or one lesson.")
    if path == folder and not any((folder / name).exists() for name in _names()):
        raise ValueError(f"There are no lessons in {folder}.")
    if path != folder and path.name not in _names():
        raise ValueError(f"{path.name} is not the name of a lesson. Give it its first name back.")
    delivery = copy_notebooks(folder)
    if path in delivery.foreign:
        raise ValueError(f"{path} is not a copy of that lesson. Rename it to get a clean copy.")
    kept = {each: _update(each) for each in delivery.outdated if path in (folder, each)}
    copy_notebooks(folder)  # brings the notice up to date
    return kept


def _update(path: Path) -> Path:
    lesson = _lesson(path.name)
    merged = carry_over(*_read_copy(path, lesson), lesson)
    endings = itertools.chain([".old"], (f".old{n}" for n in itertools.count(2)))
    names = (path.with_stem(path.stem + ending) for ending in endings)
    kept = next(name for name in names if not os.path.lexists(name))
    shutil.copy2(path, kept)
    _write(path, merged)
    return kept


def _names() -> list[str]:
    return sorted(path.name for path in NOTEBOOKS.glob("*.ipynb"))


def _lesson(name: str) -> Notebook:
    return stamped(json.loads((NOTEBOOKS / name).read_bytes()), name)


def _read_copy(path: Path, lesson: Notebook) -> tuple[Notebook, Edition]:
    """A student's notebook and the edition that it began as. Both are empty if it is damaged."""
    try:
        copy = json.loads(path.read_bytes())
        return copy, origin(copy, lesson, path.name)
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        return {}, {}


def _write(path: Path, notebook: Notebook) -> None:
    # Renaming last means that an interrupted write is not taken for the student's work.
    partial = path.with_name(f".{path.name}.partial")
    partial.write_text(json.dumps(notebook, indent=1) + "\n", encoding="utf-8")
    partial.replace(path)


def _notebooks(paths: list[Path]) -> str:
    return f"{len(paths)} notebook{'s' * (len(paths) != 1)}"


def _notice(folder: Path, outdated: list[Path]) -> str:
    names = "".join(f"  {path.name}\n" for path in outdated)
    command = "uv run course" if "UV" in os.environ else "course"
    return (
        f"These lessons have a newer edition. You have worked in them, so they were left alone:\n"
        f"{names}"
        "To get it with your answers carried over, close them and run this in a terminal.\n"
        "Your old files are kept.\n"
        f'  {command} update "{folder}"\n'
    )


def open_lab(folder: Path, options: list[str]) -> int:
    """Run JupyterLab on the folder, open at the first lesson, until it is stopped."""
    with subprocess.Popen(_server("jupyterlab", folder, options)) as lab:
        while True:
            try:
                return lab.wait()
            except KeyboardInterrupt:
                continue  # JupyterLab receives Ctrl-C too, and asks before it stops


def become_hub_server(folder: Path, options: list[str]) -> int:
    """Turn this process into the same JupyterLab, as one user's server on a JupyterHub."""
    if not find_spec("jupyterhub") or "JUPYTERHUB_SERVICE_URL" not in os.environ:
        raise ValueError(
            "--hub is for a JupyterHub to use, with jupyterhub installed. Leave it out."
        )
    # The hub stops a server by signalling the process that it started.
    os.execv(sys.executable, _server("jupyterhub.singleuser", folder, options))


def _server(module: str, folder: Path, options: list[str]) -> list[str]:
    first_lesson = f"/lab/tree/{lesson_paths()[0].name}"
    return [
        *(sys.executable, "-P", "-m", module),  # -P: a student's random.py must not be imported
        f"--ServerApp.root_dir={folder.resolve()}",
        f"--ServerApp.default_url={first_lesson}",
        f"--LabApp.default_url={first_lesson}",
        "--FileContentsManager.pre_save_hook=course.display.before_save",
        f"--LabApp.app_settings_dir={LAB / 'settings'}",
        f"--LabApp.extra_labextensions_path={LAB / 'extensions'}",
        # The course needs no network, so JupyterLab need not look for updates.
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        *options,
    ]
