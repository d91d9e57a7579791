"""One entry in a match's log. docs/history.md describes each kind."""

import json
from collections.abc import Iterable
from datetime import UTC, datetime
from typing import Any, NamedTuple

from companion.games.core import Json
from companion.history.database import Damaged, Database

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


def as_written(event: Event) -> Json:
    """As an export has it."""
    return {name: value for name, value in zip(event._fields, event, strict=True) if value is not None}


def compact(data: Any) -> str:
    return json.dumps(data, separators=(",", ":"), allow_nan=False)


def read_events(db: Database, match: int, after: int = 0) -> list[Event]:
    return _read(db, match, "id > ?", after)


def read_outline(db: Database, match: int, rounds: Iterable[int] = ()) -> list[Event]:
    """The log with only these rounds' steps. A step that begins an act by people stays, since an undo may name it."""
    wanted = ", ".join(f"{number:d}" for number in rounds)
    in_them = f" OR NOT json_valid(data) OR json_extract(data, '$.round') IN ({wanted})" if wanted else ""
    return _read(db, match, f"kind != 'step' OR (author = ? AND id = act){in_them}", TABLE)


def _read(db: Database, match: int, test: str, value: int | str) -> list[Event]:
    columns = ", ".join(Event._fields)
    rows = db.rows(f"SELECT {columns} FROM events WHERE match = ? AND ({test}) ORDER BY id", match, value)
    try:
        data = json.loads(f"[{','.join(row[-1] for row in rows)}]")  # several times as fast as one parse a row
        return [Event._make((*row[:-1], parsed)) for row, parsed in zip(rows, data, strict=True)]
    except (ValueError, TypeError) as error:
        raise Damaged(db.path, "The log of a match cannot be read") from error


def write_events(db: Database, match: int, events: Iterable[Event]) -> None:
    db.insert("events", [(match, *event[:-1], compact(event.data)) for event in events])
