"""One entry in a match's log. docs/history.md describes each kind."""

import json
from collections.abc import Iterable
from datetime import UTC, datetime
from typing import Any, NamedTuple

from companion.errors import BadInput
from companion.games.core import Json
from companion.history.database import Database

CAMERA = "camera"
TABLE = "table"  # the people at it


class Event(NamedTuple):
    id: int  # counts from 1 within its match
    act: int  # the id of the first event that was committed with it; undo takes a whole act back
    at: str
    t: float | None  # the second of video
    author: str
    kind: str
    key: str | None  # chosen by a page, so that a request that is sent twice is carried out once
    data: Json


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def compact(data: Any) -> str:
    return json.dumps(data, separators=(",", ":"), allow_nan=False)


def read_events(db: Database, match: int, after: int = 0) -> list[Event]:
    rows = db.rows(
        "SELECT id, act, at, t, author, kind, key, data FROM events WHERE match = ? AND id > ? ORDER BY id",
        match,
        after,
    )
    try:
        data = json.loads(f"[{','.join(row[-1] for row in rows)}]")  # several times as fast as one parse a row
        return [Event._make((*row[:-1], parsed)) for row, parsed in zip(rows, data, strict=True)]
    except ValueError as error:
        raise BadInput(f"The log of a match in {db.path} is damaged, so go back to a backup.") from error


def write_events(db: Database, match: int, events: Iterable[Event]) -> None:
    db.insert("events", [(match, *event[:-1], compact(event.data)) for event in events])
