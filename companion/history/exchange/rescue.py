"""Reading a whole database out, past any damage. Any run of whole acts from a log's start is a match."""

import json
from collections.abc import Iterator
from contextlib import suppress

from companion.errors import BadInput
from companion.games import catalog
from companion.games.core import Json
from companion.history.exchange.consistency import Consistency
from companion.history.log.events import Event, as_written, read_events
from companion.history.storage.database import Database
from companion.history.storage.failures import Damaged
from companion.history.storage.players import Players
from companion.history.views import labels
from companion.language import tr, trn


class Rescue:
    """Gives matches and then players as an export has them, and keeps count of what was lost."""

    def __init__(self, db: Database) -> None:
        self._db = db
        self._numbers: dict[str, int] = {}
        self._seated: set[str] = set()
        self._cut = self._lost = 0
        self._other_losses: set[str] = set()

    @property
    def report(self) -> str:
        """Empty if everything could be read."""
        losses = {
            trn("{n} match could not be read", "{n} matches could not be read", self._lost): self._lost,
            trn("{n} match could be read only in part", "{n} matches could be read only in part", self._cut): self._cut,
            tr("some matches could not be listed"): "matches" in self._other_losses,
            tr("some names could not be read"): "names" in self._other_losses,
            tr("some pictures could not be read"): "pictures" in self._other_losses,
        }
        said = labels.together([loss for loss, suffered in losses.items() if suffered])
        return said and tr("The file is damaged: {losses}.", losses=said)

    def matches(self, *, checked: bool) -> Iterator[Json]:
        """The oldest first. Checking finds more kinds of damage, and is slow."""
        sql = "SELECT started_at, id, number, game, deleted_at FROM matches NOT INDEXED"
        rows, whole = self._db.readable_rows(sql)
        self._other_losses |= set() if whole else {"matches"}
        for _, match_id, number, game, deleted_at in sorted(rows, key=str):
            if events := self._sound_events(number, game, checked):
                self._numbers[match_id] = number
                seatings = (event["data"] for event in events if event["kind"] in ("seating", "deal"))
                self._seated.update(player for data in seatings for player in data.get("players", ()))
                yield {"id": match_id, "game": game, "deleted_at": deleted_at, "events": events}

    def _sound_events(self, number: int, game: str, checked: bool) -> list[Json]:
        with suppress(BadInput):
            events = list(map(as_written, read_events(self._db, number)))
            if checked or not events:
                Consistency(catalog.find(game)).ledger(events)
            return events
        with suppress(BadInput):
            check = Consistency(catalog.find(game))
            with suppress(BadInput):
                check.ledger(self._readable_events(number))
            # The last act may have lost some of its events.
            events = [as_written(event) for event in check.passed if event.act != check.passed[-1].act]
            Consistency(catalog.find(game)).ledger(events)
            self._cut += 1
            return events
        self._lost += 1
        return []

    def _readable_events(self, number: int) -> list[Json]:
        sql = f"SELECT {', '.join(Event._fields)} FROM events WHERE match = ? ORDER BY id"
        events = []
        with suppress(ValueError, TypeError):
            for *head, data in self._db.readable_rows(sql, number)[0]:
                events.append(as_written(Event._make((*head, json.loads(data)))))
        return events

    def players(self) -> list[Json]:
        """Whoever has played but lost their name gets one to be changed."""
        try:
            players = Players(self._db).as_written()
        except Damaged:
            players = []
        nameless = sorted(self._seated - {player["id"] for player in players})
        self._other_losses |= {"names"} if nameless else set()
        return players + [
            {"id": player, "name": f"Unknown {n}", "merged_into": None} for n, player in enumerate(nameless, 1)
        ]

    def pictures(self, match_id: str) -> list[tuple[int, str, bytes]]:
        sql = "SELECT event, role, jpeg FROM pictures WHERE match = ? ORDER BY id"
        rows, whole = self._db.readable_rows(sql, self._numbers[match_id])
        self._other_losses |= set() if whole else {"pictures"}
        return [row for row in rows if tuple(map(type, row)) == (int, str, bytes)]
