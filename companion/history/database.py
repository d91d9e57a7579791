"""The SQLite file: opening it safely, bringing it up to date, transactions and backups."""

import os
import sqlite3
import threading
import time
import uuid
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import sqlite_utils

from companion.errors import BadInput
from companion.history import schema
from companion.paths import sqlite_uri

BUSY_SECONDS = 20.0  # another process may be importing years of matches
RETRY_SECONDS = 0.05


class NotFound(BadInput):
    """No match, round, player or picture has that id."""


class NotSaved(BadInput):
    """The database could not be written. Nothing of the change was stored or shown, and it may be tried again."""


class Database:
    """One connection, which threads take in turns. A path of None keeps everything in memory."""

    def __init__(self, path: Path | None) -> None:
        self.path = path
        self.lock = threading.RLock()
        self._writing = False  # not the connection's own flag: a full disk can end its transaction under us
        try:
            found = _format_of(path) if path else 0
            if path:
                path.parent.mkdir(parents=True, exist_ok=True)
            self.connection = sqlite3.connect(path or ":memory:", BUSY_SECONDS, check_same_thread=False)
            try:
                self._prepare(found)
            except BaseException:
                self.connection.close()
                raise
        except (sqlite3.Error, OSError) as error:
            raise BadInput(f"{path} cannot be used as a database of games: {_cause(error)}.") from error

    def _prepare(self, found: int) -> None:
        self._use_wal()
        # FULL keeps a commit through a power cut too; secure_delete leaves no trace of a removed picture.
        for pragma in ("synchronous = FULL", "foreign_keys = ON", "secure_delete = ON"):
            self.connection.execute(f"PRAGMA {pragma}")
        if found == schema.FORMAT:
            return
        if found and self.path:
            self.back_up(self.path.with_name(f"{self.path.name}.format-{found}.bak"))
        with self.writing():
            schema.migrations.apply(sqlite_utils.Database(self.connection, execute_plugins=False))
            self.connection.execute(f"PRAGMA application_id = {schema.APPLICATION_ID}")
            self.connection.execute(f"PRAGMA user_version = {schema.FORMAT}")

    def _use_wal(self) -> None:
        # SQLite does not wait for this lock by itself, and two processes may create the file at once.
        deadline = time.monotonic() + BUSY_SECONDS
        while True:
            try:
                self.connection.execute("PRAGMA journal_mode = WAL")
                return
            except sqlite3.OperationalError as error:
                if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                    raise
                time.sleep(RETRY_SECONDS)

    def rows(self, sql: str, *values: Any) -> list[Any]:
        with self.lock:
            try:
                return self.connection.execute(sql, values).fetchall()
            except sqlite3.DatabaseError as error:
                if self._writing or isinstance(error, sqlite3.ProgrammingError):
                    raise
                raise BadInput(f"{self.path} cannot be read: {_cause(error)}.") from error

    def insert(self, table: str, rows: Sequence[Sequence[Any]]) -> None:
        if rows:
            self.connection.executemany(f"INSERT INTO {table} VALUES ({', '.join('?' * len(rows[0]))})", rows)

    @contextmanager
    def writing(self) -> Iterator[None]:
        """All or nothing. The write lock is taken at once, so what is read inside still holds at the commit."""
        with self.lock:
            if self._writing:
                yield
                return
            try:
                self._writing = True
                self.connection.execute("BEGIN IMMEDIATE")
                yield
                self.connection.commit()
            except BaseException as error:
                self.connection.rollback()
                if type(error) in (sqlite3.OperationalError, sqlite3.DatabaseError):
                    raise NotSaved(f"That could not be saved in {self.path}: {_cause(error)}.") from error
                raise
            finally:
                self._writing = False

    def back_up(self, target: Path) -> None:
        """Copy everything into one file, which appears whole or not at all. Play goes on meanwhile."""
        if self.path and target.exists() and target.samefile(self.path):
            raise BadInput("The backup cannot replace the database itself.")
        partial = target.with_name(f".{uuid.uuid4().hex}.partial")
        try:
            with closing(sqlite3.connect(partial)) as copy:
                if self.path:
                    with closing(sqlite3.connect(self.path, BUSY_SECONDS)) as source:
                        source.backup(copy)
                else:
                    with self.lock:
                        self.connection.backup(copy)
                copy.execute("PRAGMA journal_mode = DELETE")  # no side files
            os.replace(partial, target)
        except (sqlite3.Error, OSError) as error:
            raise NotSaved(f"The backup could not be written to {target}: {_cause(error)}.") from error
        finally:
            if partial.exists():
                partial.unlink()

    def close(self) -> None:
        with self.lock:
            self.connection.close()


def _format_of(path: Path) -> int:
    """The file's format, or 0 if there is nothing in it yet. It is only looked at, and others' files are refused."""
    if path.is_dir():
        raise BadInput(f"{path} is a folder, not a database of games.")
    if not path.exists() or not path.stat().st_size:
        return 0
    path = path.resolve()
    # Even a read-only connection leaves side files, unless it is told that nothing is being written.
    in_use = any(path.with_name(path.name + side).exists() for side in ("-wal", "-journal"))
    with closing(sqlite3.connect(f"{sqlite_uri(path)}?{'mode=ro' if in_use else 'immutable=1'}", uri=True)) as file:
        application, version, tables, pages = file.execute(
            "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_master), page_count"
            " FROM pragma_application_id, pragma_user_version, pragma_page_count"
        ).fetchone()
    if not pages:  # SQLite takes a file of one byte for an empty one
        raise sqlite3.DatabaseError("file is not a database")
    if application != schema.APPLICATION_ID and (tables or application or version):
        raise BadInput(f"{path} is another program's database. It was left as it is.")
    if version > schema.FORMAT:
        raise BadInput(
            f"{path} is from a newer Table Companion (format {version}; this one reads up to {schema.FORMAT})."
            " It was left as it is."
        )
    return int(version)


def _cause(error: BaseException) -> str:
    plainer = {
        "database or disk is full": "the disk is full",
        "database is locked": "another program is keeping it locked",
        "database disk image is malformed": "the file is damaged, so go back to a backup",
        "file is not a database": "it is not a database, and was left as it is",
        "unable to open database file": "it cannot be opened there",
        "attempt to write a readonly database": "the file is read-only",
        "disk I/O error": "the disk refused, and may be full",
    }
    return (error.strerror if isinstance(error, OSError) else None) or plainer.get(str(error), str(error))
