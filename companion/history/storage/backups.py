"""Dated backups. One is checked, and on the disk, before the oldest goes."""

import shutil
import threading
from datetime import date
from pathlib import Path

from companion.files import make_private, private_folder, remove_drafts
from companion.history.storage.database import Database, back_up
from companion.history.storage.failures import NotSaved
from companion.language import phrase

DATED_BACKUPS = 5
SPARE_BYTES = 200_000_000  # a backup that nobody asked for must leave the database room to grow


def dated_backups(folder: Path) -> list[Path]:
    """The newest first."""
    return sorted(folder.glob("games-????-??-??.db"), reverse=True)


def keep_dated_backup(db: Database, folder: Path, stop: threading.Event | None = None) -> None:
    """Make or renew today's, and only then let the oldest go."""
    if db.path is None or not db.rows("SELECT 1 FROM matches LIMIT 1"):
        return
    remove_drafts(private_folder(folder))
    make_private(*dated_backups(folder))
    if shutil.disk_usage(folder).free < db.path.stat().st_size + SPARE_BYTES:
        raise NotSaved("No backup was made today", phrase("the disk is nearly full"))
    back_up(db, folder / f"games-{date.today()}.db", stop)
    for old in dated_backups(folder)[DATED_BACKUPS:]:
        old.unlink()
