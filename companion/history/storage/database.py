"""The SQLite file: opening it safely, bringing it up to date, transactions and copies."""

import glob
import os
import sqlite3
import sys
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

import sqlite_utils

from companion.errors import BadInput
from companion.files import FILE_MODE, FOLDER_MODE, drafting, make_private
from companion.history.storage import schema
from companion.history.storage.failures import Damaged, NotSaved, cause_of, is_damage
from companion.language import phrase
from companion.paths import is_on_a_share, sqlite_uri

BUSY_SECONDS = 20.0  # another process may be importing years of matches
RETRY_SECONDS = 0.05
PAGES_A_STEP = 4096  # between looks at whether to stop
LEAST_SIDE_BYTES = 512  # a smaller side file is what a start on a full disk left
SIDE_FILES = ("-wal", "-shm", "-journal")
JOURNAL_BYTES = slice(18, 20)  # of the header: 1 for a file with no side files
NO_LOCKS = "win32-none" if sys.platform == "win32" else "unix-none"


class Database:
    """One connection, which threads take in turns. A path of None keeps everything in memory.

    A file that is write-protected, or on a full disk, can still be read. `rescue` reads one that is cut short, too.
    """

    def __init__(self, path: Path | None, *, rescue: bool = False) -> None:
        self.path = path
        self.lock = threading.RLock()
        self._writing = False  # not the connection's own flag: a full disk can end its transaction under us
        self._read_only = False
        try:
            found = _format_of(path, rescue) if path else 0
            if path and not rescue:
                _keep_private(path)
            self._found = found
            if not (path and found):
                self._connect(found)
            elif rescue or not self._connect_unless_damaged(path):
                self.connection, self._read_only = connect_to_read(path, rescue), True  # all formats have these tables
        except (sqlite3.Error, OSError) as error:
            if is_damage(error):
                raise Damaged(path) from error
            raise BadInput(
                phrase("{path} cannot be used as a database of games: {cause}.", path=path, cause=cause_of(error))
            ) from error

    @property
    def outdated(self) -> bool:
        """It is in an earlier format, and could not be written."""
        return 0 < self._found < schema.FORMAT

    def _connect_unless_damaged(self, path: Path) -> bool:
        """Damage may stop a migration, and what is left must still be read."""
        try:
            return self._connect_to_write(path)
        except Damaged:
            return False

    def _connect_to_write(self, path: Path) -> bool:
        if os.access(path, os.W_OK) and os.access(path.parent, os.W_OK):
            with suppress(sqlite3.OperationalError, NotSaved):
                self._connect(self._found)
                return True
        return False

    def _connect(self, found: int) -> None:
        self.connection = sqlite3.connect(self.path or ":memory:", BUSY_SECONDS, check_same_thread=False)
        try:
            self._prepare(found)
        except BaseException:
            self.connection.close()
            raise

    def _try_writing_again(self) -> None:
        """Room may have been made since."""
        reader, self._read_only = self.connection, False  # a migration writes as it connects
        try:
            if not (self.path and self._connect_to_write(self.path)):
                cause = phrase("it is write-protected, or the disk is full")
                raise NotSaved(f"That could not be saved in {self.path}", cause)
        except BaseException:
            self.connection, self._read_only = reader, True
            raise
        reader.close()

    def _prepare(self, found: int) -> None:
        self._choose_journal()
        # FULL keeps a commit through a power cut too, and on macOS only with fullfsync.
        # secure_delete leaves no trace of a removed picture.
        for pragma in ("synchronous = FULL", "fullfsync = ON", "foreign_keys = ON", "secure_delete = ON"):
            self.connection.execute(f"PRAGMA {pragma}")
        self.connection.execute("SELECT count(*) FROM sqlite_master")  # the first read needs room for a side file
        if found == schema.FORMAT:
            return
        if found and self.path:
            back_up(self, self.path.with_name(f"{self.path.name}.format-{found}.bak"), checked=False)
        with self.writing():
            schema.migrations.apply(sqlite_utils.Database(self.connection, execute_plugins=False))
            self.connection.execute(f"PRAGMA application_id = {schema.APPLICATION_ID}")
            self.connection.execute(f"PRAGMA user_version = {schema.FORMAT}")
        self._found = schema.FORMAT

    def _choose_journal(self) -> None:
        if self.path and is_on_a_share(self.path.resolve()):  # where a write-ahead log cannot work
            self.connection.execute("PRAGMA journal_mode = DELETE")
            return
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
                if is_damage(error):
                    raise Damaged(self.path) from error
                raise BadInput(
                    phrase("{name} cannot be read: {cause}.", name=self.path, cause=cause_of(error))
                ) from error

    def readable_rows(self, sql: str, *values: Any) -> tuple[list[Any], bool]:
        """The rows up to any damage, and whether that is all of them."""
        rows: list[Any] = []
        with self.lock, suppress(sqlite3.DatabaseError):
            rows.extend(self.connection.execute(sql, values))
            return rows, True
        return rows, False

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
            if self._read_only:
                self._try_writing_again()
            try:
                self._writing = True
                self.connection.execute("BEGIN IMMEDIATE")
                yield
                self.connection.commit()
            except BaseException as error:
                self.connection.rollback()
                if is_damage(error):
                    raise Damaged(self.path, phrase("That was not saved")) from error
                if type(error) in (sqlite3.OperationalError, sqlite3.DatabaseError):
                    raise NotSaved(f"That could not be saved in {self.path}", cause_of(error)) from error
                raise
            finally:
                self._writing = False

    def close(self) -> None:
        with self.lock:
            self.connection.close()


def _keep_private(path: Path) -> None:
    """SQLite gives side files the rights of the database. What an earlier release left open to others is closed."""
    if not path.exists():
        path.parent.mkdir(FOLDER_MODE, parents=True, exist_ok=True)
        path.touch(FILE_MODE)
    real = path.resolve()
    ours = (real.with_name(real.name + ending) for ending in SIDE_FILES)
    make_private(real, *ours, Path(f"{path}-files"), *path.parent.glob(f"{glob.escape(path.name)}.format-*.bak"))


def connect_to_read(path: Path, rescue: bool = False) -> sqlite3.Connection:
    """A connection that needs no room on the file's disk, and no right to write there."""
    path = path.resolve()
    # Even a read-only connection leaves side files, unless it is told that nothing is being written.
    sides = (path.with_name(path.name + side) for side in SIDE_FILES)
    in_use = any(side.exists() and side.stat().st_size >= LEAST_SIDE_BYTES for side in sides)

    def connect(how: str) -> sqlite3.Connection:
        connection = sqlite3.connect(f"{sqlite_uri(path)}?{how}", BUSY_SECONDS, check_same_thread=False, uri=True)
        if rescue:
            connection.execute("PRAGMA writable_schema = ON")  # SQLite then overlooks that pages are missing
        return connection

    if not in_use:
        return connect("immutable=1")
    connection = connect("mode=ro")
    try:
        connection.execute("PRAGMA schema_version")
    except sqlite3.Error as error:
        connection.close()
        if not error.sqlite_errorname.startswith(("SQLITE_IOERR", "SQLITE_FULL", "SQLITE_CANTOPEN", "SQLITE_READONLY")):
            raise
        # The index of the write-ahead log cannot be made, so nobody is writing. This keeps that index in memory.
        connection = connect(f"mode=ro&vfs={NO_LOCKS}" if Path(f"{path}-wal").exists() else "immutable=1")
        connection.execute("PRAGMA locking_mode = EXCLUSIVE")
    return connection


def _format_of(path: Path, rescue: bool) -> int:
    """The file's format, or 0 if there is nothing in it yet. It is only looked at, and others' files are refused."""
    if path.is_dir():
        raise BadInput(phrase("{path} is a folder, not a database of games.", path=path))
    if not path.exists() or not path.stat().st_size:
        return 0
    with closing(connect_to_read(path, rescue)) as file:
        application, version, tables, pages = file.execute(
            "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_master), page_count"
            " FROM pragma_application_id, pragma_user_version, pragma_page_count"
        ).fetchone()
    if not pages:  # SQLite takes a file of one byte for an empty one
        raise sqlite3.DatabaseError("file is not a database")
    if application != schema.APPLICATION_ID and (tables or application or version):
        raise BadInput(phrase("{path} is another program's database. It was left as it is.", path=path))
    if version > schema.FORMAT:
        raise BadInput(
            phrase(
                "{path} is from a newer Table Companion (format {version}; this one reads "
                "up to {newest}). It was left as it is.",
                path=path,
                version=version,
                newest=schema.FORMAT,
            )
        )
    return int(version)


def back_up(db: Database, target: Path, stop: threading.Event | None = None, *, checked: bool = True) -> None:
    """Copy everything into one file, which appears whole or not at all. Play goes on meanwhile."""
    if db.path and target.exists() and target.samefile(db.path):
        raise BadInput(phrase("The backup cannot replace the database itself."))
    failure = f"The backup could not be written to {target}"
    with _copying(db, failure), drafting(target) as draft, closing(sqlite3.connect(draft)) as copy:
        _copy(db, copy, stop or threading.Event())
        copy.execute("PRAGMA journal_mode = DELETE")  # no side files
        if checked:
            _require_sound(db, copy)


def backup_in_memory(db: Database) -> bytearray:
    """The bytes of a backup, for when this computer has no room for one."""
    with _copying(db, "The backup could not be made"), closing(sqlite3.connect(":memory:")) as copy:
        _copy(db, copy, threading.Event())
        _require_sound(db, copy)
        content = bytearray(copy.serialize())
    content[JOURNAL_BYTES] = b"\1\1"
    return content


@contextmanager
def _copying(db: Database, failure: str) -> Iterator[None]:
    try:
        yield
    except (sqlite3.Error, OSError) as error:
        if type(error) is sqlite3.DatabaseError:
            raise Damaged(db.path, phrase("No backup was made")) from error
        raise NotSaved(failure, cause_of(error)) from error


def _copy(db: Database, copy: sqlite3.Connection, stop: threading.Event) -> None:
    def go_on(*_: int) -> None:
        if stop.is_set():
            raise InterruptedError

    if db.path is None:
        with db.lock:
            return db.connection.backup(copy)
    with closing(connect_to_read(db.path)) as source:
        source.execute("BEGIN")  # or each move made meanwhile would start the copy again
        source.execute("SELECT count(*) FROM sqlite_master").fetchone()
        source.backup(copy, pages=PAGES_A_STEP, progress=go_on)


def _require_sound(db: Database, copy: sqlite3.Connection) -> None:
    garbled = "SELECT 1 FROM events WHERE NOT json_valid(data) LIMIT 1"  # SQLite's check does not look inside a value
    if copy.execute("PRAGMA integrity_check(1)").fetchone() != ("ok",) or copy.execute(garbled).fetchone():
        raise Damaged(db.path, phrase("No backup was made"))
