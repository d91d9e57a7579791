"""What happens at the table, one event after another, for scripts. It is told from the log, which holds no hand."""

import threading
import time
from collections import deque
from collections.abc import Callable, Mapping

from companion.errors import BadInput
from companion.games.core import Json
from companion.history import Match
from companion.history.log.events import Event
from companion.history.log.ledger import Ledger
from companion.history.storage.players import Player
from companion.language import translated
from companion.server.live.feed import WAIT_SECONDS, Feed
from companion.shapes import shown

KEPT = 2000  # events; several rounds


class Events:
    """A cursor is this run's name and a count. After a restart, an old one gets all that has happened since."""

    def __init__(self, feed: Feed, people: Callable[[], Mapping[str, Player]]) -> None:
        self._feed, self._people = feed, people
        self._kept: deque[Json] = deque(maxlen=KEPT)
        self._count = 0
        self._match: Match | None = None
        self._told, self._over = 0, False  # how far its log has been told, and whether its end has
        self._lock = threading.RLock()

    def follow(self, match: Match | None) -> None:
        """From now on: what a resumed match held before is no news."""
        with self._lock:
            self.catch_up()
            self._match = match
            if match:
                with match.reading() as ledger:
                    self._told, self._over = match.version, ledger.over and not ledger.waiting
                self._add({"kind": "start", "game": match.game.name, "players": match.players})

    def catch_up(self) -> None:
        with self._lock:
            if (match := self._match) is None:
                return
            with match.reading() as ledger:
                news, self._told = ledger.events[self._told :], len(ledger.events)
                people = self._people() if news else {}
                for event in news:
                    if told := _told(event, ledger, people):
                        self._add(told | {"t": event.t, "by": event.author})
                over = ledger.over and not ledger.waiting
                if over and not self._over:
                    final = match.snapshot()
                    self._add({"kind": "match"} | {key: final[key] for key in ("players", "totals", "winners")})
                self._over = over

    def after(self, cursor: str | None) -> Json:
        """Waits a while if nothing has happened. With no cursor, it only gives one."""
        deadline = time.monotonic() + WAIT_SECONDS
        while True:
            version = self._feed.version
            with self._lock:
                self.catch_up()
                new = self._count - self._place(cursor) if cursor is not None else 0
                events, now = list(self._kept)[-new:] if new else [], f"{self._feed.run}-{self._count}"
            left = deadline - time.monotonic()
            if events or cursor is None or left < 0 or not self._feed.wait(version, left):
                return {"events": list(map(_worded, events)), "next": now}

    def _place(self, cursor: str) -> int:
        run, _, count = cursor.partition("-")
        if not (count.isascii() and count.isdigit() and len(count) < 20) or (
            run == self._feed.run and int(count) > self._count
        ):
            raise BadInput(f'"after" must be the "next" of an earlier answer, not {shown(cursor)}.')
        return int(count) if run == self._feed.run else 0

    def _add(self, event: Json) -> None:
        assert self._match
        self._kept.append(event | {"match": self._match.id})
        self._count += 1


def _told(event: Event, ledger: Ledger, people: Mapping[str, Player]) -> Json | None:
    kind, data = event.kind, event.data
    if kind in ("undo", "redo"):
        return {"kind": kind}
    if not 0 < data.get("round", 0) <= len(ledger.rounds):
        return None
    names = [people[player].name for player in ledger.rounds[data["round"] - 1].players]
    about: Json = {"round": data["round"]}
    if kind in ("step", "foul") and "move" in data:
        seat = data["move"]["seat"]
        about |= {"id": event.id, "seat": seat, "name": dict(enumerate(names)).get(seat), "move": data["move"]}
        if kind == "step":
            return about | {"kind": "move"}
        return about | {"kind": "foul", "code": data["code"], "reason": data["reason"]}
    if kind == "question":
        options = [option["label"] for option in data["options"]]
        return about | {"kind": "question", "id": event.id, "text": data["text"], "options": options}
    if kind == "close":
        return about | {"kind": "settled", "id": data["event"], "how": data["how"]}
    if kind == "retract":
        return about | {"kind": "revision", "ids": data["steps"]}
    if kind == "deal":
        return about | {"kind": "deal", "players": names}
    if kind == "tally" and data["tally"]:
        result = {key: data["tally"].get(key) for key in ("winners", "left", "points", "unsure", "checked")}
        return about | {"kind": "round", "players": names} | result
    return None


def _worded(event: Json) -> Json:
    words = {key: translated(event[key]) for key in ("reason", "text") if key in event}
    return event | words | ({"options": list(map(translated, event["options"]))} if "options" in event else {})
