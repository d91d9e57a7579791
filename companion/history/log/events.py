"""One entry in a match's log. docs/history.md describes each kind."""

import json
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta
from typing import Any, NamedTuple

from companion.errors import BadInput
from companion.games.core import Json
from companion.history.storage import old_english
from companion.history.storage.database import Database
from companion.history.storage.failures import Damaged
from companion.language import phrase
from companion.shapes import shown

FIRST_YEAR = 1971  # Windows knows no earlier local time
DAY_LETTERS = len("2023-01-26")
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
    return as_stored(datetime.now(UTC))


def as_stored(moment: datetime) -> str:
    """One with no zone is by this computer's clock."""
    return moment.astimezone(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def moment_of(written: object) -> str:
    """A past moment in ISO form, as it is stored. A day alone is taken at noon, which is that day in most zones."""
    with suppress(ValueError, TypeError, OverflowError, OSError):
        moment = datetime.fromisoformat(f"{written}T12:00" if len(str(written)) <= DAY_LETTERS else str(written))
        if isinstance(written, str) and moment.year >= FIRST_YEAR and moment.date() <= date.today() + timedelta(1):
            return as_stored(moment)
    raise BadInput(
        f'"started_at" must be a past day or time like 2023-01-26T19:30, not {shown(written)}.',
        phrase("The date must lie between {first_year} and today.", first_year=FIRST_YEAR),
    )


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
        events = [Event._make((*row[:-1], parsed)) for row, parsed in zip(rows, data, strict=True)]
    except (ValueError, TypeError) as error:
        raise Damaged(db.path, phrase("The log of a match cannot be read")) from error
    return list(map(up_to_date, events)) if db.outdated else events


def up_to_date(event: Event) -> Event:
    """One from an earlier format, as the migration would leave it. Others are not changed."""
    return event._replace(data=old_english.upgraded(event.kind, event.data))


def write_events(db: Database, match: int, events: Iterable[Event]) -> None:
    db.insert("events", [(match, *event[:-1], compact(event.data)) for event in events])
