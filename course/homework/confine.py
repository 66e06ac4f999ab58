"""Two walls around students' code, on Linux.

Bubblewrap shuts a worker off from the machine. Inside it, each notebook gets namespaces of its
own, which shut it off from the worker and from the notebooks before and after it.
"""

import ctypes
import os
import shutil
import site
import subprocess
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

ROOT = Path(__file__).parents[2]
SCRATCH = "/scratch"
SCRATCH_MEGABYTES = 64
USER = "1000"
SYSTEM = "/usr /bin /lib /lib64 /etc/alternatives /etc/fonts /etc/ld.so.cache /etc/localtime"
DATA_SETS = "abalone ames anscombe cars concrete diamonds engel galton gapminder penguins"

# From <linux/sched.h>, <linux/prctl.h> and <linux/capability.h>.
NEW_MOUNTS, NEW_IPC, NEW_USERS, NEW_PIDS, NEW_NETWORK = (1 << bit for bit in (17, 27, 28, 29, 30))
SET_DUMPABLE = 4
CAPABILITY_VERSION = 0x20080522


def sandbox(environment: dict[str, str], hidden: Iterable[Path] = ()) -> list[str]:
    """The start of a command that sees only Python, the system's programs and the course."""
    readable = [path for path in dict.fromkeys(_needed()) if path.exists()]
    command = [shutil.which("bwrap") or "bwrap", "--unshare-all", "--unshare-user"]
    command += ["--uid", USER, "--gid", USER, "--cap-drop", "ALL"]
    command += ["--die-with-parent", "--new-session", "--clearenv", "--as-pid-1"]
    for name, value in (environment | {"HOME": SCRATCH, "TMPDIR": SCRATCH}).items():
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
    command += ["--proc", "/proc", "--dev", "/dev", "--tmpfs", "/dev/shm"]
    command += ["--tmpfs", SCRATCH, "--chdir", SCRATCH]
    return [*command, "--remount-ro", "/dev", "--remount-ro", "/"]


def why_unavailable() -> str | None:
    """What stops confinement on this machine, found by trying it."""
    if sys.platform != "linux":
        return "it needs Linux"
    if not shutil.which("bwrap"):
        return "bubblewrap (bwrap) is not installed"
    command = [*sandbox({"PYTHONPATH": str(ROOT)}), sys.executable, "-m", __name__]
    trial = subprocess.run(command, capture_output=True, text=True, errors="replace")
    if trial.returncode:
        return "".join(trial.stderr.strip().splitlines()[-1:]) or "bubblewrap failed"
    return None


def isolate() -> None:
    """Go on as the first process of new namespaces. All that it starts will end when it does."""
    libc = ctypes.CDLL(None, use_errno=True)

    def call(name: str, *arguments: object) -> None:
        if getattr(libc, name)(*arguments):
            raise OSError(f"{name} failed: {os.strerror(ctypes.get_errno())}")

    call("unshare", NEW_USERS | NEW_MOUNTS | NEW_PIDS | NEW_NETWORK | NEW_IPC)
    Path("/proc/self/setgroups").write_text("deny")
    for table in ("uid_map", "gid_map"):
        Path("/proc/self", table).write_text(f"{USER} {USER} 1")
    size = f"size={SCRATCH_MEGABYTES}m,nr_inodes=10000".encode()
    for folder in (SCRATCH, "/dev/shm"):
        call("mount", b"tmpfs", folder.encode(), b"tmpfs", ctypes.c_ulong(0), size)
    os.chdir(SCRATCH)
    call("capset", (ctypes.c_uint32 * 2)(CAPABILITY_VERSION, 0), (ctypes.c_uint32 * 6)())
    call("prctl", SET_DUMPABLE, ctypes.c_ulong(0))  # so that the notebook cannot trace its watcher
    if first := os.fork():
        os._exit(os.waitpid(first, 0)[1] != 0)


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
    # A checkout keeps the data sets beside the package.
    yield from (ROOT / "data" / f"{name}.csv" for name in DATA_SETS.split())


if __name__ == "__main__":
    isolate()
