"""Copies what was handed in to the class folder, from a folder or a zip.

Each copy is named by a number of ours, so no name in a zip decides where anything is written.
"""

import calendar
import hashlib
import io
import itertools
import json
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import IO, Any
from zipfile import BadZipFile, ZipFile, ZipInfo

from course.homework.records import read_ids

from .classroom import Classroom, File
from .disk import write
from .progress import progress

MAX_FILE_MB = 20
MAX_TOTAL_GB = 10
MAX_FILES = 20_000
MAX_IN_OWN_ZIP = 10  # notebooks in a zip that a student made
MAX_SWELLING = 200  # a zip may unpack to this many times its size, and one file more
CLUTTER = re.compile(r"(^|/)(__MACOSX/|\.ipynb_checkpoints/|\._|\.DS_Store$|Thumbs\.db$|\.git/)")
NOT_A_NOTEBOOK = "It is not a notebook (.ipynb) file."


@dataclass(frozen=True)
class _Entry:
    name: str
    size: int
    modified: float
    open: Callable[[], IO[bytes]]


def take_in(room: Classroom, source: Path) -> int:
    """Add the files that the class has not seen before, and return how many there were."""
    if not source.exists():
        raise ValueError(f"There is no folder or file {source}.")
    if source.is_dir():
        return _take_in(room, source, _in_folder(source, room.folder))
    if source.suffix.lower() == ".ipynb":
        return _take_in(room, source.parent, iter([_on_disk(source, source.parent)]))
    try:
        archive = ZipFile(source)
    except BadZipFile:
        raise ValueError(f"{source} is not a zip file, or was not downloaded in full.") from None
    with archive:
        return _take_in(room, source, _in_zip(archive))


def parse(content: bytes) -> Any:
    """What a notebook's file holds, or a ValueError that says why it cannot be opened."""
    try:
        return json.loads(content)
    except (ValueError, RecursionError):
        raise ValueError("It is empty, truncated or damaged: it cannot be opened.") from None


def _take_in(room: Classroom, source: Path, found: Iterator[_Entry]) -> int:
    entries = list(itertools.islice(found, MAX_FILES + 1))
    if not entries:
        raise ValueError(f"{source} holds no submissions.")
    if len(entries) > MAX_FILES:
        raise ValueError(f"{source} is over the limit of {MAX_FILES:,} files.")
    _check_size(source, entries)

    origin, earlier = str(source.resolve()), len(room.files)
    batch = 1 + max((file.last_batch for file in room.files), default=0)
    seen = {(file.name, file.digest): file for file in room.files}
    here = {file.name: file for file in room.files if file.source == origin}
    gone = dict(here)
    for entry in progress(sorted(entries, key=lambda entry: entry.name), "Reading", "file"):
        for name, content, fault in _contents(entry):
            name = "".join(c if c.isprintable() else "?" for c in name)
            digest = hashlib.sha256(content).hexdigest()
            gone.pop(name, None)
            known = here.get(name) or seen.get((name, digest))
            if known and known.digest == digest:
                left_lying = source.is_dir() and name in here and known.modified == entry.modified
                known.again = known.again if left_lying else batch
                continue
            file = File(len(room.files) + 1, name, origin, batch, entry.modified, digest, fault)
            room.files.append(file)
            if not fault:
                _store(room, file, content)
    new = room.files[earlier:]
    digests = {file.digest for file in new if not file.fault}
    for file in gone.values():
        file.ignored |= file.digest in digests  # it has been renamed
    room.save()
    return len(new)


def _check_size(source: Path, entries: list[_Entry]) -> None:
    """Refuse, before anything is written, what would unpack to too much."""
    most = MAX_TOTAL_GB * 1e9
    if not source.is_dir():
        most = min(most, MAX_FILE_MB * 1e6 + MAX_SWELLING * source.stat().st_size)
    size = 0
    for entry in entries:
        if entry.size <= MAX_FILE_MB * 1e6:
            size += entry.size + _size_inside(entry)
        if size > most:
            raise ValueError(
                f"Unpacked, {source} is over the limit of {MAX_TOTAL_GB} GB, or of {MAX_SWELLING} "
                f"times a zip's own size. The limit was passed at {entry.name[:200]!r}."
            )


def _size_inside(entry: _Entry) -> int:
    if not entry.name.lower().endswith(".zip"):
        return 0
    try:
        with _own_zip(entry) as notebooks:
            return sum(each.size for each in notebooks)
    except Exception:
        return 0  # it is listed with its fault when it is read


def _store(room: Classroom, file: File, content: bytes) -> None:
    try:
        file.typed_ids = [typed[:200] for typed in read_ids(parse(content))[:10]]
    except Exception as fault:
        # A file can hold anything at all, and none may stop the rest.
        if not (file.name.lower().endswith(".ipynb") or content.lstrip().startswith(b"{")):
            file.fault = NOT_A_NOTEBOOK
            return
        file.fault = str(fault)
    write(room.received(file), content)


def _contents(entry: _Entry, unzip: bool = True) -> Iterator[tuple[str, bytes, str]]:
    """The name, bytes and fault of a file, or of each notebook in a student's own zip."""
    try:
        if unzip and entry.name.lower().endswith(".zip"):
            with _own_zip(entry) as notebooks:
                for each in notebooks:
                    yield from _contents(each, unzip=False)
        else:
            yield entry.name, _read(entry), ""
    except Exception as fault:
        # zipfile and its decompressors raise many kinds of error for a damaged or locked entry.
        yield entry.name, b"", f"It cannot be read: {fault}."


def _read(entry: _Entry) -> bytes:
    if entry.size > MAX_FILE_MB * 1e6:
        raise ValueError(f"it is larger than the limit of {MAX_FILE_MB} MB")
    with entry.open() as stream:
        return stream.read(entry.size)


@contextmanager
def _own_zip(entry: _Entry) -> Iterator[list[_Entry]]:
    """The notebooks in a zip that a student made."""
    with ZipFile(io.BytesIO(_read(entry))) as archive:
        inner = [each for each in _in_zip(archive) if each.name.lower().endswith(".ipynb")]
        if not 1 <= len(inner) <= MAX_IN_OWN_ZIP:
            raise ValueError(
                f"a zip among the submissions must hold 1 to {MAX_IN_OWN_ZIP} notebooks"
            )
        if sum(each.size for each in inner) > MAX_FILE_MB * 1e6:
            raise ValueError(f"unpacked, it is larger than the limit of {MAX_FILE_MB} MB")
        yield [replace(each, name=f"{entry.name}/{each.name}") for each in inner]


def _in_folder(folder: Path, class_folder: Path) -> Iterator[_Entry]:
    folder, class_folder = folder.resolve(), class_folder.resolve()
    for path in folder.rglob("*"):
        ours = path.is_relative_to(class_folder) and class_folder.is_relative_to(folder)
        if path.is_file() and not ours and not CLUTTER.search(path.relative_to(folder).as_posix()):
            yield _on_disk(path, folder)


def _on_disk(path: Path, folder: Path) -> _Entry:
    name, facts = path.relative_to(folder).as_posix(), path.stat()
    return _Entry(name, facts.st_size, facts.st_mtime, lambda: path.open("rb"))


def _in_zip(archive: ZipFile) -> Iterator[_Entry]:
    for item in archive.infolist():
        name = item.filename.replace("\\", "/")
        if not name.endswith("/") and not CLUTTER.search(name):
            yield _Entry(name, item.file_size, _modified(item), partial(archive.open, item))


def _modified(item: ZipInfo) -> float:
    year, month, *rest = item.date_time
    return calendar.timegm((year, min(max(month, 1), 12), *rest))
