"""Sentence embeddings, in a database of their own: they are derived, but slow to make. Blocking."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from storage.connection import BUSY_SECONDS
from storage.errors import StorageError

_SET_UP = """
PRAGMA journal_mode = WAL;
PRAGMA synchronous = NORMAL;
CREATE TABLE IF NOT EXISTS vectors (
    model INTEGER NOT NULL, -- a hash of the model's weights
    content INTEGER NOT NULL, -- a hash of the text
    vector BLOB NOT NULL,
    UNIQUE (model, content)
) STRICT;
"""


def read_vectors(path: Path, model: int) -> list[tuple[int, bytes]]:
    """Each content hash with its vector. A damaged file is dropped, to be filled again."""
    with _connect(path) as db:
        try:
            db.executescript(_SET_UP)
            return db.execute("SELECT content, vector FROM vectors WHERE model = ?", (model,)).fetchall()
        except sqlite3.DatabaseError as error:
            if error.sqlite_errorcode & 0xFF not in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
                raise
    path.unlink()
    return []


def save_vectors(path: Path, model: int, vectors: Iterable[tuple[int, bytes]]) -> None:
    with _connect(path) as db, db:
        db.executescript(_SET_UP)
        db.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?, ?)", ((model, *row) for row in vectors))


@contextmanager
def _connect(path: Path) -> Iterator[sqlite3.Connection]:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(path, timeout=BUSY_SECONDS)) as db:
            yield db
    except (OSError, sqlite3.OperationalError) as error:
        raise StorageError(f"Cannot keep embeddings in {path}: {error}.") from error
