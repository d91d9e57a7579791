"""Copies of the database. One is checked, and on the disk, before it takes the place of another."""

import os
import shutil
import sqlite3
import threading
import uuid
from contextlib import closing
from datetime import date
from pathlib import Path

from companion.errors import BadInput
from companion.history.storage.database import Damaged, Database, NotSaved, cause_of, connect_to_read
from companion.language import phrase

DATED_BACKUPS = 5
SPARE_BYTES = 200_000_000  # a backup that nobody asked for must leave the database room to grow
PAGES_A_STEP = 4096  # between looks at whether to stop


def back_up(db: Database, target: Path, stop: threading.Event | None = None, *, checked: bool = True) -> None:
    """Copy everything into one file, which appears whole or not at all. Play goes on meanwhile."""
    if db.path and target.exists() and target.samefile(db.path):
        raise BadInput("The backup cannot replace the database itself.")
    partial = target.with_name(f".{uuid.uuid4().hex}.partial")
    try:
        with closing(sqlite3.connect(partial)) as copy:
            _copy(db, copy, stop or threading.Event())
            copy.execute("PRAGMA journal_mode = DELETE")  # no side files
            if checked and not _is_sound(copy):
                raise Damaged(db.path, phrase("No backup was made"))
        os.replace(partial, target)
    except (sqlite3.Error, OSError) as error:
        if type(error) is sqlite3.DatabaseError:
            raise Damaged(db.path, phrase("No backup was made")) from error
        raise NotSaved(f"The backup could not be written to {target}", cause_of(error)) from error
    finally:
        for left in partial.parent.glob(f"{partial.name}*"):
            left.unlink()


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


def _is_sound(copy: sqlite3.Connection) -> bool:
    garbled = "SELECT 1 FROM events WHERE NOT json_valid(data) LIMIT 1"  # SQLite's check does not look inside a value
    return copy.execute("PRAGMA integrity_check(1)").fetchone() == ("ok",) and not copy.execute(garbled).fetchone()


def dated_backups(folder: Path) -> list[Path]:
    """The newest first."""
    return sorted(folder.glob("games-????-??-??.db"), reverse=True)


def keep_dated_backup(db: Database, folder: Path, stop: threading.Event | None = None) -> None:
    """Make or renew today's, and only then let the oldest go."""
    if db.path is None or not db.rows("SELECT 1 FROM matches LIMIT 1"):
        return
    folder.mkdir(parents=True, exist_ok=True)
    for abandoned in folder.glob(".*.partial*"):
        abandoned.unlink()
    if shutil.disk_usage(folder).free < db.path.stat().st_size + SPARE_BYTES:
        raise NotSaved("No backup was made today", phrase("the disk is nearly full"))
    back_up(db, folder / f"games-{date.today()}.db", stop)
    for old in dated_backups(folder)[DATED_BACKUPS:]:
        old.unlink()
