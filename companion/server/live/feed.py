"""Tells waiting pages that something changed.

Pages long-poll: a request waits here, is answered once and ends. A page that stalls or vanishes holds nothing
for long, and one that comes back simply asks again.
"""

import secrets
import threading

WAIT_SECONDS = 20.0  # shorter than the time after which home routers forget a silent connection
MAX_WAITING = 40  # pages; any more are answered at once and ask again a second later


class Feed:
    def __init__(self) -> None:
        self.run = secrets.token_hex(4)  # so that no version outlives a restart
        self._count = 0
        self._waiting = 0
        self._closed = False
        self._changed = threading.Condition()

    @property
    def version(self) -> str:
        return f"{self.run}-{self._count}"

    def announce(self) -> None:
        with self._changed:
            self._count += 1
            self._changed.notify_all()

    def wait(self, seen: str, seconds: float = WAIT_SECONDS) -> bool:
        """Return once there is something newer than the version `seen`, or the time is up. Gives whether there is."""
        with self._changed:
            if self._waiting < MAX_WAITING:
                self._waiting += 1
                self._changed.wait_for(lambda: self._closed or self.version != seen, seconds)
                self._waiting -= 1
            return self.version != seen and not self._closed

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify_all()
