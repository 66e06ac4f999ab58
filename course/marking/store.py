"""The one SQLite file that holds a class's state. An assistant's share is a smaller one."""

import json
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from .disk import replacing

FORMAT = 2
APPLICATION = int.from_bytes(b"regr")
SCHEMA = f"""
PRAGMA application_id = {APPLICATION};
PRAGMA user_version = {FORMAT};
BEGIN;

-- What people gave or decided.
CREATE TABLE settings (name TEXT PRIMARY KEY, value JSON_TEXT);
CREATE TABLE students (place INTEGER PRIMARY KEY, id TEXT UNIQUE, record JSON_TEXT);
CREATE TABLE files (number INTEGER PRIMARY KEY, record JSON_TEXT);
CREATE TABLE hand_marks (
    id TEXT PRIMARY KEY, student TEXT, question TEXT, answer TEXT, points REAL, comment TEXT,
    ticks JSON_TEXT, marker TEXT, given_at TEXT, replaces JSON_TEXT
);
CREATE INDEX hand_marks_by_student ON hand_marks (student, question);
CREATE TABLE adjustments (student TEXT, reason TEXT, points REAL, PRIMARY KEY (student, reason));
CREATE TABLE sent (student TEXT, way TEXT, score REAL, digest TEXT, PRIMARY KEY (student, way));

-- What marking worked out, and could work out again.
CREATE TABLE results (student TEXT PRIMARY KEY, basis TEXT, record JSON_TEXT);
CREATE TABLE auto_marks (
    student TEXT, question TEXT, answer TEXT, points REAL, outcome TEXT, message TEXT,
    mistake TEXT, lesson INTEGER, PRIMARY KEY (student, question)
);
CREATE INDEX auto_marks_by_question ON auto_marks (question);
CREATE TABLE exhibits (
    student TEXT, question TEXT, record JSON_TEXT, PRIMARY KEY (student, question)
);
CREATE TABLE phrases (student TEXT, part TEXT, hashes BLOB, PRIMARY KEY (student, part));

-- A share carries its notebooks. A class folder keeps them in received/.
CREATE TABLE notebooks (student TEXT PRIMARY KEY, compressed BLOB);
COMMIT;
"""

sqlite3.register_converter("JSON_TEXT", json.loads)


class Store:
    """Rows in and out. A list or dict is kept as JSON."""

    def __init__(self, path: Path, connection: sqlite3.Connection) -> None:
        self.path, self._connection = path, connection

    def rows(self, query: str, *values: object) -> sqlite3.Cursor:
        return self._connection.execute(query, values)

    def value(self, query: str, *values: object) -> Any:
        """The first cell that the query finds, or None."""
        found = self.rows(query, *values).fetchall()
        return found[0][0] if found else None

    def put(self, table: str, rows: Iterable[Sequence[object]]) -> None:
        """Add rows, in place of any with the same key."""
        for row in rows:
            cells = [json.dumps(cell) if isinstance(cell, list | dict) else cell for cell in row]
            self.rows(f"REPLACE INTO {table} VALUES ({', '.join('?' * len(cells))})", *cells)

    def setting(self, name: str) -> Any:
        return self.value("SELECT value FROM settings WHERE name = ?", name)

    def set(self, **settings: object) -> None:
        self.put("settings", [(name, json.dumps(value)) for name, value in settings.items()])

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All of the block is stored or none, and nobody else writes meanwhile."""
        if self._connection.in_transaction:
            yield
            return
        self._connection.execute("BEGIN IMMEDIATE")
        with self._connection:
            yield


@contextmanager
def open_store(path: Path) -> Iterator[Store]:
    if not path.is_file():
        raise ValueError(f"{path} is missing, with any marks that it held. Restore it from a copy.")
    with _connected(path, path) as store:
        if store.value("PRAGMA application_id") != APPLICATION:
            raise ValueError(f"{path} cannot be used: it is not a store or a share of marks.")
        check_format(path, store.value("PRAGMA user_version"))
        yield store


@contextmanager
def new_store(path: Path) -> Iterator[Store]:
    """An empty store that only its owner can read. It appears at `path` once it is complete."""
    with replacing(path) as partial:
        partial.touch(mode=0o600)
        with _connected(partial, path, SCHEMA) as store, store.transaction():
            yield store


def check_format(path: Path, found: object) -> None:
    if found != FORMAT:
        raise ValueError(
            f"{path} has format {found}, and this release of the course reads format {FORMAT}. "
            "Upgrade the course."
        )


@contextmanager
def _connected(file: Path, name: Path, script: str = "") -> Iterator[Store]:
    try:
        connection = sqlite3.connect(
            file, timeout=10, isolation_level=None, detect_types=sqlite3.PARSE_DECLTYPES
        )
        with closing(connection):
            connection.executescript(script)
            yield Store(name, connection)
    except sqlite3.DatabaseError as fault:
        raise ValueError(f"{name} cannot be used: {fault}.") from None
