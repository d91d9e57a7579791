"""What a match was when it came in, kept in its log, so that the same file finds it again after either has changed."""

import hashlib
import json
from collections.abc import Iterable, Iterator
from datetime import date
from typing import Any, NamedTuple

from companion.games.core import Json
from companion.history.exchange.old_scores.matches import OldMatch, OldRound, local_day
from companion.history.log.events import read_events
from companion.history.log.ledger import Ledger
from companion.history.storage.players import name_key
from companion.history.store import Store

SHEET, PAPER, APP, OUR_CSV = "sheet", "paper", "app", "csv"
Scores = list[dict[str, int]]  # each round's points, by `tag`


def digest(*content: Any, letters: int = 12) -> str:
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()[:letters]


def tag(name: str) -> str:
    """For a name as it was written. A log holds no names, and a player may be renamed."""
    return digest(name_key(name), letters=8)


def scores_of(match: OldMatch) -> Scores:
    tags = {name: tag(name) for name in match.totals}
    return [{tags[name]: result.points for name, result in round_.results.items()} for round_ in match.rounds]


def round_digests(match: OldMatch) -> list[str]:
    def plain(match_round: OldRound, won: list[int]) -> list[Any]:
        lines = [(name_key(name), *r._replace(won=n in won)) for n, (name, r) in enumerate(match_round.results.items())]
        return [sorted(lines, key=str), *match_round[1:]]

    rules = {name: value for name, value in match.rules.items() if value is not False}
    return [digest(plain(round_, match.round_winners(round_)), rules) for round_ in match.rounds]


def ending(winners: Iterable[str], over: bool | None, lowest_wins: bool, teams: bool) -> str:
    return digest(sorted(map(tag, winners)), over, lowest_wins, teams)


def ending_of(match: OldMatch) -> str:
    return ending(match.won_by, match.over, match.lowest_wins, any(round_.teams for round_ in match.rounds))


class Stored(NamedTuple):
    """A match that is here."""

    id: str
    game: str
    started_at: str
    day_only: bool
    totals: dict[str, int]  # as they are now, by `tag`
    source: Json | None  # None if it was played here

    @property
    def day(self) -> date:
        return local_day(self.started_at)

    @property
    def scores(self) -> Scores:
        return self.source["scores"] if self.source else []

    def differs_from(self, match: OldMatch) -> bool:
        """Whether the file has changed it. What people corrected here does not count."""
        if not self.source:
            return False
        timed = not match.day_only and self.started_at[:19] != match.started_at[:19]
        return (
            timed
            or (self.day, self.scores, self.source["ending"]) != (match.day, scores_of(match), ending_of(match))
            or self.source["rounds"] not in ([], round_digests(match))
            or self.source["carried"] != {tag(name): total for name, total in match.carried.items()}
        )


def stored_matches(store: Store) -> Iterator[Stored]:
    """The oldest first."""
    sql = "SELECT data FROM events WHERE match = ? AND kind = 'source' ORDER BY id DESC LIMIT 1"
    names = {player.id: player.name for player in store.players.everyone()}
    for summary in reversed(store.matches()):
        source, number = None, store.find(summary["id"])[0]
        if not summary["moves"]:
            written = store.db.rows(sql, number)
            source = json.loads(written[0][0]) if written else _before_sources(store, summary, number, names)
        totals = dict(zip(map(tag, summary["players"]), summary["totals"], strict=True))
        yield Stored(summary["id"], summary["game"], summary["started_at"], summary["day_only"], totals, source)


def _before_sources(store: Store, summary: Json, number: int, names: dict[str, str]) -> Json | None:
    """Up to format 2, an imported match had tallies and no steps, all at one moment."""
    sql = "SELECT 1 FROM events WHERE match = ? AND (kind = 'step' OR at != ?) LIMIT 1"
    if not summary["rounds"] or store.db.rows(sql, number, summary["started_at"]):
        return None
    ledger = Ledger(store.find(summary["id"])[1], read_events(store.db, number))
    tags = {player: tag(names[player]) for player in ledger.players}
    scores = [dict(zip(map(tags.get, r.players), r.tally.points, strict=True)) for r in ledger.rounds if r.tally]
    ended = ending(
        map(names.__getitem__, ledger.winners), ledger.over, summary["lowest_wins"], bool(summary["partners"])
    )
    players = {name: player for player, name in tags.items()}
    return {
        "kind": SHEET,
        "file": "",
        "players": players,
        "scores": scores,
        "rounds": [],
        "ending": ended,
        "carried": {},
    }
