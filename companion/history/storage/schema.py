"""The stored format. A migration that has been released is never changed: add the next one."""

import json
from contextlib import suppress

from sqlite_utils import Database, Migrations

from companion.history.storage import old_english

APPLICATION_ID = 0x54626C43  # "TblC", in the file's header
FORMAT = 3  # the number of migrations, kept as the file's user_version

migrations = Migrations("table-companion")

EVENTS_STAY = (
    "CREATE TRIGGER events_stay BEFORE UPDATE ON events BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END"
)
FORMAT_1 = (
    """CREATE TABLE players (
        id TEXT PRIMARY KEY NOT NULL,
        name TEXT NOT NULL,
        merged_into TEXT REFERENCES players (id) DEFERRABLE INITIALLY DEFERRED
    )""",
    """CREATE TABLE matches (
        number INTEGER PRIMARY KEY,
        id TEXT NOT NULL UNIQUE,
        game TEXT NOT NULL,
        started_at TEXT NOT NULL,
        deleted_at TEXT,
        summary TEXT NOT NULL
    )""",
    "CREATE INDEX matches_by_start ON matches (started_at, id)",
    """CREATE TABLE events (
        match INTEGER NOT NULL REFERENCES matches (number),
        id INTEGER NOT NULL,
        act INTEGER NOT NULL,
        at TEXT NOT NULL,
        t REAL,
        author TEXT NOT NULL,
        kind TEXT NOT NULL,
        key TEXT,
        data TEXT NOT NULL,
        PRIMARY KEY (match, id)
    ) WITHOUT ROWID""",
    EVENTS_STAY,
    "CREATE TRIGGER events_last BEFORE DELETE ON events BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END",
    """CREATE TABLE pictures (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        match INTEGER NOT NULL,
        event INTEGER NOT NULL,
        role TEXT NOT NULL,
        jpeg BLOB NOT NULL,
        UNIQUE (match, event, role),
        FOREIGN KEY (match, event) REFERENCES events (match, id)
    )""",
    "CREATE TABLE settings (name TEXT PRIMARY KEY NOT NULL, value TEXT NOT NULL)",
)


@migrations()
def format_1(db: Database) -> None:
    for statement in FORMAT_1:
        db.execute(statement)


@migrations()
def format_2(db: Database) -> None:
    """The tables stay. Events may hold more, which format 1's readers would misread; summaries are made again."""


@migrations()
def format_3(db: Database) -> None:
    """The tables stay, and events may hold more. The English in the log becomes ids and values."""
    db.execute("DROP TRIGGER IF EXISTS events_stay")
    worded = f"SELECT match, id, kind, CAST(data AS BLOB) FROM events WHERE kind IN {old_english.KINDS}"
    for match, event, kind, stored in db.execute(worded).fetchall():
        with suppress(ValueError):  # a garbled row stays as it is
            if (new := old_english.upgraded(kind, old := json.loads(stored))) != old:
                data = json.dumps(new, separators=(",", ":"))
                db.execute("UPDATE events SET data = ? WHERE match = ? AND id = ?", (data, match, event))
    db.execute(EVENTS_STAY)
