"""A way in for a screen that cannot scan or accept a certificate: a short address and a short code, to watch only."""

import hashlib
import hmac
import secrets
import threading
import time
from typing import Any
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from companion.games.core import Json
from companion.server.access.listener import Listener
from companion.server.access.network import HomeNetwork

MARK = "companion.television"  # in the environment of each request that came by its port
DIGITS = 6
CODE_SECONDS = 600
GUESSES = 5  # by everyone together; then the code is void


class Television:
    def __init__(self, network: HomeNetwork) -> None:
        self._network = network
        self._lock = threading.Lock()
        self._listener: Listener | None = None
        self._code, self._until, self._guesses = "", 0.0, 0

    @property
    def port(self) -> int | None:
        listener = self._listener
        return listener.port if listener else None

    def open(self, app: WSGIApplication, port: int | None = None) -> None:
        def marked(environ: WSGIEnvironment, start_response: StartResponse) -> Any:
            return app(environ | {MARK: True}, start_response)

        with self._lock:
            if not self._listener:
                self._listener = self._network.listen(marked, port or self._network.preferred_port % 65535 + 1)

    def close(self) -> None:
        with self._lock:
            listener, self._listener, self._code = self._listener, None, ""
        if listener:
            listener.close()

    def new_code(self) -> None:
        with self._lock:
            self._code = f"{secrets.randbelow(10**DIGITS):0{DIGITS}}"
            self._until, self._guesses = time.monotonic() + CODE_SECONDS, 0

    @property
    def code(self) -> str | None:
        return self._code if self._code and time.monotonic() < self._until and self._guesses < GUESSES else None

    def redeem(self, typed: str) -> str | None:
        """The pass for a right code, which is then used up."""
        with self._lock:
            if (code := self.code) and hmac.compare_digest("".join(typed.split()).encode(), code.encode()):
                self._code = ""
                return self._pass()
            self._guesses += 1
            return None

    def admits(self, offered: str) -> bool:
        return hmac.compare_digest(offered.encode(), self._pass().encode())

    def _pass(self) -> str:
        """It ends with the home network's secret, and does not give that away."""
        return hmac.new(self._network.secret.encode(), b"television", hashlib.sha256).hexdigest()

    def to_json(self) -> Json | None:
        hosts = self._network.addresses()
        return {"address": f"{hosts[0]}:{self.port}", "code": self.code} if self.port and hosts else None


def for_watching(live: Json) -> Json:
    """The live state without the way in to the rest, and without pictures."""

    def without_pictures(part: Any) -> Any:
        if isinstance(part, dict):
            return {key: {} if key == "pictures" else without_pictures(value) for key, value in part.items()}
        return list(map(without_pictures, part)) if isinstance(part, list) else part

    return {key: without_pictures(live[key]) for key in ("version", "match", "camera", "simulated")}
