"""Notices what no request has done: the referee's events, another process's, and changes of the camera and network."""

import logging
import threading
import time
from collections.abc import Callable

from companion.errors import BadInput
from companion.server.live.notes import Notes
from companion.server.live.state import LiveState
from companion.server.live.table import LiveTable

GLANCE_SECONDS = 0.25  # between looks at the camera and the network, which cannot announce their own changes
IDLE_SECONDS = 3600  # a match with no event for this long has been left for another day

log = logging.getLogger(__name__)


class Lookout:
    def __init__(self, table: LiveTable, state: LiveState, notes: Notes) -> None:
        self._table, self._state, self._notes, self._over = table, state, notes, threading.Event()
        self._threads: list[threading.Thread] = []
        self._announced: tuple[str, int, list[int | None]] | None = None
        self._tallies: object = None  # as of the last backup
        self._played_at = time.monotonic()

    def start(self) -> None:
        for step in (self._follow_match, self._look_around):
            self._threads.append(threading.Thread(target=self._repeat, args=[step], name="lookout", daemon=True))
            self._threads[-1].start()

    def stop(self) -> None:
        self._over.set()
        for thread in self._threads:
            thread.join()
        if self._threads:
            self._state.glance()
            self._notes.take()

    @property
    def in_play(self) -> bool:
        """Whether a match is on and being followed or entered tonight."""
        match = self._table.match
        return bool(match and not match.over and time.monotonic() - self._played_at < IDLE_SECONDS)

    def _look_around(self) -> None:
        self._state.glance()
        self._notes.take_if_due()
        self._table.mind_the_camera()
        self._over.wait(GLANCE_SECONDS)

    def _follow_match(self) -> None:
        table = self._table
        if (match := table.match) is None:
            self._over.wait(GLANCE_SECONDS)
            return
        if self._announced != (now := (match.id, match.version, match.refereeing.so_far)):
            self._announced, self._played_at = now, time.monotonic()
            table.events.catch_up()
            table.feed.announce()
            table.bundles.save_logs()
            with match.reading() as ledger:
                tallies = match.id, ledger.race()
            if tallies != self._tallies:
                self._tallies = tallies
                table.auto_backup.soon()
        match.wait(now[1], GLANCE_SECONDS)

    def _repeat(self, step: Callable[[], None]) -> None:
        while not self._over.is_set():
            try:
                step()
            except (BadInput, OSError) as error:
                log.debug("Trying again after: %s", error)
                self._over.wait(GLANCE_SECONDS)
