"""What can go wrong with the file of games, in words."""

import sqlite3
from pathlib import Path

from companion.errors import BadInput
from companion.language import phrase


class NotFound(BadInput):
    """No match, round, player or picture has that id."""


class NotSaved(BadInput):
    """The disk refused. Nothing of the change was stored or shown, and it may be tried again."""

    def __init__(self, what: str, cause: str) -> None:
        super().__init__(f"{what}: {cause}.", phrase("That could not be saved: {cause}.", cause=cause))


class Damaged(BadInput):
    def __init__(self, path: Path | None, what: str = phrase("It cannot be read")) -> None:
        super().__init__(
            f"{path} is damaged. {what}. `companion import {path} --db NEW` saves what is left of it, and dated"
            f" backups lie in {path}-files.",
            phrase(
                "The file of games is damaged. {what}. Under History, export what is left, or find a backup.", what=what
            ),
        )


def is_damage(error: BaseException) -> bool:
    garbled = isinstance(error, sqlite3.OperationalError) and str(error).startswith(("Could not decode", "malformed"))
    return garbled or getattr(error, "sqlite_errorname", "").startswith("SQLITE_CORRUPT")


def cause_of(error: BaseException) -> str:
    plainer = {
        "No space left on device": phrase("the disk is full"),
        "database or disk is full": phrase("the disk is full"),
        "database is locked": phrase("another program is keeping it locked"),
        "file is not a database": "it is not a database, and was left as it is",
        "unable to open database file": "it cannot be opened there",
        "attempt to write a readonly database": phrase("the file is read-only"),
        "disk I/O error": phrase("the disk refused, and may be full"),
    }
    cause = (error.strerror if isinstance(error, OSError) else None) or str(error)
    return plainer.get(cause, cause)
