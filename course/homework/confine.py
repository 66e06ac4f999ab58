"""A bubblewrap sandbox, which shuts a notebook off from the machine and from every other."""

import os
import re
import shutil
import site
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

ROOT = Path(__file__).parents[2]
SCRATCH = "/scratch"
WRITABLE = (SCRATCH, "/dev/shm")
SCRATCH_MEGABYTES = 64
FONT_CACHE = f"{SCRATCH}/.cache/matplotlib"
USER = "1000"
SYSTEM = "/usr /bin /lib /lib64 /etc/alternatives /etc/fonts /etc/ld.so.cache /etc/localtime"
APPARMOR = (
    "Ubuntu 23.10 and later forbid bubblewrap its user namespace by an AppArmor rule, "
    "kernel.apparmor_restrict_unprivileged_userns. There, ask an administrator for an AppArmor "
    "profile that allows `userns` to bwrap"
)


@contextmanager
def sandbox(environment: Mapping[str, str], hidden: Iterable[Path] = ()) -> Iterator[list[str]]:
    """The start of a command that sees only Python, the system's programs and the course."""
    walls = _walls(environment, hidden)
    # Matplotlib would list the fonts afresh in every sandbox. It does so once, before any notebook.
    with tempfile.TemporaryDirectory() as fonts:
        listing = [sys.executable, "-c", "import matplotlib.font_manager"]
        subprocess.run([*walls, "--bind", fonts, FONT_CACHE, *listing], capture_output=True)
        for path in Path(fonts).glob("*.json"):
            walls += ["--ro-bind", str(path), f"{FONT_CACHE}/{path.name}"]
        yield walls


def why_unavailable() -> str | None:
    """What stops confinement on this machine, found by trying it."""
    if sys.platform != "linux":
        return "it needs Linux"
    if not shutil.which("bwrap"):
        return "bubblewrap (bwrap) is not installed"
    command = [*_walls({}, ()), sys.executable, "-c", ""]
    trial = subprocess.run(command, capture_output=True, text=True, errors="replace")
    if not trial.returncode:
        return None
    said = "".join(trial.stderr.strip().splitlines()[-1:]) or "no reason given"
    if "Unknown option" in said:
        return f"it needs bubblewrap 0.7 or later ({said})"
    return f"bubblewrap failed ({said}). {APPARMOR}"


def scratch_files(pid: int) -> int:
    """How many files the sandbox that holds this process has made. Empty ones take memory too."""
    count = 0
    if sys.platform == "linux":
        with suppress(OSError):
            for folder in WRITABLE:
                found = os.statvfs(f"/proc/{pid}/root{folder}")
                count += found.f_files - found.f_ffree
    return count


def _walls(environment: Mapping[str, str], hidden: Iterable[Path]) -> list[str]:
    readable = [path for path in dict.fromkeys(_needed()) if path.exists()]
    command = [shutil.which("bwrap") or "bwrap", "--unshare-all", "--unshare-user"]
    command += ["--uid", USER, "--gid", USER, "--cap-drop", "ALL"]
    command += ["--die-with-parent", "--new-session", "--clearenv", "--as-pid-1"]
    programs = f"{Path(sys.executable).parent}:/usr/bin:/bin"
    usual = {"HOME": SCRATCH, "TMPDIR": SCRATCH, "PATH": programs, "LANG": "C.UTF-8"}
    for name, value in {**environment, **usual}.items():
        command += ["--setenv", name, value]
    # A folder's contents come with it, and binding them again would fail on any link among them.
    readable = [path for path in readable if not set(path.parents) & set(readable)]
    for path in readable:
        command += ["--ro-bind", str(path), str(path)]
    for secret in sorted({Path(path).resolve() for path in hidden}, reverse=True):
        for path in readable:
            if secret.exists() and secret.is_relative_to(path.resolve()):
                inside = str(path / secret.relative_to(path.resolve()))
                cover = ["--tmpfs", inside, "--remount-ro", inside]
                command += cover if secret.is_dir() else ["--ro-bind", os.devnull, inside]
    command += ["--proc", "/proc", "--dev", "/dev"]
    for folder in WRITABLE:
        command += ["--size", str(SCRATCH_MEGABYTES * 2**20), "--tmpfs", folder]
    return [*command, "--chdir", SCRATCH, "--remount-ro", "/dev", "--remount-ro", "/"]


def _needed() -> Iterator[Path]:
    yield from map(Path, SYSTEM.split())
    # Never a whole prefix or checkout: an instructor's own files may lie in either.
    programs = [Path(sys.executable)]
    while programs[-1].is_symlink():
        programs.append(Path(os.path.normpath(programs[-1].parent / programs[-1].readlink())))
    prefixes = [Path(sys.prefix), Path(sys.base_prefix), *(p.parent.parent for p in programs)]
    for prefix in prefixes:
        yield from (prefix / part for part in ("bin", "lib", "lib64", "pyvenv.cfg"))
    yield from (Path(path) for path in sys.path if Path(path).name == "site-packages")
    yield from map(Path, site.getsitepackages())
    yield from (ROOT / "course", ROOT / "helpers")
    yield from data_sets()


def data_sets() -> list[Path]:
    """In a checkout, the files that data/README.md lists. Any other there may be private."""
    folder = ROOT / "data"
    if not (folder / "README.md").exists():
        return []  # an installed copy carries them inside `helpers`
    rows = re.findall(r"^\| `(\w+)", (folder / "README.md").read_text("utf-8"), re.MULTILINE)
    return [folder / f"{name}.csv" for name in dict.fromkeys(rows)]
