"""A match of which only the points are known, and how it becomes a log like any other."""

import hashlib
import json
import re
from collections import Counter
from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from companion.errors import BadInput
from companion.games import written
from companion.games.catalog import Game
from companion.games.core import Json
from companion.history.log.events import TABLE, Event, write_events
from companion.history.log.ledger import Ledger
from companion.history.storage.failures import NotFound
from companion.history.storage.players import name_key, new_name
from companion.history.store import Store
from companion.history.summaries import save_summary
from companion.history.views import labels
from companion.language import for_log, logged, phrase

OUR_ID = re.compile(r"[0-9a-f]{32}")
MOST_ROUNDS = 500
MOST_PREVIEWED = 50


class Choices(NamedTuple):
    """What people may tell us of a file that does not say it."""

    game: Game | None = None
    day: date | None = None
    day_first: bool | None = None


class Result(NamedTuple):
    """One player's line in one round."""

    points: int
    won: bool | None = None
    left: int = 0


class OldMatch(NamedTuple):
    game: Game
    started_at: str
    rounds: list[dict[str, Result]]  # by name, in the order of the seats
    winners: Sequence[str] | None = None  # None: whoever has the best total
    lowest_wins: bool = False
    source_id: str = ""  # what the file calls it, if that lasts

    @property
    def totals(self) -> dict[str, int]:
        totals: Counter[str] = Counter()
        for round_ in self.rounds:
            totals.update({name: result.points for name, result in round_.items()})
        return dict(totals)

    @property
    def won_by(self) -> list[str]:
        totals = self.totals
        best = (min if self.lowest_wins else max)(totals.values())
        by_points = [name for name, total in totals.items() if total == best and any(totals.values())]
        return by_points if self.winners is None else list(self.winners)

    def checked(self) -> "OldMatch":
        """With each player under one spelling."""
        day, seats = labels.day(self.started_at), self.game.seats
        if not 0 < len(self.rounds) <= MOST_ROUNDS:
            raise BadInput(
                phrase("The match of {day} must have 1 to {most_rounds} rounds.", day=day, most_rounds=MOST_ROUNDS)
            )
        spelt: dict[str, str] = {}
        rounds = [{spelt.setdefault(name_key(n), new_name(n)): line for n, line in r.items()} for r in self.rounds]
        for given, round_ in zip(self.rounds, rounds, strict=True):
            if len(round_) < len(given):
                raise BadInput(phrase("The match of {day} has one player twice.", day=day))
            if len(round_) not in seats:
                raise BadInput(
                    phrase(
                        "The match of {day} has scores for {names}, and {title} is for {least} to {most} players.",
                        day=day,
                        names=", ".join(round_),
                        title=self.game.title,
                        least=seats[0],
                        most=seats[-1],
                    )
                )
        if self.winners and (strangers := [name for name in self.winners if name_key(name) not in spelt]):
            raise BadInput(
                phrase(
                    "{name} is the winner of the match of {day}, but has no score in it.", name=strangers[0], day=day
                )
            )
        return self._replace(rounds=rounds, winners=self.winners and [spelt[name_key(n)] for n in self.winners])


class OldScores:
    """The matches of one file. Each one's id comes from what it holds, so a second import finds it there."""

    def __init__(self, matches: Sequence[OldMatch], notes: Sequence[str] = ()) -> None:
        self.notes = list(notes)  # how the file was understood, and what was left out
        self._matches: dict[str, OldMatch] = {}
        alike: Counter[str] = Counter()
        for match in map(OldMatch.checked, matches):
            scores = [sorted((name_key(name), line.points) for name, line in r.items()) for r in match.rounds]
            content = match.source_id or json.dumps([match.game.name, match.started_at[:10], scores])
            alike[content] += 1
            made_up = hashlib.sha256(f"{content} {alike[content]}".encode()).hexdigest()[:32]
            self._matches[content if OUR_ID.fullmatch(content) and alike[content] == 1 else made_up] = match

    def preview(self, store: Store) -> Json:
        names = {name_key(name): name for match in self._matches.values() for name in match.totals}
        known = {name: store.players.named(name) for name in names.values()}
        matches = [
            {"title": match.game.title, "day": labels.day(match.started_at), "rounds": len(match.rounds)}
            | {"totals": list(match.totals.items()), "winners": match.won_by, "known": _is_stored(store, match_id)}
            for match_id, match in self._matches.items()
        ]
        return {
            "count": len(matches),
            "known": sum(bool(match["known"]) for match in matches),
            "matches": matches[:MOST_PREVIEWED],
            "players": [{"name": n, "is": found and store.players.person(found.id).name} for n, found in known.items()],
            "notes": self.notes,
        }

    def add_to(self, store: Store) -> list[str]:
        """Gives the ids of those that were new."""
        added = []
        for match_id, match in self._matches.items():
            with store.db.writing():
                if not _is_stored(store, match_id):
                    _write(store, match_id, match)
                    added.append(match_id)
        return added

    def __len__(self) -> int:
        return len(self._matches)


def _is_stored(store: Store, match_id: str) -> bool:
    try:
        return bool(store.find(match_id))
    except NotFound:
        return False


def _write(store: Store, match_id: str, match: OldMatch) -> None:
    ids = dict(zip(match.totals, store.players.enrol(list(match.totals)), strict=True))
    rules = written.switches({"lowest_wins": match.lowest_wins}, match.game.switches)
    ledger = Ledger(match.game)

    def act(*entries: tuple[str, Json]) -> None:
        first = len(ledger.events) + 1
        for number, (kind, data) in enumerate(entries, first):
            ledger.add(Event(number, first, match.started_at, None, TABLE, kind, None, data))

    for number, round_ in enumerate(match.rounds, 1):
        seating: Json = {"players": [ids[name] for name in round_], "setup": {"players": len(round_), "rules": rules}}
        dealt = {"round": number, "players": seating["players"], "setup": seating["setup"] | {"first": 0}}
        tally = {"round": number, "tally": _tally(list(round_.values()), match)}
        act(("seating", seating), ("deal", dealt), ("tally", tally))
    winners = [ids[name] for name in match.won_by]
    by_rule = ledger.standings().decisive_round == len(match.rounds) and ledger.winners == winners
    if not by_rule:
        act(("finish", {"winners": winners}))
    row = store.add_row(match_id, match.game.name)
    write_events(store.db, row, ledger.events)
    save_summary(store.db, row, ledger.summary(), match.started_at)


def _tally(lines: list[Result], match: OldMatch) -> Json:
    points = [line.points for line in lines]
    best = (min if match.lowest_wins else max)(points)
    told_by_points = len(match.rounds) > 1 and any(points)  # one line of totals does not say who won which round
    won = [line.points == best and told_by_points if line.won is None else line.won for line in lines]
    result = {"winners": [seat for seat, is_winner in enumerate(won) if is_winner], "points": points}
    return result | {"left": [line.left for line in lines], "working": for_log(logged.AS_WRITTEN()), "unsure": False}
