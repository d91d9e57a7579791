"""Dated backups, made without being asked: as the server starts, and after each round."""

import logging
import threading
from pathlib import Path

from companion.errors import BadInput
from companion.history import Store
from companion.history.storage.backups import keep_dated_backup
from companion.history.storage.failures import cause_of
from companion.language import phrase

log = logging.getLogger(__name__)


class AutoBackup:
    def __init__(self, store: Store, folder: Path) -> None:
        self.folder = folder
        self.trouble = ""  # why the last one was not made
        self._store = store
        self._due, self._over = threading.Event(), threading.Event()
        self._thread = threading.Thread(target=self._run, name="backups", daemon=True)

    def start(self) -> None:
        self._due.set()
        self._thread.start()

    def soon(self) -> None:
        self._due.set()

    def stop(self) -> None:
        self._over.set()
        self._due.set()
        if self._thread.is_alive():
            self._thread.join()

    def _run(self) -> None:
        while self._due.wait() and not self._over.is_set():
            self._due.clear()
            try:
                keep_dated_backup(self._store.db, self.folder, self._over)
                self.trouble = ""
            except BadInput as error:
                self.trouble = error.words
            except OSError as error:
                self.trouble = phrase("No backup was made today: {cause}.", cause=cause_of(error))
            log.debug("The dated backup: %s", self.trouble or "made")
