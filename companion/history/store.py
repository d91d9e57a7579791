"""The database of matches: starting, finding, listing and deleting them."""

import json
import uuid
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import date, datetime, time
from pathlib import Path
from typing import Any, NamedTuple, Self
from weakref import WeakValueDictionary

from companion.errors import BadInput
from companion.games import catalog, written
from companion.games.core import Json
from companion.history.log.events import as_stored, moment_of, now, read_events, read_outline
from companion.history.log.ledger import Ledger
from companion.history.match import Match
from companion.history.storage.database import Database
from companion.history.storage.failures import NotFound
from companion.history.storage.pictures import Pictures
from companion.history.storage.players import Players
from companion.history.summaries import NOT_EMPTY, READABLE, mend_summaries, read_summary
from companion.history.views.presenting import Presenter
from companion.language import phrase


class Filter(NamedTuple):
    game: str | None = None
    player: str | None = None  # an id
    since: date | None = None  # days by this computer's clock, both included
    until: date | None = None
    deleted: bool = False
    unfinished: bool = False
    played: bool = False  # leaves out those in which nothing happened


class Store:
    """Threads may share one. With no path, it lives in memory."""

    def __init__(self, path: Path | str | None = None, *, rescue: bool = False) -> None:
        self.db = Database(None if path in (None, ":memory:") else Path(str(path)), rescue=rescue)
        self.players = Players(self.db)
        self.pictures = Pictures(self.db)
        self._open: WeakValueDictionary[str, Match] = WeakValueDictionary()
        if not rescue:
            mend_summaries(self.db)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.db.close()

    def new_match(
        self,
        game: str,
        players: Sequence[str],
        *,
        rules: Mapping[str, Any] | None = None,
        left: Sequence[int] | None = None,
        started_at: object = None,
        totals: Sequence[int] | None = None,
        **options: Any,
    ) -> Match:
        """Seat these names and deal the first round. The options are `stock`, `teams` and `first`.

        `left` starts from a table in mid-round, with these counts, and `totals` from points carried over.
        """
        known, match_id = catalog.find(game), uuid.uuid4().hex
        began = None if started_at is None else moment_of(started_at)
        with self.db.writing():
            match = Match(self.db, self.add_row(match_id, known.name), match_id, known)
            match.dealer.begin(players, rules, options, None if left is None else {"left": left}, began, totals)
        self._open[match_id] = match
        self._let_wins_stand()
        return match

    def _let_wins_stand(self) -> None:
        """People have gone on to another match without saying whether the last one's scores were right."""
        with suppress(BadInput):  # the new match starts all the same
            for (match_id,) in self.db.rows(
                f"SELECT id FROM matches WHERE {READABLE} AND json_extract(summary, '$.waiting')"
            ):
                self.match(match_id).refereeing.let_win_stand()

    def add_row(self, match_id: str, game: str, deleted_at: str | None = None) -> int:
        """A match's row, to be given its events and summary in the same transaction."""
        self.db.insert("matches", [(None, match_id, game, "", deleted_at, "{}")])
        return self.find(match_id)[0]

    def find(self, match_id: str) -> tuple[int, catalog.Game, str | None]:
        """A match's row number, its game, and when it was deleted."""
        for number, game, deleted in self.db.rows(
            "SELECT number, game, deleted_at FROM matches WHERE id = ?", match_id
        ):
            return number, catalog.find(game), deleted
        raise NotFound(phrase("There is no such match."))

    def match(self, match_id: str) -> Match:
        """Open a match to play on. Everyone in this process gets the same object."""
        with self.db.lock:
            if (match := self._open.get(match_id)) is None:
                number, game, _ = self.find(match_id)
                match = self._open[match_id] = Match(self.db, number, match_id, game)
            return match

    def review(self, match_id: str) -> Presenter:
        """A match to look at. It is a copy, so working on it holds up no game."""
        number, game, _ = self.find(match_id)
        ledger = Ledger(game, read_events(self.db, number))
        return Presenter(ledger, self.players.people(), self.pictures.of_match(number, moves_too=True))

    def review_round(self, match_id: str, round_number: int) -> Presenter:
        """A quicker `review`, for showing one round. The other finished rounds come without their steps."""
        number, game, _ = self.find(match_id)
        outline = Ledger(game, read_outline(self.db, number))
        wanted = [round_.number for round_ in outline.rounds if round_.number == round_number or not round_.tally]
        ledger = Ledger(game, read_outline(self.db, number, wanted))
        return Presenter(ledger, self.players.people(), self.pictures.of_match(number, moves_too=True))

    def matches(self, which: Filter | None = None, *, limit: int = -1, offset: int = 0) -> list[Json]:
        """Summaries, the newest first."""
        where, values = self._where(which or Filter())
        sql = f"SELECT id, game, started_at, summary FROM matches WHERE {where} ORDER BY started_at DESC, id DESC"
        rows = self.db.rows(f"{sql} LIMIT ? OFFSET ?", *values, limit, offset)
        people, found = self.players.people(), []
        for match_id, game, started_at, stored in rows:
            summary = read_summary(stored)
            seated = [people[player] for player in summary["players"]]
            names = {"players": [player.name for player in seated], "player_ids": [player.id for player in seated]}
            found.append({"id": match_id, "game": game, "started_at": started_at} | summary | names)
        return found

    def count(self, which: Filter | None = None) -> int:
        where, values = self._where(which or Filter())
        return int(self.db.rows(f"SELECT count(*) FROM matches WHERE {where}", *values)[0][0])

    def unfinished(self, limit: int = 10) -> list[Json]:
        return self.matches(Filter(unfinished=True, played=True), limit=limit)

    def _where(self, which: Filter) -> tuple[str, list[str]]:
        tests = {
            "game = ?": which.game,
            "started_at >= ?": which.since and _utc(which.since, time.min),
            "started_at <= ?": which.until and _utc(which.until, time.max),
            """EXISTS (SELECT 1 FROM json_each(summary, '$.players') AS seat JOIN players ON players.id = seat.value
               WHERE ? IN (players.id, players.merged_into))""": which.player,
        }
        chosen = {test: value for test, value in tests.items() if value}
        always = [READABLE, "deleted_at IS NOT NULL" if which.deleted else "deleted_at IS NULL"]
        always += ["NOT json_extract(summary, '$.over')"] * which.unfinished + [NOT_EMPTY] * which.played
        return " AND ".join([*always, *chosen]), list(chosen.values())

    def house_rules(self) -> dict[str, Json]:
        """The family's own switches, by game."""
        rows = self.db.rows("SELECT name, value FROM settings WHERE name LIKE 'house_rules %' AND json_valid(value)")
        return {name.partition(" ")[2]: json.loads(value) for name, value in rows}

    def keep_house_rules(self, game: catalog.Game, rules: Mapping[str, Any] | None) -> None:
        name = f"house_rules {game.name}"
        with self.db.writing():
            self.db.rows("DELETE FROM settings WHERE name = ?", name)
            if rules is not None:
                self.db.insert("settings", [(name, json.dumps(written.switches(rules, game.switches)))])

    def delete(self, match_id: str) -> None:
        """Hide a match from lists and statistics. Its log stays, so `restore` brings it back."""
        self._mark(match_id, now())

    def restore(self, match_id: str) -> None:
        with self.db.writing():
            sql = f"SELECT value FROM matches, json_each(summary, '$.players') WHERE matches.id = ? AND {READABLE}"
            self.players.require_apart([player for (player,) in self.db.rows(sql, match_id)])
            self._mark(match_id, None)

    def _mark(self, match_id: str, deleted_at: str | None) -> None:
        with self.db.writing():
            self.db.rows("UPDATE matches SET deleted_at = ? WHERE number = ?", deleted_at, self.find(match_id)[0])


def _utc(day: date, moment: time) -> str:
    day = min(max(day, date(1971, 1, 1)), date(2999, 1, 1))  # Windows knows no local time outside these
    return as_stored(datetime.combine(day, moment))
