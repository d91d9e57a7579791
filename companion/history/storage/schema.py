"""The stored format. A migration that has been released is never changed: add the next one."""

from sqlite_utils import Database, Migrations

APPLICATION_ID = 0x54626C43  # "TblC", in the file's header
FORMAT = 2  # the number of migrations, kept as the file's user_version

migrations = Migrations("table-companion")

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
    "CREATE TRIGGER events_stay BEFORE UPDATE ON events BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END",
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
